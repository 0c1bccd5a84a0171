"""The kinds of thing that stand on cells: one row each.

A thing's picture is `assets/sprites/NAME.png`, and what it does is in `sim/`.
"""

from dataclasses import dataclass
from typing import NamedTuple

from snagless_game.tiles import Colour


class Glow(NamedTuple):
    """The light that something gives."""

    radius: int  # px
    colour: Colour
    brightness: float
    flicker: float = 0.0  # the share of its brightness that comes and goes
    cone: bool = False
    shadowed: bool = True


class Support(NamedTuple):
    """The pole or chain that is drawn to hold a thing up. Lengths are in tiles."""

    picture: str
    down: int  # 1 for a pole, -1 for a chain
    longest: int
    otherwise: int  # its length if there is no floor or ceiling within `longest`


@dataclass(frozen=True, eq=False)
class ThingKind:
    """One kind of thing. The rest of the code asks these properties where it can, not the name."""

    name: str
    glyph: str
    aliases: str = ""  # words for it in other editors' maps
    glow: Glow | None = None
    support: Support | None = None
    sparks: float = 0.0  # how many sparks it throws, relative to other things
    trigger_height: int = 0  # cells, from its own upwards, in which the player sets it off
    moves: bool = False  # it costs time in every tick, and is drawn where the World has it
    perilous: bool = False  # a guessed spawn keeps away from it
    decorative: bool = False  # it is only seen, and makes no difference to play


# fmt: off
THINGS = {kind.name: kind for kind in (
    ThingKind("spawn", "P"),
    ThingKind("goal", "G", "goal finish victory win finishline", Glow(96, (255, 216, 96), 1.1),
              trigger_height=2, perilous=True),
    ThingKind("checkpoint", "K", "checkpoint savepoint savespot",
              Glow(26, (200, 220, 255), 0.5, shadowed=False), trigger_height=4),
    ThingKind("gem", "*", "coin gem diamond collectible collectable fruit treasure star cherry "
              "strawberry apple banana ring gold",
              Glow(22, (255, 110, 200), 0.9, shadowed=False), trigger_height=1),
    ThingKind("crate", "C", "crate pushable", moves=True),
    ThingKind("torch", "T", "torch", Glow(104, (255, 144, 12), 1.7, flicker=0.12),
              Support("pole", 1, 4, 0), sparks=0.35, trigger_height=1),
    ThingKind("lamp", "L", "lamp light lantern spotlight",
              Glow(208, (255, 240, 156), 1.8, cone=True), Support("chain", -1, 24, 24),
              decorative=True),
    ThingKind("crystal", "Y", "", Glow(104, (40, 170, 255), 1.45), decorative=True),
    ThingKind("fire", "F", "", Glow(128, (255, 72, 8), 1.2, flicker=0.16), sparks=2.0,
              perilous=True),
    ThingKind("beetle", "E", moves=True, perilous=True),
    ThingKind("lift", "M", moves=True),  # side by side, these make one moving platform
    ThingKind("rail", "+"),  # a line of these, from a lift's side, top or bottom, is its track
    ThingKind("spring", "J", "spring trampoline jumppad springboard", trigger_height=1,
              perilous=True),
)}
# fmt: on
