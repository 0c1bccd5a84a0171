"""Watches random play for snags, and for what the meter cannot see: falls and burials."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from snagless_game.colliders.roles import WALLS, blocks_every_side
from snagless_game.controls import TICK_RATE
from snagless_game.sim.world import World
from snagless_game.study.random_play import wander
from snagless_game.tiles import Point

BURIED_DEPTH = 1.5  # px; the hardest landing is less deep than this after a quarter of a second
SAMPLE_TICKS = TICK_RATE // 10  # between measurements of how deep the player is
BURIED_SAMPLES = 10  # in a row

Trouble = Literal["snag", "burial", "fall"]


class Fault(NamedTuple):
    trouble: Trouble
    tick: int
    position: Point


@dataclass
class Audit:
    """A fall is the player's middle entering terrain; a burial is a second spent deep in it."""

    world: World
    faults: list[Fault] = field(default_factory=list)
    _snags_seen: int = 0
    _deep_samples: int = 0
    _inside: bool = False

    def check(self) -> None:
        """Call after each tick."""
        world, player = self.world, self.world.player
        if world.snags > self._snags_seen:
            self._snags_seen = world.snags
            self._note("snag")
        was_inside = self._inside
        self._inside = bool(world.space.segment_query(player.previous, player.position, 0, WALLS))
        if self._inside and not was_inside:
            self._note("fall")
        if world.tick % SAMPLE_TICKS == 0:
            self._deep_samples = self._deep_samples + 1 if self._is_deep() else 0
            if self._deep_samples == BURIED_SAMPLES:
                self._note("burial")

    def _is_deep(self) -> bool:
        return any(
            point.distance < -BURIED_DEPTH
            for hit in self.world.space.shape_query(self.world.player.shape)
            if hit.shape and blocks_every_side(hit.shape)
            for point in hit.contact_point_set.points
        )

    def _note(self, trouble: Trouble) -> None:
        self.faults.append(Fault(trouble, self.world.tick, self.world.player.position))


def faults_in_random_play(
    world: World, ticks: int, seed: int = 0, wrecking: bool = False
) -> list[Fault]:
    audit = Audit(world)
    for _ in wander(world, ticks, seed, wrecking):
        audit.check()
    return audit.faults
