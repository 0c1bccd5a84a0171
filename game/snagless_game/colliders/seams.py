"""Finding the seams that a strategy leaves: the places on the surface where one shape ends and
another begins, so that a mover can catch on a buried side.

Sort the ends of all faces along the lines they lie on, and a running sum tells how many faces
cover each stretch of each line, looking either way. An end is a joint if faces that look the same
way cover both sides of it. It is exposed if the air just outside is in no shape.
"""

from collections.abc import Iterable

import numpy as np

from snagless_game.colliders.pieces import Collider, ColliderShape
from snagless_game.tiles import Floats, Mask

DECIMALS = 6  # positions and directions that agree this far are the same
PROBE = 1e-3  # tiles from a joint, outwards and to each side, at which to look for air


def exposed_seams(colliders: Iterable[Collider]) -> Floats:
    """Return a row for each seam: x and y in tiles, then the unit normal of the surface there.

    Sensors have no faces, one-way platforms only ever push up, and an outline's joints have ghost
    vertices, so none of those has seams.
    """
    shapes = [
        shape
        for collider in colliders
        for shape in collider.shapes
        if not (shape.sensor or shape.traced or collider.kind.one_way)
    ]
    faces = _faces(shapes)
    joints = _joints(faces)
    point, normal = joints[:, :2], joints[:, 2:]
    along = normal[:, ::-1] * (-1, 1)
    probes = np.concatenate([point + PROBE * (normal + side * along / 2) for side in (-1, 1)])
    joints = joints[~_inside(probes, faces).reshape(2, -1).any(axis=0)]
    seen = set(map(tuple, joints[:, :2].round(DECIMALS).tolist()))
    ends = {(end[0], end[1]): end for end in _ends_of_slopes(faces).round(DECIMALS).tolist()}
    return np.vstack([joints, *(end for point, end in ends.items() if point not in seen)])


def _faces(shapes: list[ColliderShape]) -> Floats:
    """Return a row of seven numbers for each face.

    They are its start (0, 1), its end (2, 3), whether its shape has an inside (4), and the corner
    before its start (5, 6).
    """
    faces = [
        (*points[n - 1], *points[n], len(points) > 2, *points[n - 2])
        for points in (shape.points for shape in shapes)
        for n in range(len(points))
    ]
    return np.array(faces, float).reshape(-1, 7)


def _ends_of_slopes(faces: Floats) -> Floats:
    """Return the point and normal of each corner at which an exposed slope meets a buried side.

    That is the foot of a ramp, or a crest where another shape takes over.
    """
    polygons = faces[faces[:, 4] > 0]
    corner = np.tile(polygons[:, :2], (2, 1))
    # Each corner comes twice: looking along the side that leaves it, and back along the other.
    along = np.concatenate([polygons[:, 2:4], polygons[:, 5:]]) - corner
    along /= np.hypot(*along.T)[:, None]
    normal = along[:, ::-1] * (1, -1) * np.repeat([1, -1], len(polygons))[:, None]
    beside = corner + PROBE * (along + normal / 16)
    slopes = np.flatnonzero((along != 0).all(axis=1))
    is_seam = ~_inside(beside[slopes], faces) & _inside(beside[slopes - len(polygons)], faces)
    return np.hstack([corner, normal])[slopes[is_seam]]


def _joints(faces: Floats) -> Floats:
    """Return the point and normal of each joint that no other face lies against."""
    step = faces[:, 2:4] - faces[:, :2]
    forward = np.where(step[:, 0] != 0, step[:, 0], step[:, 1]) > 0
    line = step / np.hypot(*step.T)[:, None] * np.where(forward, 1, -1)[:, None]
    # Passing along a line, a forward face begins at its start and a backward face at its end.
    cover = np.column_stack([forward, ~forward]) * np.where(forward, 1, -1)[:, None]
    # A polygon's face also buries any face that looks the other way.
    cover = np.hstack([cover, cover[:, ::-1] * faces[:, 4:5]])
    point = np.concatenate([faces[:, :2], faces[:, 2:4]])
    line, cover = np.concatenate([line, line]), np.concatenate([cover, np.negative(cover)])

    keys = np.round(
        [(point * line).sum(axis=1), line[:, 0] * point[:, 1] - line[:, 1] * point[:, 0], *line.T],
        DECIMALS,
    )
    order = np.lexsort(keys)
    last_at_point = np.diff(keys[:, order], append=np.inf).any(axis=0)
    after = cover[order].cumsum(axis=0)[last_at_point]
    bare = (after[:, :2] > 0) & (after[:, 2:] == 0)
    index, backward = np.nonzero(bare & np.roll(bare, 1, axis=0))
    index = order[last_at_point][index]
    normal = line[index, ::-1] * (1, -1) * np.where(backward, -1, 1)[:, None]
    return np.hstack([point[index], normal])


def _inside(points: Floats, faces: Floats) -> Mask:
    """Return which points are in a shape: those with more tops than bottoms above them."""
    faces = faces[faces[:, 0] != faces[:, 2]]
    left, right = np.sort(faces[:, [0, 2]], axis=1).T.copy()
    columns = np.floor(points[:, 0])
    inside = np.zeros(len(points), bool)
    for column in np.unique(columns):
        here, near = columns == column, (left < column + 1) & (right > column)
        x, y = points[here, :1], points[here, 1:]
        x0, y0, x1, y1 = faces[near, :4].T
        above = (
            (left[near] <= x) & (x < right[near]) & (y0 + (x - x0) * ((y1 - y0) / (x1 - x0)) < y)
        )
        inside[here] = above @ np.sign(x1 - x0) > 0
    return inside
