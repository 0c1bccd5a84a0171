"""Finding somewhere safe to put a mover: after a death, a reload or a trip to the editor."""

from collections.abc import Collection, Iterator
from heapq import heappop, heappush
from itertools import islice

import pymunk

from snagless import nearest_free
from snagless_game.colliders.roles import FLOORS, MOVERS, SENSORS, WALLS, Role, blocks_every_side
from snagless_game.sim.border import Border
from snagless_game.sim.grid import cell_at, centre_of
from snagless_game.sim.mover import Mover
from snagless_game.sim.terrain import Terrain
from snagless_game.tiles import TILE, Cell, Point

NUDGE = 2 * TILE  # px; how far `with_room` may move something
DEEPEST_SINK = 3.0  # px into a floor, in the hardest landing
CELLS_SEARCHED = 10_000
THROUGH_ROCK = 6  # the cost of a solid cell, so that a sealed pocket is the last choice


class Placement:
    """Positions are in px. A search may move the mover that it is for, and nothing else."""

    def __init__(self, terrain: Terrain, border: Border, hearths: Collection[Cell]) -> None:
        self._terrain, self._border, self._hearths = terrain, border, hearths

    def with_room(self, mover: Mover, position: Point) -> pymunk.Vec2d | None:
        """Return a spot at or near the position, clear of terrain and on top of any crates."""
        space, (x, y) = self._terrain.space, position

        def crate_tops(at: Point) -> list[float]:
            return [
                shape.bb.bottom  # pymunk names a box's sides for y up
                for shape in space.bb_query(_box(mover, at, -1), MOVERS)
                if shape.collision_type & Role.CRATE and shape is not mover.shape
            ]

        def is_free(at: Point) -> bool:
            return self._is_open(at) and not crate_tops(at)

        while crates := crate_tops((x, y)):
            y = min(crates) - mover.height / 2
        feet = y + mover.height / 2  # if these have sunk into a one-way platform, lift them out
        for foot in x - mover.width / 2, x + mover.width / 2:
            hit = _floor(space, (foot, feet - DEEPEST_SINK), (foot, feet))
            if hit and not blocks_every_side(hit.shape):
                y = min(y, hit.point.y - mover.height / 2)
        mover.teleport((x, y))
        return nearest_free(
            space, mover.shape, solid=blocks_every_side, allowed=is_free, reach=NUDGE
        )

    def is_buried(self, mover: Mover) -> bool:
        """Return True if it is deeper in the terrain than the solver would let it sink."""
        return not self._is_open(mover.position) or any(
            point.distance < -DEEPEST_SINK
            for hit in self._terrain.space.shape_query(mover.shape)
            if hit.shape and blocks_every_side(hit.shape)
            for point in hit.contact_point_set.points
        )

    def is_deadly(self, mover: Mover, position: Point, fall: float = 0) -> bool:
        """Return True if it would be harmed at this position, or in a fall of this length."""
        box = _box(mover, position, 0)
        box = box._replace(top=box.top + fall)
        (top, column), (bottom, _) = cell_at(*position), cell_at(position[0], box.top - 1)
        sensors = (each for each in self._terrain.space.bb_query(box, SENSORS) if each.sensor)
        kinds = (self._terrain.kinds[sensor] for sensor in sensors)
        return any(kind.harmful or (kind.impales and fall > 0) for kind in kinds) or any(
            (row, column) in self._hearths for row in range(top, bottom + 1)
        )

    def lands_safely(self, mover: Mover, position: Point) -> bool:
        """Return True if a fall straight down from this position ends unharmed on a floor."""
        bottom = position[0], (self._terrain.level.height + 1) * TILE
        floor = self._terrain.space.segment_query_first(position, bottom, 0, FLOORS)
        if not floor or not self._border.holds(floor.point):
            return False
        fall = max(0, floor.point.y - position[1] - mover.height / 2)
        return not self.is_deadly(mover, position, fall)

    def safe_floor(self, mover: Mover, position: Point) -> Point | None:
        """Return the nearest safe place to stand, measured as someone would walk or dig there."""
        space = self._terrain.space
        for cell in islice(self._outwards(cell_at(*position)), CELLS_SEARCHED):
            if self._terrain.kind_at(cell).solid:
                continue
            x, y = centre_of(cell)
            floor = _floor(space, (x, y), (x, y + TILE))
            if floor and floor.shape in self._terrain.kinds:  # so not a lift
                spot = x, floor.point.y - mover.height / 2
                if space.point_query(spot, 0, WALLS):
                    continue
                free = self.with_room(mover, spot)
                if free is not None and self.lands_safely(mover, free - (0, 1)):
                    return free
        return None

    def _outwards(self, start: Cell) -> Iterator[Cell]:
        """Yield the level's cells, the cheapest to reach first (Dijkstra's search)."""
        level = self._terrain.level
        row, column = start
        row, column = min(max(row, -1), level.height - 1), min(max(column, 0), level.width - 1)
        queue, seen = [(0, column, row)], {(row, column)}  # a tie goes to the left
        while queue:
            cost, column, row = heappop(queue)
            yield row, column
            for near in (row - 1, column), (row, column - 1), (row, column + 1), (row + 1, column):
                if near not in seen and self._border.holds(centre_of(near)):
                    seen.add(near)
                    step = THROUGH_ROCK if self._terrain.kind_at(near).solid else 1
                    heappush(queue, (cost + step, near[1], near[0]))

    def _is_open(self, point: Point) -> bool:
        """Return True if a point is in the level, and not inside a full tile."""
        kind = self._terrain.kind_at(cell_at(*point))
        return self._border.holds(point) and (not kind.solid or bool(kind.polygon))


def _floor(space: pymunk.Space, start: Point, end: Point) -> pymunk.SegmentQueryInfo | None:
    """Return the first floor on the way, or None from inside terrain."""
    hit = space.segment_query_first(start, end, 0, FLOORS)
    return hit if hit and hit.alpha > 0 else None


def _box(mover: Mover, position: Point, margin: float) -> pymunk.BB:
    (x, y), dx, dy = position, mover.width / 2 + margin, mover.height / 2 + margin
    return pymunk.BB(x - dx, y - dy, x + dx, y + dy)
