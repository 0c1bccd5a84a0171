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
    chance, bouts, situations = Random(seed), list[Bout](), deque(MIX)
    while situations and len(bouts) < count:
        situation = situations.popleft()
        tries = (_try_bout(world, situation, chance) for _ in range(TRIES))
        if bout := next(filter(None, tries), None):
            bouts.append(bout)
            situations.append(situation)
    return bouts


def _try_bout(world: World, situation: Situation, chance: Random) -> Bout | None:
    """Look for a surface from a random point. It must go on for a tile ahead."""
    rows, columns = chance.choice(world.level.areas)
    eye = Vec2d(chance.uniform(columns.start, columns.stop), chance.uniform(rows.start, rows.stop))
    forward, force, tuning = (
        Vec2d(chance.choice((-1, 1)), 0),
        chance.uniform(0.5, 1),
        world.player.tuning,
    )
    jump_speed = 2 * tuning.jump_height / tuning.rise_time
    look, along, fall = {
        "landing": (DOWN, forward, force * tuning.fall_speed),
        "running": (DOWN, forward, 0),
        "wall": (forward, UP, -force * jump_speed),
        "ceiling": (UP, forward, -force * jump_speed),
    }[situation]
    here = _distance(world, eye * TILE, look)
    ahead = here and _distance(world, (eye + along) * TILE, look)
    if not (here and ahead) or abs(here - ahead) > 1.01 * TILE:
        return None
    velocity = Vec2d(forward.x * tuning.run_speed, fall) * TILE
    # Up to a tick away, because how deep a landing sinks depends on where in a tick it comes.
    gap = world.player.height / 2 + chance.random() * velocity.dot(look) * TICK
    controls = Controls.RIGHT if forward.x > 0 else Controls.LEFT
    return Bout(situation, eye * TILE + look * (here - gap), velocity, controls)


def _distance(world: World, eye: Vec2d, look: Vec2d) -> float:
    """How far it is to the terrain. It is 0 from inside the terrain, or if none is in sight."""
    hit = world.space.segment_query_first(eye, eye + look * SIGHT, 0, pymunk.ShapeFilter())
    return hit.alpha * SIGHT if hit and hit.shape in world.terrain.kinds else 0
