"""`snagless bench`: every feature timed on every kind of level, then the ratios with targets."""

import json
import platform
import sys
from argparse import Namespace
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory

import pygame
import pymunk
from tqdm import tqdm

from snagless_game.app.campaign import SHIPPED
from snagless_game.app.level_file import LevelFile
from snagless_game.bench.features import time_features
from snagless_game.bench.masks import TERRAINS
from snagless_game.bench.targets import measure_targets

SIZES = {"40x23": 0, "256x256": 256, "1024x1024": 1024}  # 0 is one screen


def bench(options: Namespace) -> None:
    sizes = list(SIZES)[: 2 if options.quick else 3]
    times: dict[str, dict[str, dict[str, float | None]]] = {size: {} for size in sizes}
    with TemporaryDirectory() as name:
        caves = [LevelFile(stage.path) for stage in SHIPPED.stages() if stage.has_goal]
        levels = caves[:1] if options.quick else caves
        measuring = measure_targets(Path(name), SIZES[sizes[-1]], levels)
        targets = list(tqdm(measuring, "targets", leave=False, disable=None))
        for size, terrain in tqdm(list(product(sizes, TERRAINS)), leave=False, disable=None):
            times[size][terrain] = dict(time_features(Path(name), terrain, SIZES[size]))
    machine = (
        f"{platform.system()} {platform.machine()}, Python {sys.version.split()[0]}, "
        f"pygame {pygame.version.ver}, pymunk {pymunk.version}"
    )
    if options.json:
        ratios = [target._asdict() for target in targets]
        print(json.dumps({"machine": machine, "seconds": times, "targets": ratios}))
        return
    print(f"{machine}\nBest times in ms. A dash: past the limit on shapes.")
    for size, columns in times.items():
        print(f"\n{size:<18}" + "".join(f"{terrain:>13}" for terrain in columns))
        for feature in columns["cave"]:
            cells = (_milliseconds(column.get(feature)) for column in columns.values())
            print(f"{feature:<18}" + "".join(f"{cell:>13}" for cell in cells))
    print()
    for work, value, limit, unit in targets:
        verdict = "met" if value <= limit else "missed"
        print(f"{work:<68}{value:>6.2f} {unit}   target {limit:>3g} {unit}: {verdict}")


def _milliseconds(seconds: float | None) -> str:
    return "-" if seconds is None else f"{seconds * 1000:,.{0 if seconds > 0.1 else 2}f}"
