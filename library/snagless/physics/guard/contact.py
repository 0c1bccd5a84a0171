"""Aim one contact along the real surface.

Most contacts need no thought: the engine agrees with the last step's answer, or the shape is one
more piece of the surface that the mover is on. For the rest, the surface is worked out afresh,
once in the step, by `overlaps.py` or by `plan.py`.
"""

from math import inf

from pymunk import Arbiter, Body, Shape, Space

from snagless.physics import engine
from snagless.physics.guard.minkowski import PARALLEL
from snagless.physics.guard.mover import Face, Faces, Mover
from snagless.physics.guard.overlaps import plan_by_overlaps
from snagless.physics.guard.plan import plan_by_sliding
from snagless.physics.shapes import Point, body_of, is_static, solid_side, world_hull

STEADY = 0.99  # the cosine of 8 degrees: a loose body may rock this far and still be trusted


def aim(
    arbiter: Arbiter, space: Space, mover: Mover, shape: Shape, normal: Point, sign: int
) -> None:
    """Correct one contact. `sign` is 1 if the engine's `normal` points at the mover, else -1."""
    mover.contacts[shape] = True
    nx, ny = sign * normal[0], sign * normal[1]
    face = mover.faces.get(shape)
    if face and face.is_stable:  # does the engine agree with what is known?
        cosine = nx * face.x + ny * face.y
        if face.is_loose and cosine > STEADY:
            return
        if cosine > PARALLEL and not (mover.turns and _is_cut(mover, face)):
            return
    if body_of(shape).body_type == Body.DYNAMIC:
        face = _face_of_loose_body(space, mover, shape, (nx, ny))
    elif mover.is_terrain(shape):
        face = _known_face(space, mover, shape) or _planned_face(space, mover, shape)
    else:
        if not face and (side := solid_side(shape)):  # the sweep must know what it stands on
            mover.faces[shape] = mover.face_of(shape, world_hull(shape), side)
        return
    if not face:
        return
    is_wrong = nx * face.x + ny * face.y <= PARALLEL
    if is_wrong or mover.turns:
        pieces = [each for each in mover.faces.values() if each.cosine(face) > PARALLEL]
        # A contact point at a seam would give a turning mover a torque that a slab does not.
        if is_wrong or (len(pieces) > 1 and mover.arm):
            points = [pair[::sign] for pair in _manifold(mover, face, pieces)]
            engine.set_contact(arbiter, (sign * face.x, sign * face.y), points)
    if is_wrong:  # the engine has kept only the part of a belt's speed along the wrong surface
        (ax, ay), (bx, by) = shape.surface_velocity, mover.shape.surface_velocity
        speed = sign * ((by - ay) * face.x - (bx - ax) * face.y)
        arbiter.surface_velocity = -face.y * speed, face.x * speed


def _is_cut(mover: Mover, face: Face) -> bool:
    """True if the engine may have put a contact point at a seam, and not at the mover's corner."""
    x, y = mover.centre
    if face.low + mover.arm < y * face.x - x * face.y < face.high - mover.arm:
        return False
    _, (_, other_deep) = side = mover.lowest_side(face)
    first, last = mover.sunk_span(side)
    if other_deep < 0:  # it is on one corner
        return first <= face.low or face.high <= last
    return last <= face.low or face.high <= first


def _face_of_loose_body(space: Space, mover: Mover, shape: Shape, normal: Point) -> Face | None:
    """Return the surface behind which a loose body is hidden, or None if the engine is right."""
    if shape.sensor or (mover.solid and not mover.solid(shape)):
        return None
    if not mover.form.radius:  # a side straight ahead of a sharp polygon's centre is not hidden
        aside = (shape.point_query(mover.centre).point - mover.centre).cross(normal)
        if abs(aside) < mover.inradius - mover.deepest:
            mover.faces[shape] = Face(*normal, -inf, -inf, inf, None, True, True, True)
            return None
    face = _planned_face(space, mover, shape)
    return None if not face or face.is_stable else face


