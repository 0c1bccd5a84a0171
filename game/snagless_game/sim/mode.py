"""The switches that the demo compares."""

from dataclasses import dataclass

import pymunk

DEFAULT_STRATEGY = "sweep"
PER_TILE = "off"


@dataclass(frozen=True)
class Mode:
    strategy: str = DEFAULT_STRATEGY
    guarded: bool = True
    player: str = "box"  # one of the library's BODY_SHAPES
    slop: float = pymunk.Space().collision_slop  # px by which shapes may overlap at rest: 0.1
    substeps: int = 1  # steps of the engine in each tick

    @property
    def merged(self) -> bool:
        return self.strategy != PER_TILE
