"""Joins the rooms of a world into one Level.

Starting from one room, it takes in each that shares an edge with a room already taken. Rooms at
another depth, those that lie over a room already taken, and those that touch none stay apart.
"""

from collections import deque
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from snagless_game.artwork import Artwork, Pair
from snagless_game.formats.source import MOVING_THINGS
from snagless_game.level import Level, Room, Thing
from snagless_game.limits import MAX_CELLS, MAX_MOVING_THINGS, MAX_THINGS
from snagless_game.tiles import KIND, Point, where

MAX_SPAN = 64 * MAX_CELLS  # cells in the rectangle round a world; most are never touched
_NO_ART = Artwork(unpictured=frozenset(KIND))

Box = tuple[float, float, float, float]  # left, top, right, bottom


class Part(NamedTuple):
    """A room by itself, and how its cells lie in its world's pixels."""

    level: Level
    corner: Pair
    cell: Pair
    has_start: bool


@dataclass
class _Placed:
    part: Part
    x: int  # of the level's top left cell, from the first room's
    y: int
    box: list[int]  # the cells that are its own: left, top, right, bottom


def join(
    first: str, boxes: Mapping[str, Box], part_of: Callable[[str], Part | None], linear: bool
) -> Level:
    """The room, with all that it leads to. `boxes` are in pixels; a damaged room has no Part."""
    start = part_of(first)
    assert start is not None
    ids, table = list(boxes), np.array(list(boxes.values()), float)
    placed = {first: _placed_at(start, 0, 0)}
    taken = np.array([key == first for key in ids])
    barred, queue, notes = taken.copy(), deque([first]), []
    slack, budget = np.divide(start.cell, 2), _Budget(placed[first])
    while queue:
        here = queue.popleft()
        shared = _shared(table, boxes[here])
        touching = (abs(shared) <= slack) & (shared >= 2 * slack)[:, ::-1]
        for index, axis in np.argwhere(touching & ~barred[:, None]).tolist():
            key, barred[index] = ids[index], True
            if not (part := part_of(key)):
                continue
            forwards = boxes[key][axis] > boxes[here][axis]
            pair = (placed[here].part, part) if forwards else (part, placed[here].part)
            if linear and not _continues(*pair, axis):
                continue
            room = _beside(placed[here], part, axis, forwards)
            overlaps = (_shared(table[taken], boxes[key]) > slack).all(axis=1).any()
            if part.cell != start.cell:
                notes.append(f"level '{key}' is not joined on, as its cells are of another size")
            elif overlaps or not _trim(room, placed):
                notes.append(f"level '{key}' is not joined on, as it lies over another")
            elif not budget.allows(room):
                notes.append(f"level '{key}' is not joined on, as the world would be too large")
            else:
                placed[key], taken[index] = room, True
                queue.append(key)
    level = _as_one(list(placed.values())) if len(placed) > 1 else start.level
    joined = [f"{len(placed):,} rooms are joined into one world"] if len(placed) > 1 else []
    return replace(level, guesses=(*level.guesses, *joined, *notes))


def _shared(table: NDArray[np.float64], box: Box) -> NDArray[np.float64]:
    """How far each box of the table overlaps this one along x and y; negative for a gap."""
    return np.asarray(np.minimum(table[:, 2:], box[2:]) - np.maximum(table[:, :2], box[:2]))


def _continues(earlier: Part, later: Part, axis: int) -> bool:
    """Whether a level of a linear layout is more of the one before, and not a stage of its own.

    It is if it has no start, and the two edges that meet have much the same openings.
    """
    before, after = earlier.level.cells, later.level.cells
    edges = (before[-1], after[0]) if axis else (before[:, -1], after[:, 0])
    one, other = (~where(edge[: min(map(len, edges))], lambda kind: kind.solid) for edge in edges)
    alike = 2 * (one & other).sum() >= (one | other).sum() > 0
    return bool(alike and not (one | other).all() and not later.has_start)


def _placed_at(part: Part, x: int, y: int) -> _Placed:
    return _Placed(part, x, y, [x, y, x + part.level.width, y + part.level.height])


def _beside(known: _Placed, part: Part, axis: int, forwards: bool) -> _Placed:
    """Hard against the known room, even where a room's size is not a whole number of cells."""
    shift = np.subtract(part.corner, known.part.corner) / part.cell
    at = [known.x + round(shift[0]), known.y + round(shift[1])]
    length = part.level.height if axis else part.level.width
    at[axis] = known.box[axis + 2] if forwards else known.box[axis] - length
    return _placed_at(part, *at)


