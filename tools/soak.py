"""Play at random for a long time, and list every snag, burial and fall through the floor.

    python tools/soak.py                               # 100,000 seams, among every tile and thing
    python tools/soak.py --seams 5000 --merge outline
    python tools/soak.py --seams 5000 --merge off --no-guard
    python tools/soak.py world.ldtk map.tmx            # each level of each file, once

The exit status is 1 if anything was found.
"""

import argparse
from collections import Counter
from itertools import count
from pathlib import Path

from tqdm import tqdm

from audit import faults_in_random_play
from random_levels import rough_level
from snagless.character.body_shapes import BODY_SHAPES
from snagless.geometry.strategies import STRATEGIES
from snagless_game import formats
from snagless_game.sim.mode import DEFAULT_STRATEGY, Mode
from snagless_game.sim.world import World


def arguments():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("files", nargs="*", type=Path, help="default: generated caves")
    parser.add_argument("--merge", choices=STRATEGIES, default=DEFAULT_STRATEGY)
    parser.add_argument("--no-guard", action="store_true")
    parser.add_argument("--player", choices=BODY_SHAPES, default="box")
    parser.add_argument(
        "--plain", action="store_true", help="solid terrain only, and little digging"
    )
    parser.add_argument("--seams", type=int, default=100_000, help="stop after this many")
    parser.add_argument("--ticks", type=int, default=6_000, help="on each level")
    parser.add_argument("--seed", type=int, default=0, help="of the first level")
    return parser.parse_args()


def main():
    options = arguments()
    mode = Mode(options.merge, guarded=not options.no_guard, player=options.player)
    if options.files:
        levels = (formats.load(f, name) for f in options.files for name in formats.level_ids(f))
    else:
        levels = (rough_level(seed, not options.plain) for seed in count(options.seed))
    total = Counter()
    with tqdm(total=None if options.files else options.seams, unit=" seams", disable=None) as bar:
        for seed, level in enumerate(levels, options.seed):
            world = World(level, mode)
            faults = faults_in_random_play(world, options.ticks, seed, not options.plain)
            for trouble, tick, (x, y) in faults:
                total[trouble] += 1
                where = f"{level.source} ({level.id}), seed {seed}, tick {tick}"
                bar.write(f"{trouble}: {where}, at {x:.2f}, {y:.2f} px")
            total.update(levels=1, seams=world.seams)
            bar.update(world.seams)
            if total["seams"] >= options.seams:
                break
    print(
        f"{total['levels']} levels, {total['seams']:,} seams: {total['snag']} snags, "
        f"{total['burial']} burials, {total['fall']} falls through the floor"
    )
    return bool(total["snag"] or total["burial"] or total["fall"])


if __name__ == "__main__":
    raise SystemExit(main())
