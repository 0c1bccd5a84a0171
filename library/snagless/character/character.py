"""What a game calls and reads. The movement itself is in `controller.py`."""

from math import copysign, inf
from typing import NoReturn

from pymunk import Body, Shape, Space

from snagless.character.body_shapes import body_shape
from snagless.character.controller import Controller
from snagless.character.settings import POSITIVE, number
from snagless.physics.engine import free_before_its_body, is_locked
from snagless.physics.guard import Guard, guard
from snagless.physics.material import pair
from snagless.physics.shapes import Point, expect


class Character(Controller):
    """A dynamic body that runs, jumps and climbs as a platformer's player should.

    `position` is its centre, and `size` its width and height. Up is against the space's gravity.
    Any other keyword is one of the `Settings`, which can also be assigned at any time.

    >>> import pymunk, snagless
    >>> space = pymunk.Space()
    >>> space.gravity = 0, -10
    >>> space.add(pymunk.Segment(space.static_body, (-50, 0), (50, 0), 0))
    >>> hero = snagless.Character(space, (0, 1), (1, 2), run_speed=6)
    >>> hero.control(move=1)
    >>> for _ in range(60):
    ...     space.step(1 / 60)
    >>> hero.on_ground, round(hero.body.velocity.x)
    (True, 6)
    """

    def __init__(
        self,
        space: Space,
        position: Point,
        size: Point,
        *,
        shape: str = "box",
        mass: float = 1,
        guarded: bool = True,
        **settings: float,
    ) -> None:
        width, height = (number("size", side, POSITIVE) for side in pair(size, "size"))
        body = Body(number("mass", mass, POSITIVE), moment=inf)
        super().__init__(body, width, height, settings)
        self.shape: Shape = self._new_shape(shape)
        self.guard: Guard | None = None
        self._is_guarded = guarded
        self.teleport(position)
        self.enter(space)

    def __getstate__(self) -> NoReturn:
        # pymunk would save it, and then fail to load a body that refers to its own shape.
        raise TypeError("a Character cannot be copied or pickled: remove() it from the space first")

    def control(self, move: float = 0, jump: bool = False, climb: float = 0) -> None:
        """Say what is held, until the next call. What is left out is not held.

        `move` runs from -1 to 1, and 1 is towards greater x. `climb` is 1 for up and -1 for down.
        Down and jump together drop it through a one-way platform.
        """
        if move != self._move or climb != self._climb:
            self._move, self._climb = number("move", move, -1, 1), number("climb", climb, -1, 1)
        if move:
            self.facing = 1 if move > 0 else -1
        if jump and not self._holds_jump:
            self._since_jump_press = 0.0
        self._holds_jump = bool(jump)
        self.body.activate()

    def jump(self, height: float | None = None, *, full: bool = False) -> None:
        """Jump now, even from the air: for a double jump, a stomp or a spring.

        The height is `jump_height` unless given. Letting go does not cut a `full` jump short.
        """
        height = self.jump_height if height is None else number("height", height, 0)
        self._request(self.body.velocity.x, self._take_off(height))
        self._correction, self.thrown = (0, 0), full

    def teleport(self, position: Point, velocity: Point = (0, 0)) -> None:
        """Put it somewhere else, and forget the floor, ladder or jump that it was on."""
        position, velocity = pair(position, "position"), pair(velocity, "velocity")
        self.body.position, self.body.velocity = position, velocity
        self._forget_motion()

    def enter(self, space: Space, shape: str | None = None) -> None:
        """Move to this space without losing speed.

        If `shape` is given, `self.shape` becomes a new one of that kind, with the old one's filter
        and collision type.
        """
        expect("space", space, Space)
        if space.gravity.x or not space.gravity.y:
            raise ValueError(
                "a Character takes up from space.gravity, which must point along y, "
                f"not {tuple(space.gravity)}"
            )
        if self.body.space and is_locked(self.body.space):
            raise RuntimeError("a Character cannot change its space or shape during a step")
        old = self.shape
        self.shape = self._new_shape(shape) if shape else old
        self.remove()
        if self.guard:
            self.guard.remove()
        if shape:
            self.shape.filter, self.shape.collision_type = old.filter, old.collision_type
            old.body = None
        self._around.measure(self.shape, down=copysign(1, space.gravity.y))
        self._ride.is_aboard = False
        space.add(self.body, *self.body.shapes)
        self.guard = guard(space, self.shape) if self._is_guarded else None

    def _new_shape(self, kind: str) -> Shape:
        shape = body_shape(kind, self.body, self.width, self.height)
        free_before_its_body(shape)
        return shape

    def remove(self) -> None:
        """Take it out of its space. `enter` puts it back."""
        if space := self.body.space:
            space.remove(*(each for each in self.body.shapes if each.space), self.body)

    @property
    def on_ground(self) -> bool:
        """True if it stands on something, which may be the top of a ladder."""
        return bool(self._floors)

    @property
    def floors(self) -> list[Shape]:
        """The shapes that it stands on."""
        return [floor.shape for floor in self._floors]

    @property
    def ground_speed(self) -> float:
        """How fast it runs along x, apart from what a lift or belt adds."""
        return self.body.velocity.x - self._ride.carry.x
