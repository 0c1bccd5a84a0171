"""Find the surface by the way that the mover came. This is exact for an upright polygon.

The mover is a point among obstacles (see `minkowski.py`). It was at `before` and is at `centre`,
both a little inside the floor, where the engine lets it rest:

              start              rest
    ------------o--------------->-o---------   1. Lift `before` out of what it had sunk into.
         A      |      :          |    B       2. Slide from that `start` towards `centre`.
              before   :        centre         3. The faces that stop the slide are the surface.
                   B's buried side             4. Each shape pushes along its part of that.

`centre` is nearer to B's side than to its top, so the engine would push back. The slide never
meets that side. It does meet a real lip, which then blocks.
"""

from functools import partial

from pymunk import Space, Vec2d

from snagless.physics.guard.minkowski import PARALLEL, Obstacle, Plane, cosine, depth, project
from snagless.physics.guard.mover import Faces, Mover, is_upward
from snagless.physics.placement import way_out
from snagless.physics.shapes import Point

BURIED_REACH = 8  # sizes of the mover: how far to look for a way out of the rock
GRAZES, MISSES = 2, 3  # stand for times of entry, and sort after the real ones, which are 0 to 1


def plan_by_sliding(space: Space, mover: Mover, touching: Faces, before: Point) -> Faces:
    """Return a face for each piece of terrain that the mover is touching."""
    centre, skin, flush = mover.centre, mover.skin, mover.flush
    # It sinks into a crate or a platform that it stands on too, and then meets the ground beside.
    footing = {s: f for s, f in touching.items() if not mover.is_terrain(s) and is_upward(space, f)}
    terrain = mover.obstacles(list(touching))
    obstacles = terrain + [mover.obstacle(shape) for shape in footing]
    pressed = [
        (face.x, face.y, face.level + mover.hull.support(-face.x, -face.y))
        for face in (mover.faces | footing).values()
        if face.hides_shape and face.height(before) > 0
    ]
    start = _lifted(space, before, pressed, skin)
    if any(each.depth(start) >= mover.size / 2 for each in terrain):
        return _out_of_the_rock(space, mover, terrain)

    surface: list[Plane] = []
    while obstacles:
        end = _lifted(space, centre, surface + pressed, skin)
        *_, plane = min(_entry(mover, each, (before, start, end), surface) for each in obstacles)
        surface.append(plane)
        rest = _lifted(space, centre, surface, skin)
        exposed = [each for each in obstacles if not each.is_behind(plane, flush)]
        obstacles = [each for each in exposed if each.depth(rest) > -skin]

    # A tile that is buried behind a corner goes with the plane that the mover was already on.
    known = pressed or [(*-space.gravity, 0.0)]
    surface.sort(key=lambda plane: -max(cosine(plane, each) for each in known))
    faces = {}
    for each in terrain:
        planes = [plane for plane in surface if each.is_behind(plane, flush)]
        nx, ny, level = plane = (planes or surface)[0]  # with no plane, it is met only by sinking
        is_stable = all(cosine(plane, other) > PARALLEL for other in planes)
        level -= mover.hull.support(-nx, -ny)
        faces[each.shape] = mover.face_of(each.shape, each.hull, (nx, ny), level, is_stable)
    return faces


def _lifted(space: Space, point: Point, planes: list[Plane], skin: float) -> Point:
    """Return the point, moved out of the planes. Of two that squeeze it, the floor wins."""
    down, kept = (*space.gravity, 0.0), list[Plane]()
    for plane in sorted(planes, key=partial(cosine, down)):
        if all(cosine(plane, other) > -0.5 for other in kept):
            kept.append(plane)
    return project(point, kept, skin)


def _entry(
    mover: Mover, obstacle: Obstacle, path: tuple[Point, Point, Point], surface: list[Plane]
) -> tuple[float, float, Plane]:
    """Return when the slide enters an obstacle, how glancing that is, and by which face."""
    before, start, end = path
    exact = obstacle.crossing(start, end, mover.skin)
    if span := obstacle.crossing(start, end, mover.flush):
        if exact and obstacle.depth(start) <= mover.skin:
            # It may have entered by the tip of a slope, which counts as part of the slope.
            nearest = obstacle.nearest_faces(end)[0]
            alike = [each for each in (span[2], exact[2], nearest) if cosine(each, span[2]) > 0.5]
            return span[0], 0, max(alike, key=obstacle.is_side)
        time, spot = 0, min(start, before, key=obstacle.depth)  # it was inside from the start
    else:
        time, spot = GRAZES if obstacle.depth(end) > -mover.skin else MISSES, end
    face, second = obstacle.nearest_faces(spot)
    if time == GRAZES and exact and exact[0] >= 0 and not (mover.faces or surface):
        face = exact[2]  # it has clipped a corner from the air
    if surface and not span and depth(second, spot) - depth(face, spot) <= mover.flush:
        # At its very corner either face would do. The foot of a slope is a slope, and not a wall.
        face = max(face, second, key=lambda each: max(0, *[cosine(each, p) for p in surface]))
    return time, -depth(second, spot), face


def _out_of_the_rock(space: Space, mover: Mover, terrain: list[Obstacle]) -> Faces:
    """Push a buried mover towards the nearest free spot, or else out of each shape alone."""
    free = way_out(space, mover, mover.centre, BURIED_REACH * mover.size)
    away = free and (Vec2d(*free) - mover.centre).normalized()
    return {
        each.shape: mover.face_of(each.shape, each.hull, away, is_stable=False)
        if away and away.length
        else mover.face_of(each.shape, each.hull, each.nearest_faces(mover.centre)[0][:2])
        for each in terrain
    }
