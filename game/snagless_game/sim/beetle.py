"""The one enemy. It walks to a wall or a ledge and turns round."""

from math import isclose

import pymunk
from pymunk import Vec2d

from snagless_game.colliders.roles import FLOORS, OBSTACLES
from snagless_game.controls import TICK
from snagless_game.sim.grid import standing_at
from snagless_game.sim.terrain import Terrain
from snagless_game.tiles import TILE, Integers, Point

STRIDE = 26.0 * TICK  # px a tick
FALL = 180.0 * TICK  # px a tick
CRACK = 1.0  # px; a narrower gap is a seam between two rounded outlines, not a ledge
LOOK_AHEAD = 8 * TILE
AWAKE_DISTANCE = 40 * TILE  # beetles further from the player than this wait


class Beetle:
    width, height = 12, 8

    def __init__(self, place: Point) -> None:
        self.place = place  # in tiles, as the level gives it
        self.x, self.y = self._before = standing_at(place, self.height)
        self.facing = -1
        self.clear_ticks = 0  # how many more ticks it can walk without looking ahead

    @property
    def position(self) -> Vec2d:
        return Vec2d(self.x, self.y)

    @property
    def previous(self) -> Vec2d:
        return Vec2d(*self._before)

    def step(self, space: pymunk.Space) -> None:
        self._before = self.x, self.y
        if self.clear_ticks:
            self.clear_ticks -= 1
        elif floor := self._floor_at(space, self.x):
            if not self.look_ahead(space):
                self.facing = -self.facing
            if floor.alpha:  # or else it is buried, and stays at its height
                self.y = floor.point.y - self.height / 2
            if self.y != self._before[1]:
                self.clear_ticks = 0
        else:
            self.y += FALL
            return
        self.x += self.facing * STRIDE

    def look_ahead(self, space: pymunk.Space) -> bool:
        """Return False at a wall or a ledge. Otherwise, note for how long the way is clear."""
        x, y, reach = self.x, self.y, self.width / 2
        floor = self._floor_at(space, x + self.facing * reach)
        wall = space.segment_query_first((x, y), (x + self.facing * LOOK_AHEAD, y), 0, OBSTACLES)
        room = (wall.alpha if wall else 1) * LOOK_AHEAD - reach
        if not floor or room <= 0:
            return False
        is_level = isclose(floor.point.y, y + self.height / 2)
        if is_level and (ends := _flat_top(floor.shape)):
            room = min(room, (ends[self.facing > 0] - x) * self.facing - reach)
            self.clear_ticks = max(0, int(room / STRIDE) - 1)
        return True

    def touches(self, centre: Point, half_width: float, half_height: float) -> bool:
        dx, dy = centre[0] - self.x, centre[1] - self.y
        # Two pixels are forgiven, so that what looks like a near miss is a miss.
        return abs(dx) < half_width + self.width / 2 - 2 and abs(dy) < half_height + self.height / 2

    def _floor_at(self, space: pymunk.Space, x: float) -> pymunk.SegmentQueryInfo | None:
        lowest = self.y + self.height / 2 + FALL
        for at in x, x + self.facing * CRACK:
            if hit := space.segment_query_first((at, self.y), (at, lowest), 0, FLOORS):
                return hit
        return None


class Beetles(list[Beetle]):
    """A level's living beetles."""

    def __init__(self, terrain: Terrain) -> None:
        super().__init__(map(Beetle, terrain.level.places("beetle")))
        self._terrain = terrain
        for beetle in self:  # now, so that the first tick has no more to do than the others
            beetle.look_ahead(terrain.space)
        terrain.subscribe(self._notice_cells)

    def step(self, player: Point) -> list[Beetle]:
        """Move the beetles that are awake, and return those within two tiles of the player."""
        space, (x, y), near = self._terrain.space, player, []
        for beetle in self:
            squared = (beetle.x - x) ** 2 + (beetle.y - y) ** 2
            if squared <= AWAKE_DISTANCE**2:
                beetle.step(space)
                if squared < (2 * TILE) ** 2:
                    near.append(beetle)
        return near

    def notice(self, left: float, top: float, right: float, bottom: float) -> None:
        """Make the beetles near an area, in px, look ahead again: something there has moved."""
        left, right = left - LOOK_AHEAD - TILE, right + LOOK_AHEAD + TILE
        top, bottom = top - 2 * TILE, bottom + 2 * TILE
        for beetle in self:
            if top < beetle.y < bottom and left < beetle.x < right:
                beetle.clear_ticks = 0

    def _notice_cells(self, rows: Integers, columns: Integers) -> None:
        if self:
            corners = columns.min(), rows.min(), columns.max() + 1, rows.max() + 1
            self.notice(*(float(side) * TILE for side in corners))


def _flat_top(shape: pymunk.Shape) -> tuple[float, float] | None:
    """Return the left and right ends of a static box or level segment, or else None."""
    if shape.body is None or shape.body.body_type != pymunk.Body.STATIC:
        return None
    box = shape.bb
    if isinstance(shape, pymunk.Segment):
        is_level = shape.a.y == shape.b.y
        return (box.left + shape.radius, box.right - shape.radius) if is_level else None
    return (box.left, box.right) if isclose(shape.area, box.area()) else None
