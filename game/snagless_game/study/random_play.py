"""Seeded random play, in which the player is put down at one spot after another."""

from collections.abc import Generator, Iterator
from random import Random

import numpy as np

from snagless_game.controls import TICK_RATE, Controls
from snagless_game.level import Level
from snagless_game.sim.grid import standing_at
from snagless_game.sim.world import World
from snagless_game.tiles import Point, where

EPISODE_TICKS = 4 * TICK_RATE  # between one spot and the next
CHANCES = {Controls.JUMP: 0.45, Controls.DOWN: 0.1, Controls.UP: 0.05, Controls.DIG: 0.05}
WRECKING = {
    **CHANCES,
    Controls.DOWN: 0.25,
    Controls.UP: 0.2,
    Controls.DIG: 0.6,
    Controls.THROW: 0.3,
}


def random_controls(seed: int, chances: dict[Controls, float] = CHANCES) -> Iterator[Controls]:
    """Yield random buttons without end, each held for as long as a person might hold it."""
    chance = Random(seed)
    while True:
        held = chance.choice([Controls.LEFT, Controls.RIGHT] * 4 + [Controls.NONE])
        for _ in range(chance.randint(1, 4)):
            extra = Controls(sum(b.value for b, odds in chances.items() if chance.random() < odds))
            yield from [held | extra] * chance.randint(4, 45)


def starting_places(level: Level) -> list[Point]:
    """Return the spawn, and every open cell that has a tile to stand on."""
    is_open = where(level.cells, lambda kind: not (kind.solid or kind.harmful))
    is_floor = where(level.cells, lambda kind: kind.solid or kind.one_way)
    rows, columns = np.nonzero(is_open[:-1] & is_floor[1:])
    return [level.spawn, *zip((columns + 0.5).tolist(), (rows + 0.5).tolist(), strict=True)]


def wander(world: World, ticks: int, seed: int = 0, wrecking: bool = False) -> Generator[World]:
    """Play the world at random, handing it back after each tick.

    A `wrecking` player digs all the while, and always has a flame to throw.
    """
    buttons = random_controls(seed, WRECKING if wrecking else CHANCES)
    chance, places = Random(seed), starting_places(world.level)
    for tick, controls in zip(range(ticks), buttons, strict=False):
        if tick % EPISODE_TICKS == 0:
            x, y = standing_at(chance.choice(places), world.player.height)
            world.place(world.player, (x + chance.uniform(-3, 3), y))
        world.player.has_flame |= wrecking
        world.step(controls)
        yield world
