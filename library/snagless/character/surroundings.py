"""What a character touches in one step, the shapes near it, and rays that are cast at those."""

from math import cos, hypot, inf, radians, tan
from typing import NamedTuple

from pymunk import BB, Arbiter, Body, Shape, Vec2d

from snagless.character.settings import Settings
from snagless.physics.shapes import Point, body_of, local_hull, solid_side

UP = Vec2d(0, -1)
UPRIGHT = 0.999  # a normal whose x is greater than this belongs to a wall
LEVEL = 1e-6  # a normal whose x is less than this belongs to a level floor
# These are in heights of the character, or heights a second.
CLEARANCE = 1 / 280  # how far it sinks into a floor, or passes above a corner
REACH = 3 / 14  # how far it reaches for a wall to jump off, or for a ladder overhead
STILL = 1 / 14  # a lower speed than this is the solver's noise


class Surface(NamedTuple):
    """Something that the character touches, or is about to."""

    shape: Shape
    normal: Vec2d  # out of the surface
    depth: float  # how far the character is inside it; for a floor, measured straight down

    def is_wall(self) -> bool:
        return abs(self.normal.x) > UPRIGHT

    def is_slope(self, steeper_than: float = 0) -> bool:
        """Return True if it faces upwards, is no wall, and has a greater gradient than this."""
        x, y = self.normal
        return y < 0 and steeper_than * -y < abs(x) <= UPRIGHT


class Hit(NamedTuple):
    """Where a ray met a shape. If the ray has a radius, `x` and `y` are those of its centre."""

    shape: Shape
    normal: Vec2d
    x: float
    y: float


class Surroundings:
    """A character's measurements, which `measure` takes, and what `look` finds in each step."""

    def __init__(self, body: Body, settings: Settings) -> None:
        self.body, self.settings = body, settings
        self.dt = 0.0  # the length of this step
        self.clearance = CLEARANCE * settings.height
        self.epsilon = self.clearance / 100  # a smaller distance is only rounding

    def measure(self, shape: Shape, down: float) -> None:
        """Take a new shape, which is symmetric about its centre. `down` is the sign of gravity."""
        self._shape, self.down = shape, down
        self.corners, self.radius = hull = local_hull(shape)
        _, _, self.half_width, self.half_height = hull.bounds()
        self.lower_corners = [(x, y) for x, y in self.corners if y >= 0]
        lowest = max(y for _, y in self.corners)
        self.half_sole = max(x for x, y in self.corners if y == lowest)  # of its flat underside

    def look(self, across: float, along: float) -> None:
        """Find its contacts, and the shapes that matter to a move of up to these distances."""
        settings, limit = self.settings, radians(self.settings.max_slope + 0.01)
        self.steepest = tan(limit)  # the gradient of the steepest floor
        self.floor_tilt = -cos(limit)  # the y of that floor's normal
        self.x, y = self.body.position
        self.y = y * self.down
        self.head, self.feet = self.y - self.half_height, self.y + self.half_height

        self.floors: list[Surface] = []
        self.obstacles: list[Surface] = []  # the walls, ceilings and steep slopes that it touches
        self.wall_side = 0
        self.body.each_arbiter(self._note_contact)

        reach = max(settings.step_height, settings.corner_correction, REACH * settings.height)
        dx = self.half_width + reach + across
        dy = self.half_height + reach + max(along, across * self.steepest)
        self._gather(BB(self.x - dx, y - dy, self.x + dx, y + dy))

    def _note_contact(self, arbiter: Arbiter) -> None:
        mine, shape = arbiter.shapes
        if mine is not self._shape:  # the game has given the body a second shape
            return
        x, y = arbiter.normal  # into the other shape
        if -LEVEL < x < LEVEL and y * self.down > 0:
            self.floors.append(Surface(shape, UP, self.feet - self.top(shape)))
            return
        normal = Vec2d(-x, -y * self.down)
        depth = max(-point.distance for point in arbiter.contact_point_set.points)
        if normal.y <= self.floor_tilt:
            self.floors.append(Surface(shape, normal, depth / -normal.y))
        else:
            self.obstacles.append(Surface(shape, normal, depth))
            if abs(x) > UPRIGHT:
                self.wall_side = 1 if x > 0 else -1

    def _gather(self, box: BB) -> None:
        self.solids: list[Shape] = []  # rays meet only these
        self.ladders: list[Shape] = []
        self.highest = inf  # the y of the highest point of any of those solids
        space = self.body.space
        assert space
        for shape in space.bb_query(box, self._shape.filter):
            if shape is self._shape or shape.body is self.body:
                continue
            if vars(shape).get("ladder") and self.settings.climb_speed:
                self.ladders.append(shape)
            elif not shape.sensor:
                self.solids.append(shape)
                self.highest = min(self.highest, self.top(shape))

    def flipped(self, vector: Vec2d) -> Vec2d:
        """Convert a vector between the space's axes and ones whose y points down."""
        return vector if self.down > 0 else Vec2d(vector.x, -vector.y)

    def top(self, shape: Shape) -> float:
        """Return the y of a shape's highest point."""
        return shape.bb.bottom if self.down > 0 else -shape.bb.top

    def has_nothing_above(self, y: float) -> bool:
        """Return True if no solid nearby reaches higher than y."""
        return self.highest >= y - self.epsilon

    def touches(self, shape: Shape) -> bool:
        return shape in [each.shape for each in self.floors + self.obstacles]

    def within(self, shapes: list[Shape], high: float, low: float, dx: float = 0) -> list[Shape]:
        """Return the shapes whose bounds meet the body's width, dx along, between two heights."""
        x, (y0, y1) = self.x + dx, sorted((high * self.down, low * self.down))
        box = BB(x - self.half_width, y0, x + self.half_width, y1)
        return [shape for shape in shapes if shape.bb.intersects(box)]

    def cast(self, start: Point, end: Point, shapes: list[Shape], radius: float = 0) -> list[Hit]:
        """Return where a ray, or a moving circle, enters each shape that it starts outside."""
        (x0, y0), (x1, y1), down = start, end, self.down
        hits = []
        for shape in shapes:
            hit = shape.segment_query((x0, y0 * down), (x1, y1 * down), radius)
            if hit and 0 < hit.alpha < 1:
                x, y = x0 + (x1 - x0) * hit.alpha, y0 + (y1 - y0) * hit.alpha
                hits.append(Hit(shape, self.flipped(hit.normal), x, y))
        return hits

    def first_hit(self, start: Point, end: Point, shapes: list[Shape]) -> Hit | None:
        """Return a ray's first hit. A ray that starts inside a shape has none."""
        (x, y), hits = start, self.cast(start, end, shapes)
        if not hits or any(each.point_query((x, y * self.down)).distance <= 0 for each in shapes):
            return None
        return min(hits, key=lambda hit: hypot(hit.x - x, hit.y - y))

    def wall(self, start: Point, end: Point) -> Hit | None:
        """Return a ray's first hit on fixed terrain, if that is on an upright face."""
        terrain = [each for each in self.solids if not (solid_side(each) or is_loose(each))]
        hit = self.first_hit(start, end, terrain)
        return hit if hit and abs(hit.normal.x) > UPRIGHT else None


def is_loose(shape: Shape) -> bool:
    """Return True for something that can be pushed, such as a crate."""
    return body_of(shape).body_type == Body.DYNAMIC
