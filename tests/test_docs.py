import re
from pathlib import Path

import pytest

from snagless_game.app.actions import ACTIONS, key_label

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def test_the_manual_lists_every_key():
    manual = (ROOT / "docs/playing.md").read_text(encoding="utf-8")
    for action in ACTIONS.values():
        keys = " or ".join(f"`{key_label(key)}`" for key in action.keys)
        assert f"| {keys} | {action.pad} | {action.help} |" in manual


def test_the_program_in_the_readme_runs_its_hero_up_the_slope():
    [program] = re.findall(r"```python\n(.*?)```", PAGES[0].read_text("utf-8"), re.DOTALL)
    exec(program, names := {})
    assert names["tiles"].cell_at(names["hero"].body.position) == (0, 4)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for name, anchor in re.findall(r"\]\(([\w./-]*)(?:#([\w-]+))?\)", page.read_text("utf-8")):
        target = page.parent / name if name else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8").lower(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", each).replace(" ", "-") for each in headings]
