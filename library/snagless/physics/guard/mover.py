"""What the guard remembers about one mover from step to step, and when it must think again."""

from collections.abc import Collection
from math import dist, hypot, inf

from pymunk import Body, Shape, Space

from snagless.physics.guard.deep import away_from_centre
from snagless.physics.guard.flat import plan_on_flat
from snagless.physics.guard.overlaps import plan_by_overlaps
from snagless.physics.guard.plan import plan_by_sliding
from snagless.physics.guard.push import Push, Pushes, push_along
from snagless.physics.guard.surroundings import Surroundings
from snagless.physics.guard.sweep import SUDDEN, sweep
from snagless.physics.shapes import Point, Solid, body_of, is_static, world_hull

SMALL_TURN = 0.05  # radians, over which a corner moves in a straight line


class Mover(Surroundings):
    """In each step, `move` is called once, and then `push_from` for each doubtful contact."""

    def __init__(self, shape: Shape, solid: Solid | None) -> None:
        super().__init__(shape, solid)
        self.pushes: Pushes = {}
        self.contacts: dict[Shape, bool] = {}
        self.touched: set[Shape] = set()
        self.before = self.centre
        self._planned_from: Point | None = None

    def reshape(self) -> None:
        self.measure()
        for shape, old in self.pushes.items():
            normal = old.x, old.y
            self.pushes[shape] = push_along(self, shape, old.hull, normal, old.level, old.lasting)

    def move(self, start: Point, goal: Point, touched: Collection[Shape]) -> Shape | None:
        """Begin a step. If a shape cuts it short, that is returned, and `centre` is where it ends.

        `touched` is the shapes whose contacts the solver used in the last step.
        """
        deepest = self.deepest
        if start != self.centre and dist(start, self.centre) > deepest:  # teleported
            self.passable = touched = ()
        self.before, self.centre, self._planned_from = start, goal, None

        x, y = goal
        travel = dist(start, goal)
        room = deepest - travel
        at_risk = room < 0
        for shape, push in (pushes := self.pushes).items():
            if shape not in touched:
                self.pushes = {each: pushes[each] for each in pushes if each in touched}
            elif (sunk := push.touching - push.x * x - push.y * y) > room:
                at_risk |= hypot(max(sunk, 0), travel) > deepest  # however the surface bends
            elif not push.lasting and travel > self.flush:  # its plane may not say how near it is
                at_risk |= not push.covers_shape(self.flush)
        if not at_risk or self.shape.sensor:
            return None
        by = None
        if (space := self.shape.space) and body_of(self.shape).body_type == Body.DYNAMIC:
            self.centre, by = sweep(space, self, self.pushes, touched, start, goal)
        return by

    def push_from(self, space: Space, shape: Shape, normal: Point, is_new: bool) -> Push | None:
        """How a shape should push. The engine would along `normal`, and None leaves it to that."""
        push = self.pushes.get(shape)
        if (is_new or not push) and not self.is_terrain(shape):
            return None
        if self._planned_from is None:
            if push and push.is_corner and (turned := self._round_corner(shape, push, normal)):
                self.pushes[shape] = turned
                return turned
            push = self._along_known_plane(shape) if is_new else push
            if push and self._holds(space, shape, push, is_new):
                self.pushes[shape] = push
                return push
        before = self.before
        if not is_static(shape):  # as a moving platform saw it
            velocity = body_of(shape).velocity_at_world_point(self.centre)
            before = velocity * space.current_time_step + before
        if before != self._planned_from:  # one plan serves all the contacts of a step
            self.pushes, self._planned_from = self._plan(space, before), before
        return self.pushes.get(shape)

    def plan_without(self, space: Space, shape: Shape) -> None:
        """The other pushes were planned on the belief that this shape is terrain."""
        self.passable = {shape, *self.passable}
        others = {each: push for each, push in self.pushes.items() if each is not shape}
        self.pushes = {each: push for each, push in others.items() if push.lasting}
        if others:
            self.pushes, self._planned_from = self._plan(space, self.before), self.before

    def lies_flat(self, push: Push) -> bool:
        """Are both ends of a side down on the surface, and some of it over this push's shape?"""
        nx, ny, angle = self._sole_for
        turn = self.angle - angle
        if nx != push.x or ny != push.y or not -SMALL_TURN < turn < SMALL_TURN:
            nx, ny, turn = push.x, push.y, 0.0
            self.sole(nx, ny)
        reach, start, other_reach, end = self._sole
        x, y = self.centre
        height, middle = x * nx + y * ny - push.level, y * nx - x * ny
        if reach + start * turn < height or other_reach + end * turn < height:
            return False
        if start < end:
            return push.low < middle + end and middle + start < push.high
        return push.low < middle + start and middle + end < push.high

    def _plan(self, space: Space, before: Point) -> Pushes:
        self.turns = body_of(self.shape).moment < inf
        pushes = plan_on_flat(space, self, before) if len(self.pushes) < 2 else None
        if pushes is None and (self.turns or self.form.radius):
            pushes = plan_by_overlaps(space, self)
        if pushes is None:
            pushes = plan_by_sliding(space, self, self.pushes, before)
        # Driven deep into a wedge of thin walls, its nose finds the shortest way out to be onward.
        for shape, old in self.pushes.items():
            new = pushes.get(shape)
            if new and old.cosine(new) < SUDDEN and self._is_wedged(old) and shape.bb == old.bounds:
                pushes[shape] = old
        behind = (shape for shape, old in self.pushes.items() if old.height(self.before) < 0)
        if any(map(is_static, behind)):
            return pushes  # it is on its way out of the rock
        return away_from_centre(self, pushes)

    def _is_wedged(self, push: Push) -> bool:
        is_deep = push.touching - push.level - push.height(self.centre) > self.deepest / 2
        return is_deep and any(push.cosine(other) < 0 for other in self.pushes.values())

    def _round_corner(self, shape: Shape, old: Push, normal: Point) -> Push | None:
        """The normal turns at every step while a mover rolls round a corner, or leans on it."""
        push = push_along(self, shape, old.hull, normal)
        is_same = push.low == push.high and dist(push.corner(), old.corner()) <= self.skin
        push.is_corner = is_same and push.bounds == old.bounds and old.cosine(push) > SUDDEN
        return push if push.is_corner else None

    def _along_known_plane(self, shape: Shape) -> Push | None:
        """Most new contacts are with one more piece of a flat surface that the mover is on."""
        if not self.pushes:
            return None
        hull, plane = world_hull(shape), None
        for other, push in self.pushes.items():
            if other is not shape and hull.support(push.x, push.y) <= push.level + self.flush:
                if not push.lasting or (plane and not plane.is_parallel(push)):
                    return None  # it is behind a corner
                plane = push
        if not plane:
            return None
        push = push_along(self, shape, hull, (plane.x, plane.y), plane.level)
        push.lasting = push.low != push.high  # a tip is flat only while it has that neighbour
        return push

    def _holds(self, space: Space, shape: Shape, push: Push, is_new: bool) -> bool:
        """A push stays right while the mover's deepest part is over a face in its plane."""
        nx, ny, (x, y) = push.x, push.y, self.centre
        reach, start, other_reach, end = self.sole(nx, ny)
        sunk = push.level + reach - nx * x - ny * y
        if not 0 <= sunk <= self.size / 2:
            return False
        if not is_new and shape.bb != push.bounds:
            return False
        if not push.covers_shape(self.flush):
            return False
        low = high = y * nx - x * ny + start
        if reach - other_reach <= (self.skin if push.lasting else sunk):  # it lies flat
            low, high = (low, low + end - start) if end > start else (low + end - start, low)
        if push.lasting and push.low < low and high < push.high:
            return True
        for other, face in self.pushes.items():
            if face.lasting and face.low < high and low < face.high and face.is_parallel(push):
                return face is push or (other.space is space and other.bb == face.bounds)
        return False
