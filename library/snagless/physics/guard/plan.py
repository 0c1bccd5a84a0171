"""Plan the pushes on a mover by the way that it came. This is exact for an upright polygon.

The mover is a point among obstacles (see `minkowski.py`). It was `before` and is `now`, both a
little inside the floor, where the engine lets it rest:

              start              rest
    ------------o--------------->-o---------   1. Lift `before` out of what it had sunk into.
         A      |      :          |    B       2. Slide from that `start` towards `now`.
              before   :         now           3. What stops the slide is the surface.
                   B's buried side             4. Each shape pushes along its part of that.

`now` is nearer to B's side than to its top, so the engine would push back. The slide never meets
that side. It does meet a real lip, which then blocks. The cases, in `plan_by_sliding`:

    clear      `start` is free. Slide, as drawn.
    displaced  `start` is inside something, after a teleport or a turn. Slide from a free spot.
    buried     There is none, and the mover is deep. Side with the engine.
    squeezed   There is none close by: the gap is too narrow. Leave by the nearest faces.
    under      Lifting put `start` into something that the mover does not touch. Ignore that.
    ducked     The slide is stopped by something that the mover has sunk clear of. Slide without it.
    grazing    Nothing stops the slide. Leave by the nearest faces.
"""

from collections.abc import Iterable
from functools import partial
from itertools import combinations
from math import dist

from pymunk import Space

from snagless.physics.guard.minkowski import PARALLEL, Obstacle, Plane, cosine, depth, is_between
from snagless.physics.guard.mover import Face, Faces, Mover, is_upward
from snagless.physics.guard.slide import project, slide
from snagless.physics.placement import way_out
from snagless.physics.shapes import Point

CLOSE = 1.5  # times its depth: far enough to leave a corner
BURIED_REACH = 8  # sizes of the mover


def plan_by_sliding(space: Space, mover: Mover, touching: Faces, before: Point) -> Faces:
    """The pushes on a mover that has come from `before`, given those that it last had."""
    now, skin, last = mover.centre, mover.skin, mover.faces
    sunk = [mover.hull.support(-face.x, -face.y) - face.height(before) for face in last.values()]
    shapes = mover.near(space, now, now, dist(before, now) + min(max([0, *sunk]), mover.size))
    nearby = mover.obstacles(shapes)
    touched = [each for each in nearby if each.depth(now) >= -skin]
    footing = {
        mover.obstacle(shape): face[:2]
        for shape, face in touching.items()
        if not mover.is_terrain(shape) and is_upward(space, face.x, face.y)
    }
    pressed = footing | {
        each: (push.x, push.y)
        for each in nearby
        if (push := last.get(each.shape)) and push.hides_shape
    }

    start = _lifted(mover, before, pressed)
    if inside := {each: deep for each in nearby if (deep := each.depth(start)) > 2 * skin}:
        deep = max([inside.get(each, 0) for each in touched], default=0)
        buried = deep >= mover.size / 2
        reach = BURIED_REACH * mover.size if buried else CLOSE * max(inside.values())
        if (free := way_out(space, mover, start, reach)) is not None:  # displaced
            start = free
        elif buried:
            return {e.shape: _push(mover, e, e.nearest_faces(now)[0], True) for e in touched}
        elif deep or _are_opposed(pressed.values()):  # squeezed
            return _by_nearest_faces(mover, touched)
        else:  # under
            nearby = [each for each in nearby if each not in inside]

    stood_on = [each for each in footing if each.depth(start) <= 2 * skin <= each.depth(now)]
    rest, surface = slide(start, now, nearby + stood_on, skin, mover.flush)
    walls = [plane for plane in surface if len(surface) > 1 and not is_upward(space, *plane[:2])]
    if missed := _ducked(mover, walls, nearby, touched, rest):
        nearby = [each for each in nearby if each not in missed]
        rest, surface = slide(start, now, nearby + stood_on, skin, mover.flush)
    if not surface:  # grazing
        return _by_nearest_faces(mover, touched)
    if len(surface) > 1:  # a tile that is buried behind a corner goes with the first plane
        known = [face[:3] for face in last.values()] or [(*-space.gravity, 0.0)]
        surface.sort(key=lambda plane: -max(cosine(plane, each) for each in known))
    pushes = _along_surface(mover, surface, touched + stood_on, rest)
    return {each.shape: pushes[each] for each in touched}


