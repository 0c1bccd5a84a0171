"""What the guard remembers about one mover from step to step, and when it must think again."""

from collections.abc import Collection
from math import dist

from pymunk import Body, Shape, Space

from snagless.physics.guard.minkowski import PARALLEL
from snagless.physics.guard.overlaps import plan_by_overlaps
from snagless.physics.guard.plan import plan_by_sliding
from snagless.physics.guard.push import Push, Pushes, push_along
from snagless.physics.guard.surroundings import Surroundings
from snagless.physics.guard.sweep import sweep
from snagless.physics.shapes import Point, Solid, body_of, world_hull


class Mover(Surroundings):
    """In each step, `move` is called once, and then `push_from` for each doubtful contact."""

    def __init__(self, shape: Shape, solid: Solid | None) -> None:
        super().__init__(shape, solid)
        self.pushes: Pushes = {}
        self._before = self.centre
        self._posed = False  # whether `hull` is this step's
        self._planned_from: Point | None = None
        self._cut_short: tuple[Shape, Point] | None = None  # by what, and what was left to go

    def move(
        self, space: Space, start: Point, goal: Point, touched: Collection[Shape]
    ) -> Point | None:
        """Begin a step. Returns where the centre must stop, if short of where the engine put it.

        `touched` is the shapes whose contacts the solver used in the last step.
        """
        pushes, deepest, end = self.pushes, self.deepest, None
        if start != self.centre and dist(start, self.centre) > deepest:  # teleported
            self.passable, self._cut_short, touched = (), None, ()
        if self._cut_short:
            (shape, (dx, dy)), self._cut_short = self._cut_short, None
            if shape in self.passable:  # it was stopped for nothing
                end = goal = goal[0] + dx, goal[1] + dy
        self._before, self.centre, self._posed, self._planned_from = start, goal, False, None

        travel, (x, y) = dist(start, goal), goal
        at_risk = travel > deepest
        for shape, push in pushes.items():
            if shape not in touched:
                self.pushes = {each: pushes[each] for each in pushes if each in touched}
            elif push.x * x + push.y * y - travel < push.too_deep:  # the surface may bend, too
                at_risk = True
        if at_risk and not self.mover.sensor and body_of(self.mover).body_type == Body.DYNAMIC:
            self._pose()
            stop, by = sweep(space, self, self.pushes, touched, start, goal)
            if by:
                end, self._cut_short = stop, (by, (x - stop[0], y - stop[1]))
        return end

    def push_from(self, space: Space, shape: Shape) -> Push | None:
        """How a shape that the mover touches should push it. None leaves that to the engine."""
        if not self.is_terrain(shape):
            return None
        self._pose()
        if self._planned_from is None and (push := self._along_known_surface(space, shape)):
            self.pushes[shape] = push
            return push
        (x, y), (vx, vy) = self._before, body_of(shape).velocity_at_world_point(self.centre)
        dt = space.current_time_step
        before = x + vx * dt, y + vy * dt  # as a moving platform saw it
        if before != self._planned_from:  # one plan serves all the contacts of a step
            pushes = plan_by_overlaps(space, self) if self.turns or self.hull.radius else None
            if pushes is None:
                pushes = plan_by_sliding(space, self, self.pushes, before)
            self.pushes, self._planned_from = pushes, before
        return self.pushes.get(shape)

    def _pose(self) -> None:
        if not self._posed:
            self._posed = True
            self.turn()

    def _along_known_surface(self, space: Space, shape: Shape) -> Push | None:
        """Most contacts are with one more piece of a flat surface that the mover is already on."""
        if not self.pushes:
            return None
        hull, push = world_hull(shape), self.pushes.get(shape)
        if push is None or push.hull != hull:
            planes = [
                each
                for other, each in self.pushes.items()
                if other is not shape and hull.support(each.x, each.y) <= each.level + self.flush
            ]
            if not planes:
                return None
            nx, ny, level = planes[0][:3]
            if any(each.x * nx + each.y * ny < PARALLEL or not each.lasting for each in planes):
                return None
            push = push_along(self, hull, nx, ny, level)
        elif not push.lasting and hull.support(push.x, push.y) > push.level + self.flush:
            return None

        # That holds while the mover's deepest part is over a face that lies in the plane.
        nx, ny, (x, y) = push.x, push.y, self.centre
        reach = self.hull.support(-nx, -ny)
        if not 0 <= push.level + reach - nx * x - ny * y <= self.size / 2:
            return None
        first, last = self.hull.span(-nx, -ny, reach - self.skin)
        low, high = y * nx - x * ny - last, y * nx - x * ny - first
        if push.lasting and push.low < high and low < push.high:
            return push
        for other, face in self.pushes.items():
            carries = face.lasting and face.low < high and low < face.high
            in_plane = carries and face.x * nx + face.y * ny > PARALLEL
            if in_plane and other.space is space and world_hull(other) == face.hull:
                return push
        return None
