"""The library's one-way platforms, with two rules of the game's own.

The player says where its feet were, which is how it drops through and climbs off ladders. And a
lift goes on without a rider that it would crush.
"""

import pymunk

from snagless.physics import one_way
from snagless.physics.shapes import body_of
from snagless_game.sim.player import Player
from snagless_game.sim.roles import MOVERS, WALLS, Role

OVERHEAD = pymunk.ShapeFilter(mask=WALLS.mask | MOVERS.mask)
SHOULDER = 2  # px at each side of the head, where a wall may overlap it


def install(space: pymunk.Space, player: Player) -> None:
    space.on_collision(Role.ONE_WAY, None, pre_solve=_pre_solve, data=player)


def _pre_solve(arbiter: pymunk.Arbiter, space: pymunk.Space, player: Player) -> None:
    platform, rider = arbiter.shapes
    if body_of(rider).body_type != pymunk.Body.DYNAMIC:  # a lift that passes through terrain
        return
    if body_of(platform).velocity.y < 0 and _is_pinned(space, rider):
        one_way.drop_through(body_of(rider))
        solid = False
    elif rider is player.shape:
        solid = one_way.was_above(space, platform, rider, player.sole)
    else:
        solid = one_way.is_supported(arbiter, space, platform, rider)
    one_way.resolve(arbiter, platform, rider, solid)


def _is_pinned(space: pymunk.Space, rider: pymunk.Shape) -> bool:
    """Whether it, or what is stacked on it, is against a ceiling."""
    left, head, right, _ = rider.bb  # pymunk names a box's sides for y up
    hits = space.segment_query((left + SHOULDER, head), (right - SHOULDER, head), 0, OVERHEAD)
    return any(
        body_of(hit.shape).body_type == pymunk.Body.STATIC
        or (hit.shape.bb.bottom < head - SHOULDER and _is_pinned(space, hit.shape))
        for hit in hits
    )
