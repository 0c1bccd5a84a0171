"""A short name for a level's layout: everything in it that affects play, and nothing else.

Recordings and best times are saved under it, so what goes into it must never change.
"""

import hashlib
from dataclasses import asdict

import numpy as np

from snagless_game.level import Level
from snagless_game.things import THINGS
from snagless_game.tiles import KINDS
from snagless_game.tuning import Tuning

_GLYPHS = np.array([ord(kind.glyph) for kind in KINDS], np.uint8)


def layout_of(level: Level) -> str:
    """Return the level's fingerprint. Names, signs, lights, art and file order are ignored."""
    defaults = asdict(Tuning())
    facts = [
        _fact("size", level.width, level.height),
        _fact("spawn", *level.spawn),
        *(_fact("room", r.x, r.y, r.width, r.height) for r in level.rooms),
        *(_fact(*thing) for thing in level.things if not THINGS[thing.name].decorative),
        *(
            _fact(f"block {b.kind.name}", b.x, b.y, b.width, b.height, b.merge)
            for b in level.blocks
        ),
        *(_fact(f"polygon {p.kind.name}", p.closed, *np.ravel(p.points)) for p in level.polygons),
        *(_fact("lift", f.width, f.speed, f.start, f.loop, *np.ravel(f.path)) for f in level.lifts),
        *(_fact(*setting) for setting in asdict(level.tuning).items() - defaults.items()),
    ]
    digest = hashlib.sha256("\n".join(sorted(facts)).encode())
    for area in sorted(level.areas, key=lambda area: (area[0].start, area[1].start)):
        digest.update(_GLYPHS[level.cells[area]].tobytes())
    return digest.hexdigest()[:12]


def _fact(name: str, *numbers: float) -> str:
    return " ".join([name, *(f"{number:.4f}" for number in numbers)])
