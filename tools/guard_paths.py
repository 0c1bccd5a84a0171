"""Print the manual's table of how far guarded and unguarded paths stray from seamless terrain."""

import sys
from pathlib import Path
from random import Random

sys.path.insert(0, str(Path(__file__).parent.parent / "tests"))

from arena import FORMS, edges, merged, tiles, triangles
from paths import FLOOR, FRAME, SLAB, UPRIGHT, apart, path

TUMBLING = [(form, 25) for form in FORMS if form != "circle"]
SEEDS = range(1000, 1030)


def strays(form: str, moment: float, seed: int, in_cave: bool, guarded: bool) -> float:
    cut, chance = [tiles, triangles, edges][seed % 3], Random(seed)
    if in_cave:
        solid = sorted(FRAME | {(chance.randint(1, 7), chance.randint(3, 5)) for _ in range(8)})
        whole = path(merged(solid), form, moment, seed, guarded=guarded)
    else:
        solid, whole = FLOOR, path(SLAB, form, moment, seed, guarded=False)
    return apart(whole, path(cut(solid), form, moment, seed, guarded=guarded))


if __name__ == "__main__":
    for name, movers in ("upright, or a wheel", UPRIGHT), ("tumbling", TUMBLING):
        for place in "one slab, with no guard", "a merged cave":
            row = [name, place, str(len(movers) * len(SEEDS))]
            for guarded in True, False:
                found = [
                    strays(*mover, seed, "cave" in place, guarded)
                    for mover in movers
                    for seed in SEEDS
                ]
                row += str(sum(each > 0.01 for each in found)), f"{max(found):.2g} px"
            print("|", " | ".join(row), "|")
