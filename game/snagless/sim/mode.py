"""The switches that the demo compares."""

from dataclasses import dataclass

from snagless.geometry.strategies import STRATEGIES

DEFAULT_STRATEGY = "sweep"
PER_TILE = "off"


@dataclass(frozen=True)
class Mode:
    strategy: str = DEFAULT_STRATEGY
    guarded: bool = True
    round_player: bool = False

    @property
    def merged(self) -> bool:
        return self.strategy != PER_TILE

    @property
    def next_strategy(self) -> str:
        names = list(STRATEGIES)
        return names[(names.index(self.strategy) + 1) % len(names)]