def _trim(room: _Placed, placed: Mapping[str, _Placed]) -> bool:
    """Gives up any strip that rounding has laid over another room. False if nothing is left."""
    box = room.box
    for other in (other.box for other in placed.values()):
        if other[0] < box[2] and box[0] < other[2] and other[1] < box[3] and box[1] < other[3]:
            side = min(range(4), key=lambda side: abs(box[side] - other[side - 2]))
            box[side] = other[side - 2]
    return box[0] < box[2] and box[1] < box[3]


class _Budget:
    """A world is held to the limits of one level, so that any room which opens alone still does."""

    LIMITS = (MAX_CELLS, MAX_THINGS, MAX_MOVING_THINGS)

    def __init__(self, first: _Placed) -> None:
        self._spent, self._span = self._cost(first.part.level), first.box

    def allows(self, room: _Placed) -> bool:
        """If it does, the room is counted."""
        spent = self._spent + self._cost(room.part.level)
        span = [*map(min, self._span[:2], room.box[:2]), *map(max, self._span[2:], room.box[2:])]
        if (spent > self.LIMITS).any() or (span[2] - span[0]) * (span[3] - span[1]) > MAX_SPAN:
            return False
        self._spent, self._span = spent, span
        return True

    @staticmethod
    def _cost(level: Level) -> NDArray[np.int64]:
        moving = sum(thing.name in MOVING_THINGS for thing in level.things) + len(level.lifts)
        return np.array([level.cells.size, len(level.things) + len(level.lights), moving])


def _as_one(placed: list[_Placed]) -> Level:
    left, top, _, _ = np.min([room.box for room in placed], axis=0).tolist()
    _, _, right, bottom = np.max([room.box for room in placed], axis=0).tolist()
    cells = np.zeros((bottom - top, right - left), np.uint8)
    rooms, moved, arts = [], [], {}
    for room in placed:
        level, (x0, y0, x1, y1) = room.part.level, room.box
        own = level.cells[y0 - room.y : y1 - room.y, x0 - room.x : x1 - room.x]
        cells[y0 - top : y1 - top, x0 - left : x1 - left] = own
        moved.append(_moved(level, room.x - left, room.y - top))
        area = x0 - left, y0 - top, x1 - x0, y1 - y0
        rooms.append(Room(level.id, level.name, *area, moved[-1].spawn))
        arts[area] = _cropped(level.artwork, x0 - room.x, y0 - room.y) if level.artwork else _NO_ART
    return replace(
        moved[0],
        cells=cells,
        rooms=tuple(rooms),
        things=tuple(thing for level in moved for thing in level.things),
        blocks=tuple(block for level in moved for block in level.blocks),
        polygons=tuple(polygon for level in moved for polygon in level.polygons),
        signs=tuple(sign for level in moved for sign in level.signs),
        lifts=tuple(lift for level in moved for lift in level.lifts),
        lights=tuple(light for level in moved for light in level.lights),
        part_tiles=sum(level.part_tiles for level in moved),
        artwork=Artwork(rooms=arts) if any(level.artwork for level in moved) else None,
        files=tuple(dict.fromkeys(file for level in moved for file in level.files)),
    )


def _cropped(art: Artwork, x: int, y: int) -> Artwork:
    """For a room that has lost that many cells at its left and top."""
    if not x and not y:
        return art
    origin = art.origin[0] + x * art.cell[0], art.origin[1] + y * art.cell[1]
    lifts = {(at[0] - x, at[1] - y): picture for at, picture in art.lifts.items()}
    return replace(art, origin=origin, lifts=lifts)


def _moved(level: Level, x: int, y: int) -> Level:
    """With everything but its cells moved."""

    def shifted(points: tuple[Point, ...]) -> tuple[Point, ...]:
        return tuple((px + x, py + y) for px, py in points)

    return replace(
        level,
        spawn=shifted((level.spawn,))[0],
        things=tuple(Thing(each.name, each.x + x, each.y + y) for each in level.things),
        blocks=tuple(replace(each, x=each.x + x, y=each.y + y) for each in level.blocks),
        signs=tuple(replace(each, x=each.x + x, y=each.y + y) for each in level.signs),
        lights=tuple(replace(each, x=each.x + x, y=each.y + y) for each in level.lights),
        polygons=tuple(replace(each, points=shifted(each.points)) for each in level.polygons),
        lifts=tuple(replace(each, path=shifted(each.path)) for each in level.lifts),
    )
