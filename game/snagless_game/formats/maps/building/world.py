"""Joins the rooms of a world into one Level.

Starting from one room, it takes in each that shares an edge with a room already taken. Rooms at
another depth, those that lie over a room already taken, and those that touch none stay apart.
"""

from collections import deque
from collections.abc import Callable, Mapping
from dataclasses import replace

import numpy as np

from snagless_game.artwork import Artwork
from snagless_game.formats.maps.building.hatches import with_hatches
from snagless_game.formats.maps.building.room import ImportedRoom
from snagless_game.formats.maps.raw_map import Entry
from snagless_game.formats.source import MOVING_THINGS
from snagless_game.level import Level, Room, Thing
from snagless_game.limits import MAX_CELLS, MAX_MOVING_THINGS, MAX_THINGS, MAX_WORLD_SPAN
from snagless_game.tiles import KIND, Box, Floats, Integers, Point, where

_NO_ART = Artwork(unpictured=frozenset(KIND))


class _Placed:
    """A room in the world's grid. Positions are in tiles, from the first room's corner."""

    def __init__(self, room: ImportedRoom, x: int, y: int) -> None:
        self.room, self.x, self.y = room, x, y
        self.box = [x, y, x + room.level.width, y + room.level.height]  # the part that is its own


def join(
    first: ImportedRoom,
    entries: Mapping[str, Entry],
    boxes: Mapping[str, Box],
    room_of: Callable[[str], ImportedRoom | None],
) -> Level:
    """The first room, with all that it leads to.

    `boxes` are the rooms' places in the world's pixels. `room_of` gives None for a damaged one.
    """
    ids, table = list(boxes), np.array(list(boxes.values()), float)
    placed, notes = {first.level.id: _Placed(first, 0, 0)}, []
    taken = np.array([key in placed for key in ids], bool)
    tried, queue = taken.copy(), deque(placed if boxes else ())
    slack, total = np.divide(first.cell, 2), _contents(first.level)
    while queue:
        here = queue.popleft()
        shared = _shared(table, boxes[here])
        # Two rooms touch if they meet on one axis, and overlap by a cell or more on the other.
        touching = (abs(shared) <= slack) & (shared >= 2 * slack)[:, ::-1]
        for index, axis in np.argwhere(touching & ~tried[:, None]).tolist():
            key, tried[index] = ids[index], True
            if not (room := room_of(key)):
                continue
            known, place = placed[here], entries[key].place
            shift = (_corner(room, entries) - _corner(known.room, entries)) / room.cell
            in_order = (known.room, room) if shift[axis] > 0 else (room, known.room)
            if place and place.linear and not _carries_on(*in_order, axis):
                continue
            new = _beside(known, room, shift, axis)
            overlaps = (_shared(table[taken], boxes[key]) > slack).all(axis=1).any()
            if room.cell != first.cell:
                notes.append(f"level '{key}' is not joined on, as its cells are of another size")
            elif overlaps or not _trim(new, placed):
                notes.append(f"level '{key}' is not joined on, as it lies over another")
            elif not _fits(total + _contents(room.level), [new, *placed.values()]):
                notes.append(f"level '{key}' is not joined on, as the world would be too large")
            else:
                placed[key], taken[index], total = new, True, total + _contents(room.level)
                queue.append(key)
    level = with_hatches(first.level)
    if len(placed) > 1:
        level = _as_one(list(placed.values()))
        notes.insert(0, f"{len(placed):,} rooms are joined into one world")
    return replace(level, guesses=(*level.guesses, *notes))


def _corner(room: ImportedRoom, entries: Mapping[str, Entry]) -> Floats:
    """The room's top left corner, in the world's pixels."""
    place = entries[room.level.id].place
    return np.add((place.x, place.y) if place else 0, room.origin)


def _shared(table: Floats, box: Box) -> Floats:
    """How far each box of the table overlaps this one along x and y; negative for a gap."""
    return np.asarray(np.minimum(table[:, 2:], box[2:]) - np.maximum(table[:, :2], box[:2]))


