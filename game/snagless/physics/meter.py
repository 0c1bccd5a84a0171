"""The snag meter: it watches what the solver did, and knows nothing of the guard.

A snag is a step in which terrain changes the mover's velocity in a direction where it touches no
exposed face. A face is exposed if it can be seen from the middle of the mover.
"""

from math import dist
from typing import NamedTuple

from pymunk import Arbiter, Shape, Space, Vec2d

from snagless.physics.solids import Solid, body_of, hull, is_terrain, size_of

JOLT = 5 / 16  # tiles per second: a smaller change of velocity cannot be felt
SLIVER = 1 / 40  # of the mover's size: a face that shows less than this is not exposed
HAIR = 1e-5  # of the mover's size: how far off a face the lines of sight end


class Snag(NamedTuple):
    point: Vec2d
    normal: Vec2d  # the direction of the ghost push


class _Contact(NamedTuple):
    shape: Shape
    normal: Vec2d  # out of the terrain
    jolt: float  # the change of velocity along it


class SnagMeter:
    """Call `measure` after each step. `seams` counts the tile boundaries crossed in contact."""

    def __init__(
        self, space: Space, shape: Shape, tile_size: float, *, solid: Solid | None = None
    ) -> None:
        self.seams = 0
        self._space, self._mover, self._body = space, shape, body_of(shape)
        self._tile, self._solid = tile_size, solid
        self._size = size_of(shape)
        self._position = self._body.position
        self._cleared: list[_Contact] = []  # found to be exposed, and touching ever since
        self._last: Snag | None = None

    def measure(self) -> Snag | None:
        """The snag in the last step, if there was one. Staying stuck on a seam counts once."""
        contacts: list[_Contact] = []
        self._body.each_arbiter(self._collect, contacts)
        self._count_seams(contacts)
        if self._last and (not contacts or dist(self._last.point, self._position) > self._tile):
            self._last = None
        snag = self._find_snag(contacts)
        if snag is None or (self._last and dist(snag.point, self._last.point) < self._tile / 2):
            return None
        self._last = snag
        return snag

    def _collect(self, arbiter: Arbiter, contacts: list[_Contact]) -> None:
        mover, shape = arbiter.shapes
        if mover is self._mover and is_terrain(shape, self._solid):
            normal = -arbiter.normal
            jolt = arbiter.total_impulse.dot(normal) / self._body.mass
            contacts.append(_Contact(shape, normal, jolt))

    def _count_seams(self, contacts: list[_Contact]) -> None:
        before, self._position = self._position, self._body.position
        for along, across in ((0, 1), (1, 0)):
            crossed = abs(self._position[along] // self._tile - before[along] // self._tile) == 1
            if crossed and any(abs(contact.normal[across]) > 0.5 for contact in contacts):
                self.seams += 1

    def _find_snag(self, contacts: list[_Contact]) -> Snag | None:
        known, self._cleared = self._cleared, []
        doubtful = []
        for contact in contacts:
            shape, normal, _ = contact
            same = any(shape is old.shape and normal.dot(old.normal) > 1 - 1e-9 for old in known)
            (self._cleared if same else doubtful).append(contact)
        if sum([contact.jolt for contact in doubtful]) <= JOLT * self._tile:
            return None
        depths = [self._touch(contact.shape, contact.normal)[0] for contact in contacts]
        eye = self._eye(contacts, depths)
        ghosts = []
        for contact in doubtful:
            if self._exposed(contact.shape, contact.normal, eye, max(depths)):
                self._cleared.append(contact)
            elif not any(
                self._exposed(other.shape, contact.normal, eye, max(depths))
                for other in contacts
                if other is not contact
            ):
                ghosts.append(contact)
        push = sum((ghost.normal * ghost.jolt for ghost in ghosts), Vec2d.zero())
        if _unexplained(push, [each.normal for each in self._cleared]) <= JOLT * self._tile:
            return None
        shape, normal, _ = max(ghosts, key=lambda ghost: ghost.jolt)
        _, first, last = self._touch(shape, normal)
        return Snag((first + last) / 2, normal)

    def _eye(self, contacts: list[_Contact], depths: list[float]) -> Vec2d:
        """The middle of the mover, raised by as much as it has sunk."""
        middle, lift = self._mover.bb.center(), Vec2d.zero()
        for contact, sunk in zip(contacts, depths, strict=True):
            lift += contact.normal * max(0, sunk - lift.dot(contact.normal))
        return middle + lift

    def _touch(self, shape: Shape, normal: Vec2d, spare: float = 0) -> tuple[float, Vec2d, Vec2d]:
        """The mover's depth in the shape along the normal, and the ends of what it covers there."""
        tangent = normal.perpendicular()
        top, first, last = _extreme(shape, normal, tangent, self._size * HAIR)
        bottom, low, high = _extreme(self._mover, -normal, tangent, self._size * SLIVER)
        ends = [min(max(along, first), last) for along in (low - spare, high + spare)]
        return top + bottom, normal * top + tangent * ends[0], normal * top + tangent * ends[1]

    def _exposed(self, shape: Shape, normal: Vec2d, eye: Vec2d, sunk: float) -> bool:
        """Is some part of what the mover touches in plain sight, with room on both sides of it?"""
        sliver = self._size * SLIVER
        depth, first, last = self._touch(shape, normal, sunk + 2 * sliver)
        if not -sliver <= depth <= sunk + sliver:
            return False
        off, aside = normal * (self._size * HAIR), normal.perpendicular() * sliver
        return any(
            self._in_sight(eye, spot + off + aside) and self._in_sight(eye, spot + off - aside)
            for spot in ((first + last) / 2, first, last)
        )

    def _in_sight(self, eye: Vec2d, point: Vec2d) -> bool:
        hits = self._space.segment_query(eye, point, 0, self._mover.filter)
        return not any(hit.shape and is_terrain(hit.shape, self._solid) for hit in hits)


def _extreme(
    shape: Shape, direction: Vec2d, tangent: Vec2d, within: float
) -> tuple[float, float, float]:
    """How far the shape reaches in a direction, and from where to where along the tangent."""
    offsets, radius = hull(shape)
    position = body_of(shape).position
    corners = [position + offset for offset in offsets]
    reach = max(corner.dot(direction) for corner in corners)
    along = [corner.dot(tangent) for corner in corners if corner.dot(direction) >= reach - within]
    return reach + radius, min(along), max(along)


def _unexplained(push: Vec2d, normals: list[Vec2d]) -> float:
    """How much of a push could not have come from faces with these normals."""
    facing = [normal for normal in normals if normal.dot(push) > 0]
    if len({normal.cross(push) > 0 for normal in facing}) == 2:
        return 0  # it lies between two of them
    return min([abs(normal.cross(push)) for normal in facing], default=push.length)
