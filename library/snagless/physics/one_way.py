"""One-way platforms, decided by height: solid for whatever was above them a step ago.

The usual test, by the contact's normal, drops a mover at a seam or at a platform's end, where the
normal points sideways. A platform is a shape whose `one_way` attribute holds the direction of up:
(0, -1) or (0, 1). A height here is y times that sign.

An edit replaces shapes, and so does a copy of the space. So a body remembers by height what it
stands on and what it is dropping through.
"""

from collections import Counter
from math import cos, inf, sin

from pymunk import BB, Arbiter, Body, Shape, Space

from snagless.physics import engine
from snagless.physics.hooks import Hooks, Listener, hooks_of
from snagless.physics.shapes import (
    DROPPING,
    Point,
    body_of,
    expect,
    is_dropping_through,
    is_terrain,
    local_hull,
    platform_key,
    platform_top,
    solid_side,
    world_hull,
)

FLOOR = "snagless.floor"  # on a body: the heights of the platform that held it, and of itself
LEEWAY = 1 / 256  # of the mover's height, for rounding
TILT = 0.7  # the y of the normal of a 45 degree slope, rounded down
SHALLOW = 1 / 3  # of the mover's height; no landing sinks it deeper into the ground


def drop_through(body: Body) -> None:
    """Let a body fall through the one-way platforms that it stands on, and no others."""
    expect("body", body, Body)
    if body.is_sleeping:
        body.activate()
    dropping: set[float] = set()
    vars(body).update({FLOOR: None, DROPPING: dropping})
    for shape in body.shapes:
        _decisions(shape).update(dict.fromkeys(_decisions(shape), False))
        touched = shape.space.bb_query(shape.bb, shape.filter) if shape.space else []
        dropping.update(platform_key(each) for each in touched if solid_side(each))


def make_one_way(space: Space, shape: Shape, up: Point | None = None) -> None:
    """Make a static or kinematic shape solid only for what lands on it from above.

    `up` is (0, -1) or (0, 1), and by default is against the space's gravity. Each contact of the
    shape's collision type then costs a Python call, so give it a type of its own first.

    >>> import pymunk
    >>> space, ball = pymunk.Space(), pymunk.Body(1, 1)
    >>> space.gravity, ball.position, ball.velocity = (0, -1000), (0, -20), (0, 300)
    >>> ledge = pymunk.Segment(space.static_body, (-50, 0), (50, 0), 1)
    >>> space.add(ledge, ball, pymunk.Circle(ball, 5))
    >>> make_one_way(space, ledge)
    >>> for _ in range(120):
    ...     space.step(1 / 120)
    >>> round(ball.position.y)  # it has jumped up through the ledge, and rests on it
    6
    """
    expect("space", space, Space)
    expect("shape", shape, Shape)
    if up is None:
        if not space.gravity.y:
            raise ValueError("with no gravity along y, say which way is up: (0, -1) or (0, 1)")
        up = 0, -1 if space.gravity.y > 0 else 1
    if tuple(up) not in ((0, -1), (0, 1)):
        raise ValueError(f"up must be (0, -1) or (0, 1), not {up!r}")
    if shape.sensor or body_of(shape).body_type == Body.DYNAMIC:
        raise ValueError("a one-way platform must be static or kinematic, and not a sensor")
    vars(shape)["one_way"] = tuple(up)
    install(space, shape.collision_type)


def install(space: Space, collision_type: int) -> None:
    """Decide the contacts of the platforms that have this type, ahead of the game's callbacks."""
    platforms = hooks_of(space).listener(_Platforms)
    platforms.users[collision_type] += 1
    platforms.listen_to(collision_type)


def uninstall(space: Space, collision_type: int) -> None:
    """Undo one call of `install`."""
    platforms = hooks_of(space).listener(_Platforms)
    platforms.users[collision_type] -= 1
    platforms.collision_types = set(+platforms.users)
    platforms.hooks.wrap_handlers()


class _Platforms(Listener):
    """Decides the contacts of the one-way platforms in one space."""

    def __init__(self, hooks: Hooks) -> None:
        super().__init__(hooks)
        self.users: Counter[int] = Counter()  # how many maps and shapes have each collision type

    def pre_solve(self, arbiter: Arbiter, a: Shape, b: Shape, solid: bool) -> bool:
        platform, mover = (a, b) if "one_way" in a.__dict__ else (b, a)
        is_ours = solid_side(platform) and platform.collision_type in self.collision_types
        if not (is_ours and _can_stand(mover)):
            return solid
        if arbiter.is_first_contact:
            _decisions(mover).pop(platform, None)
        # pymunk 7 keeps a refusal until the shapes part. Ours may be taken back, the game's not.
        if solid or _decisions(mover).get(platform) is False:
            solid = _is_supported(arbiter, self.hooks.space, platform, mover)
            if solid:
                _push_straight_up(arbiter, platform, mover)
        return solid


def _is_supported(arbiter: Arbiter, space: Space, platform: Shape, mover: Shape) -> bool:
    """True if the mover stands on the platform or is landing on it."""
    decisions, body = _decisions(mover), body_of(mover)
    if arbiter.is_first_contact:
        box = mover.bb
        for past in [each for each in decisions if each is platform or not each.bb.intersects(box)]:
            del decisions[past]
    if not decisions.get(platform):
        decisions[platform] = _catches(space, platform, mover)
    if decisions[platform]:
        vars(body)[FLOOR] = platform_top(platform), _up(platform) * body.position.y
    return decisions[platform]


