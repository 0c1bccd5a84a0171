"""What a character touches, and what short rays find around it, during one step.

Here y is measured downwards, whichever way the space's gravity points.
"""

from math import copysign, inf
from typing import NamedTuple

from pymunk import BB, Arbiter, Body, Shape, Vec2d

from snagless.physics.shapes import Point, body_of, local_hull, solid_side

UP = Vec2d(0, -1)
UPRIGHT = 0.999  # a normal whose x is greater than this belongs to a wall
LEVEL = 1e-6  # a normal whose x is less than this belongs to a level floor
CLEARANCE = 1 / 280  # of the height: how far it sinks into a floor, or passes above a corner


class Surface(NamedTuple):
    """Something that the character touches, or is about to."""

    shape: Shape
    normal: Vec2d  # out of the surface
    depth: float  # how far the character is inside it; for a floor, measured straight down


class Hit(NamedTuple):
    """Where a ray met a shape. `x` and `y` are those of the ray's moving centre."""

    shape: Shape
    normal: Vec2d
    x: float
    y: float


class Figure:
    """The measurements of a character's shape, which is symmetric about its centre."""

    def __init__(self, shape: Shape) -> None:
        self.shape, self.body = shape, body_of(shape)
        hull = local_hull(shape)
        self.corners, self.radius = hull.corners, hull.radius
        _, _, self.half_width, self.half_height = hull.bounds()
        self.feet = [(x, y) for x, y in hull.corners if y >= 0]
        lowest = max(y for _, y in self.feet)
        self.half_sole = max(x for x, y in self.feet if y == lowest)  # of its flat underside
        self.clearance = 2 * self.half_height * CLEARANCE
        self.epsilon = self.clearance / 100  # a smaller distance is only rounding


