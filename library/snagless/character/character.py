"""The controller. Read `_next_velocity` from the top: the order of its steps matters.

It knows nothing of merging or the guard. Inside it, y is measured downwards, whichever way the
space's gravity points.
"""

from math import copysign, cos, inf, radians, tan

from pymunk import Body, Shape, Space, Vec2d

from snagless.character.body_shapes import body_shape
from snagless.character.settings import POSITIVE, Settings, number
from snagless.character.surroundings import (
    LEVEL,
    UP,
    UPRIGHT,
    Figure,
    Surface,
    Surroundings,
    is_loose,
)
from snagless.physics.guard import guard
from snagless.physics.material import pair
from snagless.physics.one_way import drop_through
from snagless.physics.shapes import Point, body_of, solid_side

WALL_JUMP_COMMITMENT = 0.14  # seconds without steering, so that the jump leaves the wall
LEAST_WALL_GRIP = 0.5  # ice is too smooth to slide down or jump off
# These are in heights of the character, or heights per second.
REACH = 3 / 14  # to a wall that it can jump off, or a ladder overhead
LADDER_TOLERANCE = 1 / 28  # feet this far below a ladder's top are still on top of it
STILL = 1 / 14  # a lower speed than this is the solver's noise
SHOVE = 1.5  # a smaller change of velocity than this is not taken for a blow

ZERO = Vec2d(0, 0)


def approach(value: float, target: float, most: float) -> float:
    return value + max(-most, min(most, target - value))


def grip(shape: Shape) -> float:
    return float(vars(shape).get("grip", 1))


