"""Finding the seams that a strategy leaves: joints between shapes on an exposed face, or at
the crest of a slope.

Sort the ends of all faces along the lines they lie on, and a running sum tells how many faces
cover each stretch of each line, looking either way. An end is a joint if faces that look the same
way cover both sides of it. It is exposed if the air just outside is in no shape.
"""

from collections import defaultdict
from collections.abc import Iterable
from math import dist, hypot

import numpy as np

from snagless_game.colliders.pieces import Collider
from snagless_game.tiles import Floats, Mask

DECIMALS = 6  # positions and directions that agree this far are the same
PROBE = 1e-3  # tiles from a joint, outwards and to each side, at which to look for air


def exposed_seams(colliders: Iterable[Collider]) -> Floats:
    """A row for each seam: x and y in tiles, then the unit normal of the surface there.

    Sensors have no faces, one-way platforms only ever push up, and an outline's joints have ghost
    vertices, so none of those has seams.
    """
    faces = _faces(colliders)
    joints = np.concatenate([_joints(faces), _crests(faces)])
    point, normal = joints[:, :2], joints[:, 2:]
    along = normal[:, ::-1] * (-1, 1)
    probes = np.concatenate([point + PROBE * (normal + side * along / 2) for side in (-1, 1)])
    seams: Floats = joints[~_inside(probes, faces).reshape(2, -1).any(axis=0)]
    return seams


def _faces(colliders: Iterable[Collider]) -> Floats:
    """Rows of start, end, and 1 if there is solid behind the face or 0 if it is a bare line."""
    faces = [
        (*start, *end, len(piece.points) > 2)
        for collider in colliders
        for piece in collider.shapes
        if not (piece.sensor or piece.traced or collider.kind.one_way)
        for start, end in zip(piece.points, piece.points[1:] + piece.points[:1], strict=True)
    ]
    return np.array(faces, float).reshape(-1, 5)


def _crests(faces: Floats) -> Floats:
    """The point and normal of each convex corner at which one shape hands over to another."""
    step = faces[:, 2:4] - faces[:, :2]
    headings = (step / np.hypot(*step.T)[:, None]).tolist()
    if step.size == 0 or (step == 0).any(axis=1).all():  # boxes alone make no crest
        return np.empty((0, 4))
    ends, starts = defaultdict(list), defaultdict(list)
    for row, heading in zip(faces.round(DECIMALS).tolist(), headings, strict=True):
        starts[row[0], row[1]].append(heading)
        ends[row[2], row[3]].append(heading)
    crests = []
    for point, coming in ends.items():
        if len(coming) > 1:
            # Two faces that lie against each other are buried. What is left is the surface.
            going = starts[point]
            before = [a for a in coming if not any(dist(a, (-x, -y)) < PROBE for x, y in going)]
            after = [b for b in going if not any(dist(b, (-x, -y)) < PROBE for x, y in coming)]
            if len(before) == len(after) == 1:
                [(ax, ay)], [(bx, by)] = before, after
                if ax * by - ay * bx > PROBE:
                    length = hypot(ax + bx, ay + by)
                    crests.append((*point, (ay + by) / length, -(ax + bx) / length))
    return np.array(crests).reshape(-1, 4)


def _joints(faces: Floats) -> Floats:
    """The point and normal of each joint that no other face lies against."""
    step = faces[:, 2:4] - faces[:, :2]
    forward = np.where(step[:, 0] != 0, step[:, 0], step[:, 1]) > 0
    line = step / np.hypot(*step.T)[:, None] * np.where(forward, 1, -1)[:, None]
    # Passing along a line, a forward face begins at its start and a backward face at its end.
    cover = np.column_stack([forward, ~forward]) * np.where(forward, 1, -1)[:, None]
    cover = np.hstack([cover, cover[:, ::-1] * faces[:, 4:]])  # looking each way; blocking each way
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
    """Whether each point is in a shape: more floors than ceilings lie straight above it."""
    faces = faces[faces[:, 0] != faces[:, 2]]
    left, right = np.sort(faces[:, [0, 2]], axis=1).T.copy()
    columns = np.floor(points[:, 0])
    inside = np.zeros(len(points), bool)
    for column in np.unique(columns):
        here, near = columns == column, (left < column + 1) & (right > column)
        x, y = points[here, :1], points[here, 1:]
        x0, y0, x1, y1, _ = faces[near].T
        above = (
            (left[near] <= x) & (x < right[near]) & (y0 + (x - x0) * ((y1 - y0) / (x1 - x0)) < y)
        )
        inside[here] = above @ np.sign(x1 - x0) > 0
    return inside
