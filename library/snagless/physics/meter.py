"""The snag meter. It watches what the solver did, and knows nothing of the guard.

A snag is a step in which a contact changes the mover's velocity in a direction where the mover
touches no exposed face. The shape that does it may be terrain or a loose body, such as a crate.
"""

from collections.abc import Callable, Iterable
from math import dist
from typing import NamedTuple

from pymunk import Arbiter, Shape, Space, Vec2d

from snagless.physics.exposure import SAME, Exposure, ShapeFace, is_in_plain_view
from snagless.physics.shapes import Solid, body_of, is_solid, size_of

JOLT = 5 / 16  # tiles per second: a smaller change of velocity cannot be felt


class Snag(NamedTuple):
    """Where the mover caught on a seam, and which way the hidden face pushed it."""

    point: Vec2d
    normal: Vec2d


class SnagMeter:
    """Counts the snags of one shape. Call `measure` after each step.

    `seams` counts the seams met: tile boundaries crossed while touching something, and those that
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
        self._space, self._mover, self._body = space, shape, body_of(shape)
        self._tile, self._solid, self._border, self._size = tile_size, solid, border, size_of(shape)
        self._position, self._velocity = self._body.position, self._body.velocity
        self._exposed: dict[Shape, Vec2d] = {}  # faces that were found exposed, and still touch it
        self._last: tuple[Snag, Shape] | None = None  # the snag that it may still be stuck on
        self._counted: Vec2d | None = None  # a snag whose seam has yet to be crossed

    def measure(self) -> Snag | None:
        """Return the snag in the last step, if there was one. Staying stuck on it counts once."""
        jolts, other_normals = self._read_contacts()
        self._follow(jolts)
        if self._last and not self._is_still_at(*self._last, jolts):
            self._last = None
        found = self._find_snag(jolts, other_normals)
        if not found or (self._last and dist(found[0].point, self._last[0].point) < self._tile / 2):
            return None
        snag, _ = self._last = found
        self.seams += 1
        self._counted = snag.point
        return snag

    def _read_contacts(self) -> tuple[dict[ShapeFace, float], list[Vec2d]]:
        """Return how much each solid face changed the velocity, and all other contacts' normals."""
        jolts, other_normals = {}, []

        def read(arbiter: Arbiter) -> None:
            (own, shape), normal = arbiter.shapes, -arbiter.normal
            if not is_solid(shape, self._solid):
                other_normals.append(normal)
            elif own is self._mover:
                impulse = arbiter.total_impulse.dot(normal)
                jolts[ShapeFace(shape, normal)] = impulse / self._body.mass

        self._body.each_arbiter(read)
        return jolts, other_normals

    def _read_depths(self, faces: Iterable[ShapeFace]) -> dict[ShapeFace, float]:
        depths = {}

        def read(arbiter: Arbiter) -> None:
            if (face := ShapeFace(arbiter.shapes[1], -arbiter.normal)) in faces:
                depths[face] = -min(point.distance for point in arbiter.contact_point_set.points)

        self._body.each_arbiter(read)
        return depths

    def _follow(self, faces: Iterable[ShapeFace]) -> None:
        """Count the seams that the mover has crossed. A teleport crosses none."""
        before, tile = self._position, self._tile
        reach = self._velocity.length * self._space.current_time_step + self._size
        self._position, self._velocity = self._body.position, self._body.velocity
        if dist(before, self._position) > reach:
            self._last = self._counted = None
            return
        for along, across in (0, 1), (1, 0):
            old, new = before[along] // tile, self._position[along] // tile
            if abs(new - old) == 1 and any(
                abs(normal[across]) > 0.5 and not (self._border and self._border(shape))
                for shape, normal in faces
            ):
                boundary = max(old, new) * tile
                if self._counted is None or abs(self._counted[along] - boundary) > tile / 2:
                    self.seams += 1
                self._counted = None

    def _is_still_at(self, snag: Snag, shape: Shape, faces: Iterable[ShapeFace]) -> bool:
        """True until the mover lets go of the shape. After that, a stop there is another snag."""
        touches = any(face.shape is shape for face in faces)
        return touches and dist(snag.point, self._position) <= self._tile

    def _doubtful(self, jolts: dict[ShapeFace, float]) -> list[ShapeFace]:
        """Return the faces that pushed in a direction where no face is known to be exposed."""
        known = self._exposed
        self._exposed = exposed = {
            shape: normal
            for shape, normal in jolts
            if shape in known and normal.dot(known[shape]) > SAME
        }
        doubtful = []
        for face, jolt in jolts.items():
            if face.shape in exposed or jolt <= 0:
                continue
            if not any(face.normal.dot(each) > SAME for each in exposed.values()):
                if is_in_plain_view(self._space, self._mover, self._solid, face):
                    exposed[face.shape] = face.normal
                else:
                    doubtful.append(face)
        return doubtful

    def _find_snag(
        self, jolts: dict[ShapeFace, float], other_normals: list[Vec2d]
    ) -> tuple[Snag, Shape] | None:
        doubtful = self._doubtful(jolts)
        if not doubtful or sum(jolts[face] for face in doubtful) <= JOLT * self._tile:
            return None
        depths = self._read_depths(jolts)
        exposure = Exposure(self._space, self._mover, self._size, self._solid, depths)
        self._exposed = dict(face for face in jolts if exposure.is_exposed(face))
        # A buried face does no harm while the mover also touches a real one that faces its way.
        ghosts = [
            face
            for face in doubtful
            if not any(exposure.is_exposed(ShapeFace(shape, face.normal)) for shape, _ in jolts)
        ]
        if not ghosts:
            return None
        worst = max(ghosts, key=jolts.__getitem__)
        velocity = self._velocity - body_of(worst.shape).velocity
        normals = exposure.real_normals() + other_normals
        for faces in ghosts, jolts:  # real faces could have given the ghosts' push, or all of it
            push = sum((face.normal * jolts[face] for face in faces), Vec2d.zero())
            if _unexplained(push, velocity, normals) <= JOLT * self._tile:
                return None
        return Snag(exposure.middle(worst), worst.normal), worst.shape


def _unexplained(push: Vec2d, velocity: Vec2d, normals: list[Vec2d]) -> float:
    """Return how much of a push could not have come from faces with these normals.

    A face can stop the mover. It cannot shove it sideways, or leave it flying off.
    """
    facing = [normal for normal in normals if normal.dot(push) > 0]
    if len({normal.cross(push) > 0 for normal in facing}) == 2:
        return 0  # it lies between two of them
    return min(
        [max(abs(each.cross(push)), min(each.dot(push), each.dot(velocity))) for each in facing],
        default=push.length,
    )