class Character(Settings):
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

    shape: Shape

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
        super().__init__(width, height, **settings)
        self.body = Body(number("mass", mass, POSITIVE), moment=inf)
        self.body.velocity_func = self._integrate
        self.facing = 1  # the way that it last moved or jumped: 1 or -1
        self.landing_speed = 0.0  # of its latest landing
        self._move = self._climb = self._dt = 0.0
        self._holds_jump = self._has_ridden = False
        self._aim: Vec2d | None  # the velocity that the solver was last given
        self.teleport(position)
        self.enter(space, shape, guarded=guarded)

    # What a game calls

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
        self._aim = Vec2d(self.body.velocity.x, self._launch(height))
        self.body.velocity = self._flipped(self._aim)
        self._detour, self.thrown = ZERO, full

    def teleport(self, position: Point, velocity: Point = (0, 0)) -> None:
        """Put it somewhere else, and forget the floor, ladder or jump that it was on."""
        self.body.position = pair(position, "position")
        self.body.velocity = pair(velocity, "velocity")
        self.climbing = self.sliding = False
        self.just_landed = self.just_jumped = self.just_wall_jumped = False
        self.on_wall = 0  # the side on which it touches a wall: 1, -1, or 0 for neither
        self._floors: list[Surface] = []
        self._is_leaping = False  # in the air on purpose, so that the ground must not hold it
        self.thrown = False  # rising by a force that letting go of jump cannot cut short
        self._since_floor = self._since_jump_press = self._since_wall_jump = inf
        self._carry = ZERO  # the velocity of the last floor and its belt, which a jump keeps
        self._floor_velocity = ZERO
        self._anchor: tuple[Body, Vec2d, Vec2d] | None = None  # see _floor_slip
        self._aim = None
        self._detour = ZERO  # the part of that which was meant for one step only
        self._keeps_pace = False  # whether a slope's effect on that is to be undone

    def enter(self, space: Space, shape: str = "box", *, guarded: bool = True) -> None:
        """Move to this space, in mid-stride, with a new `self.shape` of the kind that is named."""
        if not isinstance(space, Space):
            raise TypeError(f"a Character needs a pymunk.Space, not {space!r}")
        if space.gravity.x or not space.gravity.y:
            raise ValueError(
                "a Character takes up from space.gravity, which must point along y, "
                f"not {tuple(space.gravity)}"
            )
        new = body_shape(shape, self.body, self.width, self.height)
        self.remove()
        self.shape, self._figure, self._down = new, Figure(new), copysign(1, space.gravity.y)
        self._anchor = None
        space.add(self.body, new)
        self.guard = guard(space, new) if guarded else None

    def remove(self) -> None:
        """Take it out of its space. `enter` puts it back."""
        if space := self.body.space:
            space.remove(*(each for each in self.body.shapes if each.space), self.body)

    @property
    def on_ground(self) -> bool:
        return bool(self._floors)

    @property
    def ground_speed(self) -> float:
        """How fast it runs along x, apart from what a lift or belt adds."""
        return self.body.velocity.x - self._carry.x

    @property
    def floors(self) -> list[Shape]:
        """The shapes that it stands on."""
        return [floor.shape for floor in self._floors]

    # One step

    def _integrate(self, body: Body, gravity: Vec2d, damping: float, dt: float) -> None:
        # The engine calls this after it has moved the body and found its contacts, and before it
        # solves them. A velocity set anywhere else would carry the body into walls.
        if gravity.y:
            self._down = copysign(1, gravity.y)
        self._dt = dt
        self._aim = self._next_velocity(self._flipped(body.velocity))
        body.velocity = self._flipped(self._aim)
        self._since_floor += dt
        self._since_jump_press += dt
        self._since_wall_jump += dt

    def _ride(self, body: Body, dt: float) -> None:
        """Move the body, with any change that the game has made to its lift's velocity."""
        if self._floors and self._aim is not None and self._anchor:
            lift, _, position = self._anchor
            if lift.body_type == Body.KINEMATIC:
                velocity = self._flipped(lift.velocity_at_world_point(position))
                change, self._floor_velocity = velocity - self._floor_velocity, velocity
                self._aim, self._carry = self._aim + change, self._carry + change
                body.velocity += self._flipped(change)
        Body.update_position(body, dt)

    def _next_velocity(self, velocity: Vec2d) -> Vec2d:
        self.just_landed = self.just_jumped = self.just_wall_jumped = False
        self._speed, self._gravity = self._arc()
        slip = self._floor_slip()
        self._look_around(velocity, slip)
        vx, vy = velocity = self._take_blows(velocity)

        was_on_floor = bool(self._floors)
        self._floors = self._find_floors(velocity, slip)
        vx = self._run(vx, was_on_floor)
        vy = self._fall(vy)
        if self._floors:
            vy = self._follow_ground(vx, vy)
        vx = self._stop_pushing(vx)
        vx, vy = self._use_ladder(vx, vy, velocity.y)
        if self._floors:
            self._stand(was_on_floor, velocity.y)
        if self._since_jump_press <= self.jump_buffer and not self.thrown:
            vx, vy = self._try_jump(vx, vy)

        wanted = aim = Vec2d(vx, vy)
        if self._floors and was_on_floor and slip.x:
            aim += slip.x / self._dt, 0
        if self._is_leaping and vy < 0 and (shift := self._dodge_corner(aim)):
            aim += shift / self._dt, 0
        elif not self.may_sink:
            aim = self._stop_at_surfaces(aim)
        self._detour = ZERO if aim is wanted else aim - wanted
        return aim

    def _floor_slip(self) -> Vec2d:
        """Return how far the floor has just moved beyond what its velocity promised."""
        if not self._anchor:
            return ZERO
        (body, anchor, before), self._anchor = self._anchor, None
        moved = self._flipped(body.local_to_world(anchor) - before)
        if body.body_type == Body.DYNAMIC:  # its own velocity may already hold this step's gravity
            self._floor_velocity = moved / self._dt
        slip = moved - self._floor_velocity * self._dt
        return slip if slip.length < self.height else ZERO  # or else it was teleported

    def _look_around(self, velocity: Vec2d, slip: Vec2d) -> None:
        limit = radians(self.max_slope + 0.01)
        self._steepest = tan(limit)
        self._around = around = Surroundings(self._figure, self._down, -cos(limit))
        vx, vy = velocity - self._detour
        run = (abs(vx) + self.run_speed) * self._dt
        fall = (abs(vy) + self._speed) * self._dt + abs(slip.y)
        reach = max(self.step_height, self.corner_correction, REACH * self.height)
        around.gather(reach + run, reach + max(fall, run * self._steepest))
        self.on_wall = 0
        for wall in around.obstacles:
            if abs(wall.normal.x) > UPRIGHT:
                self.on_wall = -1 if wall.normal.x > 0 else 1

    def _take_blows(self, velocity: Vec2d) -> Vec2d:
        """Return the velocity to go on from: the last step's, with what the game has done to it."""
        aim, keeps_pace, self._keeps_pace = self._aim, self._keeps_pace, False
        if aim is not None:
            # A contact only takes away the speed into it, so the change that it makes is at right
            # angles to the velocity that is left. Any other change is a blow.
            change, left, shove = (
                velocity - aim,
                velocity - self._floor_velocity,
                SHOVE * self.height,
            )
            if abs(change.dot(left)) > shove * shove:
                normal = self._floors[0].normal if self._floors else UP
                if self.climbing or (change.y < -shove and left.dot(normal) > shove):
                    self._throw()
            elif self.on_wall and change.x:
                velocity -= 0, self._detour.y
            else:
                velocity = Vec2d(aim.x if keeps_pace else velocity.x, velocity.y) - self._detour
        if (force := self.body.force) != ZERO:
            self.body.force, pull = ZERO, self._flipped(force) / self.body.mass
            velocity += pull * self._dt
            if -pull.y > self._gravity:
                self._throw()
        return velocity

    def _throw(self) -> None:
        if self.climbing:  # or it would take hold again at once
            self._since_wall_jump = 0.0
        self._is_leaping = self.thrown = True
        self.climbing, self._floors, self._since_floor = False, [], inf

    def _find_floors(self, velocity: Vec2d, slip: Vec2d) -> list[Surface]:
        around, floors = self._around, self._around.floors
        if self._is_leaping:  # a jump takes a step or two to lift the feet out of the floor
            still = STILL * self.height
            floors = [
                each
                for each in floors
                if (velocity - self._velocity_of(each.shape)).dot(each.normal) <= still
            ]
        if floors or self.climbing:
            return floors
        if self._floors and not self._is_leaping:  # the ground has dropped away, or the lift has
            run = abs(velocity.x - self._floor_velocity.x) * self._dt
            below = self._ground(0, run, abs(slip.y))
            # To be inside a shape without touching it, it must have been let in by a handler.
            if below and (below.depth < self._figure.epsilon or around.touches(below.shape)):
                return [below]
        # Wedged between slopes that are too steep to stand on, it must be able to jump out.
        sides = {each.normal.x > 0 for each in around.obstacles if each.normal.y < STILL}
        steep = [each for each in around.obstacles if each.normal.y < -STILL]
        is_wedged = len(sides) == 2 and steep and abs(velocity.y) < SHOVE * self.height
        return [Surface(steep[0].shape, UP, 0.0)] if is_wedged else []

    def _run(self, vx: float, was_on_floor: bool) -> float:
        pace, obstacles = self.run_speed, self._around.obstacles
        if self._floors:
            floor = max(self.floors, key=_traction) if self._floors[1:] else self._floors[0].shape
            body, self._floor_velocity = body_of(floor), self._velocity_of(floor)
            carry = self._floor_velocity + self._flipped(floor.surface_velocity)
            if body.body_type != Body.STATIC:
                position = self.body.position
                self._anchor = body, body.world_to_local(position), position
                if not self._has_ridden:  # not sooner, since it adds a call to every step
                    self._has_ridden, self.body.position_func = True, self._ride
                if was_on_floor:
                    vx += carry.x - self._carry.x  # keep up with a lift as it turns
            self._carry, agility = carry, grip(floor) / self.run_up_time
            if any(is_loose(each.shape) and each.normal.x * self._move < 0 for each in obstacles):
                pace *= self.push_pace
        elif self._since_wall_jump < WALL_JUMP_COMMITMENT or any(
            _is_steep(each) and each.normal.x * self._move <= 0 for each in obstacles
        ):
            return vx
        else:
            if self.on_wall or self._move * self._carry.x < 0:
                self._carry = ZERO
            self._floor_velocity, agility = ZERO, 1 / self.air_control_time
        carried = self._carry.x * (1 if self._floors else self.floor_momentum)
        return approach(vx, self._move * pace + carried, self.run_speed * agility * self._dt)

    def _fall(self, vy: float) -> float:
        self.thrown &= vy < 0
        if self._is_leaping and self._holds_jump and abs(vy) < self.apex_share * self._speed:
            weight = self.apex_gravity
        elif vy < 0:
            weight = 1.0 if self.thrown or self._holds_jump else self.release_gravity
        else:
            weight = self.fall_gravity
        self.sliding = (
            vy > 0
            and self.wall_slide_speed > 0
            and not self._floors
            and any(
                abs(wall.normal.x) > UPRIGHT
                and wall.normal.x * self._move < 0
                and _can_grip(wall.shape)
                for wall in self._around.obstacles
            )
        )
        fastest = self.wall_slide_speed if self.sliding else self.fall_speed
        pull = self._gravity * self._dt
        faster = vy + pull * weight
        return faster if faster < fastest else approach(vy, fastest, 4 * pull)

    def _follow_ground(self, vx: float, vy: float) -> float:
        """Aim at the ground where the feet will be next: no sliding, no hop, no catching a lip."""
        around, dt, clearance = self._around, self._dt, self._figure.clearance
        depth = max(floor.depth for floor in self._floors)
        is_too_deep = depth > 3 * clearance and not self.may_sink
        gravity_holds = (
            depth >= 0
            and not is_too_deep
            and vy >= self._floor_velocity.y
            and all(floor.normal is UP for floor in self._floors)
        )
        if gravity_holds and around.has_nothing_above(around.feet - depth):
            return vy
        dx = (vx - self._floor_velocity.x) * dt
        ahead = self._ground(dx, abs(dx), abs(depth))
        rises = ahead is not None and ahead.depth > depth + self._figure.epsilon
        if ahead is None or (gravity_holds and not rises):
            return vy

        # Stay as deep as the solver has let the feet rest. At a crest or a lip they must clear it.
        self._keeps_pace = True
        sink = depth if depth > 0 and not is_too_deep else clearance
        dy, over = sink - ahead.depth, -clearance - ahead.depth
        if _is_steep(ahead, self._steepest) or (rises and abs(ahead.normal.x) < LEVEL):
            around.obstacles = [each for each in around.obstacles if each.shape is not ahead.shape]
            dy = over
        if self.on_wall * dx > 0:
            dx = 0
        for _, (nx, ny), _ in around.floors:
            if nx and dx * nx + dy * ny < -STILL * self.height * dt:  # the slope is in the way
                dy = -dx * nx / ny if over > 0 >= dx * nx else over
        return dy / dt + self._velocity_of(ahead.shape).y

    def _ground(self, dx: float, run: float, slack: float) -> Surface | None:
        """Return the ground dx along, if a run of this length could follow it there."""
        step, climb = self.step_height, run * self._steepest
        slack += 2 * self._figure.clearance
        found = self._around.ground(dx, climb, step + climb + slack, step)
        if found:
            slope = max(abs(each.normal.x / each.normal.y) for each in (found, *self._floors))
            if -found.depth > step + run * slope + slack:
                return None
        return found

    def _stop_pushing(self, vx: float) -> float:
        """The solver would turn a run at a steep slope into a climb."""
        for each in self._around.obstacles:
            yields = is_loose(each.shape)
            if (not self.push_pace if yields else _is_steep(each)) and each.normal.x * vx < 0:
                return body_of(each.shape).velocity.x
        return vx

    def _use_ladder(self, vx: float, vy: float, last_vy: float) -> Point:
        around, climb, dt = self._around, self._climb, self._dt
        ladders = around.ladders if self.climb_speed else []
        if ladders:
            # Reaching overhead carries a climb past a platform that crosses the ladder.
            head = around.feet - self.height * (1 + REACH if climb > 0 else 1)
            ladders = around.ladders_between(head, around.feet + LADDER_TOLERANCE * self.height)
        is_leaving = self._is_leaping and vy < -self.apex_share * self._speed
        if not ladders or is_leaving or (self._since_wall_jump < WALL_JUMP_COMMITMENT):
            self.climbing = False
            return vx, vy
        ladder = min(ladders, key=around.top)
        top = around.top(ladder) - self._figure.clearance
        to_top = (top - around.feet) / dt
        if climb >= 0 and around.feet - last_vy * dt <= top + LADDER_TOLERANCE * self.height:
            self.climbing = False
            self._floors.append(Surface(ladder, UP, 0.0))
            return vx, to_top
        toward = approach(0, (ladder.bb.center().x - around.x) / dt, self.climb_speed / 2)
        if climb < 0 and not all(map(solid_side, self.floors)):
            self.climbing = False  # over a shaft, edge toward the ladder; at its foot, just stand
            return vx if self._move else toward, vy
        self.climbing = bool(climb or (self.climbing and not self._floors))
        if not self.climbing:
            return vx, vy
        self._is_leaping, self._since_floor, self._carry = False, 0.0, ZERO
        if climb < 0:
            drop_through(self.body)
        return self._move * self.climb_speed or toward, max(-climb * self.climb_speed, to_top)

    def _stand(self, was_on_floor: bool, vy: float) -> None:
        self._is_leaping, self._since_floor = False, 0.0
        self.thrown = False
        if not was_on_floor:
            self.just_landed, self.landing_speed = True, max(vy - self._floor_velocity.y, 0.0)

    def _try_jump(self, vx: float, vy: float) -> Point:
        one_way = [solid_side(shape) for shape in self.floors]
        if self._climb < 0 and self.can_drop and any(one_way):
            self._since_jump_press = inf
            if all(one_way):
                self._floors, self._since_floor = [], inf
                drop_through(self.body)
            return vx, vy
        if not self.jump_height:
            return vx, vy
        if self._since_floor <= self.coyote_time + POSITIVE:
            self.just_jumped, kept = True, self.floor_momentum
            vx -= self._carry.x * (1 - kept) if self._floors else 0
            return vx, self._launch(self.jump_height) + min(self._carry.y, 0) * kept
        x, y, reach = self._around.x, self._around.y, self._figure.half_width + REACH * self.height
        for side in (self.facing, -self.facing) if self.wall_jump_push else ():
            wall = self._around.wall((x, y), (x + side * reach, y))
            if wall and _can_grip(wall.shape):
                self.just_jumped = self.just_wall_jumped = True
                self._since_wall_jump, self._carry, self.facing = 0.0, ZERO, -side
                return -side * self.wall_jump_push, self._launch(self.jump_height)
        return vx, vy

    def _launch(self, height: float) -> float:
        """Leave the ground, and return the mean vy of the jump's first step."""
        self._since_jump_press = self._since_floor = inf
        self._is_leaping, self.climbing, self._floors = True, False, []
        self._keeps_pace = False
        return self._arc()[1] * self._dt / 2 - self._launch_speed(height)

    def _dodge_corner(self, velocity: Vec2d) -> float:
        shift = self._around.way_round_corner(velocity * self._dt, self.corner_correction)
        return shift if shift * self._move >= 0 else 0.0

    def _stop_at_surfaces(self, velocity: Vec2d) -> Vec2d:
        """Shorten this step so that it ends at the wall or floor ahead, and not deep inside."""
        around, dt = self._around, self._dt
        if not around.solids and not around.ladders:
            return velocity
        if self._floors and around.has_nothing_above(around.feet - self._floors[0].depth):
            return velocity
        dx, dy = velocity * dt
        if dy < 0:
            dy *= around.free_travel((0, 0), Vec2d(0, dy), dt)
        if dx:
            dx *= around.free_travel((0, min(dy, 0)), Vec2d(dx, 0), dt)
        if dy > 0 and not self._floors:
            dy *= around.free_travel((dx, 0), Vec2d(0, dy), dt)
            if self.climb_speed and self._climb >= 0:
                ladders = around.ladders_between(around.feet - self.height, around.feet + dy)
                gap = min(map(around.top, ladders), default=inf) - around.feet
                dy = min(dy, gap) if gap > 0 else dy
        return Vec2d(dx, dy) / dt

    def _velocity_of(self, floor: Shape) -> Vec2d:
        body = body_of(floor)
        if body.body_type == Body.STATIC:
            return ZERO
        velocity = self._flipped(body.velocity_at_world_point(self.body.position))
        if body.body_type == Body.DYNAMIC:  # see _floor_slip
            return Vec2d(velocity.x, self._floor_velocity.y)
        return velocity

    def _flipped(self, vector: Vec2d) -> Vec2d:
        """Convert between the space's axes and ones whose y points down."""
        return vector if self._down > 0 else Vec2d(vector.x, -vector.y)


def _traction(floor: Shape) -> tuple[float, ...]:
    """Rank floors, so that the order of the contacts never decides which one carries it."""
    belt = floor.surface_velocity.x
    return grip(floor), abs(belt), belt, body_of(floor).body_type == Body.STATIC


def _can_grip(wall: Shape) -> bool:
    return not is_loose(wall) and grip(wall) >= LEAST_WALL_GRIP


def _is_steep(surface: Surface, steepest: float = 0) -> bool:
    """Return True for a slope that faces upwards and has a greater gradient than `steepest`."""
    x, y = surface.normal
    return y < 0 and steepest * -y < abs(x) <= UPRIGHT
