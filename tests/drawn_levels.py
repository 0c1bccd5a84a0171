"""Bare terrain for tests: drawn as text, or generated."""

import numpy as np
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from snagless_game.level import Block, Level
from snagless_game.tiles import KIND, KINDS


def level(text, *blocks, **more):
    codes = {kind.glyph: kind.code for kind in KINDS}
    cells = np.array([[codes[glyph] for glyph in row] for row in text.split()], np.uint8)
    return Level("", "", cells, (0, 0), blocks=blocks, **more)


def grids(*names):
    codes = st.sampled_from([KIND[name].code for name in names])
    return arrays(np.uint8, (6, 7), elements=codes, fill=st.nothing())


def blocks_of(*names):
    place = st.integers(-15, 70).map(lambda n: n * 0.1)
    size = st.integers(1, 30).map(lambda n: n * 0.1)
    kind = st.sampled_from([KIND[name] for name in names])
    return st.lists(st.builds(Block, kind, place, place, size, size), max_size=6).map(tuple)
