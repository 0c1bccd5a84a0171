"""Keep the feet on the ground: no sliding on a slope, no hop at a crest, and no stop at a lip.

Rays find the ground where the feet will be after the next move, and the body is aimed there. The
`knee` is `step_height` above the floor. What is lower is a lip, and what is higher is a wall.
"""

from collections.abc import Iterator
from math import copysign, inf

from pymunk import Shape, Vec2d

from snagless.character.ride import Ride
from snagless.character.surroundings import LEVEL, STILL, UP, Hit, Surface, Surroundings, is_loose
from snagless.physics.shapes import solid_side

TOO_DEEP = 3  # clearances: feet that are deeper in a fixed floor than this are lifted out


def follow_ground(
    around: Surroundings, floors: list[Surface], ride: Ride, vx: float, vy: float
) -> float | None:
    """Return the vy that follows the ground, or None if gravity's `vy` will do."""
    dt, clearance, depth, is_level = around.dt, around.clearance, -inf, True
    for floor in floors:
        depth, is_level = max(depth, floor.depth), is_level and floor.normal is UP
    is_too_deep = depth > TOO_DEEP * clearance and not around.settings.may_sink
    rests = depth >= 0 and (not is_too_deep or is_loose(floors[0].shape))
    gravity_holds = rests and is_level and vy >= ride.velocity.y
    dx = (vx - ride.velocity.x) * dt
    if gravity_holds and _is_clear(around, dx, around.feet - depth):
        return None
    ahead = _ground_in_reach(around, floors, dx, abs(dx), abs(depth))
    rises = ahead is not None and ahead.depth > depth + around.epsilon
    if ahead is None or (gravity_holds and not rises):
        return None

    # Stay as deep as the solver has let the feet rest, except that they must pass over a lip.
    dy = (depth if rests and depth else clearance) - ahead.depth
    dy_to_clear = -clearance - ahead.depth
    if ahead.is_slope(around.steepest) or (rises and abs(ahead.normal.x) < LEVEL):
        around.obstacles = [each for each in around.obstacles if each.shape is not ahead.shape]
        dy = dy_to_clear

    # At a crest, the straight way there cuts through the slope that it is still on.
    if around.wall_side * dx > 0:
        dx = 0
    for _, (nx, ny), _ in around.floors:
        if nx and dx * nx + dy * ny < -STILL * around.settings.height * dt:
            is_still_climbing = dy_to_clear > 0 >= dx * nx
            dy = -dx * nx / ny if is_still_climbing else dy_to_clear
    return dy / dt + ride.velocity_of(ahead.shape).y


def ground_below(
    around: Surroundings, last_floors: list[Surface], run: float, slack: float
) -> Surface | None:
    """Return the ground that has dropped away from the feet in a run of this length, if any."""
    below = _ground_in_reach(around, last_floors, 0, run, slack)
    # To be inside a shape without touching it, it must have been let in by the game's handler.
    is_solid = below and (below.depth < around.epsilon or around.touches(below.shape))
    return below if is_solid else None


def _is_clear(around: Surroundings, dx: float, floor_y: float) -> bool:
    """Return True if nothing stands on a level floor where the body is going. This spares rays."""
    if not dx or around.has_nothing_above(floor_y):
        return True
    return not around.within(around.solids, around.head, floor_y - around.epsilon, dx)


def _ground_in_reach(
    around: Surroundings, floors: list[Surface], dx: float, run: float, slack: float
) -> Surface | None:
    """Return the ground dx along, unless it is lower than a step down and a `run` down a slope."""
    step_down = around.settings.step_height + slack + 2 * around.clearance
    climb = run * around.steepest
    found = _ground_at(around, around.x + dx, rise=climb, drop=step_down + climb)
    if not found:
        return None
    gradient = max(abs(each.normal.x / each.normal.y) for each in (found, *floors))
    return found if -found.depth <= step_down + run * gradient else None


def _ground_at(around: Surroundings, x: float, rise: float, drop: float) -> Surface | None:
    """Return the highest ground under a body at x, from `rise` over the knee to `drop` below."""
    radius, feet, solids = around.radius, around.feet, around.solids
    floor_y = feet - max((floor.depth for floor in around.floors), default=0.0)
    knee = floor_y - around.settings.step_height - around.clearance / 2
    rise = min(rise + feet - knee, 2 * around.half_height)
    left = _wall_before(around, x - around.half_width, knee, -1)
    right = _wall_before(around, x + around.half_width, knee, 1)
    if right - left < 2 * around.half_width:  # it is squeezed, so there is nowhere to go
        return None
    x = min(max(x, left + around.half_width), right - around.half_width)

    found = []  # by a ray down through each corner of the underside
    for corner_x, corner_y in around.lower_corners:
        foot_x, foot_y = x + corner_x, around.y + corner_y
        start = foot_x, foot_y - rise
        if radius and not around.cast(start, (foot_x, foot_y + 2 * radius + drop), solids):
            continue  # a round foot that hangs over a ledge slips off it
        for hit in around.cast(start, (foot_x, foot_y + drop), solids, radius):
            if hit.normal.y <= around.floor_tilt or _is_lip(around, hit, knee):
                found.append(Surface(hit.shape, hit.normal, foot_y - hit.y))

    for shape in solids:  # whose highest point may lie between those rays
        if -drop <= feet - around.top(shape) <= rise:
            found += _rests_on_top(around, shape, x)

    for each in sorted(found, key=lambda each: -each.depth):
        is_step_up = each.depth > feet - floor_y + around.clearance
        if not (is_step_up and _is_passing_through(around, each.shape, x - around.x)):
            return each
    return None


def _is_passing_through(around: Surroundings, shape: Shape, dx: float) -> bool:
    """Return True for a one-way platform that overlaps the body's rear half and is no floor."""
    if not solid_side(shape) or around.touches(shape):
        return False
    back = -copysign(around.half_width, dx) if dx else 0
    return bool(around.within([shape], around.head, around.feet, back))


def _rests_on_top(around: Surroundings, shape: Shape, x: float) -> Iterator[Surface]:
    """Yield where the sole or a bevel of a body at x would meet a shape's highest point."""
    top, half_core = around.top(shape), around.half_width - around.radius
    y = (top + around.epsilon) * around.down
    for end in -half_core, half_core:
        hit = shape.segment_query((x, y), (x + end, y)) if end else None
        if hit and hit.shape:  # pymunk 6 reports a miss with no shape
            up_the_bevel = max(abs(end) * hit.alpha - around.half_sole, 0)
            normal = Vec2d(-copysign(1, end), -1).normalized() if up_the_bevel else UP
            yield Surface(shape, normal, around.feet - up_the_bevel - top)


def _wall_before(around: Surroundings, x: float, y: float, side: int) -> float:
    """Return the x of a wall that stands between the body's middle and (x, y), or else infinity."""
    start = min(around.x, x) if side > 0 else max(around.x, x)
    hit = around.first_hit((start, y), (x, y), [s for s in around.solids if not solid_side(s)])
    return hit.x - side * around.epsilon if hit and hit.normal.y > around.floor_tilt else side * inf


def _is_lip(around: Surroundings, steep: Hit, knee: float) -> bool:
    """Return True if a steep surface has a floor just beyond it, below the knee."""
    step = around.settings.step_height
    x = steep.x - steep.normal.x * around.radius - copysign(step, steep.normal.x)
    beyond = around.first_hit((x, knee), (x, knee + 2 * step), around.solids)
    return beyond is not None and beyond.normal.y <= around.floor_tilt
