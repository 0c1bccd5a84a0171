"""`snagless replay`: run a replay with no window, and say how it went."""

import json
from argparse import Namespace

from snagless_game.app.level_file import locate
from snagless_game.app.playback import Playback
from snagless_game.commands.arguments import file_of, mode_of, warn, warn_of_doubts
from snagless_game.controls import TICK_RATE
from snagless_game.sim.world import World
from snagless_game.tiles import TILE
from snagless_game.wording import counted


def replay(options: Namespace) -> None:
    level, warnings = file_of(options).load(), list[str]()
    playback = Playback(locate(options.replay, ".replay"), level)
    warn_of_doubts(level)
    world, path = World(level, mode_of(options)), []
    left, top = (level.rooms[0].x, level.rooms[0].y) if level.rooms else (0, 0)
    for controls in playback.script(world, warnings.append):
        world.step(controls)
        x, y = world.player.position
        path.append((x / TILE - left, y / TILE - top))
    for warning in warnings:
        warn(warning)

    gems = len(world.pickups.taken)
    if options.json:
        outcome = {
            "ticks": world.tick,
            "snags": world.snags,
            "seams": world.seams,
            "deaths": world.deaths,
            "gems": gems,
            "won": world.won,
            "warnings": warnings,
            "path": path,
        }
        print(json.dumps(outcome))
    else:
        print(
            f"{'won' if world.won else 'not won'} after {world.tick / TICK_RATE:.1f} s: "
            f"{counted(world.tick, 'tick')}, {counted(world.snags, 'snag')}, "
            f"{counted(world.seams, 'seam')} met, {counted(world.deaths, 'death')}, "
            f"{counted(gems, 'gem')}"
        )
