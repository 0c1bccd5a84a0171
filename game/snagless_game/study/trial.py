"""One strategy tried on one level: what it costs, and how often each player snags on it."""

from collections.abc import Callable
from dataclasses import dataclass

from snagless_game.colliders.pieces import Collider
from snagless_game.level import Level
from snagless_game.sim.mode import Mode
from snagless_game.sim.world import World
from snagless_game.study.memory import terrain_bytes
from snagless_game.study.random_play import Tally, play
from snagless_game.view.overlays.diagram import seams_inside

SEED = 0
PLAYERS = {  # guarded, shape
    "box": (False, "box"),
    "circle": (False, "circle"),
    "box with guard": (True, "box"),
    "circle with guard": (True, "circle"),
}


@dataclass(frozen=True)
class Trial:
    shapes: int
    bodies: int
    exposed_seams: int
    build_seconds: float  # the best of one build for each player
    memory_bytes: int
    tallies: dict[str, Tally]  # for each of PLAYERS


def run_trial(
    level: Level, strategy: str, built: list[Collider], ticks: int, on_run: Callable[[], object]
) -> Trial:
    """`built` is the level's colliders under the strategy. `on_run` is told as each player ends."""
    tallies, builds = {}, []
    for player, switches in PLAYERS.items():
        world = World(level, Mode(strategy, *switches))
        builds.append(world.terrain.build_seconds)
        tallies[player] = play(world, ticks, SEED)
        del world  # before the next is built: a large level's takes hundreds of megabytes
        on_run()
    shapes = sum(len(collider.shapes) for collider in built)
    seams = len(seams_inside(level, built))
    return Trial(shapes, len(built), seams, min(builds), terrain_bytes(level, strategy), tallies)
