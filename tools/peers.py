"""Time `trace` and `add_tiles` beside other ways of doing the same job, in one run.

    pip install -e ".[tools]"
    python tools/peers.py [--terrain maze] [--arcade OTHER_VENV/bin/python]

Arcade needs an older pymunk than this project does, so it must live in an environment of its own.
"""

import argparse
import gc
import json
import mmap
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context

import contourpy
import numpy as np
import psutil
import pymunk
import pymunk.autogeometry
import shapely

from snagless import add_tiles, trace
from snagless_game.bench.masks import TERRAINS
from snagless_game.bench.timing import best_seconds
from snagless_game.tiles import TILE

TRACE_SIZE = 1024
BUILD_SIZE = 256
PATIENCE = 2  # seconds; quick work is repeated for this long, and its best time is kept

ARCADE_SCRIPT = """
import json, sys, time
import arcade

tile, cells = json.load(sys.stdin)
sprites = [arcade.SpriteSolidColor(tile, tile, x * tile, y * tile) for y, x in cells]
engine = arcade.PymunkPhysicsEngine()
started = time.process_time()
engine.add_sprite_list(sprites, body_type=engine.STATIC)
print(time.process_time() - started)
"""


def milliseconds(work, mask):
    gc.collect()
    return 1000 * best_seconds(partial(work, mask), patience=PATIENCE)[0]


def bytes_kept(work, mask):
    """How much the process grows to hold the result. Only true in a fresh process."""
    work(mask[:8, :8])  # so that what is loaded on first use is not counted
    before = psutil.Process().memory_info().rss
    _held = work(mask)
    return psutil.Process().memory_info().rss - before


def with_contourpy(mask):
    return contourpy.contour_generator(z=np.pad(mask, 1)).lines(0.5)


def with_march_hard(mask):
    cells = np.pad(mask, 1).tolist()
    height, width = len(cells), len(cells[0])
    return pymunk.autogeometry.march_hard(
        pymunk.BB(0, 0, width - 1, height - 1),
        width,
        height,
        0.5,
        lambda point: cells[round(point[1])][round(point[0])],
    )


def with_shapely(mask):
    y, x = np.nonzero(mask)
    return shapely.union_all(shapely.box(x, y, x + 1, y + 1))


def merged(mask):
    space = pymunk.Space()
    add_tiles(space, mask, TILE)
    return space


def body_per_tile(mask):
    space = pymunk.Space()
    for row, column in np.argwhere(mask).tolist():
        body = pymunk.Body(body_type=pymunk.Body.STATIC)
        body.position = (column + 0.5) * TILE, (row + 0.5) * TILE
        space.add(body, pymunk.Poly.create_box(body, (TILE, TILE)))
    return space


def report(name, value, ours, unit):
    print(f"  {name:<34}{value:>10.1f} {unit}{value / ours:>9.1f}x", flush=True)


def compare_tracing(mask):
    ours = milliseconds(trace, mask)
    report("snagless.trace", ours, ours, "ms")
    for name, work in (
        ("contourpy", with_contourpy),
        ("pymunk.autogeometry.march_hard", with_march_hard),
        ("shapely.union_all", with_shapely),
    ):
        report(name, milliseconds(work, mask), ours, "ms")


def compare_building(mask, arcade_python):
    ours = milliseconds(merged, mask)
    report("snagless.add_tiles", ours, ours, "ms")
    report("a body per tile", milliseconds(body_per_tile, mask), ours, "ms")
    arcade = subprocess.run(
        [arcade_python, "-c", ARCADE_SCRIPT],
        input=json.dumps([TILE, np.argwhere(mask).tolist()]),
        capture_output=True,
        text=True,
    )
    if arcade.returncode == 0:
        report("Arcade's PymunkPhysicsEngine", 1000 * float(arcade.stdout), ours, "ms")
    else:
        print(f"  Arcade skipped (see --arcade): {arcade.stderr.splitlines()[-1]}")


def compare_memory(mask):
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as fresh:
        ours, theirs = fresh.map(bytes_kept, (merged, body_per_tile), (mask, mask))
    ours = max(ours, mmap.PAGESIZE)  # a process grows by whole pages
    report("snagless.add_tiles", ours / 1e6, ours / 1e6, "MB")
    report("a body per tile", theirs / 1e6, ours / 1e6, "MB")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--terrain", choices=TERRAINS, default="cave")
    parser.add_argument("--arcade", default=sys.executable, help="a Python that has Arcade")
    options = parser.parse_args()
    terrain = TERRAINS[options.terrain]
    print(f"Tracing a {TRACE_SIZE}x{TRACE_SIZE} {options.terrain}")
    compare_tracing(terrain(TRACE_SIZE, 0))
    print(f"Adding a {BUILD_SIZE}x{BUILD_SIZE} {options.terrain} to a space")
    compare_building(terrain(BUILD_SIZE, 0), options.arcade)
    compare_memory(terrain(BUILD_SIZE, 0))


if __name__ == "__main__":
    main()