def _carries_on(earlier: ImportedRoom, later: ImportedRoom, axis: int) -> bool:
    """Whether the later level has no start, and the edges that meet have much the same openings."""
    before, after = earlier.level.cells, later.level.cells
    edges = (before[-1], after[0]) if axis else (before[:, -1], after[:, 0])
    one, other = (~where(edge[: min(map(len, edges))], lambda kind: kind.solid) for edge in edges)
    alike = 2 * (one & other).sum() >= (one | other).sum() > 0
    return bool(alike and not (one | other).all() and not later.has_start)


def _beside(known: _Placed, room: ImportedRoom, shift: Floats, axis: int) -> _Placed:
    """Place a room against a placed one, with no gap even if a size is not in whole cells."""
    at = [known.x + round(shift[0]), known.y + round(shift[1])]
    length = room.level.height if axis else room.level.width
    at[axis] = known.box[axis + 2] if shift[axis] > 0 else known.box[axis] - length
    return _Placed(room, *at)


def _trim(room: _Placed, placed: Mapping[str, _Placed]) -> bool:
    """Cut off any strip of the room that rounding has laid over another. False if none is left."""
    box = room.box
    for other in (other.box for other in placed.values()):
        if other[0] < box[2] and box[0] < other[2] and other[1] < box[3] and box[1] < other[3]:
            side = min(range(4), key=lambda side: abs(box[side] - other[side - 2]))
            box[side] = other[side - 2]
    return box[0] < box[2] and box[1] < box[3]


def _contents(level: Level) -> Integers:
    """How many cells, things and moving things it has."""
    moving = sum(thing.name in MOVING_THINGS for thing in level.things) + len(level.lifts)
    return np.array([level.cells.size, len(level.things), moving])


def _fits(contents: Integers, rooms: list[_Placed]) -> bool:
    """Whether a world is within the limits of one level."""
    left, top, right, bottom = _around(rooms)
    is_small = (contents <= (MAX_CELLS, MAX_THINGS, MAX_MOVING_THINGS)).all()
    return bool(is_small) and (right - left) * (bottom - top) <= MAX_WORLD_SPAN


def _around(rooms: list[_Placed]) -> tuple[int, int, int, int]:
    lefts, tops, rights, bottoms = zip(*(room.box for room in rooms), strict=True)
    return min(lefts), min(tops), max(rights), max(bottoms)


def _as_one(placed: list[_Placed]) -> Level:
    left, top, right, bottom = _around(placed)
    cells = np.zeros((bottom - top, right - left), np.uint8)
    rooms, moved, arts = [], [], {}
    for room in placed:
        level, (x0, y0, x1, y1) = with_hatches(room.room.level), room.box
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
        lifts=tuple(lift for level in moved for lift in level.lifts),
        part_tiles=sum(level.part_tiles for level in moved),
        artwork=Artwork(rooms=arts) if any(level.artwork for level in moved) else None,
        files=tuple(dict.fromkeys(file for level in moved for file in level.files)),
    )


def _cropped(art: Artwork, x: int, y: int) -> Artwork:
    """The art of a room that has lost that many cells at its left and top."""
    origin = art.origin[0] + x * art.cell[0], art.origin[1] + y * art.cell[1]
    lifts = {(at[0] - x, at[1] - y): picture for at, picture in art.lifts.items()}
    return replace(art, origin=origin, lifts=lifts)


def _moved(level: Level, x: int, y: int) -> Level:
    """A room with its start and all its contents moved, but not its cells."""

    def shifted(points: tuple[Point, ...]) -> tuple[Point, ...]:
        return tuple((px + x, py + y) for px, py in points)

    return replace(
        level,
        spawn=shifted((level.spawn,))[0],
        things=tuple(Thing(each.name, each.x + x, each.y + y) for each in level.things),
        blocks=tuple(replace(each, x=each.x + x, y=each.y + y) for each in level.blocks),
        polygons=tuple(replace(each, points=shifted(each.points)) for each in level.polygons),
        lifts=tuple(replace(each, path=shifted(each.path)) for each in level.lifts),
    )
