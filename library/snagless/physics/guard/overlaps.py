"""Find the surface from the contacts that the engine finds.

This serves round movers, turning movers and loose bodies. The engine is right about each shape
taken alone, curves included. So keep the contacts that are on the surface, and aim each of the
others along one of those:

          .---.
         (  o  )       B's corner is on the plane of the contact with A,
    ======`-+-'======  so it is no part of the surface,
       A    |  |  B    and B pushes as A does.
"""

from pymunk import Body, Shape, Space

from snagless.physics.guard.minkowski import PARALLEL
from snagless.physics.guard.mover import Face, Faces, Mover, is_upward
from snagless.physics.shapes import body_of, solid_side, world_hull


def plan_by_overlaps(space: Space, mover: Mover) -> tuple[Faces, bool]:
    """Return a face for all that the mover touches, and whether those of terrain can be trusted."""
    found = {
        hit.shape: hit.contact_point_set for hit in space.shape_query(mover.shape) if hit.shape
    }
    hulls = {s: world_hull(s) for s in mover.colliding(found) if s not in mover.passable}
    own: Faces = {}  # as the engine has them
    for shape, hull in hulls.items():
        face = mover.face_of(shape, hull, solid_side(shape) or -found[shape].normal)
        if not solid_side(shape) or mover.penetration(face) <= mover.deepest:
            own[shape] = face
    terrain = [shape for shape in own if mover.is_terrain(shape)]
    is_sure = not terrain or mover.turns or mover.form.radius > 0
    if len(own) < 2:
        return own, is_sure
    is_sure &= all(own[shape].height(mover.centre) >= 0 for shape in terrain)

    def is_behind(shape: Shape, other: Shape) -> bool:
        """True if the face of `other` hides the shape's.

        A floor hides a loose body unless that is rising out of it. A wall hides one only from a
        mover that is going past it.
        """
        if not _is_behind(own[shape], own[other], mover.flush):
            return False
        if shape in terrain:
            return other in terrain or is_upward(space, own[other])
        if is_upward(space, own[other]):
            rising = (body_of(shape).velocity - body_of(other).velocity).dot(own[other][:2])
            return rising * space.current_time_step <= mover.flush
        return _passes(mover, shape, own[shape], own[other])

    def sticks_out(other: Shape, shape: Shape) -> bool:
        """True if some of `other` is in front of the shape's face, and so could cover it."""
        return hulls[other].support(*own[shape][:2]) > own[shape].level + mover.flush

    hidden = {s for s in own for other in own if is_behind(s, other) and sticks_out(other, s)}
    depths = {shape: -min(point.distance for point in found[shape].points) for shape in own}
    surface: list[Shape] = []
    faces = dict(own)
    for shape in sorted(own, key=lambda each: (each in hidden, -depths[each])):
        is_loose = body_of(shape).body_type == Body.DYNAMIC
        over = [own[other] for other in surface if is_behind(shape, other)]
        if not over or (is_loose and shape not in hidden):
            surface.append(shape)
            continue
        is_stable = not is_loose and all(over[0].cosine(each) > PARALLEL for each in over)
        faces[shape] = mover.face_of(shape, hulls[shape], over[0][:2], over[0].level, is_stable)
        if shape in terrain and not faces[shape].hides_shape and len(mover.form.corners) > 2:
            is_sure = False  # at the foot of a wall, a side may have reached the part that shows
    return faces, is_sure


def _is_behind(face: Face, plane: Face, flush: float) -> bool:
    """True if all of the side or corner that gives a face is behind the plane of another."""
    cosine, sine = face.cosine(plane), face.x * plane.y - face.y * plane.x
    return face.level * cosine + max(face.low * sine, face.high * sine) <= plane.level + flush


def _passes(mover: Mover, shape: Shape, face: Face, wall: Face) -> bool:
    """True if the mover is the faster of the two, and runs along the wall more than into it."""
    ours, theirs = mover.body.velocity, body_of(shape).velocity
    return (
        ours.length > theirs.length and (ours - theirs).dot((wall.x - face.x, wall.y - face.y)) > 0
    )
