"""The game takes nothing from the library that a reader of the manual could not."""

import ast
import re
from pathlib import Path

import snagless

ROOT = Path(__file__).parents[1]
PAGES = "library.md", "tiles.md", "guard.md"


def names_used_by_the_game():
    for path in (ROOT / "game").rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            match node:
                case ast.ImportFrom(module="snagless"):
                    yield from (alias.name for alias in node.names)
                case ast.Attribute(value=ast.Name(id="snagless")):
                    yield node.attr


def test_the_game_uses_only_public_names():
    assert {"TileMap"} <= set(names_used_by_the_game()) <= set(snagless.__all__)


def test_the_manual_shows_every_public_name():
    manual = "\n".join((ROOT / "docs" / page).read_text("utf-8") for page in PAGES)
    shown = re.findall(r"(?:`(?!snagless)|snagless\.)(\w+)", manual)
    assert set(snagless.__all__) - set(shown) == set()
