"""Play goes on in a level that has just been saved.

The new level is started afresh, and then what play had changed in the old one is done to it.
"""

import numpy as np

from snagless_game.level import Level
from snagless_game.sim.world import World
from snagless_game.tiles import TILE


def reload(world: World, level: Level) -> None:
    old, player, pickups, fire = world.level, world.player, world.pickups, world.fire
    shift = world.rooms.shift(old, level)
    played = np.column_stack(world.terrain.played_cells())
    codes = world.terrain.cells[tuple(played.T)]
    crates = {crate.place + shift: crate for crate in world.crates}
    beetles = {beetle.place + shift: beetle for beetle in world.beetles}
    old_beetles = {place + shift for place in old.places("beetle")}
    lifts, counts = world.lifts, (world.tick, world.deaths, world.snags)
    burning = fire.burning_in(0, 0, old.width, old.height)[:, :2]

    world.restart(level, player)

    world.tick, world.deaths, world.snags = counts
    moved = played + np.array(shift, int)[::-1]
    inside = ((moved >= 0) & (moved < level.cells.shape)).all(axis=1)
    was, at = tuple(played[inside].T), tuple(moved[inside].T)
    world.terrain[at] = np.where(level.cells[at] == old.cells[was], codes[inside], level.cells[at])
    world.fire.ignite(burning + np.array(shift, int))
    world.pickups.taken = {gem for gem in level.places("gem") if gem - shift in pickups.taken}
    flags = (flag for flag in level.places("checkpoint") if flag - shift == pickups.checkpoint)
    world.pickups.checkpoint = next(flags, None)
    world.beetles[:] = [
        beetles.get(new.place, new)
        for new in world.beetles
        if new.place in beetles or new.place not in old_beetles
    ]
    for index, new in enumerate(world.lifts):
        if same := next((lift for lift in lifts if lift.path == new.path), None):
            new.leave(world.space)
            same.enter(world.space)
            world.lifts[index] = same
    for crate in world.crates:
        if before := crates.get(crate.place):
            crate.teleport(before.position + shift * TILE, before.velocity)
    player.body.position += shift * TILE
    for mover in (*world.crates, player):
        if world.placement().is_buried(mover):
            world.place(mover, mover.position, mover.velocity)
    world.rooms.follow(level, player.position)
