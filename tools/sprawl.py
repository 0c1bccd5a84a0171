"""Rebuilds levels/sprawl.txt, a cave big enough to show what per-tile bodies cost."""

from pathlib import Path

import numpy as np

from snagless_game.bench.masks import cave
from snagless_game.editor.tools.cells import flood
from snagless_game.things import THINGS
from snagless_game.tiles import EMPTY, KIND

PATH = Path(__file__).parents[1] / "levels" / "sprawl.txt"
SIZE = 256
SEED = 1
RIM = 3  # tiles of solid ground round the edge
GALLERY_SPACING = 36  # tiles between the tunnels that join the cave's pockets, each way
HALL_RADII = 14, 8  # of the half ellipse that the player starts in
# What stands in the cave: its name, the rows down to the ground that holds it, and the side of
# the squares that get one each, as near the middle as can be.
FURNITURE = ("torch", 2, 14), ("crystal", 1, 16), ("lamp", -1, 26), ("gem", 1, 24)

TEMPLATE = """\
; {size} x {size} tiles and no goal: a cave that shows what a body for every tile costs.
; Made by: python tools/sprawl.py
{grid}
---
name = "The Sprawl"
ambient = 0.3

[[sign]]
x = {x}
y = {y}
text = "Open the graph with {{graph}}, then press {{merge}} to give every tile its own body"
"""


def hollow(random: np.random.Generator) -> np.ndarray:
    """Where the cave is open: natural pockets, winding galleries and shafts, and a hall."""
    is_open = ~cave(SIZE, SEED)
    rows, columns = np.indices(is_open.shape)
    for across, along in ((rows, columns), (columns, rows)):
        for line in range((SIZE // 2 - 3) % GALLERY_SPACING, SIZE, GALLERY_SPACING):
            bend, ripple, swell = random.uniform(0, 2 * np.pi, 3)
            middle = line + 4 * np.sin(along / 15 + bend) + 1.5 * np.sin(along / 6 + ripple)
            is_open |= abs(across - middle) < 2.6 + 0.8 * np.sin(along / 4 + swell)
    right, down = (columns - SIZE // 2) / HALL_RADII[0], (rows - SIZE // 2) / HALL_RADII[1]
    is_open[np.hypot(right, down) < 1] = True
    is_open[(down > 0) & (np.hypot(right * 1.2, down * 2) < 1)] = False  # the hall's floor
    return np.pad(is_open[RIM:-RIM, RIM:-RIM], RIM)


def reachable(is_open: np.ndarray, start: tuple[int, int]) -> np.ndarray:
    """The open cells that are joined to this one, side by side."""
    reached = np.zeros_like(is_open)
    columns, rows = flood(is_open, start).T
    reached[rows, columns] = True
    return reached


def add_slopes(grid: np.ndarray, is_open: np.ndarray) -> None:
    """Turn each step of one tile, under a high enough roof, into a slope."""

    def open_at(right: int, down: int) -> np.ndarray:
        return np.roll(is_open, (-down, -right), (0, 1))

    for kind in (KIND["slope_up"], KIND["slope_down"]):
        step = ~open_at(0, 1) & ~open_at(kind.rise, 0) & open_at(-kind.rise, 0)
        room = open_at(0, -1) & open_at(kind.rise, -1) & open_at(0, -2) & open_at(kind.rise, -2)
        grid[is_open & step & room] = kind.glyph


def furnish(grid: np.ndarray, is_open: np.ndarray) -> None:
    for name, holder, side in FURNITURE:
        is_free, step = grid == EMPTY.glyph, np.sign(holder)
        held = ~np.roll(is_open, -holder, 0) & np.roll(is_free, step - holder, 0)
        spots = np.argwhere(held & is_free & np.roll(is_free, step, 0))
        spots = spots[np.abs(spots % side - side // 2).sum(axis=1).argsort(kind="stable")]
        _, first_in_square = np.unique(spots // side, axis=0, return_index=True)
        grid[tuple(spots[first_in_square].T)] = THINGS[name].glyph


def main() -> None:
    random, middle = np.random.default_rng(SEED), SIZE // 2
    is_open = reachable(hollow(random), (middle, middle))
    grid = np.where(is_open, EMPTY.glyph, KIND["ground"].glyph)
    add_slopes(grid, is_open)
    grid[middle, middle] = THINGS["spawn"].glyph
    grid[middle - 1, [middle - 5, middle + 5]] = THINGS["torch"].glyph
    furnish(grid, is_open)
    rows = "\n".join(map("".join, grid))
    text = TEMPLATE.format(size=SIZE, grid=rows, x=middle + 0.5, y=middle - 4)
    PATH.write_text(text, "utf-8", newline="\n")


if __name__ == "__main__":
    main()
