"""The snag meter: it watches what the solver did, and knows nothing of the guard.

A snag is a step in which terrain changes the mover's velocity in a direction where the mover
touches no exposed face.
"""

from collections.abc import Callable, Iterable
from math import dist
from typing import NamedTuple

from pymunk import Arbiter, Shape, Space, Vec2d

from snagless.physics.exposure import SAME, Exposure, Face
from snagless.physics.shapes import Solid, body_of, is_terrain, size_of

JOLT = 5 / 16  # tiles per second: a smaller change of velocity cannot be felt


class Snag(NamedTuple):
    point: Vec2d
    normal: Vec2d  # the direction of the ghost push


class SnagMeter:
    """Call `measure` after each step.

    `seams` counts the seams met: tile boundaries crossed while touching terrain, and those that
    the mover snagged on. `border(shape)` marks terrain that is not made of tiles, such as an
    invisible wall round the level, along which there are no seams to meet.
    """

    def __init__(
        self,
        space: Space,
        shape: Shape,
        tile_size: float,
        *,
        solid: Solid | None = None,
        border: Callable[[Shape], bool] | None = None,
    ) -> None:
        self.seams = 0
        self._border = border
        self._counted: Vec2d | None = None  # a snag whose seam has yet to be crossed
        self._space, self._mover, self._body = space, shape, body_of(shape)
        self._tile, self._solid, self._size = tile_size, solid, size_of(shape)
        self._position = self._body.position
        self._cleared: dict[Shape, Vec2d] = {}  # faces found exposed, and touched ever since
        self._last: tuple[Snag, Shape] | None = None

    def measure(self) -> Snag | None:
        """The snag in the last step, if there was one. Staying stuck on a seam counts once."""
        jolts = self._survey(self._jolt)
        self._count_seams(list(jolts))
        if self._last and not self._is_still_at(*self._last, jolts):
            self._last = None
        found = self._find_snag(jolts)
        if not found or (self._last and dist(found[0].point, self._last[0].point) < self._tile / 2):
            return None
        snag, _ = self._last = found
        self.seams += 1
        self._counted = snag.point
        return snag

    def _is_still_at(self, snag: Snag, shape: Shape, faces: Iterable[Face]) -> bool:
        """Once the mover has let go of the shape, another stop there is another snag."""
        touches = any(face.shape is shape for face in faces)
        return touches and dist(snag.point, self._position) <= self._tile

    def _survey(self, gauge: Callable[[Arbiter], float]) -> dict[Face, float]:
        """A reading for each terrain face that the solver had the mover touching."""
        readings = {}

        def read(arbiter: Arbiter) -> None:
            mover, shape = arbiter.shapes
            if mover is self._mover and is_terrain(shape, self._solid):
                readings[Face(shape, -arbiter.normal)] = gauge(arbiter)

        self._body.each_arbiter(read)
        return readings

    def _other_normals(self) -> list[Vec2d]:
        """Of the crates and platforms that it touches, whose work a buried face may share."""
        normals = []

        def read(arbiter: Arbiter) -> None:
            if not is_terrain(arbiter.shapes[1], self._solid):
                normals.append(-arbiter.normal)

        self._body.each_arbiter(read)
        return normals

    def _jolt(self, arbiter: Arbiter) -> float:
        """The change of velocity straight out of the face, so without friction."""
        return -arbiter.total_impulse.dot(arbiter.normal) / self._body.mass

    def _count_seams(self, faces: list[Face]) -> None:
        before, self._position = self._position, self._body.position
        normals = [normal for shape, normal in faces if not (self._border and self._border(shape))]
        for along, across in ((0, 1), (1, 0)):
            old, new = before[along] // self._tile, self._position[along] // self._tile
            if abs(new - old) == 1 and any(abs(normal[across]) > 0.5 for normal in normals):
                boundary = max(old, new) * self._tile
                if self._counted is None or abs(self._counted[along] - boundary) > self._tile / 2:
                    self.seams += 1
                self._counted = None

    def _find_snag(self, jolts: dict[Face, float]) -> tuple[Snag, Shape] | None:
        self._cleared = {
            shape: normal
            for shape, normal in jolts
            if shape in self._cleared and normal.dot(self._cleared[shape]) > SAME
        }
        doubtful = [face for face in jolts if face.shape not in self._cleared and jolts[face] > 0]
        if sum([jolts[face] for face in doubtful]) <= JOLT * self._tile:
            return None

        depths = self._survey(_depth)
        exposure = Exposure(self._space, self._mover, self._size, self._solid, depths)
        self._cleared = dict(face for face in jolts if exposure.is_exposed(face))
        # A buried face does no harm while the mover also touches a real one that faces its way.
        ghosts = [
            face
            for face in doubtful
            if not any(exposure.is_exposed(Face(shape, face.normal)) for shape, _ in jolts)
        ]
        if not ghosts:
            return None
        worst = max(ghosts, key=jolts.__getitem__)
        velocity = self._body.velocity - body_of(worst.shape).velocity
        normals = exposure.real_normals() + self._other_normals()
        for faces in ghosts, jolts:  # real faces could have given the ghosts' push, or all of it
            push = sum((face.normal * jolts[face] for face in faces), Vec2d.zero())
            if _unexplained(push, velocity, normals) <= JOLT * self._tile:
                return None
        return Snag(exposure.middle(worst), worst.normal), worst.shape


def _depth(arbiter: Arbiter) -> float:
    return max(-point.distance for point in arbiter.contact_point_set.points)


def _unexplained(push: Vec2d, velocity: Vec2d, normals: list[Vec2d]) -> float:
    """How much of a push could not have come from faces with these normals.

    A face can stop the mover. It cannot shove it sideways, or leave it flying off.
    """
    facing = [normal for normal in normals if normal.dot(push) > 0]
    if len({normal.cross(push) > 0 for normal in facing}) == 2:
        return 0  # it lies between two of them
    return min(
        [max(abs(each.cross(push)), min(each.dot(push), each.dot(velocity))) for each in facing],
        default=push.length,
    )
