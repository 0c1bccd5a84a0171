"""The player's contacts in the last step: what the engine found, and what its solver was given."""

from typing import NamedTuple

import pymunk
from pymunk import Vec2d

from snagless_game.sim.world import World
from snagless_game.tiles import TILE

PARALLEL = 0.999  # the dot product above which two normals count as the same
SAME_SPOT = TILE / 4  # px between a contact and the snag that the meter blamed on it


class Contact(NamedTuple):
    shape: pymunk.Shape  # what the player touches
    point: Vec2d
    normal: Vec2d  # the direction in which it pushes the player
    depth: float


class Ghost(NamedTuple):
    """A contact with a face that is buried in the terrain."""

    found: Contact
    turned_to: Vec2d | None = None  # the normal that the guard gave it, if any


def contacts(world: World) -> list[Contact]:
    """Return the contacts as the solver had them, after any change that the guard made."""
    solved = []

    def note(arbiter: pymunk.Arbiter) -> None:
        solved.append(_contact(arbiter.shapes[1], arbiter.contact_point_set))

    world.player.body.each_arbiter(note)
    return solved


def ghost(world: World) -> Ghost | None:
    """Return the contact that is snagging the player, or else one that the guard has turned."""
    solved = contacts(world)
    if world.snag_marks:
        point, normal = world.snag_marks[-1]
        for contact in solved:
            if _is_parallel(contact.normal, normal) and abs(contact.point - point) < SAME_SPOT:
                return Ghost(contact._replace(point=point))
    return _turned_ghost(world, solved) if world.mode.guarded and len(solved) > 1 else None


def _turned_ghost(world: World, solved: list[Contact]) -> Ghost | None:
    """Find a contact that was in the player's way, and that now faces as a real one does."""
    # A query gives each contact as the engine first found it, because it calls no callback.
    hits = world.space.shape_query(world.player.shape)
    found = {hit.shape: hit.contact_point_set for hit in hits}
    pairs = [(_contact(c.shape, found[c.shape]), c.normal) for c in solved if c.shape in found]
    real_normals = [normal for before, normal in pairs if _is_parallel(before.normal, normal)]
    for before, normal in pairs:
        was_in_the_way = before.normal.dot(world.player.velocity) < 0
        is_now_real = any(_is_parallel(normal, real) for real in real_normals)
        if was_in_the_way and is_now_real and not _is_parallel(before.normal, normal):
            return Ghost(before, normal)
    return None


def _is_parallel(normal: Vec2d, other: Vec2d) -> bool:
    return normal.dot(other) > PARALLEL


def _contact(shape: pymunk.Shape, touch: pymunk.ContactPointSet) -> Contact:
    middle = sum((point.point_b for point in touch.points), Vec2d.zero()) / len(touch.points)
    return Contact(shape, middle, -touch.normal, max(abs(point.distance) for point in touch.points))
