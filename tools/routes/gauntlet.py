"""The side-by-side demonstration's input: hold right, and hop with a person's uneven rhythm.

Nearly any rhythm snags per-tile bodies most and the guard never. This takes the first seed that
also shows it all within the time: a snag on a wall, and the three players finishing in order.
"""

from random import Random

from route import LostError

from snagless_game.controls import TICK_RATE, Controls
from snagless_game.level import Level
from snagless_game.sim.mode import PER_TILE, Mode
from snagless_game.sim.world import World
from snagless_game.tiles import TILE

TICKS = 11 * TICK_RATE
PAUSE_TICKS = 40  # before setting off
RUN_TICKS, JUMP_TICKS = (60, 100), (24, 50)  # the least and most of each, in turn
LEAD = 3 * TILE  # by which each mode should finish ahead of the last
SEEDS = 100
MODES = Mode(PER_TILE, guarded=False), Mode(guarded=False), Mode()


def demonstration(level: Level) -> list[Controls]:
    for seed in range(SEEDS):
        held = _rhythm(seed)
        if _is_telling(*(_played(World(level, mode), held) for mode in MODES)):
            return held
    raise LostError(f"{level.source}: none of {SEEDS} rhythms tells the three modes apart")


def _rhythm(seed: int) -> list[Controls]:
    chance, held = Random(seed), [Controls.NONE] * PAUSE_TICKS
    while len(held) < TICKS:
        held += [Controls.RIGHT] * chance.randint(*RUN_TICKS)
        held += [Controls.RIGHT | Controls.JUMP] * chance.randint(*JUMP_TICKS)
    return held[:TICKS]


def _played(world: World, held: list[Controls]) -> World:
    for controls in held:
        world.step(controls)
    return world


def _is_telling(per_tile: World, merged: World, guarded: World) -> bool:
    last, second, first = (world.player.position.x for world in (per_tile, merged, guarded))
    on_wall = any(abs(snag.normal[1]) > abs(snag.normal[0]) for snag in merged.snag_marks)
    in_order = last + LEAD < second < first - LEAD
    return on_wall and in_order and per_tile.snags - 2 > merged.snags > 2
