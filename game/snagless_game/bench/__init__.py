"""`snagless bench`: every feature timed on every kind of level, then the ratios with targets."""

import json
import platform
from argparse import Namespace
from itertools import chain, product
from pathlib import Path
from tempfile import TemporaryDirectory

import pygame
import pymunk
from tqdm import tqdm

from snagless_game.bench.features import time_features
from snagless_game.bench.masks import TERRAINS
from snagless_game.bench.targets import GROUPS

SIZES = {"40x23": 0, "256x256": 256, "1024x1024": 1024}  # 0 is one screen


def bench(options: Namespace) -> None:
    sizes = [] if options.only else list(SIZES)[: 2 if options.quick else 3]
    groups = [GROUPS[options.only]] if options.only else GROUPS.values()
    times: dict[str, dict[str, dict[str, float | None]]] = {size: {} for size in sizes}
    with TemporaryDirectory() as name:
        measuring = chain.from_iterable(group(Path(name), options.quick) for group in groups)
        targets = list(tqdm(measuring, "targets", leave=False, disable=None))
        for size, terrain in tqdm(list(product(sizes, TERRAINS)), leave=False, disable=None):
            times[size][terrain] = dict(time_features(Path(name), terrain, SIZES[size]))
    machine = (
        f"{platform.system()} {platform.machine()}, Python {platform.python_version()}, "
        f"pygame {pygame.version.ver}, pymunk {pymunk.version}"
    )
    if options.json:
        ratios = [target._asdict() for target in targets]
        print(json.dumps({"machine": machine, "seconds": times, "targets": ratios}))
        return
    print(machine)
    for size, columns in times.items():
        print(f"\n{size + ', ms':<18}" + "".join(f"{terrain:>13}" for terrain in columns))
        for feature in columns["cave"]:
            cells = (_milliseconds(column.get(feature)) for column in columns.values())
            print(f"{feature:<18}" + "".join(f"{cell:>13}" for cell in cells))
    print()
    for work, value, limit, unit in targets:
        verdict = "met" if value <= limit else "missed"
        print(f"{work:<68}{value:>6.2f} {unit}   target {limit:>3g} {unit}: {verdict}")


def _milliseconds(seconds: float | None) -> str:
    return "refused" if seconds is None else f"{seconds * 1000:,.{0 if seconds > 0.1 else 2}f}"
