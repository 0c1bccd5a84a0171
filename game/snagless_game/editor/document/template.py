"""The file that a new level starts as."""

import os
from pathlib import Path

from snagless_game.formats import is_text
from snagless_game.formats.text.grid import GLYPHS
from snagless_game.level import LevelError
from snagless_game.saving import write_atomically

_LEVEL = """
######################################
#....................................#
#....................................#
#....................................#
#....................................#
#....................................#
#....................................#
#....................................#
#....................................#
#....................................#
#....................................#
#.................*..................#
#...............=====................#
#......T.....................T.......#
#...P............................G...#
######################################
######################################

---
; Settings, in TOML. Each can be left out.
ambient = 0.6  # 0 is pitch dark, 1 needs no light

[[sign]]
x = 8
y = 10
text = "Press {edit} to edit this level."
"""


def create_level(path: Path) -> None:
    if not is_text(path):
        raise LevelError(path, "there is no such file, and a new level's name should end in .txt")
    if os.path.lexists(path):
        raise LevelError(path, "there is something by this name already")
    width = max(map(len, GLYPHS)) + 2
    entries = [f"{glyph} {name:{width}}" for name, glyph in GLYPHS.items()]
    legend = ["".join(entries[at : at + 4]).rstrip() for at in range(0, len(entries), 4)]
    lines = ["One character is one tile. A line like this one is a comment.", *legend]
    write_atomically(path, "".join(f"; {line}\n" for line in lines) + _LEVEL)
