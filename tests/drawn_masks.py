"""Masks for tests: drawn as text, or generated."""

import numpy as np
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays


def drawn(text):
    return np.array([[glyph == "#" for glyph in row] for row in text.split()])


def noise(shape, fill, seed):
    return np.random.default_rng(seed).random(shape) < fill


def signed_area(points):
    x, y = np.asarray(points, float).T
    return (x @ np.roll(y, -1) - y @ np.roll(x, -1)) / 2


def winding(edges, x, y):
    """How many times the directed edges go round each point: 1 inside a shape, 0 outside."""
    turns = np.zeros(np.broadcast(x, y).shape, int)
    for (x0, y0), (x1, y1) in edges:
        if y0 != y1:
            crosses = ((y0 <= y) != (y1 <= y)) & (x < x0 + (y - y0) * (x1 - x0) / (y1 - y0))
            turns += crosses * (1 if y1 > y0 else -1)
    return turns


def ring_edges(points):
    return list(zip(points, [*points[1:], points[0]], strict=True))


masks = st.one_of(
    arrays(bool, array_shapes(min_dims=2, max_dims=2, min_side=0, max_side=8)),
    st.builds(
        noise, array_shapes(min_dims=2, max_dims=2, max_side=24), st.floats(0.3, 1), st.integers(0)
    ),
)

AWKWARD = {
    "centred rows": drawn("..#.. .###. ##### .###."),
    "ring": drawn("### #.# ###"),
    "corner touch": drawn("#. .#"),
    "other corner touch": drawn(".# #."),
    "ring closed at a corner": drawn("##. #.# ###"),
    "island in a lake": drawn("##### #...# #.#.# #...# #####"),
    "checkerboard": drawn("#.#. .#.# #.#. .#.#"),
}
