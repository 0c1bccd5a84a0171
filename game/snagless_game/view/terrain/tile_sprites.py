"""The tiles that are sprites (belts, lava, ladders...), and the decorations on bare ground."""

from collections.abc import Iterable
from typing import TypeVar

import numpy as np
from pygame import Rect

from snagless_game.level import Block, Polygon
from snagless_game.tiles import EMPTY, KIND, KINDS, TILE, Cells, Integers, Kind, where
from snagless_game.view.actors.animations import Props
from snagless_game.view.terrain.materials import MARGIN, SPRITE_KINDS

CELL = (TILE, TILE)
DECORATION = (TILE, 3 * TILE)  # px, centred on its cell; terrain hides what does not fit
LAVA_RATE, SWAY_RATE = 9, 5  # frames per second
LAVA_STAGGER = 8  # frames between one tile and the next: a quarter of the loop
SHARES = {"floor": 0.55, "ceiling": 0.5, "buried": 0.03}  # of the cells that could be decorated

Whole = TypeVar("Whole", int, Integers)


def covers(shape: Block | Polygon) -> bool:
    """Whether a shape is covered with sprites. Any other is painted pixel by pixel."""
    return isinstance(shape, Block) and shape.kind in SPRITE_KINDS


def props_in(area: Rect, cells: Cells, shapes: Iterable[Block | Polygon], theme: str) -> Props:
    """The props of an area in px. `cells` covers it and MARGIN all round."""
    props, codes = Props(), cells.tolist()
    _decorate(props, cells, theme, area)
    sprites = where(cells[MARGIN:-MARGIN, MARGIN:-MARGIN], SPRITE_KINDS.__contains__)
    for row, column in (np.argwhere(sprites) + MARGIN).tolist():
        (left, code, right), above = codes[row][column - 1 : column + 2], codes[row - 1][column]
        x, y = area.x + (column - MARGIN) * TILE, area.y + (row - MARGIN) * TILE
        _add_tile(props, KINDS[code], x, y, left == code, right == code, above == code)
    for block in shapes:
        if isinstance(block, Block) and covers(block):
            xs = _starts(block.x, block.width, area.left, area.right)
            for y, above, _ in _starts(block.y, block.height, area.top, area.bottom):
                for x, left, right in xs:
                    _add_tile(props, block.kind, x, y, left, right, above)
    return props


def _starts(start: float, length: float, low: int, high: int) -> list[tuple[int, bool, bool]]:
    """Along one side of a block: the px from `low` to `high` at which a tile starts.

    With each is whether another tile comes before it, and after it. The last is flush with the end.
    """
    first = round(start * TILE)
    last = max(first, round((start + length - 1) * TILE))
    regular = range(max(first, low + (first - low) % TILE), min(last, high), TILE)
    return [(at, at > first, at < last) for at in (*regular, last) if low <= at < high]


def _add_tile(
    props: Props, kind: Kind, x: int, y: int, left: bool, right: bool, above: bool
) -> None:
    """The flags say which neighbours are of the same kind, which picks a row of its sheet."""
    name, centre = f"tiles/{kind.name}", (x + TILE // 2, y + TILE // 2)
    if kind.harmful:
        phase = LAVA_STAGGER * (x // TILE + 2 * (y // TILE))
        props.add(name, centre, LAVA_RATE, phase, row=above, size=CELL)
    else:  # a belt's treads move 1 px in each frame
        props.add(name, centre, abs(kind.belt) * TILE, row=left + 2 * right, size=CELL)


def _decorate(props: Props, cells: Cells, theme: str, area: Rect) -> None:
    """Add plants, dripstones and fossils, chosen by position alone so that they never change."""
    ground, free = cells == KIND["ground"].code, cells[MARGIN:-MARGIN, MARGIN:-MARGIN] == EMPTY.code
    around = np.lib.stride_tricks.sliding_window_view(ground, (2 * MARGIN + 1,) * 2)
    places = {
        "floor": free & around[..., MARGIN + 1, MARGIN],
        "ceiling": free & around[..., MARGIN - 1, MARGIN],
        "buried": around.all(axis=(2, 3)),
    }
    for salt, (name, mask) in enumerate(places.items()):
        xs, ys = (np.argwhere(mask)[:, ::-1] * TILE + area.topleft + TILE // 2).T
        luck, picture = scramble(xs, ys + salt), f"themes/{theme}/tiles/{name}"
        for x, y, row in np.stack([xs, ys, luck >> 8], 1)[luck % 256 < SHARES[name] * 256].tolist():
            props.add(picture, (x, y), SWAY_RATE, x // 24, row, DECORATION)


def scramble(x: Whole, y: Whole) -> Whole:
    """A number that looks random, but is always the same for one place."""
    mixed = (x * 374761393 + y * 668265263) % 2**32
    mixed = (mixed ^ mixed >> 13) * 1274126177 % 2**32
    scrambled: Whole = mixed ^ mixed >> 16
    return scrambled
