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
    """The contacts as the solver had them, which is after any work of the guard's."""
    solved = []

    def note(arbiter: pymunk.Arbiter) -> None:
        solved.append(_contact(arbiter.shapes[1], arbiter.contact_point_set))

    world.player.body.each_arbiter(note)
    return solved


def ghost(world: World) -> Ghost | None:
    """The contact that is snagging the player, or else one that the guard has just turned."""
    solved = contacts(world)
    if world.snag_marks:
        point, normal = world.snag_marks[-1]
        for contact in solved:
            if contact.normal.dot(normal) > PARALLEL and abs(contact.point - point) < SAME_SPOT:
                return Ghost(contact._replace(point=point))
    if not world.mode.guarded or len(solved) < 2:
        return None
    # Asking the engine about one pair of shapes gives its own answer, which no callback has seen.
    player = world.player.shape
    touched = {hit.shape: hit.contact_point_set for hit in world.space.shape_query(player)}
    pairs = [
        (_contact(each.shape, touched[each.shape]), each)
        for each in solved
        if each.shape in touched
    ]
    real = [used.normal for found, used in pairs if found.normal.dot(used.normal) > PARALLEL]
    for found, used in pairs:
        is_turned = found.normal.dot(used.normal) <= PARALLEL
        was_in_the_way = found.normal.dot(world.player.velocity) < 0
        if (
            is_turned
            and was_in_the_way
            and any(used.normal.dot(normal) > PARALLEL for normal in real)
        ):
            return Ghost(found, used.normal)
    return None


def _contact(shape: pymunk.Shape, touch: pymunk.ContactPointSet) -> Contact:
    middle = sum((point.point_b for point in touch.points), Vec2d.zero()) / len(touch.points)
    return Contact(shape, middle, -touch.normal, max(abs(point.distance) for point in touch.points))
