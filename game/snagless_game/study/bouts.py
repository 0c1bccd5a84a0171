"""Short runs along a level's surfaces, picked at random, which every cure is then put through.

A player who wanders at random spends most of the time in the air or against a wall. A bout starts
at a surface and at full speed, so nearly every tick of it can show a snag.
"""

from collections import deque
from random import Random
from typing import Literal, NamedTuple

import pymunk
from pymunk import Vec2d

from snagless_game.controls import TICK, Controls
from snagless_game.sim.world import World
from snagless_game.tiles import TILE

Situation = Literal["landing", "running", "wall", "ceiling"]

BOUT_TICKS = 16  # at the usual speed, a little over one tile
MIX: tuple[Situation, ...] = ("landing", "running", "landing", "wall") * 2 + ("landing", "ceiling")
TRIES = 2000  # to find a place for one bout; a level may have no ceiling, for instance
SIGHT = 4 * TILE  # px within which a surface is looked for
UP, DOWN = Vec2d(0, -1), Vec2d(0, 1)


class Bout(NamedTuple):
    situation: Situation
    position: Vec2d
    velocity: Vec2d
    controls: Controls


def pick_bouts(world: World, count: int, seed: int) -> list[Bout]:
    """Take the situations of MIX by turns, dropping any that the level has no place for."""
    chance, situations = Random(seed), deque(MIX)
    bouts: list[Bout] = []
    while situations and len(bouts) < count:
        situation = situations.popleft()
        tries = (_try_bout(world, situation, chance) for _ in range(TRIES))
        if bout := next(filter(None, tries), None):
            bouts.append(bout)
            situations.append(situation)
    return bouts


def _try_bout(world: World, situation: Situation, chance: Random) -> Bout | None:
    """Look for a surface from a random point. It must go on for at least a tile ahead."""
    rows, columns = chance.choice(world.level.areas)
    eye = Vec2d(chance.uniform(columns.start, columns.stop), chance.uniform(rows.start, rows.stop))
    forward = Vec2d(chance.choice((-1, 1)), 0)
    tuning, effort = world.player.tuning, chance.uniform(0.5, 1)
    jump_speed = 2 * tuning.jump_height / tuning.rise_time
    look, along, fall = {
        "landing": (DOWN, forward, effort * tuning.fall_speed),
        "running": (DOWN, forward, 0),
        "wall": (forward, UP, -effort * jump_speed),
        "ceiling": (UP, forward, -effort * jump_speed),
    }[situation]
    here = _distance(world, eye * TILE, look)
    ahead = here and _distance(world, (eye + along) * TILE, look)
    if not (here and ahead) or abs(here - ahead) > 1.01 * TILE:
        return None
    velocity = Vec2d(forward.x * tuning.run_speed, fall) * TILE
    # It starts up to a tick away, since how deep a landing sinks depends on when in a tick it is.
    gap = world.player.height / 2 + chance.random() * velocity.dot(look) * TICK
    controls = Controls.RIGHT if forward.x > 0 else Controls.LEFT
    for further in range(TILE // 2):  # on a slope, a corner of the player needs more room
        position = eye * TILE + look * (here - gap - further)
        if _has_room(world, position):
            return Bout(situation, position, velocity, controls)
    return None


def _distance(world: World, eye: Vec2d, look: Vec2d) -> float:
    """Return the distance to the terrain, or 0 from inside it or if none is in sight."""
    hit = world.space.segment_query_first(eye, eye + look * SIGHT, 0, pymunk.ShapeFilter())
    return hit.alpha * SIGHT if hit and hit.shape in world.terrain.kinds else 0


def _has_room(world: World, position: Vec2d) -> bool:
    """Return True if a player of any shape would overlap nothing here. The circle is the widest."""
    body, side = pymunk.Body(), world.player.height - 0.01
    body.position = position
    hits = world.space.shape_query(pymunk.Poly.create_box(body, (side, side)))
    return all(hit.shape is world.player.shape or hit.shape.sensor for hit in hits)
