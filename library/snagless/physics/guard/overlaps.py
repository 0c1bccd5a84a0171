"""Plan the pushes on a round or turning mover, from the contacts that the engine finds.

The engine is right about each shape taken alone, curves included. So keep the contacts that are
on the surface, and aim each of the others along one of those:

          .---.
         (  o  )       B's corner is on the plane of the contact with A,
    ======`-+-'======  so it is no part of the surface,
       A    |  |  B    and B pushes as A does.
"""

from pymunk import Shape, Space

from snagless.physics.guard.push import Push, Pushes, push_along
from snagless.physics.guard.surroundings import Surroundings, is_upward
from snagless.physics.shapes import Point, solid_side, world_hull


def plan_by_overlaps(space: Space, around: Surroundings) -> Pushes | None:
    """None if the mover is so deep that no contact can be trusted."""
    found = {hit.shape: hit.contact_point_set for hit in space.shape_query(around.shape)}
    raw: Pushes = {}
    terrain = []
    for shape in around.colliding([shape for shape in found if shape]):
        nx, ny = -found[shape].normal
        if around.is_terrain(shape):
            terrain.append(shape)
        else:  # if it stands on a crate or a platform, it may meet the ground beside that
            nx, ny = solid_side(shape) or (nx, ny)
            x, y = around.centre
            sunk = world_hull(shape).support(nx, ny) + around.sole(nx, ny)[0] - x * nx - y * ny
            if shape in around.passable or sunk > around.deepest or not is_upward(space, nx, ny):
                continue
        raw[shape] = push_along(around, shape, world_hull(shape), (nx, ny))
    if len(raw) < 2:
        return _with_corners(raw, terrain, around)
    if any(raw[shape].height(around.centre) < 0 for shape in terrain):
        return None

    flush, depths, spots = around.flush, {}, {}
    for shape in raw:
        first, last = found[shape].points[0], found[shape].points[-1]
        depths[shape] = -min(first.distance, last.distance)
        spots[shape] = (first.point_b + last.point_b) / 2
    hidden = {
        shape
        for shape, push in raw.items()
        for other in raw.values()
        if _is_behind(push, other, flush) and not _is_behind(other, push, flush)
    }
    buried = {
        shape
        for shape in terrain
        if shape not in hidden and _is_buried(shape, spots[shape], raw, terrain, around)
    }

    surface: list[Push] = []
    pushes = {}
    for shape in sorted(raw, key=lambda each: (each in hidden or each in buried, -depths[each])):
        push = raw[shape]
        planes = [each for each in surface if _is_behind(push, each, flush)]
        if not planes and shape in buried:
            planes = [each for each in surface if each.height(spots[shape]) <= flush]
            if not planes:
                return None
        if planes:
            nx, ny, level = planes[0].x, planes[0].y, planes[0].level
            lasting = all(map(planes[0].is_parallel, planes))
            if push.hull.support(nx, ny) > level + flush:  # the foot of a wall or a slope
                if len(around.form.corners) > 2:
                    return None  # a curve has yet to reach the part that shows, but a side may have
                lasting = False
            push = push_along(around, shape, push.hull, (nx, ny), level, lasting)
        else:
            surface.append(push)
        pushes[shape] = push
    return _with_corners(pushes, terrain, around)


def _with_corners(pushes: Pushes, terrain: list[Shape], around: Surroundings) -> Pushes:
    """The terrain's pushes, with those marked that come from a corner that stands clear."""
    for push in pushes.values():
        if push.low == push.high:
            corner = push.corner()
            push.is_corner = all(
                other is push or other.height(corner) > around.flush for other in pushes.values()
            )
    return {shape: pushes[shape] for shape in terrain}


def _is_behind(push: Push, plane: Push, flush: float) -> bool:
    """Is all of the side or corner that gives this push behind the other's plane?"""
    cosine, sine = push.x * plane.x + push.y * plane.y, push.x * plane.y - push.y * plane.x
    return push.level * cosine + max(push.low * sine, push.high * sine) <= plane.level + flush


def _is_buried(
    shape: Shape, spot: Point, raw: Pushes, terrain: list[Shape], around: Surroundings
) -> bool:
    """Does another shape cover the spot where this one is touched?"""
    push = raw[shape]
    return any(
        raw[other].hull.support(push.x, push.y) > push.level + around.flush
        and other.point_query(spot).distance <= around.skin
        for other in terrain
    )
