"""A level's terrain as colliders: what merges with what, and what shares a body.

It takes two passes. The first plans batches of shapes as arrays, and can refuse a level that has
too many. Only the second makes a Python object for each shape.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from snagless.geometry.chains import chains
from snagless.geometry.convex import convex_pieces
from snagless.geometry.masks import Floats, Mask
from snagless.geometry.offgrid import NO_BLOCKS, TRANSPOSED, Patch, patches, snapped, strips
from snagless.geometry.outline import Loops, loops
from snagless.geometry.ramps import ramps
from snagless.geometry.rectangles import fewest_boxes, rows
from snagless.geometry.strategies import Strategy, strategy_named
from snagless.physics.tilemap import OUTLINE_RADIUS
from snagless_game.colliders.pieces import Collider, Core, Piece, box_pieces, is_sensor
from snagless_game.level import MAX_SHAPES, Block, Level, LevelError, Polygon
from snagless_game.tiles import KINDS, Cells, Grouping, Kind, Point, where


class Batch(NamedTuple):
    """Colliders that have been counted, but not yet made."""

    shape_count: int
    make: Callable[[], list[Collider]]


def colliders(level: Level, strategy: str, cells: Cells | None = None) -> list[Collider]:
    """One Collider for each static body. `cells` stands in for the level's, once tiles are dug."""
    batches = _within_limit(level, strategy, level.cells if cells is None else cells)
    return [collider for batch in batches for collider in batch.make()]


def count_shapes(level: Level, strategy: str) -> int:
    """Without making them. It refuses the same levels as `colliders`."""
    return sum(batch.shape_count for batch in _within_limit(level, strategy, level.cells))


def mask_colliders(kind: Kind, mask: Mask, strategy: str) -> list[Collider]:
    """The colliders of tiles that are all of one kind."""
    batches = _plan_kind(kind, mask, NO_BLOCKS, strategy_named(strategy))
    return [collider for batch in batches for collider in batch.make()]


def tile_collider(kind: Kind, column: int, row: int) -> Collider:
    """One tile on a body of its own."""
    cell = (column, row) if kind.grouping is Grouping.TILE else None
    return Collider(kind, box_pieces(kind, column, row, column + 1, row + 1), cell)


def _within_limit(level: Level, strategy: str, cells: Cells) -> list[Batch]:
    batches, shape_count = [], 0
    for batch in _plan(level, strategy_named(strategy), cells):
        batches.append(batch)
        shape_count += batch.shape_count
        _check_limit(shape_count, level, strategy)
    return batches


def _check_limit(shape_count: int, level: Level, strategy: str) -> None:
    if shape_count > MAX_SHAPES:
        cause = f"needs more than {MAX_SHAPES:,} collision shapes with --merge {strategy}"
        raise LevelError(level.source, cause)


def _plan(level: Level, strategy: Strategy, cells: Cells) -> Iterator[Batch]:
    under_ramps = np.zeros(cells.shape, bool)
    # Ramps go first, because they take over some of the ground.
    for kind in sorted(KINDS, key=lambda kind: kind.grouping is not Grouping.RAMP):
        if kind.grouping is Grouping.NONE:
            continue
        mask = (cells == kind.code) & ~under_ramps
        blocks = [block for block in level.blocks if block.kind is kind]
        if not (blocks or mask.any()):
            continue
        merges = strategy.merges and kind.grouping is not Grouping.TILE
        yield _boxes(kind, _edges(b for b in blocks if not (merges and b.merge)), shared=False)
        merging = _edges(block for block in blocks if merges and block.merge)
        if merges and kind.grouping is Grouping.RAMP:
            ground = where(cells, lambda kind: kind.solid and kind.grouping is Grouping.AREA)
            unsupported = mask[:-1] & ~ground[1:]  # each of these starts a triangle
            _check_limit(int(unsupported.sum()), level, strategy.name)
            triangles, taken = ramps(mask, kind.rise, ground)
            under_ramps |= taken
            yield _boxes(kind, np.concatenate([triangles, merging]), shared=True)
        else:
            if len(merging) == 0:  # blocks could hide the corners that this counts
                _check_limit(fewest_boxes(mask), level, strategy.name)
            yield from _plan_kind(kind, mask, merging, strategy)
    for polygon in level.polygons:
        if polygon.kind.grouping is not Grouping.NONE:
            yield _polygon(polygon)


