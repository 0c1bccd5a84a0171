"""The switches that the demo compares."""

from dataclasses import dataclass

DEFAULT_STRATEGY = "sweep"
PER_TILE = "off"


@dataclass(frozen=True)
class Mode:
    strategy: str = DEFAULT_STRATEGY
    guarded: bool = True
    player: str = "box"  # one of the library's BODY_SHAPES

    @property
    def merged(self) -> bool:
        return self.strategy != PER_TILE
