"""Follow a floor that moves: a lift, a belt, a crate or a seesaw."""

from pymunk import Body, Shape, Vec2d

from snagless.character.surroundings import Surface, Surroundings
from snagless.physics.shapes import body_of

ZERO = Vec2d(0, 0)


class Ride:
    """How the floor under a character moves."""

    def __init__(self, around: Surroundings) -> None:
        self._around = around
        self.velocity = ZERO  # of the floor's body, at the character's position
        self.carry = ZERO  # that, plus the speed of its belt; a jump keeps this
        self.is_aboard = False  # it stood on a body that can move, in the latest step
        # That body, and the character's position then: in the space, and in the body's own frame.
        self._body, self._position, self._anchor = around.body, ZERO, ZERO

    def stand_on(self, floors: list[Surface]) -> Shape:
        """Choose the floor that carries the character, note how it moves, and return it."""
        floor = max((each.shape for each in floors), key=_rank) if floors[1:] else floors[0].shape
        body, (belt_x, belt_y) = body_of(floor), floor.surface_velocity
        self.is_aboard = body.body_type != Body.STATIC
        self.velocity = self.carry = self.velocity_of(floor) if self.is_aboard else ZERO
        if belt_x or belt_y:
            self.carry += belt_x, belt_y * self._around.down
        if self.is_aboard:
            self._body, self._position = body, self._around.body.position
            self._anchor = body.world_to_local(self._position)
        return floor

    def velocity_of(self, floor: Shape) -> Vec2d:
        """Return how fast a floor moves, at the character's position."""
        body, around = body_of(floor), self._around
        if body.body_type == Body.STATIC:
            return ZERO
        velocity = around.flipped(body.velocity_at_world_point(around.body.position))
        if body.body_type == Body.DYNAMIC:
            # Its vy may hold gravity that the solver has yet to cancel, so use the measured one.
            return Vec2d(velocity.x, self.velocity.y)
        return velocity

    def catch_up(self) -> Vec2d:
        """Return how much the game has changed the lift's velocity since the last step."""
        if not self.is_aboard or self._body.body_type != Body.KINEMATIC:
            return ZERO
        velocity = self._around.flipped(self._body.velocity_at_world_point(self._position))
        change, self.velocity = velocity - self.velocity, velocity
        self.carry += change
        return change

    def measure_slip(self) -> Vec2d:
        """Return how much further the floor has just moved than its velocity said it would."""
        if not self.is_aboard:
            return ZERO
        self.is_aboard, around = False, self._around
        moved = around.flipped(self._body.local_to_world(self._anchor) - self._position)
        if self._body.body_type == Body.DYNAMIC:
            self.velocity = moved / around.dt
        slip = moved - self.velocity * around.dt
        return slip if slip.length < around.settings.height else ZERO  # or it was teleported


def grip(shape: Shape) -> float:
    """Return how well feet hold on a shape: 1 unless the game has said otherwise."""
    return float(vars(shape).get("grip", 1))


def _rank(floor: Shape) -> tuple[float, ...]:
    """Rank floors, so that the order of the contacts never decides which one carries it."""
    belt = floor.surface_velocity.x
    return grip(floor), abs(belt), belt, body_of(floor).body_type == Body.STATIC
