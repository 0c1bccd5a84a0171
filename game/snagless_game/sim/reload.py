"""Lets play go on in a new version of the level.

The new version is started afresh. Then each change that play had made to the old one is made again,
at the place to which the save has moved it. So a reload differs from a fresh load in nothing else.
"""

from collections.abc import Iterator
from copy import copy
from math import dist, floor

import numpy as np
from pymunk import Vec2d

from snagless_game.alignment import Shift, align
from snagless_game.formats.text.grid import NAMES
from snagless_game.level import Level
from snagless_game.sim.lift import THICKNESS, Lift
from snagless_game.sim.mover import Mover
from snagless_game.sim.world import World
from snagless_game.tiles import TILE, Cell, Cells, Integers, Point

RIDING = 3.0  # px between a mover's feet and a deck, within which it stands on that deck


def reload(
    world: World, level: Level, played: "Played | None" = None, shift: Shift | None = None
) -> None:
    """Switch the world to this level, and keep what play has changed up to now or to `played`.

    The editor knows how far its resizing has moved the terrain, and gives that as `shift`.
    Without it, the two grids are compared.
    """
    played = played or Played(world)
    world.restart(level, world.player)
    played.redo(world, shift)


def moved_position(old: Level, new: Level, position: Point) -> Vec2d:
    """Where a position in one version of a level is in another. Both are in px."""
    return _Moves(old, new, [_cell_of(Vec2d(*position) / TILE)]).of_pixel(position)


