"""One step of a character's movement. `_next_velocity` is all of it, and the order matters.

The controller only chooses a velocity. The engine's solver still stops the body at walls and
floors, and pushes whatever is loose.
"""

from math import copysign, inf

from pymunk import Body, Shape, Vec2d

from snagless.character.ground import follow_ground, ground_below
from snagless.character.obstacles import stop_at_surfaces, way_round_corner
from snagless.character.ride import ZERO, Ride, grip
from snagless.character.settings import POSITIVE, Settings
from snagless.character.surroundings import REACH, STILL, UP, Surface, Surroundings, is_loose
from snagless.physics.one_way import drop_through
from snagless.physics.shapes import Point, body_of, solid_side

PUSH_OFF_TIME = 0.14  # seconds without steering or climbing, so that a wall jump leaves the wall
LEAST_WALL_GRIP = 0.5  # ice has less, so it is too smooth to slide down or jump off
BRAKING = 4  # times gravity: how hard it slows down when it is falling faster than it may
LADDER_TOLERANCE = 1 / 28  # of its height: feet this far below a ladder's top are still on top
KNOCK = 1.5  # heights a second: a smaller change of velocity is not taken for a knock


class Controller(Settings):
    def __init__(self, body: Body, width: float, height: float, chosen: dict[str, float]) -> None:
        super().__init__(width, height, chosen)
        self.body, body.velocity_func = body, self._integrate
        self.facing = 1  # the way that it last moved or jumped: 1 or -1
        self.landing_speed = 0.0  # of its latest landing
        self._move = self._climb = 0.0
        self._holds_jump = self._has_ridden = False
        self._around = Surroundings(body, self)
        self._forget_motion()

    def _forget_motion(self) -> None:
        self.climbing = self.sliding = False
        self.just_landed = self.just_jumped = self.just_wall_jumped = False
        self.on_wall = 0  # the side on which it touches a wall: 1, -1, or 0 for neither
        self.thrown = False  # it is rising in a way that letting go of jump does not cut short
        self._floors: list[Surface] = []
        self._ride = Ride(self._around)
        self._has_taken_off = False  # it is in the air on purpose, so the ground must not hold it
        self._since_floor = self._since_jump_press = self._since_push_off = inf  # seconds
        self._requested: Point | None = None  # the velocity that the solver was last given
        self._correction: Point = 0, 0  # the part of that which was meant for one step only
        self._follows_ground = False  # in that step, so a slope must not change its speed along x

    def _next_velocity(self, vx: float, vy: float) -> Point:
        """Return the velocity for the next move, given the one that the last move had."""
        around, dt = self._around, self._around.dt
        self.just_landed = self.just_jumped = self.just_wall_jumped = False
        self._launch_speed, self._gravity = self._jump_arc()

        # Find out where it is, and what has happened to it since the last step.
        slip = self._ride.measure_slip()
        self._look_around(vx, vy, slip)
        vx, vy = self._take_knocks(vx, vy)
        was_on_floor, last_vy = bool(self._floors), vy
        self._floors = self._find_floors(vx, vy, slip)

        # Do what the buttons ask. Each of these may overrule the ones before it.
        vx = self._run(vx, was_on_floor) if self._floors else self._steer_in_the_air(vx)
        vy = self._fall(vy)
        if self._floors:
            slope_vy = follow_ground(around, self._floors, self._ride, vx, vy)
            if slope_vy is not None:
                vy, self._follows_ground = slope_vy, True
        vx = self._stop_pushing(vx)
        vx, vy = self._use_ladder(vx, vy, last_vy)
        if self._floors:
            self._stand(was_on_floor, last_vy)
        if self._since_jump_press <= self.jump_buffer and not self.thrown:
            vx, vy = self._try_jump(vx, vy)

        # Correct this one move. `_take_knocks` takes the correction out again in the next step.
        wanted_vx, wanted_vy = vx, vy
        if self._floors and was_on_floor:
            vx += slip.x / dt
        if self._floors and self._follows_ground:
            vx, vy = self._press_on_loose_floor(vx, vy)
        shift = way_round_corner(around, vx, vy) if self._has_taken_off and vy < 0 else 0
        if shift and shift * self._move >= 0:
            vx += shift / dt
        elif not self.may_sink:
            vx, vy = stop_at_surfaces(around, self._floors, vx, vy, self._climb >= 0)
        self._correction = vx - wanted_vx, vy - wanted_vy

        self._since_floor += dt
        self._since_jump_press += dt
        self._since_push_off += dt
        return vx, vy

    def _look_around(self, vx: float, vy: float, slip: Vec2d) -> None:
        """Find its contacts, and all that it could reach in this step by running or jumping."""
        around, (extra_vx, extra_vy) = self._around, self._correction
        across = (abs(vx - extra_vx) + self.run_speed) * around.dt
        along = (abs(vy - extra_vy) + self._launch_speed) * around.dt + abs(slip.y)
        around.look(across, along)
        self.on_wall = around.wall_side

    def _take_knocks(self, vx: float, vy: float) -> Point:
        """Keep what the game has done to the velocity, and take out the last step's correction."""
        follows_ground, self._follows_ground = self._follows_ground, False
        if self._requested:
            (asked_vx, asked_vy), (extra_vx, extra_vy) = self._requested, self._correction
            relative_vx, relative_vy = vx - self._ride.velocity.x, vy - self._ride.velocity.y
            least = KNOCK * self.height
            # A contact only takes away the speed into it, so the change that it makes is at right
            # angles to the velocity that remains. Any other change is a knock.
            if abs((vx - asked_vx) * relative_vx + (vy - asked_vy) * relative_vy) > least**2:
                up = self._floors[0].normal if self._floors else UP
                is_lifted = vy < asked_vy - least and up.dot((relative_vx, relative_vy)) > least
                if is_lifted or self.climbing:
                    self._throw()
            else:
                vy -= extra_vy
                if not self.on_wall or vx == asked_vx:  # or else a wall has stopped it
                    vx = (asked_vx if follows_ground else vx) - extra_vx

        force_x, force_y = self.body.force
        if force_x or force_y:
            self.body.force = 0, 0
            ax, ay = self._around.flipped(Vec2d(force_x, force_y)) / self.body.mass
            vx, vy = vx + ax * self._around.dt, vy + ay * self._around.dt
            if -ay > self._gravity:
                self._throw()
        return vx, vy

    def _throw(self) -> None:
        if self.climbing:  # or it would take hold again at once
            self._since_push_off = 0.0
        self._has_taken_off = self.thrown = True
        self.climbing, self._floors, self._since_floor = False, [], inf

    def _find_floors(self, vx: float, vy: float, slip: Vec2d) -> list[Surface]:
        around, floors, still = self._around, self._around.floors, STILL * self.height
        if floors and self._has_taken_off:  # a jump takes a step or two to leave the floor
            floors = [
                each
                for each in floors
                if each.normal.dot((vx, vy) - self._ride.velocity_of(each.shape)) <= still
            ]
        if floors or self.climbing:
            return floors
        if self._floors and not self._has_taken_off:  # the ground has dropped away, or the lift has
            run = abs(vx - self._ride.velocity.x) * around.dt
            if below := ground_below(around, self._floors, run, abs(slip.y)):
                return [below]
        if len(around.obstacles) < 2 or abs(vy) >= KNOCK * self.height:
            return []
        # Wedged between slopes that are too steep to stand on, it must be able to jump out.
        sides = {each.normal.x > 0 for each in around.obstacles if each.normal.y < STILL}
        slopes = [each for each in around.obstacles if each.normal.y < -STILL]
        return [Surface(slopes[0].shape, UP, 0.0)] if slopes and len(sides) == 2 else []

    def _run(self, vx: float, was_on_floor: bool) -> float:
        ride, old_carry, top_speed = self._ride, self._ride.carry, self.run_speed
        floor = ride.stand_on(self._floors)
        if ride.is_aboard:
            if was_on_floor:
                vx += ride.carry.x - old_carry.x  # keep up with a lift as it turns
            if not self._has_ridden:  # not sooner, since it adds a call to every step
                self._has_ridden, self.body.position_func = True, self._move_with_lift
        for each in self._around.obstacles:
            if is_loose(each.shape) and each.normal.x * self._move < 0:
                top_speed = self.run_speed * self.push_pace
        most = self.run_speed * grip(floor) / self.run_up_time * self._around.dt
        return approach(vx, self._move * top_speed + ride.carry.x, most)

    def _steer_in_the_air(self, vx: float) -> float:
        if self._since_push_off < PUSH_OFF_TIME:
            return vx
        for each in self._around.obstacles:
            if each.is_slope() and each.normal.x * self._move <= 0:
                return vx  # it is sliding off a steep slope, and cannot steer back up it
        ride = self._ride
        ride.velocity = ZERO
        if self.on_wall or self._move * ride.carry.x < 0:
            ride.carry = ZERO
        most = self.run_speed / self.air_control_time * self._around.dt
        return approach(vx, self._move * self.run_speed + ride.carry.x * self.floor_momentum, most)

    def _fall(self, vy: float) -> float:
        """Apply gravity, which is light at the top of a held jump and heavy once that is let go."""
        self.thrown &= vy < 0
        is_near_apex = self._has_taken_off and abs(vy) < self.apex_share * self._launch_speed
        if is_near_apex and self._holds_jump:
            weight = self.apex_gravity
        elif vy < 0:
            weight = 1.0 if self.thrown or self._holds_jump else self.release_gravity
        else:
            weight = self.fall_gravity
        self.sliding = not self._floors and vy > 0 and self._grips_a_wall()
        fastest = self.wall_slide_speed if self.sliding else self.fall_speed
        pull = self._gravity * self._around.dt
        faster = vy + pull * weight
        return faster if faster < fastest else approach(vy, fastest, BRAKING * pull)

    def _grips_a_wall(self) -> bool:
        for each in self._around.obstacles:
            if each.is_wall() and each.normal.x * self._move < 0 and can_grip(each.shape):
                return self.wall_slide_speed > 0
        return False

    def _stop_pushing(self, vx: float) -> float:
        """Stop at a loose body that it may not push, or a steep slope that it would be slid up."""
        for each in self._around.obstacles:
            if is_loose(each.shape):
                blocks = not self.push_pace
            else:  # the corner of a mere lip is left to the solver
                knee = self._around.feet - self.step_height
                blocks = each.is_slope() and self._around.top(each.shape) < knee
            if blocks and each.normal.x * vx < 0:
                return body_of(each.shape).velocity.x
        return vx

    def _use_ladder(self, vx: float, vy: float, last_vy: float) -> Point:
        around, climb, dt = self._around, self._climb, self._around.dt
        # Reaching overhead carries a climb past a platform that crosses the ladder.
        hands = around.head - REACH * self.height if climb > 0 else around.head
        tolerance = LADDER_TOLERANCE * self.height
        ladders = around.ladders and around.within(around.ladders, hands, around.feet + tolerance)
        is_jumping_off = self._has_taken_off and vy < -self.apex_share * self._launch_speed
        if not ladders or is_jumping_off or self._since_push_off < PUSH_OFF_TIME:
            self.climbing = False
            return vx, vy

        ladder = min(ladders, key=around.top)
        top = around.top(ladder) - around.clearance
        vy_to_top = (top - around.feet) / dt
        if climb >= 0 and around.feet - last_vy * dt <= top + tolerance:  # it stands on the top
            self.climbing = False
            self._floors.append(Surface(ladder, UP, 0.0))
            return vx, vy_to_top

        vx_to_middle = approach(0, (ladder.bb.center().x - around.x) / dt, self.climb_speed / 2)
        if climb < 0 and not all(solid_side(each.shape) for each in self._floors):
            self.climbing = False  # solid ground is in the way, which may be the edge of a shaft
            return vx if self._move else vx_to_middle, vy

        self.climbing = bool(climb or (self.climbing and not self._floors))
        if not self.climbing:
            return vx, vy
        self._has_taken_off, self._since_floor, self._ride.carry = False, 0.0, ZERO
        if climb < 0:
            drop_through(self.body)
        vx = self._move * self.climb_speed if self._move else vx_to_middle
        return vx, max(-climb * self.climb_speed, vy_to_top)

    def _stand(self, was_on_floor: bool, vy: float) -> None:
        self._has_taken_off = self.thrown = False
        self._since_floor = 0.0
        if not was_on_floor:
            self.just_landed, self.landing_speed = True, max(vy - self._ride.velocity.y, 0.0)

    def _try_jump(self, vx: float, vy: float) -> Point:
        """Drop through a platform, jump from the ground, or jump off a wall: the first that can."""
        one_way = [solid_side(each.shape) for each in self._floors]
        if self._climb < 0 and self.can_drop and any(one_way):
            self._since_jump_press = inf
            if all(one_way):
                self._floors, self._since_floor = [], inf
                drop_through(self.body)
            return vx, vy
        if not self.jump_height:
            return vx, vy

        if self._since_floor <= self.coyote_time + POSITIVE:
            self.just_jumped, carry = True, self._ride.carry
            if self._floors:
                vx -= carry.x * (1 - self.floor_momentum)
            return vx, self._take_off(self.jump_height) + min(carry.y, 0) * self.floor_momentum

        x, y, reach = self._around.x, self._around.y, self._around.half_width + REACH * self.height
        for side in self.facing, -self.facing:
            wall = self._around.wall((x, y), (x + side * reach, y))
            if wall and can_grip(wall.shape) and self.wall_jump_push:
                self.just_jumped = self.just_wall_jumped = True
                self._since_push_off, self._ride.carry, self.facing = 0.0, ZERO, -side
                return -side * self.wall_jump_push, self._take_off(self.jump_height)
        return vx, vy

    def _take_off(self, height: float) -> float:
        """Leave the ground, and return the vy that begins a jump of this height."""
        self._since_jump_press = self._since_floor = inf
        self._has_taken_off, self._floors = True, []
        self.climbing = self._follows_ground = False
        speed, gravity = self._jump_arc(height)
        # The mean speed over the first step makes the jump equally high at every step rate.
        return gravity * self._around.dt / 2 - speed

    def _press_on_loose_floor(self, vx: float, vy: float) -> Point:
        """Leave its speed into a loose floor to gravity and the solver, so that a seesaw tips."""
        shape, normal, _ = self._floors[0]
        is_leaving = normal.dot((vx, vy) - self._ride.velocity) > KNOCK * self.height
        if is_leaving or not is_loose(shape):
            return vx, vy
        pull = self._gravity * self.fall_gravity * self._around.dt
        falling = self._around.flipped(self.body.velocity) + (0, pull)
        return (vx, vy) + normal * normal.dot(falling - (vx, vy))

    # The engine calls these two in each step: first the body's position_func, to move it, and then,
    # once it has found the contacts but not yet solved them, the body's velocity_func. A velocity
    # that is set at any other time would carry the body into walls.

    def _move_with_lift(self, body: Body, dt: float) -> None:
        """Move the body, after adding any change that the game has made to its lift's velocity."""
        if self._floors and self._requested:
            change = self._ride.catch_up()
            self._requested = self._requested + change
            body.velocity += self._around.flipped(change)
        Body.update_position(body, dt)

    def _integrate(self, body: Body, gravity: Vec2d, damping: float, dt: float) -> None:
        around, (vx, vy) = self._around, body.velocity
        around.dt = dt
        if gravity.y:
            around.down = copysign(1, gravity.y)
        self._request(*self._next_velocity(vx, vy * around.down))

    def _request(self, vx: float, vy: float) -> None:
        self._requested, self.body.velocity = (vx, vy), (vx, vy * self._around.down)


def approach(value: float, target: float, most: float) -> float:
    """Return the value moved towards the target, by no more than `most`."""
    gap = target - value
    return target if -most <= gap <= most else value + copysign(most, gap)


def can_grip(wall: Shape) -> bool:
    """Return True if a character can slide down this wall and jump off it."""
    return not is_loose(wall) and grip(wall) >= LEAST_WALL_GRIP
