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
from dataclasses import replace
from functools import partial
from itertools import combinations
from math import dist, inf

from pymunk import Body, Shape, Space

from snagless.physics.guard.minkowski import PARALLEL, Obstacle, Plane, cosine, depth, is_between
from snagless.physics.guard.push import Push, Pushes, push_along
from snagless.physics.guard.slide import project, slide
from snagless.physics.guard.surroundings import Surroundings, is_upward
from snagless.physics.placement import way_out
from snagless.physics.shapes import Point, body_of

CLOSE = 1.5  # times its depth: far enough to leave a corner
BURIED_REACH = 8  # sizes of the mover


def plan_by_sliding(space: Space, around: Surroundings, last: Pushes, before: Point) -> Pushes:
    """The pushes on a mover that has come from `before`, given those that it last had."""
    now, skin = around.centre, around.skin
    sunk = [_sunk(around, push, before) for push in last.values()]
    shapes = around.near(space, now, now, dist(before, now) + min(max([0, *sunk]), around.size))
    nearby = around.obstacles(shapes)
    touched = [each for each in nearby if each.depth(now) >= -skin]
    footing = _footing(space, around, shapes)
    pressed = footing | {
        each: (push.x, push.y)
        for each in nearby
        if (push := last.get(each.shape)) and push.covers_shape(around.flush)
    }

    start = _lifted(around, before, pressed)
    if inside := {each: deep for each in nearby if (deep := each.depth(start)) > 2 * skin}:
        deep = max([inside.get(each, 0) for each in touched], default=0)
        buried = deep >= around.size / 2
        reach = BURIED_REACH * around.size if buried else CLOSE * max(inside.values())
        if (free := way_out(space, around, start, reach)) is not None:  # displaced
            start = free
        elif buried:
            return {each.shape: _as_the_engine_has_it(around, each) for each in touched}
        elif deep or _are_opposed(pressed.values()):  # squeezed
            return _by_nearest_faces(around, touched)
        else:  # under
            nearby = [each for each in nearby if each not in inside]

    stood_on = [each for each in footing if each.depth(start) <= 2 * skin <= each.depth(now)]
    rest, surface = slide(start, now, nearby + stood_on, skin, around.flush)
    walls = [plane for plane in surface if len(surface) > 1 and not is_upward(space, *plane[:2])]
    if missed := _ducked(around, walls, nearby, touched, rest):
        nearby = [each for each in nearby if each not in missed]
        rest, surface = slide(start, now, nearby + stood_on, skin, around.flush)
    if not surface:  # grazing
        return _by_nearest_faces(around, touched)
    if len(surface) > 1:  # walls first, so that a tile buried behind a corner is not stood on
        down = (*space.gravity, 0.0)
        surface.sort(key=lambda plane: abs(cosine(plane, down)))
    pushes = _along_surface(around, surface, touched + stood_on, rest)
    return {each.shape: pushes[each] for each in touched}


def _are_opposed(normals: Iterable[Point]) -> bool:
    return any(ax * bx + ay * by < 0 for (ax, ay), (bx, by) in combinations(normals, 2))


def _sunk(around: Surroundings, push: Push, centre: Point) -> float:
    return depth((push.x, push.y, push.level), centre) + around.sole(push.x, push.y)[0]


def _footing(space: Space, around: Surroundings, shapes: list[Shape]) -> dict[Obstacle, Point]:
    """The crates and one-way platforms that the mover stands on, and their normals.

    They are not terrain, but it sinks into them too, and then meets the ground beside them.
    """
    footing = {}
    for shape in shapes:
        if shape in around.passable or around.is_terrain(shape):
            continue
        if body_of(shape).body_type == Body.DYNAMIC:  # in a pile, most are above or beside it
            below = (shape.bb.center() - around.centre).dot(space.gravity.normalized())
            if below < around.deepest:
                continue
        obstacle = around.obstacle(shape)
        face, _ = obstacle.nearest_faces(around.centre)
        if depth(face, around.centre) >= 0 and is_upward(space, *face[:2]):
            footing[obstacle] = face[:2]
    return footing


def _lifted(around: Surroundings, before: Point, pressed: dict[Obstacle, Point]) -> Point:
    """Where the mover would have been, had it not sunk into what was pushing it."""
    planes = {
        obstacle.plane_along(*normal)
        for obstacle, normal in pressed.items()
        if obstacle.depth(before) >= -around.skin  # otherwise it had left that face
    }
    return project(before, sorted(planes), around.skin)


def _ducked(
    around: Surroundings,
    walls: list[Plane],
    nearby: list[Obstacle],
    touched: list[Obstacle],
    rest: Point,
) -> list[Obstacle]:
    """What stopped the slide, though the mover has sunk clear of it, as under a low roof."""
    flush, missed = around.flush, []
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
    around: Surroundings, surface: list[Plane], touched: list[Obstacle], rest: Point
) -> dict[Obstacle, Push]:
    """Have each obstacle push along the plane of the surface that it lies behind."""
    behind = {
        obstacle: [plane for plane in surface if _proud(obstacle, rest, plane) <= around.flush]
        for obstacle in touched
    }
    pushes = {}
    for obstacle, planes in behind.items():
        if planes:  # in a corner it is behind two: prefer one that another obstacle depends on
            plane = next((each for each in planes if [each] in behind.values()), planes[0])
        else:  # only by sinking has the mover reached it, so it may add nothing to the surface
            plane, _ = obstacle.nearest_faces(around.centre)
            if not is_between(plane, surface):
                plane = min(surface, key=partial(_proud, obstacle, rest))
        lasting = bool(planes) and all(cosine(plane, each) > PARALLEL for each in planes)
        pushes[obstacle] = _push(around, obstacle, plane, lasting)
    return pushes


def _proud(obstacle: Obstacle, point: Point, plane: Plane) -> float:
    """How far the obstacle stands out beyond the point, along the plane's normal."""
    return depth(obstacle.plane_along(plane[0], plane[1]), point)


def _by_nearest_faces(around: Surroundings, touched: list[Obstacle]) -> Pushes:
    """With no surface to go by, lift the mover out of one face at a time, the squarest first."""
    now = around.centre
    lifted: dict[Plane, Point] = {}
    pushes = {}
    for obstacle in sorted(touched, key=lambda each: -depth(each.nearest_faces(now)[1], now)):
        over = [
            face for face, spot in lifted.items() if _proud(obstacle, spot, face) <= around.flush
        ]
        face, _ = obstacle.nearest_faces(min([now, *lifted.values()], key=obstacle.depth))
        face = min(over, key=partial(_proud, obstacle, now), default=face)
        lifted[face] = project(now, [face], 0)
        pushes[obstacle.shape] = _push(around, obstacle, face, lasting=False)
    return pushes


def _as_the_engine_has_it(around: Surroundings, obstacle: Obstacle) -> Push:
    """Lasting, which spares a search at every step."""
    face, _ = obstacle.nearest_faces(around.centre)
    return replace(_push(around, obstacle, face, lasting=True), touching=-inf)


def _push(around: Surroundings, obstacle: Obstacle, plane: Plane, lasting: bool) -> Push:
    nx, ny, level = plane
    level -= around.hull.support(-nx, -ny)
    return push_along(around, obstacle.shape, obstacle.hull, (nx, ny), level, lasting)
