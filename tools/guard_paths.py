"""Print how far a path over cut terrain strays from the path over seamless terrain, for each cure.

The cures are none, `examples/textbook_cure.py` (on pymunk 7 only), and the guard.
"""

import sys
from pathlib import Path
from random import Random

sys.path.insert(0, str(Path(__file__).parent.parent / "tests"))
sys.path.insert(0, str(Path(__file__).parent.parent / "examples"))

from textbook_cure import drop_buried_contact

from arena import FORMS, edges, merged, tiles, triangles
from paths import FLOOR, FRAME, SLAB, UPRIGHT, apart, path
from versions import HAS_PYMUNK_7

MOVERS = {
    "an upright box": [each for each in UPRIGHT if each[0] == "box"],
    "upright and rounded, or a wheel": [each for each in UPRIGHT if each[0] != "box"],
    "tumbling": [(form, 25) for form in FORMS if form != "circle"],
}
SEEDS = range(1000, 1030)
CURES = {"no cure": {"guarded": False}, "guard": {"guarded": True}}
if HAS_PYMUNK_7:
    CURES["textbook"] = {"guarded": False, "pre_solve": drop_buried_contact}


def strays(form: str, moment: float, seed: int, in_cave: bool, cure: dict) -> float:
    cut, chance = [tiles, triangles, edges][seed % 3], Random(seed)
    if in_cave:
        solid = sorted(FRAME | {(chance.randint(1, 7), chance.randint(3, 5)) for _ in range(8)})
        whole = path(merged(solid), form, moment, seed, **cure)
    else:
        solid, whole = FLOOR, path(SLAB, form, moment, seed, guarded=False)
    return apart(whole, path(cut(solid), form, moment, seed, **cure))


if __name__ == "__main__":
    for name, movers in MOVERS.items():
        for place in "one slab", "a merged cave":
            print(f"{name}, against {place}, {len(movers) * len(SEEDS)} runs")
            for title, cure in CURES.items():
                in_cave = "cave" in place
                found = [strays(*mover, seed, in_cave, cure) for mover in movers for seed in SEEDS]
                count = sum(each > 0.01 for each in found)
                print(f"  {title:9}{count:4} stray over 0.01 px; the worst by {max(found):.2g} px")
