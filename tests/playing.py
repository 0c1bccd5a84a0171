"""Worlds from levels drawn as text, and ways to drive them."""

from textwrap import dedent

from snagless.controls import Controls
from snagless.formats import replay, text
from snagless.sim.mode import Mode
from snagless.sim.world import World
from snagless.tiles import TILE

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
