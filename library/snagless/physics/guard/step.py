"""A guarded step, in order. Before it, `attach.py` has caught up with the game's changes.

1. `Motion.move` moves the body, as the engine or the game's own `position_func` would.
2. `Motion._hold_back` stops it at a wall, if it could otherwise get through (`sweep.py`).
3. The engine finds the contacts, one shape at a time.
4. `Aiming.pre_solve` aims each of them along the real surface (`contact.py`).
5. The game's handlers run. `Aiming.decided` hears of the contacts that they turn down.
6. The engine solves the contacts, as it always does.
"""

from math import dist, remainder, tau
from typing import NamedTuple

from pymunk import Arbiter, Body, Shape, Space, Vec2d

from snagless.physics.engine import PositionFunc
from snagless.physics.guard.contact import aim
from snagless.physics.guard.mover import Mover
from snagless.physics.guard.sweep import needs_sweep, sweep, time_of_entry
from snagless.physics.hooks import Listener
from snagless.physics.shapes import Point

MOVER = "_snagless.mover"  # on a guarded shape: its Mover, which a copy of the space makes afresh
DASH = 4  # sizes of the mover: a position_func that moves it further than this has teleported it
RETREATS = 1 / 2, 1 / 4, 1 / 8, 1 / 32, 1 / 256, 0  # fractions of a step to try, if it is too long


class Delay(NamedTuple):
    """How far the sweep has held a body back, where it left the body, and what stopped it."""

    lost: Vec2d
    position: Vec2d
    stops: list[tuple[Mover, Shape]]


class Motion:
    """Moves one body, whose guarded shapes are `movers`."""

    def __init__(self, body: Body) -> None:
        self.body = body
        self.movers: list[Mover] = []
        self._delay: Delay | None = None

    def move(self, position_func: PositionFunc | None, space: Space, dt: float) -> None:
        body = self.body
        start, start_angle = body.position, body.angle
        (position_func or Body.update_position)(body, dt)
        if position_func and self._has_teleported(start, dt):
            start, start_angle = body.position, body.angle
        still_lost = self._catch_up(self._delay, start) if self._delay else None

        goal, angle, is_at_risk = body.position, body.angle, False
        for mover in self.movers:
            if mover.is_offset:
                before = start + mover.centroid.rotated(start_angle)
                mover.begin_step(before, goal + mover.centroid.rotated(angle), angle)
            else:
                mover.begin_step(start, goal, angle)
            is_at_risk |= needs_sweep(mover)

        self._delay = None
        if is_at_risk or still_lost:
            stops = self._hold_back(space, start, remainder(angle - start_angle, tau), dt)
            if stops or still_lost:
                lost = goal - body.position + (still_lost or (0, 0))
                self._delay = Delay(lost, body.position, stops)

    def _has_teleported(self, start: Vec2d, dt: float) -> bool:
        """True if the game has moved it by over a dash, beyond up to four steps of its velocity."""
        usual, size = self.body.velocity * dt, max((each.size for each in self.movers), default=0)
        return (self.body.position - start - 2 * usual).length > 2 * usual.length + DASH * size

    def _catch_up(self, delay: Delay, start: Vec2d) -> Vec2d | None:
        """Make up the distance lost at shapes that a handler then let the body through.

        It goes at up to twice its speed, so that it is not seen to jump. Return what is still lost.
        """
        step, lost = self.body.position - start, delay.lost
        were_solid = {mover.contacts.get(shape) for mover, shape in delay.stops}
        was_let_through = not delay.stops or (False in were_solid and True not in were_solid)
        if not was_let_through or delay.position != start or step.dot(lost) <= 0:
            return None
        extra = lost * min(1, step.length / lost.length)
        self.body.position += extra
        return None if extra == lost else lost - extra

    def _hold_back(
        self, space: Space, start: Vec2d, turn: float, dt: float
    ) -> list[tuple[Mover, Shape]]:
        """Sweep each mover, put the body where that allows, and return what stopped them."""
        body, stops = self.body, []
        if body.body_type != Body.DYNAMIC:
            return []
        movers = [each for each in self.movers if each.shape.space]
        pressing = body.velocity * dt  # the part of the step that is not the solver's pushing out
        for mover in movers:
            spin = abs(turn) * (mover.arm + dist(mover.centroid, body.center_of_gravity))
            (x, y), shapes = sweep(space, mover, pressing, spin)
            if shapes:
                pressing += (shift := Vec2d(x, y) - mover.centre)
                self._put(body.position + shift, body.angle)
                stops += [(mover, shape) for shape in shapes]

        # A turn, a squeeze or another of its shapes can still put a centre through a wall.
        end, angle = body.position, body.angle
        for fraction in RETREATS:
            if all(time_of_entry(space, each, each.centre) == 1 for each in movers):
                break
            self._put(start.interpolate_to(end, fraction), angle - turn * (1 - fraction))
        return stops

    def _put(self, position: Point, angle: float) -> None:
        if angle != self.body.angle:
            self.body.angle = angle
        self.body.position = position
        for mover in self.movers:
            mover.centre, mover.angle = self.body.local_to_world(mover.centroid), angle


class Aiming(Listener):
    """Corrects the contacts of the guarded shapes in one space."""

    def pre_solve(self, arbiter: Arbiter, a: Shape, b: Shape, solid: bool) -> bool:
        first, second = a.__dict__.get(MOVER), b.__dict__.get(MOVER)
        if first or second:
            normal = arbiter.normal
            # A contact that has been aimed for a `begin` is left as that handler has set it.
            if first and b not in first.contacts:
                aim(arbiter, self.hooks.space, first, b, normal, -1)
            if second and a not in second.contacts:
                aim(arbiter, self.hooks.space, second, a, normal, 1)
        return solid

    def begin(self, arbiter: Arbiter, a: Shape, b: Shape) -> None:
        self.pre_solve(arbiter, a, b, True)

    def decided(self, a: Shape, b: Shape, solid: bool) -> None:
        for own, other in (a, b), (b, a):
            if mover := vars(own).get(MOVER):
                mover.contacts[other] = solid
                if not solid and mover.faces.pop(other, None):  # it was taken for terrain
                    mover.passable.add(other)
                    mover.planned_from = None