def _catches(space: Space, platform: Shape, mover: Shape) -> bool:
    """True if the mover came from above, or from level ground, and is not dropping through."""
    up, box, body, slop = _up(platform), mover.bb, body_of(mover), space.collision_slop
    climb = up * body.velocity.y * space.current_time_step
    solid = [each for each in body.shapes if each.space and not each.sensor]
    feet = sorted(_feet(each.bb, up) - climb for each in solid)
    # An upright body does not hang by its head. A cart may have just one wheel on the platform.
    feet_before = feet[0] if body.moment == inf else _feet_before_turning(space, mover, up) - climb
    above = _was_above(space, platform, mover, up * (feet_before + slop))
    if is_dropping_through(body, platform):
        has_jumped = climb > slop or feet[0] > _top_under(platform, box, up)
        if has_jumped or not _was_above(space, platform, mover, up * (feet[-1] + slop)):
            vars(body)[DROPPING].remove(platform_key(platform))  # the drop has ended
        above &= has_jumped
    elif not above and platform not in _decisions(mover):
        above = _was_held_at_its_height(space, platform, mover, climb)
    return above or _is_on_level_ground(space, platform, mover, is_rising=climb > 0)


def _feet_before_turning(space: Space, mover: Shape, up: float) -> float:
    """Return the height of its lowest point, had it not turned in this step."""
    body = body_of(mover)
    angle = body.angle - body.angular_velocity * space.current_time_step
    form = local_hull(mover).placed(*-body.center_of_gravity)
    pivot = body.local_to_world(body.center_of_gravity)
    return -form.placed(*pivot, cos(angle), sin(angle)).support(0, -up)


def _was_held_at_its_height(space: Space, platform: Shape, mover: Shape, climb: float) -> bool:
    """True if its feet are low only because they had sunk into a platform that this replaces."""
    up, box, body = _up(platform), mover.bb, body_of(mover)
    if not (floor := vars(body).get(FLOOR)):
        return False
    (top, height), leeway = floor, LEEWAY * (box.top - box.bottom)
    top += up * body_of(platform).velocity.y * space.current_time_step
    is_no_lower = up * body.position.y - climb >= height - leeway
    return bool(is_no_lower and abs(platform_top(platform) - top) <= leeway)


def _was_above(space: Space, platform: Shape, mover: Shape, feet_y: float) -> bool:
    """True if feet that were at this y before the step were above the platform as it then was."""
    up, box, dt = _up(platform), mover.bb, space.current_time_step
    # On a tilted platform, the surface that counts is where the mover's flat underside was.
    if (hull := local_hull(mover)).radius or len(hull.corners) > 4:
        start, _, end, _ = world_hull(mover).side_facing(0, up, 0)
        left, right = sorted((-up * start, -up * end))
        box = box._replace(left=left, right=right)
    top = _top_under(platform, box, up, -body_of(mover).velocity.x * dt)
    top -= up * body_of(platform).velocity.y * dt
    return up * feet_y >= top - LEEWAY * (box.top - box.bottom)


def _push_straight_up(arbiter: Arbiter, platform: Shape, mover: Shape) -> None:
    """Aim the contact upwards, so that it never pushes the mover off the platform's end."""
    up, sign = _up(platform), 1 if arbiter.shapes[0] is platform else -1
    if (normal := arbiter.normal) == (0, sign * up):
        return
    if sign * up * normal.y > TILT and any(
        sign * normal.dot(face) > 1 - LEEWAY**2 for face in world_hull(platform).normals()
    ):
        return  # it is on a sloping top, which pushes as any slope does
    left, _, right, _ = platform.bb
    top, hull = _top_under(platform, mover.bb, up), world_hull(mover)
    start, down, end, other_down = hull.side_facing(0, up, 0)
    slope = (other_down - down) / (end - start) if end != start else 0
    points: list[tuple[Point, ...]] = []
    for along in start, end:  # the ends of its lowest side, clipped to the platform
        x = min(max(-up * along, left), right)
        feet = -down - slope * (-up * x - start) if body_of(mover).moment < inf else -down
        if feet <= top or not points:
            points.append(((x, up * top), (x, up * feet))[::sign])
    engine.set_contact(arbiter, (0, sign * up), points)


def _is_on_level_ground(space: Space, platform: Shape, mover: Shape, is_rising: bool) -> bool:
    """True if its feet are low only because they have sunk into a floor that is level with this."""
    up, box = _up(platform), mover.bb
    top, height = _top_under(platform, box, up), box.top - box.bottom
    may_be_on_ground = not is_rising and top - _feet(box, up) <= SHALLOW * height
    return any(
        abs(_top_under(floor, box, up) - top) <= LEEWAY * height
        for floor in space.bb_query(box, mover.filter)
        if _decisions(mover).get(floor) or (may_be_on_ground and is_terrain(floor, None))
    )


def _can_stand(shape: Shape) -> bool:
    return not shape.sensor and body_of(shape).body_type == Body.DYNAMIC


def _top_under(shape: Shape, box: BB, up: float, shift: float = 0.0) -> float:
    """Return the height of the shape's top under a box's left or right side, whichever is more."""
    left, low, right, high = shape.bb
    top, bottom = (high, low) if up > 0 else (low, high)
    margin = LEEWAY * (box.top - box.bottom)
    heights = []
    for x in box.left + shift, box.right + shift:
        x = min(max(x, left + margin), right - margin)
        hit = shape.segment_query((x, top + up * margin), (x, bottom))
        heights.append(up * (hit.point.y if hit else top))
    return max(heights)


def _feet(box: BB, up: float) -> float:
    return box.bottom if up > 0 else -box.top


def _up(platform: Shape) -> float:
    return float(vars(platform)["one_way"][1])


def _decisions(mover: Shape) -> dict[Shape, bool]:
    """Return whether each platform that it touches has caught it. One that has stays solid."""
    decisions: dict[Shape, bool] = vars(mover).setdefault("_snagless.platforms", {})
    return decisions