def _plan_kind(kind: Kind, mask: Mask, blocks: Floats, strategy: Strategy) -> Iterator[Batch]:
    if not strategy.merges or kind.grouping is Grouping.TILE:
        yield Batch(int(mask.sum()) * _shapes_per_box(kind), partial(_tiles, kind, mask))
    elif kind.grouping is not Grouping.AREA:
        yield _gathered(kind, _strips(kind, mask, blocks, strategy))
    elif cover := strategy.areas:
        yield _gathered(kind, (patch.cover(cover) for patch in patches(mask, blocks)))
    else:
        for patch in patches(mask, blocks):
            traced = loops(patch.mask)
            yield Batch(len(traced.corners), partial(_outlines, kind, patch, traced))


def _strips(kind: Kind, mask: Mask, blocks: Floats, strategy: Strategy) -> Iterator[Floats]:
    if kind.grouping is Grouping.COLUMN:
        return (boxes[:, TRANSPOSED] for boxes in strips(mask.T, blocks[:, TRANSPOSED], rows))
    if kind.one_way:  # only its top matters, so it merges with any platform at that height
        blocks = snapped(np.column_stack([blocks[:, :3], blocks[:, 1] + 1]))
    return strips(mask, blocks, strategy.strips if kind.grouping is Grouping.ROW else rows)


def _gathered(kind: Kind, parts: Iterable[Floats]) -> Batch:
    """The boxes of all the parts, or of as many as it takes to pass the limit."""
    boxes = NO_BLOCKS
    for part in parts:
        boxes = np.concatenate([boxes, part])
        if len(boxes) > MAX_SHAPES:
            break
    return _boxes(kind, boxes, shared=kind.grouping is not Grouping.RUN)


def _edges(blocks: Iterable[Block]) -> Floats:
    """The left, top, right and bottom of each block that has an area."""
    edges = [(b.x, b.y, b.x + b.width, b.y + b.height) for b in blocks]
    boxes = snapped(np.array(edges, float).reshape(-1, 4))
    return boxes[(boxes[:, 2:] > boxes[:, :2]).all(axis=1)]


def _shapes_per_box(kind: Kind) -> int:
    return len(box_pieces(kind, 0, 0, 1, 1))


def _boxes(kind: Kind, boxes: Floats, shared: bool) -> Batch:
    def make() -> list[Collider]:
        bodies = [box_pieces(kind, *box) for box in boxes.tolist()]
        if shared and bodies:
            return [Collider(kind, tuple(piece for pieces in bodies for piece in pieces))]
        return [Collider(kind, pieces) for pieces in bodies]

    return Batch(len(boxes) * _shapes_per_box(kind), make)


def _tiles(kind: Kind, mask: Mask) -> list[Collider]:
    return [tile_collider(kind, column, row) for row, column in np.argwhere(mask).tolist()]


def _outlines(kind: Kind, patch: Patch, traced: Loops) -> list[Collider]:
    faces, cores, radii, islands = chains(patch, traced, OUTLINE_RADIUS)
    edges = zip(*map(_points, faces), strict=True)
    capsules = map(Core, *map(_points, cores), radii.tolist())
    bodies = defaultdict(list)
    for edge, capsule, island in zip(edges, capsules, islands.tolist(), strict=True):
        bodies[island].append(Piece(edge, core=capsule))
    return [Collider(kind, tuple(pieces)) for pieces in bodies.values()]


def _polygon(polygon: Polygon) -> Batch:
    """Convex pieces; or its edges as segments, if it is open, flat or crosses itself."""
    kind, points = polygon.kind, polygon.points
    convex = convex_pieces(points) if polygon.closed else []
    outlines = [tuple(_points(piece)) for piece in convex]
    if not outlines:
        path = points + points[:1] if polygon.closed else points
        edges = {frozenset(edge): edge for edge in pairwise(path) if edge[0] != edge[1]}
        outlines = list(edges.values())
    pieces = tuple(Piece(outline, is_sensor(kind)) for outline in outlines)
    return Batch(len(pieces), lambda: [Collider(kind, pieces)] if pieces else [])


def _points(array: Floats) -> Iterator[Point]:
    return zip(*array.T.tolist(), strict=True)
