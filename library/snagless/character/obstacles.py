"""Look along the next move, to slip round a corner or to stop at a surface and not inside it."""

from math import copysign, dist, inf

from pymunk import Shape

from snagless.character.surroundings import Surface, Surroundings, is_loose
from snagless.physics.shapes import Point, body_of, solid_side


def way_round_corner(around: Surroundings, vx: float, vy: float) -> float:
    """Return the sideways shift that takes a rising head past a corner that it would clip, or 0.

    A wall that the head is already beside has no corner, so this never steps round a seam.
    """
    half_width, head = around.half_width, around.head
    if around.has_nothing_above(head):
        return 0.0
    x, y, most = around.x + vx * around.dt, head + vy * around.dt, around.settings.corner_correction
    for side in -1, 1:
        edge = x + side * half_width
        if hit := around.wall((x - side * (half_width + most), y), (edge, y)):
            overlap = side * (edge - hit.x)
            if overlap <= most and not around.wall((around.x, head), (edge, head)):
                return -side * (overlap + around.clearance)
    return 0.0


def stop_at_surfaces(
    around: Surroundings, floors: list[Surface], vx: float, vy: float, lands_on_ladders: bool
) -> Point:
    """Return the velocity, reduced so that this step ends at the wall, floor or ceiling ahead."""
    dx, dy = vx * around.dt, vy * around.dt
    lowest = around.feet - floors[0].depth if floors else around.feet + max(dy, 0)
    if around.has_nothing_above(lowest) and (floors or not around.ladders):
        return vx, vy
    terrain = [each for each in around.solids if not (around.touches(each) or is_loose(each))]
    walls = [each for each in terrain if not solid_side(each)]

    # The move is tried one axis at a time: up, then across, then down.
    if dy < 0:
        dy *= _free_share(around, walls, (0, 0), (0, dy))
    if dx:
        dx *= _free_share(around, walls, (0, min(dy, 0)), (dx, 0))
    if dy > 0 and not floors:
        dy *= _free_share(around, terrain, (dx, 0), (0, dy))
        if lands_on_ladders:
            ladders = around.within(around.ladders, around.head, around.feet + dy)
            gap = min(map(around.top, ladders), default=inf) - around.feet
            dy = min(dy, gap) if gap > 0 else dy
    return dx / around.dt, dy / around.dt


def _free_share(around: Surroundings, shapes: list[Shape], offset: Point, move: Point) -> float:
    """Return the share of a move along one axis after which the body just touches a shape.

    The move starts at `offset` from where the body is. A ray is cast from each leading corner.
    """
    if not shapes:
        return 1.0
    # The rays start a little inside the body, to pass over the seams of what it already touches.
    deepest = max([each.depth for each in around.floors + around.obstacles], default=0)
    inset = min(deepest, around.half_width / 2) + around.clearance
    radius, inset = max(around.radius - inset, 0), max(inset - around.radius, 0)
    (dx, dy), x, y = move, around.x + offset[0], around.y + offset[1]
    starts = [
        (x + corner_x - copysign(inset, corner_x), y + corner_y - copysign(inset, corner_y))
        for corner_x, corner_y in around.corners
        if corner_x * dx + corner_y * dy >= 0
    ]
    share, length = 1.0, abs(dx + dy)
    for shape in shapes:
        vx, vy = body_of(shape).velocity
        receding = (vx * dx + vy * around.down * dy) * around.dt / length**2  # a share of the move
        if receding >= 1:
            continue
        for start in starts:
            end = start[0] + dx * (1 - receding), start[1] + dy * (1 - receding)
            for hit in around.cast(start, end, [shape], radius):
                gap = dist(start, (hit.x, hit.y)) + around.epsilon
                share = min(share, gap / length + receding)
    return share