class Played:
    """What play has changed in a level, up to one moment. Places are in tiles."""

    def __init__(self, world: World) -> None:
        self._level = level = world.level
        terrain, player, pickups = world.terrain, world.player, world.pickups
        self._counts = world.tick, world.deaths, world.snags, world.meter.seams, world.won
        self._player = player.position, player.velocity, player.has_flame
        self._rooms, self._test_start = copy(world.rooms), world.test_start
        self._gems, self._flag = set(pickups.taken), pickups.checkpoint
        rows, columns = terrain.played_cells()
        cells = zip(rows.tolist(), columns.tolist(), strict=True)
        self._tiles = dict(zip(cells, terrain.cells[rows, columns].tolist(), strict=True))
        self._damage = dict(terrain.damage)
        burning = world.fire.burning_in(0, 0, level.width, level.height)
        self._burning = [(row, column) for row, column, _ in burning.tolist()]
        self._fires_out = [
            place for place in level.places("fire") if _cell_of(place) not in world.fire.hearths
        ]
        self._crates = {
            crate.place: (crate.position, crate.velocity)
            for crate in world.crates
            if crate.position.get_distance(crate.home) > 1
        }
        self._beetles = {beetle.place: (beetle.position, beetle.facing) for beetle in world.beetles}
        self._lifts = [copy(lift) for lift in world.lifts]

    def had_more_than(self, level: Level) -> bool:
        """Whether a level has less in it than the played one, as a half-written file would."""
        return bool((_amounts(self._level) > _amounts(level)).any())

    def redo(self, world: World, shift: Shift | None) -> None:
        """Make the same changes in a world that has just started another version of the level."""
        moves = _Moves(self._level, world.level, self._cells(), shift)
        world.tick, world.deaths, world.snags, world.meter.seams, has_won = self._counts
        world.pickups.goal_reached = has_won
        self._redo_terrain(world, moves)
        self._redo_things(world, moves)
        self._redo_movers(world, moves)
        world.test_start = self._test_start and moves.of_pixel(self._test_start)
        world.rooms = rooms = copy(self._rooms)
        rooms.room, rooms.entry = None, rooms.entry and moves.of_pixel(rooms.entry)
        rooms.follow(world.level, world.player.position)

    def _cells(self) -> list[Cell]:
        """Every cell whose new place is needed."""
        pixels = [self._player[0], self._rooms.entry, self._test_start]
        pixels += [position for position, _ in (*self._crates.values(), *self._beetles.values())]
        places = [(x / TILE, y / TILE) for x, y in filter(None, pixels)]
        places += [*self._gems, *self._fires_out, *self._crates, *self._level.places("beetle")]
        places += [self._flag] if self._flag else []
        places += [lift.path.path[0] for lift in self._lifts]
        return [*map(_cell_of, places), *self._tiles, *self._damage, *self._burning]

    def _redo_terrain(self, world: World, moves: "_Moves") -> None:
        """Dig, damage and ignite again, but not where the save has changed the tile."""
        if tiles := {moves.same_tile[c]: n for c, n in self._tiles.items() if c in moves.same_tile}:
            world.terrain[tuple(np.transpose(list(tiles)))] = list(tiles.values())
            world.sand.loose.update(tiles)
        for cell in self._damage.keys() & moves.same_tile.keys():
            moved = moves.same_tile[cell]
            for _ in range(self._damage[cell] - world.terrain.damage.get(moved, 0)):
                world.terrain.strike(moved)
        world.fire.ignite([moves.kept[cell] for cell in self._burning if cell in moves.kept])

    def _redo_things(self, world: World, moves: "_Moves") -> None:
        level, pickups = world.level, world.pickups
        if self._gems:
            pickups.taken |= set(level.places("gem")).intersection(map(moves.of, self._gems))
        if self._flag and moves.of(self._flag) in level.places("checkpoint"):
            pickups.checkpoint = moves.of(self._flag)
        out = set(map(_cell_of, filter(None, map(moves.of, self._fires_out))))
        world.fire.smother(list(out & world.fire.hearths))
        origins = {moves.of(place): place for place in self._level.places("beetle")}
        for beetle in [each for each in world.beetles if each.place in origins]:
            if alive := self._beetles.get(origins[beetle.place]):
                position = moves.of_pixel(alive[0])
                if not world.terrain.kind_at(_cell_of(position / TILE)).solid:
                    (beetle.x, beetle.y), beetle.facing, beetle.clear_ticks = position, alive[1], 0
            else:
                world.beetles.remove(beetle)

    def _redo_movers(self, world: World, moves: "_Moves") -> None:
        """Whoever stood on a lift keeps their place on it. The rest stay with the terrain."""
        position, velocity, world.player.has_flame = self._player
        states: list[tuple[Mover, Vec2d, Vec2d]] = [(world.player, position, velocity)]
        pushed = {moves.of(place): state for place, state in self._crates.items()}
        states += [(crate, *pushed[crate.place]) for crate in world.crates if crate.place in pushed]
        decks = self._redo_lifts(world, moves)
        for mover, position, velocity in states:
            rides = (_ride(mover, position, old, new) for old, new in decks)
            mover.body.position = next(filter(None, rides), moves.of_pixel(position))
            mover.body.velocity = velocity
        placement = world.placement()
        for mover, _, velocity in reversed(states):
            if placement.is_buried(mover):
                world.place(mover, mover.position, velocity)

    def _redo_lifts(self, world: World, moves: "_Moves") -> list[tuple[Lift, Lift]]:
        """Put each lift as far into its trip as it was. Returns pairs of old and new lifts."""
        decks, olds, news = [], dict(enumerate(self._lifts)), dict(enumerate(world.lifts))
        # Pair the lifts whose paths are the same, and then those whose starts are nearest.
        same = {lift.path: j for j, lift in news.items()}
        pairs = [(-1.0, i, same[old.path]) for i, old in olds.items() if old.path in same]
        for i, old in olds.items():
            if old.path not in same:
                start = moves.of(old.path.path[0]) or old.path.path[0]
                pairs += [(dist(start, new.path.path[0]), i, j) for j, new in news.items()]
        for _, i, j in sorted(pairs):
            if i in olds and j in news:
                old, fresh = olds.pop(i), news.pop(j)
                fresh.leave(world.space)
                world.lifts[j] = Lift(fresh.path, old.phase)
                world.lifts[j].enter(world.space)
                decks.append((old, world.lifts[j]))
        return decks


