"""The tiles that are sprites (belts, lava, ladders...), and the decorations on bare ground."""

from typing import TypeVar

import numpy as np
import pygame
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from snagless_game.level import Block
from snagless_game.tiles import EMPTY, KIND, KINDS, TILE, Cells, Kind, where
from snagless_game.view.actors.animations import Props
from snagless_game.view.terrain.materials import MARGIN, SPRITE_KINDS

CELL = (TILE, TILE)
DECORATION = (TILE, 3 * TILE)  # px, centred on its cell; terrain hides what does not fit
LAVA_RATE, SWAY_RATE = 9, 5  # frames per second
LAVA_STAGGER = 8  # frames between one tile and the next: a quarter of the loop
SHARES = {"floor": 0.55, "ceiling": 0.5, "buried": 0.03}  # of the cells that could have one

Whole = TypeVar("Whole", int, NDArray[np.int64])


def add_tiles(props: Props, cells: Cells, area: pygame.Rect) -> None:
    """Add the sprite tiles of an area in px. `cells` covers it and MARGIN all round."""
    sprites = where(cells[MARGIN:-MARGIN, MARGIN:-MARGIN], SPRITE_KINDS.__contains__)
    codes = cells.tolist()
    for row, column in (np.argwhere(sprites) + MARGIN).tolist():
        left, code, right = codes[row][column - 1 : column + 2]
        corner = area.x + (column - MARGIN) * TILE, area.y + (row - MARGIN) * TILE
        _add_tile(
            props, KINDS[code], corner, left == code, right == code, codes[row - 1][column] == code
        )


def add_block(props: Props, block: Block, area: pygame.Rect) -> None:
    """Cover a block with tiles, the last flush with its end. Adds those that start in the area."""
    xs = _starts(block.x, block.width, area.left, area.right)
    for y, above, _ in _starts(block.y, block.height, area.top, area.bottom):
        for x, left, right in xs:
            _add_tile(props, block.kind, (x, y), left, right, above)


def _starts(start: float, length: float, low: int, high: int) -> list[tuple[int, bool, bool]]:
    """Where each tile starts between two px, and whether another comes before and after it."""
    first = round(start * TILE)
    last = max(first, round((start + length - 1) * TILE))
    regular = range(max(first, low + (first - low) % TILE), min(last, high), TILE)
    return [(at, at > first, at < last) for at in (*regular, last) if low <= at < high]


def _add_tile(
    props: Props, kind: Kind, corner: tuple[int, int], left: bool, right: bool, above: bool
) -> None:
    x, y = corner
    name, centre = f"tiles/{kind.name}", (x + TILE // 2, y + TILE // 2)
    if kind.harmful:
        phase = LAVA_STAGGER * (x // TILE + 2 * (y // TILE))
        props.add(name, centre, LAVA_RATE, phase, row=above, size=CELL)
    else:  # a belt's treads move 1 px in each frame
        props.add(name, centre, abs(kind.belt) * TILE, row=left + 2 * right, size=CELL)


def add_decorations(props: Props, cells: Cells, theme: str, area: pygame.Rect) -> None:
    """Add plants, dripstones and fossils, chosen by position alone so that they never change."""
    free = cells[MARGIN:-MARGIN, MARGIN:-MARGIN] == EMPTY.code
    around = sliding_window_view(cells == KIND["ground"].code, (2 * MARGIN + 1,) * 2)
    places = {
        "floor": free & around[..., MARGIN + 1, MARGIN],
        "ceiling": free & around[..., MARGIN - 1, MARGIN],
        "buried": around.all(axis=(2, 3)),
    }
    ys, xs = np.indices(free.shape, np.int64) * TILE + TILE // 2
    for salt, (name, mask) in enumerate(places.items()):
        luck = scramble(xs + area.x, ys + area.y + salt)
        for cell in zip(*np.nonzero(mask & (luck % 256 < SHARES[name] * 256)), strict=True):
            x, y, row = int(xs[cell]) + area.x, int(ys[cell]) + area.y, int(luck[cell]) >> 8
            props.add(f"themes/{theme}/tiles/{name}", (x, y), SWAY_RATE, x // 24, row, DECORATION)


def scramble(x: Whole, y: Whole) -> Whole:
    """A number that looks random, but is always the same for one place."""
    mixed = (x * 374761393 + y * 668265263) % 2**32
    mixed = (mixed ^ mixed >> 13) * 1274126177 % 2**32
    scrambled: Whole = mixed ^ mixed >> 16
    return scrambled
