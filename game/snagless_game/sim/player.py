"""The player's controller. It knows nothing of merging or the guard, so every mode is a fair test.

Read `next_velocity` from the top: the order of its steps matters.
"""

from math import copysign, inf, pi, sqrt, tan
from typing import Literal

import pymunk
from pymunk import Vec2d

from snagless_game.controls import TICK, Controls
from snagless_game.sim import raycasts
from snagless_game.sim.events import Event, EventName
from snagless_game.sim.mover import Contact, Mover, floor_depth
from snagless_game.sim.roles import SENSORS, Role
from snagless_game.sim.terrain import Terrain
from snagless_game.tiles import KIND, PLAYER_SIZE, TILE, Kind, Point
from snagless_game.tuning import Tuning

Pose = Literal["idle", "run", "jump", "fall", "slide", "climb", "dig"]

APEX_SPEED = 45.0  # px/s; slower than this is the top of a jump
WALL_REACH = 3.0  # px from which a wall can still be jumped off
WALL_JUMP_COMMITMENT = 0.14  # s without steering, so that the jump leaves the wall
LEAST_WALL_GRIP = 0.5  # ice is too smooth to slide down or jump off
PUSHING_PACE = 0.5  # of the run speed
DROP_SPEED = 60.0  # px/s through a platform
GROUND_REACH = 3.5  # px; more than a tick's run down a slope, and than a landing sinks
LADDER_REACH = 3.0  # px overhead, so that a climb carries on past a platform one tile thick
STRIDE = 22.0  # px between footsteps


def approach(value: float, target: float, most: float) -> float:
    return value + max(-most, min(most, target - value))


