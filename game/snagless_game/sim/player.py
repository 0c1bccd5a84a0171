"""The player: the library's Character, with the game's buttons, tuning, poses and sounds."""

from dataclasses import asdict
from math import sqrt
from typing import Literal

import pymunk

from snagless import Character
from snagless_game.colliders.roles import Role, mark
from snagless_game.controls import TICK, Controls
from snagless_game.sim.events import Event, EventName
from snagless_game.sim.mover import Mover
from snagless_game.sim.terrain import Terrain
from snagless_game.tiles import KIND, PLAYER_SIZE, TILE, Point
from snagless_game.tuning import IN_TILES, Tuning

Pose = Literal["idle", "run", "jump", "fall", "slide", "climb", "dig"]

MAX_SLOPE = 53.1  # degrees: four up for three along
APEX_SPEED = 45.0  # px/s; slower than this is the top of a jump
THUD_SPEED = 45.0  # px/s; a softer landing is silent
STRIDE = 22.0  # px between footsteps


class Player(Character, Mover):
    def __init__(self, position: Point, terrain: Terrain, events: list[Event]) -> None:
        # The player sinks into floors as any pymunk body does, since that is when seams catch.
        super().__init__(
            terrain.space, position, PLAYER_SIZE, guarded=False, may_sink=True, max_slope=MAX_SLOPE
        )
        mark(self.shape, Role.PLAYER)
        self.terrain, self.events = terrain, events
        self.tuning = terrain.level.tuning
        self.held = self.pressed = Controls.NONE
        self.has_flame = False
        self.swing_left = 0.0  # seconds
        self.sensed: list[pymunk.Shape] = []  # the sensors touched during this tick

    @property
    def tuning(self) -> Tuning:
        return self._tuning

    @tuning.setter
    def tuning(self, tuning: Tuning) -> None:
        self._tuning = tuning
        for name, value in asdict(tuning).items():
            setattr(self, name, value * TILE if name in IN_TILES else value)
        # A level's jump_height and rise_time leave out the light gravity at the top of a jump. A
        # Character's include it, so both are a little greater.
        speed, hang = self._takeoff_speed(1), 1 / tuning.apex_gravity - 1
        self.apex_share = share = min(APEX_SPEED / speed, 1)
        self.rise_time = speed / self.gravity * (1 + share * hang)
        self.jump_height = speed**2 / (2 * self.gravity) * (1 + share**2 * hang)

    @property
    def gravity(self) -> float:
        """The pull on them while they rise with jump held, in px/s/s."""
        return 2 * self.tuning.jump_height * TILE / self.tuning.rise_time**2

    @property
    def steering(self) -> int:
        return (Controls.RIGHT in self.held) - (Controls.LEFT in self.held)

    @property
    def pose(self) -> Pose:
        if self.swing_left > 0:
            return "dig"
        if self.climbing:
            return "climb"
        if self.on_ground:
            return "run" if self.steering else "idle"
        if self.sliding:
            return "slide"
        return "jump" if self.velocity.y < 0 else "fall"

    @property
    def is_stranded(self) -> bool:
        """True if the floor has gone from under a player who is waiting on it."""
        return self._is_pinned and not self.on_ground

    def teleport(self, position: Point, velocity: Point = (0, 0)) -> None:
        super().teleport(position, velocity)
        self.previous = self.position
        self.is_waiting = False  # they have respawned, and pressed nothing since
        self._is_pinned = False  # they have landed while waiting, and not even a belt moves them
        self._walked = 0.0  # px since the last footstep
        self._underfoot = KIND["ground"]

    def hold(self, controls: Controls) -> None:
        """Start a tick with these buttons down."""
        self.pressed, self.held = controls & ~self.held, controls
        self.previous = self.position
        self.sensed.clear()
        if controls:
            self.is_waiting = self._is_pinned = False
        climb = (Controls.UP in controls) - (Controls.DOWN in controls)
        self.control(self.steering, Controls.JUMP in controls, climb)

    def after_step(self) -> None:
        """Report what the Character has just done. A waiting player stays where they landed."""
        if self._is_pinned:
            self.body.position, self.body.velocity = self.previous, (0, 0)
        if floors := self.floors:
            self._is_pinned = self.is_waiting
            self._underfoot = self.terrain.kinds.get(floors[0], KIND["ground"])
            self._walked += abs(self.ground_speed * self.steering) * TICK
        if self.just_landed and self.landing_speed > THUD_SPEED:
            self._announce("land", self.landing_speed)
        elif floors and self._walked > STRIDE:
            self._announce("step")
            self._walked = 0.0
        if self.just_jumped:
            self._announce("wall_jump" if self.just_wall_jumped else "jump")

    def spring(self, power: float) -> None:
        """Throw them up about `power` times as high as a jump."""
        ratio = self._takeoff_speed(power) / self._takeoff_speed(1)
        self.jump(self.jump_height * ratio**2, full=True)

    def _takeoff_speed(self, power: float) -> float:
        """Return a jump's first speed. A level's values give the one of half a tick later."""
        return self.gravity * (self.tuning.rise_time * sqrt(power) + TICK / 2)

    def _announce(self, name: EventName, strength: float = 0.0) -> None:
        kind = None if name == "wall_jump" else self._underfoot
        self.events.append(Event(name, (self.position.x, self.feet), kind, strength))