def _are_opposed(normals: Iterable[Point]) -> bool:
    return any(ax * bx + ay * by < 0 for (ax, ay), (bx, by) in combinations(normals, 2))


def _lifted(mover: Mover, before: Point, pressed: dict[Obstacle, Point]) -> Point:
    """Where the mover would have been, had it not sunk into what was pushing it."""
    planes = {
        obstacle.plane_along(*normal)
        for obstacle, normal in pressed.items()
        if obstacle.depth(before) >= -mover.skin  # otherwise it had left that face
    }
    return project(before, sorted(planes), mover.skin)


def _ducked(
    mover: Mover,
    walls: list[Plane],
    nearby: list[Obstacle],
    touched: list[Obstacle],
    rest: Point,
) -> list[Obstacle]:
    """What stopped the slide, though the mover has sunk clear of it, as under a low roof."""
    flush, missed = mover.flush, []
    for plane in walls:
        behind = [each for each in nearby if _proud(each, rest, plane) <= flush]
        if not any(
            each in touched and depth(each.nearest_faces(rest)[1], rest) > flush for each in behind
        ):
            missed += [
                each for each in behind if each not in touched and each.depth(rest) >= -flush
            ]
    return missed


def _along_surface(
    mover: Mover, surface: list[Plane], touched: list[Obstacle], rest: Point
) -> dict[Obstacle, Face]:
    """Have each obstacle push along the plane of the surface that it lies behind."""
    behind = {
        obstacle: [plane for plane in surface if _proud(obstacle, rest, plane) <= mover.flush]
        for obstacle in touched
    }
    pushes = {}
    for obstacle, planes in behind.items():
        if planes:  # in a corner it is behind two: prefer one that another obstacle depends on
            plane = next((each for each in planes if [each] in behind.values()), planes[0])
        else:  # only by sinking has the mover reached it, so it may add nothing to the surface
            plane, _ = obstacle.nearest_faces(mover.centre)
            if not is_between(plane, surface):
                plane = min(surface, key=partial(_proud, obstacle, rest))
        lasting = bool(planes) and all(cosine(plane, each) > PARALLEL for each in planes)
        pushes[obstacle] = _push(mover, obstacle, plane, lasting)
    return pushes


def _proud(obstacle: Obstacle, point: Point, plane: Plane) -> float:
    """How far the obstacle stands out beyond the point, along the plane's normal."""
    return depth(obstacle.plane_along(plane[0], plane[1]), point)


def _by_nearest_faces(mover: Mover, touched: list[Obstacle]) -> Faces:
    """With no surface to go by, lift the mover out of one face at a time, the squarest first."""
    now = mover.centre
    lifted: dict[Plane, Point] = {}
    pushes = {}
    for obstacle in sorted(touched, key=lambda each: -depth(each.nearest_faces(now)[1], now)):
        over = [
            face for face, spot in lifted.items() if _proud(obstacle, spot, face) <= mover.flush
        ]
        face, _ = obstacle.nearest_faces(min([now, *lifted.values()], key=obstacle.depth))
        face = min(over, key=partial(_proud, obstacle, now), default=face)
        lifted[face] = project(now, [face], 0)
        pushes[obstacle.shape] = _push(mover, obstacle, face, lasting=False)
    return pushes


def _push(mover: Mover, obstacle: Obstacle, plane: Plane, lasting: bool) -> Face:
    nx, ny, level = plane
    level -= mover.hull.support(-nx, -ny)
    return mover.face_of(obstacle.shape, obstacle.hull, (nx, ny), level, lasting)