def _known_face(space: Space, mover: Mover, shape: Shape) -> Face | None:
    """Return the shape's part of a flat surface that the mover is still on, if it has one."""
    face = mover.faces.get(shape)
    if mover.planned_from:
        return face
    if face and face.is_stable and face.bounds == shape.bb:
        return face if _is_over(space, mover, face) else None
    hull = world_hull(shape)
    known = [each for each in mover.faces.values() if each.is_stable and each.bounds]
    over = [each for each in known if hull.support(each.x, each.y) <= each.level + mover.flush]
    if not (over and _is_over(space, mover, over[0])):
        return None
    face = mover.face_of(shape, hull, over[0][:2], over[0].level)
    # A slope's tip, or a tile behind a corner, is hidden only while its neighbours are there.
    is_stable = face.low < face.high and all(face.cosine(each) > PARALLEL for each in over)
    face = mover.faces[shape] = face if is_stable else face._replace(is_stable=False)
    return face


def _is_over(space: Space, mover: Mover, surface: Face) -> bool:
    """True if the mover's deepest part is sunk in shapes that are known to form this surface."""
    (_, deep), _ = side = mover.lowest_side(surface)
    if not -mover.skin <= deep <= mover.size / 2:
        return False
    first, last = mover.sunk_span(side)
    has_first = has_last = False
    for shape, face in mover.faces.items():
        is_under = face.low < last and first < face.high and face.cosine(surface) > PARALLEL
        if is_under and face.is_stable and shape.space is space and shape.bb == face.bounds:
            has_first |= face.low < first or not mover.turns
            has_last |= last < face.high or not mover.turns
    return has_first and has_last


def _planned_face(space: Space, mover: Mover, shape: Shape) -> Face | None:
    """Work out the whole surface that the mover touches, and return the shape's part of it."""
    before = mover.before
    if not is_static(shape) and mover.is_terrain(shape):  # where it was, relative to the platform
        velocity = body_of(shape).velocity_at_world_point(mover.centre)
        before = velocity * space.current_time_step + before
    if before != mover.planned_from:  # one plan serves all the contacts of a step
        mover.turns = mover.body.moment < inf
        faces, is_sure = plan_by_overlaps(space, mover)
        if not is_sure:
            faces |= plan_by_sliding(space, mover, faces, before)
        mover.faces, mover.planned_from = _facing_centre(mover, faces), before
    return mover.faces.get(shape)


def _facing_centre(mover: Mover, faces: Faces) -> Faces:
    """Aim at the mover's centre any face that would push a squeezed mover through a wall."""
    centre, walls = mover.centre, [shape for shape in faces if faces[shape].bounds]
    if dragging := [shape for shape in walls if faces[shape].height(centre) <= mover.skin]:
        nearest = min((shape.point_query(centre) for shape in walls), key=lambda hit: hit.distance)
        if nearest.distance > mover.skin:  # or else it is on its way out of the rock
            normal, level = nearest.gradient, nearest.gradient.dot(nearest.point)
            for shape in dragging:
                faces[shape] = mover.face_of(shape, world_hull(shape), normal, level, False)
    return faces


def _manifold(mover: Mover, face: Face, pieces: list[Face]) -> list[tuple[Point, Point]]:
    """Return the points, on the surface and on the mover, at which one seamless shape would touch.

    They are the ends of its lowest side, clipped to the pieces of the surface. A wrong point would
    give a false torque, and stop a wheel. The end that is over this face comes first.
    """
    (start, deep), (end, other_deep) = mover.lowest_side(face)
    ends = [(start, deep)]
    if start != end:
        low, high = min([each.low for each in pieces]), max([each.high for each in pieces])
        slope = (other_deep - deep) / (end - start) if mover.turns else 0.0
        clipped = [min(max(along, low), high) if low <= high else along for along in (start, end)]
        ends = [(along, deep + slope * (along - start)) for along in clipped]
        if (ends[1][1] if mover.turns else other_deep) < 0:
            del ends[1]
        if (end > start) == (face.low > low):
            ends.reverse()
    nx, ny, level = face[:3]
    points = [(nx * level - ny * along, ny * level + nx * along, deep) for along, deep in ends]
    return [((x, y), (x - nx * deep, y - ny * deep)) for x, y, deep in points]
