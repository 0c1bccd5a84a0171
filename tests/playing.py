"""Worlds from levels drawn as text, and ways to drive them."""

from textwrap import dedent

from snagless_game.controls import Controls
from snagless_game.formats.text import reader as text
from snagless_game.formats.text import replay
from snagless_game.sim.mode import Mode
from snagless_game.sim.world import World
from snagless_game.tiles import TILE

PER_TILE = Mode("off", guarded=False)


def world_of(drawing, mode=Mode()):
    """A world whose player has come to rest."""
    world = World(text.parse(dedent(drawing)), mode)
    for _ in range(12):
        world.step(Controls.NONE)
    return world


def ticks_of(world, script):
    """Play a replay written with commas for line breaks, and yield each tick's events."""
    for controls in replay.per_tick(replay.parse(script.replace(",", "\n"))):
        yield world.step(controls)


def play(world, script):
    """The names of the events that the script caused."""
    return [event.name for events in ticks_of(world, script) for event in events]


def path(world, script):
    """The feet after each tick, in tiles."""
    return [feet(world) for _ in ticks_of(world, script)]


def feet(world):
    return world.player.position.x / TILE, world.player.feet / TILE
