"""The file that a new level starts as."""

import os
from pathlib import Path
from textwrap import wrap

from snagless.level import LevelError
from snagless.saving import write_atomically
from snagless.tiles import KINDS, THING_GLYPHS

_LEVEL = """
########################################
#......................................#
#......................................#
#......................................#
#......................................#
#......................................#
#......................................#
#......................................#
#......................................#
#......................................#
#......................................#
#..................*...................#
#................=====.................#
#......T.......................T.......#
#...P..............................G...#
########################################
########################################

---
; Settings, in TOML. Each can be left out.
; name = "My level"
ambient = 0.6  # 0 is pitch dark, 1 needs no light

[[sign]]
x = 8
y = 10
text = "Press {edit} to edit this level."
"""


def create_level(path: Path) -> None:
    if path.suffix.lower() != ".txt":
        raise LevelError(path, "there is no such file, and a new level's name must end in .txt")
    if os.path.lexists(path):
        raise LevelError(path, "it exists already")
    glyphs = {kind.name: kind.glyph for kind in KINDS} | THING_GLYPHS
    legend = "   ".join(f"{glyph}\0{name}" for name, glyph in glyphs.items())
    lines = ["One character is one tile. A line like this one is a comment.", *wrap(legend, 76)]
    write_atomically(path, "".join(f"; {line}\n" for line in lines).replace("\0", " ") + _LEVEL)