class _Moves:
    """Where some cells of the old level are in the new one."""

    def __init__(
        self, old: Level, new: Level, cells: list[Cell], shift: Shift | None = None
    ) -> None:
        self.kept: dict[Cell, Cell] = {}  # those whose row and column are still there
        self.same_tile: dict[Cell, Cell] = {}  # those of them that the save did not repaint
        self._nearest: dict[Cell, Cell] = {}  # every cell; a deleted one goes to its neighbour
        found = _shifted(cells, *shift) if shift else _aligned(old, new, cells)
        for cell, place, is_deleted in found:
            self._nearest[cell] = place
            if not is_deleted and old.holds(*cell[::-1]) and new.holds(*place[::-1]):
                self.kept[cell] = place
                if old.cells[cell] == new.cells[place]:
                    self.same_tile[cell] = place

    def of(self, place: Point) -> Point | None:
        """Where the thing at this place now is, unless its row or column was deleted."""
        cell = _cell_of(place)
        return place + self._step(cell) if cell in self.kept else None

    def of_pixel(self, position: Point) -> Vec2d:
        """Where a position in px now is."""
        return position + self._step(_cell_of(Vec2d(*position) / TILE)) * TILE

    def _step(self, cell: Cell) -> Vec2d:
        row, column = self._nearest.get(cell, cell)
        return Vec2d(column - cell[1], row - cell[0])


def _shifted(cells: list[Cell], right: int, down: int) -> Iterator[tuple[Cell, Cell, bool]]:
    return (((row, column), (row + down, column + right), False) for row, column in cells)


def _aligned(old: Level, new: Level, cells: list[Cell]) -> Iterator[tuple[Cell, Cell, bool]]:
    """Yield each cell, where it went, and whether it was deleted. Rooms are aligned one by one."""
    wanted, rooms = np.array(cells), dict(zip(_room_ids(new), new.areas, strict=True))
    corners = np.array([[(side.start, side.stop - 1) for side in area] for area in old.areas])
    # The room that each cell is in, or else is nearest to.
    homes = np.argmin([abs(wanted - wanted.clip(*room.T)).sum(axis=1) for room in corners], axis=0)
    for home in np.unique(homes).tolist():
        if area := rooms.get(_room_ids(old)[home], None if new.rooms else new.areas[0]):
            ours = wanted[homes == home]
            inside = ours - corners[home, :, 0]
            alignment = align(_grid(old, old.areas[home]), _grid(new, area), inside)
            moved = alignment.moved(inside) + (area[0].start, area[1].start)
            olds, news = map(tuple, ours.tolist()), map(tuple, moved.tolist())
            yield from zip(olds, news, alignment.is_deleted(inside).tolist(), strict=True)


def _ride(mover: Mover, position: Vec2d, old: Lift, new: Lift) -> Vec2d | None:
    """The mover's position on the new lift, if it stood on the old one."""
    across, down = position - old.position
    is_over = abs(across) < (old.width + mover.width) / 2
    standing = -(mover.height + THICKNESS) / 2
    if not is_over or abs(down - standing) > RIDING:
        return None
    # Feet that had sunk into the old deck would fall through the new one, which is one-way.
    return new.position + (across * min(new.width / old.width, 1), min(down, standing))


def _amounts(level: Level) -> Integers:
    return np.array(
        [np.count_nonzero(level.cells), len(level.things), len(level.blocks), len(level.lifts)]
    )


def _room_ids(level: Level) -> list[str]:
    return [room.id for room in level.rooms] or [level.id]


def _grid(level: Level, area: tuple[slice, slice]) -> Cells:
    """The tiles of an area, with its things among them."""
    grid, (rows, columns) = level.cells[area].copy(), area
    for name, x, y in (("spawn", *level.spawn), *level.things):
        if rows.start <= y < rows.stop and columns.start <= x < columns.stop:
            grid[int(y) - rows.start, int(x) - columns.start] = NAMES.index(name)
    return grid


def _cell_of(place: Point) -> Cell:
    return floor(place[1]), floor(place[0])