class Surroundings:
    """The contacts of one step, and the shapes nearby.

    `down` is the sign of gravity. A floor's normal has a y of at most `floor_tilt`.
    """

    def __init__(self, figure: Figure, down: float, floor_tilt: float) -> None:
        self._figure, self._down, self._floor_tilt = figure, down, floor_tilt
        self.x, y = figure.body.position
        self.y = y * down
        self.feet = self.y + figure.half_height
        self.floors: list[Surface] = []
        self.obstacles: list[Surface] = []  # the walls, ceilings and steep slopes that it touches
        self.solids: list[Shape] = []
        self.ladders: list[Shape] = []
        self._highest = inf  # the top of the highest solid
        figure.body.each_arbiter(self._note_contact)

    def _note_contact(self, arbiter: Arbiter) -> None:
        mine, shape = arbiter.shapes
        if mine is not self._figure.shape:  # the game has given the body another shape
            return
        x, y = arbiter.normal
        normal = Vec2d(-x, -y * self._down)
        if -LEVEL < x < LEVEL and normal.y < 0:
            self.floors.append(Surface(shape, UP, self.feet - self.top(shape)))
            return
        depth = max(-point.distance for point in arbiter.contact_point_set.points)
        if normal.y <= self._floor_tilt:
            self.floors.append(Surface(shape, normal, depth / -normal.y))
        else:
            self.obstacles.append(Surface(shape, normal, depth))

    def gather(self, across: float, along: float) -> None:
        """List the shapes within these distances of the body. Rays meet only those."""
        figure, x, y = self._figure, self.x, self.y * self._down
        across, along = across + figure.half_width, along + figure.half_height
        box = BB(x - across, y - along, x + across, y + along)
        space = figure.body.space
        assert space
        for shape in space.bb_query(box, figure.shape.filter):
            if shape is figure.shape or shape.body is figure.body:
                continue
            if vars(shape).get("ladder"):
                self.ladders.append(shape)
            elif not shape.sensor:
                self.solids.append(shape)
                self._highest = min(self._highest, self.top(shape))

    def top(self, shape: Shape) -> float:
        return shape.bb.bottom if self._down > 0 else -shape.bb.top

    def has_nothing_above(self, y: float) -> bool:
        """Return True if no solid nearby reaches higher than y."""
        return self._highest >= y - self._figure.epsilon

    def touches(self, shape: Shape) -> bool:
        return any(each.shape is shape for each in self.floors + self.obstacles)

    def ladders_between(self, high: float, low: float) -> list[Shape]:
        """Return the ladders that overlap the body's width anywhere between two heights."""
        y0, y1 = sorted((high * self._down, low * self._down))
        box = BB(self.x - self._figure.half_width, y0, self.x + self._figure.half_width, y1)
        return [ladder for ladder in self.ladders if ladder.bb.intersects(box)]

    def ground(self, dx: float, rise: float, drop: float, step: float) -> Surface | None:
        """Return the ground that the body would rest on, were it dx further along.

        The search runs from `rise` above the feet to `drop` below. The ground may be on top of a
        lip that is up to `step` high, and never on top of a wall.
        """
        figure, radius = self._figure, self._figure.radius
        sole = self.feet - max((floor.depth for floor in self.floors), default=0.0)
        knee, x = sole - step - figure.clearance / 2, self.x + dx
        # Whatever stands higher than the knee is a wall, so keep the feet out of it.
        left = self._room(knee, x - figure.half_width, -1)
        right = self._room(knee, x + figure.half_width, 1)
        x = min(max(x, left + figure.half_width), right - figure.half_width)
        rise = min(rise + self.feet - knee, 2 * figure.half_height)

        found = []  # by a ray down through each corner of the underside
        for foot_x, foot_y in figure.feet:
            foot_x, foot_y = max(x + foot_x, left + radius), self.y + foot_y
            start = foot_x, foot_y - rise
            if radius and not self.cast(start, (foot_x, foot_y + 2 * radius + drop)):
                continue  # a round foot that hangs over a ledge slips off it
            for hit in self.cast(start, (foot_x, foot_y + drop), radius):
                if hit.normal.y <= self._floor_tilt or self._is_lip(hit, knee, step):
                    found.append(Surface(hit.shape, hit.normal, foot_y - hit.y))

        # A shape's highest point may lie between the feet.
        left, right = max(x - figure.half_sole, left), x + figure.half_sole
        for shape in self.solids if left < right else ():
            if -drop <= self.feet - (top := self.top(shape)) <= rise:
                y = (top + figure.epsilon) * self._down
                if crosses(shape, (left, y), (right, y)):
                    found.append(Surface(shape, UP, self.feet - top))

        for each in sorted(found, key=lambda each: -each.depth):
            is_overhead = each.depth > self.feet - sole + figure.clearance
            # It never steps up onto a one-way platform that it is passing through.
            if not (is_overhead and solid_side(each.shape)) or self.touches(each.shape):
                return each
        return None

    def _room(self, y: float, x: float, side: int) -> float:
        """Return the x of the wall that stands on the way to x at this height, or infinity."""
        start = min(self.x, x) if side > 0 else max(self.x, x)
        hit = self._first((start, y), (x, y), [s for s in self.solids if not solid_side(s)])
        is_wall = hit and hit.normal.y > self._floor_tilt
        return hit.x - side * self._figure.epsilon if hit and is_wall else side * inf

    def _is_lip(self, steep: Hit, knee: float, step: float) -> bool:
        """Return True if a steep surface has a floor just beyond it, below the knee."""
        x = steep.x - steep.normal.x * self._figure.radius - copysign(step, steep.normal.x)
        tread = self._first((x, knee), (x, knee + 2 * step), self.solids)
        return tread is not None and tread.normal.y <= self._floor_tilt

    def wall(self, start: Point, end: Point) -> Hit | None:
        """Return the upright face of terrain that a ray meets first, if it meets one first."""
        terrain = [each for each in self.solids if not (solid_side(each) or is_loose(each))]
        hit = self._first(start, end, terrain)
        return hit if hit and abs(hit.normal.x) > UPRIGHT else None

    def way_round_corner(self, travel: Vec2d, most: float) -> float:
        """Return the sideways shift, up to `most`, that takes a rising head past a corner, or 0.

        A wall that the head is already beside has no corner, so this never steps round a seam.
        """
        half_width, head = self._figure.half_width, self.y - self._figure.half_height
        if self.has_nothing_above(head):
            return 0.0
        x, y = self.x + travel.x, head + travel.y
        for side in -1, 1:
            edge = x + side * half_width
            if hit := self.wall((x - side * (half_width + most), y), (edge, y)):
                overlap = side * (edge - hit.x)
                if overlap <= most and not self.wall((self.x, head), (edge, head)):
                    return -side * (overlap + self._figure.clearance)
        return 0.0

    def free_travel(self, offset: Point, travel: Vec2d, dt: float) -> float:
        """Return the share of a move along one axis that ends with the body just touching terrain.

        The move starts at `offset` from where the body is. The rays start a little inside the
        body, so that they pass over the seams of whatever it already touches.
        """
        figure, length, share = self._figure, travel.length, 1.0
        terrain = [
            each
            for each in self.solids
            if not (self.touches(each) or is_loose(each) or (solid_side(each) and travel.y <= 0))
        ]
        if not terrain:
            return share
        depths = [each.depth for each in self.floors + self.obstacles]
        inset = min(max(depths, default=0), figure.half_width / 2) + figure.clearance
        radius, inset = max(figure.radius - inset, 0), max(inset - figure.radius, 0)
        x, y = self.x + offset[0], self.y + offset[1]
        starts = [
            (x + dx - copysign(inset, dx), y + dy - copysign(inset, dy))
            for dx, dy in figure.corners
            if dx * travel.x + dy * travel.y >= 0
        ]
        for shape in terrain:
            vx, vy = body_of(shape).velocity
            retreat = (vx * travel.x + vy * self._down * travel.y) * dt / length**2  # a lift's
            for start in starts if retreat < 1 else ():
                for hit in self.cast(start, start + travel * (1 - retreat), radius, [shape]):
                    distance = abs(hit.x - start[0] + hit.y - start[1]) + figure.epsilon
                    share = min(share, distance / length + retreat)
        return share

    def cast(
        self, start: Point, end: Point, radius: float = 0, shapes: list[Shape] | None = None
    ) -> list[Hit]:
        """Return where a ray, or a moving circle, enters each solid that it starts outside."""
        (x0, y0), (x1, y1), down = start, end, self._down
        hits = []
        for shape in self.solids if shapes is None else shapes:
            hit = shape.segment_query((x0, y0 * down), (x1, y1 * down), radius)
            if hit and 0 < hit.alpha < 1:
                normal, alpha = Vec2d(hit.normal.x, hit.normal.y * down), hit.alpha
                hits.append(Hit(shape, normal, x0 + (x1 - x0) * alpha, y0 + (y1 - y0) * alpha))
        return hits

    def _first(self, start: Point, end: Point, shapes: list[Shape]) -> Hit | None:
        """Return a ray's first hit. From inside terrain there is none: all faces are buried."""
        (x, y), first, nearest = start, None, inf
        for hit in self.cast(start, end, 0, shapes):
            if (distance := abs(hit.x - x) + abs(hit.y - y)) < nearest:
                first, nearest = hit, distance
        if first and any(each.point_query((x, y * self._down)).distance <= 0 for each in shapes):
            return None
        return first


def crosses(shape: Shape, start: Point, end: Point) -> bool:
    hit = shape.segment_query(start, end)
    return hit is not None and hit.shape is not None  # pymunk 6 reports a miss with no shape


def is_loose(shape: Shape) -> bool:
    """Return True for something that can be pushed, such as a crate."""
    return body_of(shape).body_type == Body.DYNAMIC