class Player(Mover):
    width, height = PLAYER_SIZE
    role = Role.PLAYER

    def __init__(self, position: Point, terrain: Terrain, events: list[Event]) -> None:
        super().__init__(position)
        self.terrain, self.events = terrain, events
        self.tuning: Tuning = terrain.level.tuning
        self.held = self.pressed = Controls.NONE
        self.facing = 1
        self.has_flame = False
        self.swing_left = 0.0  # seconds
        self.sensed: list[pymunk.Shape] = []  # the sensors touched during this tick
        self._forget_motion()

    def _forget_motion(self) -> None:
        self.previous = self._latest = self.position
        self.contacts: list[Contact] = []
        self.floor_depth = 0.0
        self.sole = self.feet  # where the feet were, had they not sunk into the floor
        self.is_sprung = False  # rising from a spring, which letting go of jump cannot cut short
        self.floors: list[pymunk.Shape] = []
        self._climbing = self._sliding = self._leaping = self._on_slope = False
        self._since_floor = self._since_jump_press = self._since_wall_jump = inf
        self._since_drop = inf
        self._carry = Vec2d.zero()  # the speed of the last floor, which a jump keeps
        self._intended_vx: float | None = None  # set when this tick's vx is not the run's own
        self._walked = 0.0

    @property
    def gravity(self) -> float:
        return 2 * self.tuning.jump_height * TILE / self.tuning.rise_time**2

    @property
    def steering(self) -> int:
        return (Controls.RIGHT in self.held) - (Controls.LEFT in self.held)

    @property
    def pose(self) -> Pose:
        if self.swing_left > 0:
            return "dig"
        if self._climbing:
            return "climb"
        if self.floors:
            return "run" if self.steering else "idle"
        if self._sliding:
            return "slide"
        return "jump" if self.velocity.y < 0 else "fall"

    @property
    def sunk(self) -> Vec2d:
        """How far the solver has let the body into what it touches, for drawing to undo."""
        across = (c.normal.x * -c.depth for c in self.contacts if not c.is_floor)
        return Vec2d(max(across, key=abs, default=0.0), self.floor_depth)

    def enter(self, space: pymunk.Space, shape: str = "box") -> None:
        super().enter(space, shape)
        self.body.velocity_func = self._integrate

    def teleport(self, position: Point, velocity: Point = (0, 0)) -> None:
        super().teleport(position, velocity)
        self._forget_motion()

    def hold(self, controls: Controls) -> None:
        """Start a tick with these buttons down."""
        self.pressed, self.held = controls & ~self.held, controls
        self.facing = self.steering or self.facing
        self.sensed.clear()
        self._since_floor += TICK
        self._since_wall_jump += TICK
        self._since_drop += TICK
        jumped = Controls.JUMP in self.pressed
        self._since_jump_press = 0.0 if jumped else self._since_jump_press + TICK

    def bounce(self) -> None:
        """Spring off something soft, as high as a jump."""
        self.body.velocity = self.velocity.x, self._launch()

    def spring(self, power: float) -> None:
        """Fly up so many times as high as a jump."""
        self.body.velocity = self.velocity.x, self._launch() * sqrt(power)
        self.is_sprung = True

    def _integrate(self, body: pymunk.Body, gravity: Vec2d, damping: float, dt: float) -> None:
        # The engine calls this after it has moved the body and found its contacts, and before it
        # solves them. A velocity set anywhere else would carry the body into walls.
        self.previous, self._latest = self._latest, body.position
        self.contacts = self.touching()
        self.floor_depth = floor_depth(self.contacts)
        self.sole = self.feet - self.floor_depth
        body.velocity = self.next_velocity(body.velocity)

    def next_velocity(self, velocity: Vec2d) -> Point:
        vx, vy = velocity
        blocked = any(abs(contact.normal.x) > raycasts.SQUARE for contact in self.contacts)
        if self._intended_vx is not None and not blocked:
            vx = self._intended_vx
        self._intended_vx = None

        was_on_floor = bool(self.floors)
        self.floors = self._floors_touched(velocity)
        vx = self._run(vx, blocked, was_on_floor)
        vy = self._fall(vy)
        if self.floors or (was_on_floor and not self._leaping):
            vy = self._follow_slope(vx, vy)
        vx, vy = self._use_ladder(vx, vy)
        if self.floors:
            self._stand(vx, 0 if was_on_floor else velocity.y)
        if self._since_jump_press <= self.tuning.jump_buffer and not self.is_sprung:
            vx, vy = self._jump(vx, vy)
        if self._leaping and vy < 0:
            vx = self._dodge_corner(vx, vy)
        if self._since_drop < 1.5 * TICK:
            self.sole += 1  # as if already below the platform's top, until that is true
        return vx, vy

    def _floors_touched(self, velocity: Vec2d) -> list[pymunk.Shape]:
        # A jump takes a tick or two to lift the feet out of the floor.
        return [
            contact.shape
            for contact in self.contacts
            if contact.is_floor and not (self._leaping and velocity.dot(contact.normal) > 1)
        ]

    def _run(self, vx: float, blocked: bool, was_on_floor: bool) -> float:
        top_speed = pace = self.tuning.run_speed * TILE
        if self.floors:
            floor = max(self.floors, key=self._traction)
            moving = floor.body.velocity if floor.body else Vec2d.zero()
            carry = moving + floor.surface_velocity
            if was_on_floor and moving.x:
                vx += carry.x - self._carry.x  # keep up with a lift as it turns round
            self._carry = carry
            agility = self._kind_of(floor).grip / self.tuning.run_up_time
            if any(c.shape.collision_type == Role.CRATE and not c.is_floor for c in self.contacts):
                pace *= PUSHING_PACE
        elif self._since_wall_jump < WALL_JUMP_COMMITMENT:
            return vx
        else:
            if blocked or self.steering * self._carry.x < 0:
                self._carry = Vec2d.zero()
            agility = 1 / self.tuning.air_control_time
        return approach(vx, self.steering * pace + self._carry.x, top_speed * agility * TICK)

    def _fall(self, vy: float) -> float:
        tuning = self.tuning
        self.is_sprung &= vy < 0
        if self._leaping and Controls.JUMP in self.held and abs(vy) < APEX_SPEED:
            weight = tuning.apex_gravity
        elif vy < 0:
            weight = 1.0 if self.is_sprung or Controls.JUMP in self.held else tuning.release_gravity
        else:
            weight = tuning.fall_gravity
        self._sliding = vy > 0 and any(
            contact.normal.x * self.steering < -raycasts.SQUARE and self._can_grip(contact.shape)
            for contact in self.contacts
        )
        fastest = (tuning.wall_slide_speed if self._sliding else tuning.fall_speed) * TILE
        pull = self.gravity * TICK
        return (
            vy + pull * weight if vy + pull * weight < fastest else approach(vy, fastest, 4 * pull)
        )

    def _follow_slope(self, vx: float, vy: float) -> float:
        """Aim at the ground where the feet will be next: no sliding, and no hop at a crest."""
        is_round = isinstance(self.shape, pymunk.Circle)
        half_stance = self.height / 2 * tan(pi / 8) if is_round else self.width / 2
        next_feet = Vec2d(self.position.x + vx * TICK, self.feet)
        ahead = raycasts.ground(self.terrain.space, next_feet, half_stance, GROUND_REACH)
        was_on_slope, self._on_slope = self._on_slope, bool(ahead and ahead.sloped)
        if not ahead or not (self._on_slope or was_on_slope):
            return vy
        self._intended_vx = vx
        aim = Vec2d(vx, (ahead.gap + (self.floor_depth or raycasts.CLEARANCE)) / TICK)
        slopes = [c.normal for c in self.contacts if c.is_floor and c.normal.y > -raycasts.SQUARE]
        self._on_slope |= bool(slopes) or not self.floors
        self.floors = self.floors or [ahead.shape]
        if any(aim.dot(normal) < -1 for normal in slopes):  # a crest: the feet must clear it
            return (ahead.gap - raycasts.CLEARANCE) / TICK
        return aim.y

    def _use_ladder(self, vx: float, vy: float) -> Point:
        x, feet = self.position.x, self.feet
        head = feet - self.height - LADDER_REACH * (Controls.UP in self.held)
        reach = pymunk.BB(x - self.width / 2, head, x + self.width / 2, feet + 0.5)
        nearby = self.terrain.space.bb_query(reach, SENSORS)
        rungs = [shape for shape in nearby if self._kind_of(shape).climbable]
        climb = (Controls.DOWN in self.held) - (Controls.UP in self.held)
        if not rungs or (self._leaping and vy < -APEX_SPEED):
            self._climbing = False
            return vx, vy
        ladder = min(rungs, key=lambda shape: shape.bb.bottom)
        top = ladder.bb.bottom - raycasts.CLEARANCE  # pymunk names a box's sides for y up
        to_top = (top - self.feet) / TICK
        if climb <= 0 and self.previous.y + self.height / 2 <= top + 0.5:
            self._climbing, self.sole = False, min(self.sole, top)
            self.floors.append(ladder)
            return vx, to_top
        if climb > 0 and any(shape.collision_type != Role.ONE_WAY for shape in self.floors):
            # Over a shaft, edge toward the ladder; at its foot, just stand.
            self._climbing = False
            return vx if self.steering else self._toward(ladder), vy
        self._climbing = bool(climb or (self._climbing and not self.floors))
        if not self._climbing:
            return vx, vy
        self._leaping, self._since_floor, self._carry = False, 0.0, Vec2d.zero()
        self._since_drop = 0.0 if climb > 0 else inf
        speed = self.tuning.climb_speed * TILE
        return self.steering * speed or self._toward(ladder), max(climb * speed, to_top)

    def _toward(self, ladder: pymunk.Shape) -> float:
        offset = ladder.bb.center().x - self.position.x
        return approach(0, offset / TICK, self.tuning.climb_speed * TILE / 2)

    def _stand(self, vx: float, landing_speed: float) -> None:
        self._leaping, self._since_floor = False, 0.0
        self._walked += abs((vx - self._carry.x) * self.steering) * TICK
        if landing_speed > APEX_SPEED:
            self._announce("land", landing_speed)
        elif self._walked > STRIDE:
            self._announce("step")
            self._walked = 0.0

    def _jump(self, vx: float, vy: float) -> Point:
        one_way = [shape.collision_type == Role.ONE_WAY for shape in self.floors]
        if Controls.DOWN in self.held and any(one_way):
            self._since_jump_press = inf
            if not all(one_way):
                return vx, vy
            self.floors, self._since_floor, self._since_drop = [], inf, 0.0
            return vx, max(self._carry.y, 0) + DROP_SPEED
        if self._since_floor <= self.tuning.coyote_time:
            self._announce("jump")
            return vx, self._launch() + min(self._carry.y, 0)
        for side in (self.facing, -self.facing):
            reach = side * (self.width / 2 + WALL_REACH)
            wall = raycasts.wall(self.terrain.space, self.position, reach)
            if wall and self._can_grip(wall):
                self._announce("wall_jump")
                self._since_wall_jump, self._carry, self.facing = 0.0, Vec2d.zero(), -side
                return -copysign(self.tuning.wall_jump_push * TILE, side), self._launch()
        return vx, vy

    def _launch(self) -> float:
        self._since_jump_press = self._since_floor = inf
        self._leaping, self._climbing, self._on_slope, self.floors = True, False, False, []
        return -self.gravity * self.tuning.rise_time

    def _dodge_corner(self, vx: float, vy: float) -> float:
        head, most = self.position - (0, self.height / 2), self.tuning.corner_correction * TILE
        travel = Vec2d(vx, vy) * TICK
        shift = raycasts.way_round_corner(self.terrain.space, head, travel, self.width / 2, most)
        if not shift or shift * self.steering < 0:
            return vx
        self._intended_vx = vx
        return vx + shift / TICK

    def _kind_of(self, shape: pymunk.Shape) -> Kind:
        return self.terrain.kinds.get(shape, KIND["ground"])  # crates and lifts grip like ground

    def _traction(self, floor: pymunk.Shape) -> tuple[float, ...]:
        """Which of two floors counts. A tie would be settled by the order of the contacts."""
        belt = floor.surface_velocity.x
        return self._kind_of(floor).grip, abs(belt), belt

    def _can_grip(self, wall: pymunk.Shape) -> bool:
        return wall in self.terrain.kinds and self._kind_of(wall).grip >= LEAST_WALL_GRIP

    def _announce(self, name: EventName, strength: float = 0.0) -> None:
        kind = self._kind_of(self.floors[0]) if self.floors else None
        self.events.append(Event(name, (self.position.x, self.feet), kind, strength))
