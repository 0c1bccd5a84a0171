"""Time `trace`, `add_tiles` and `TileMap` beside other ways of doing the same job, in one run.

    pip install -e ".[tools]"
    python tools/peers.py [trace] [build] [edit] [--terrain maze] [--arcade OTHER_VENV/bin/python]
    python tools/peers.py edit [--slopes] [--merge outline]

Arcade pins its own pymunk, so it must live in an environment of its own.
"""

import argparse
import gc
import json
import mmap
import random
import subprocess
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context

import contourpy
import numpy as np
import psutil
import pymunk
import pymunk.autogeometry
import shapely

from outline import with_slopes
from snagless import Material, TileMap, add_tiles, merge, trace
from snagless.physics.tile_shapes import collector_paused
from snagless_game.bench.masks import TERRAINS
from snagless_game.bench.timing import best_seconds
from snagless_game.tiles import KIND, TILE

JOBS = "trace", "build", "edit"
TRACE_SIZE = 1024
BUILD_SIZE = 256
EDIT_SIZES = 64, BUILD_SIZE, 1024
EDITS = 200
ROUNDS = 7
SLOPES = {KIND[name].code: Material(slope=KIND[name].rise) for name in ("slope_up", "slope_down")}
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


def by_turns(*works):
    """The least CPU time of each, in ms, with the first collection of what it made."""

    def timed(work):
        gc.collect()
        started = time.process_time()
        _held = work()
        gc.collect(0)
        return 1000 * (time.process_time() - started)

    return np.min([[timed(work) for work in works] for _ in range(ROUNDS)], axis=0)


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


def tile_map(cells, strategy="sweep", materials=None):
    return TileMap(pymunk.Space(), cells, TILE, materials, strategy=strategy)


def bare_calls(boxes):
    """What pymunk alone takes, given the boxes ready merged and shuffled."""
    space = pymunk.Space()
    body = space.static_body
    space.add(*[pymunk.Poly.create_box_bb(body, pymunk.BB(*box)) for box in boxes])
    return space


def flip_and_restore(tiles, cells):
    for cell in cells:
        tiles[cell] = not (value := tiles[cell])
        tiles[cell] = value


def body_per_tile(mask):
    space = pymunk.Space()
    for row, column in np.argwhere(mask).tolist():
        body = pymunk.Body(body_type=pymunk.Body.STATIC)
        body.position = (column + 0.5) * TILE, (row + 0.5) * TILE
        space.add(body, pymunk.Poly.create_box(body, (TILE, TILE)))
    return space


def report(name, value, ours, unit):
    print(f"  {name:<34}{value:>10.1f} {unit}{value / ours:>9.2f}x", flush=True)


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
    boxes = [(x, y, x + w, y + h) for x, y, w, h in (merge(mask) * float(TILE)).tolist()]
    random.Random(0).shuffle(boxes)
    bare = partial(bare_calls, boxes)
    works = {
        "the bare pymunk calls": bare,
        "the same, with the collector off": collector_paused()(bare),
        "snagless.add_tiles": partial(merged, mask),
        "snagless.TileMap": partial(tile_map, mask),
    }
    times = by_turns(*works.values())
    ours = times[0]
    for name, value in zip(works, times, strict=True):
        report(name, value, ours, "ms")
    works = {
        "a body per tile": partial(body_per_tile, mask),
        "the same, with the collector off": collector_paused()(partial(body_per_tile, mask)),
        'snagless.TileMap, under "off"': partial(tile_map, mask, "off"),
    }
    for name, value in zip(works, by_turns(*works.values()), strict=True):
        report(name, value, ours, "ms")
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


def compare_editing(terrain, strategy, slopes):
    masks = {size: terrain(size, 0) for size in EDIT_SIZES}
    grids = {size: with_slopes(mask) if slopes else mask for size, mask in masks.items()}
    build = partial(tile_map, strategy=strategy, materials=SLOPES if slopes else None)
    maps, edits, builds = [], [], []
    for size in EDIT_SIZES:  # all are kept, so that each is built in memory that is new
        started = time.process_time()
        maps.append(tiles := build(grids[size]))
        builds.append(1e6 * (time.process_time() - started) / max(len(tiles.shapes), 1))
        cells = list(map(tuple, np.random.default_rng(0).integers(size, size=(EDITS // 2, 2))))
        edits.append(partial(flip_and_restore, tiles, cells))
        gc.freeze()
    *times, rebuild = 1000 * by_turns(*edits, partial(build, grids[BUILD_SIZE]))
    for size, value in zip(EDIT_SIZES, times, strict=True):
        report(f"one edit at {size}x{size}", value / EDITS, times[0] / EDITS, "us")
    report(f"a rebuild at {BUILD_SIZE}, against an edit", rebuild, times[1] / EDITS, "us")
    for size, value in zip(EDIT_SIZES[1:], builds[1:], strict=True):
        report(f"a first build at {size}, per shape", value, builds[1], "us")


def compare_memory(mask):
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as fresh:
        ours, living, theirs = fresh.map(bytes_kept, (merged, tile_map, body_per_tile), [mask] * 3)
    ours = max(ours, mmap.PAGESIZE)  # a process grows by whole pages
    report("snagless.add_tiles", ours / 1e6, ours / 1e6, "MB")
    report("snagless.TileMap", living / 1e6, ours / 1e6, "MB")
    report("a body per tile", theirs / 1e6, ours / 1e6, "MB")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("jobs", nargs="*", help=f"any of {', '.join(JOBS)}; all by default")
    parser.add_argument("--merge", choices=("rows", "sweep", "outline"), default="sweep")
    parser.add_argument("--slopes", action="store_true", help="edit with a slope in each corner")
    parser.add_argument("--terrain", choices=TERRAINS, default="cave")
    parser.add_argument("--arcade", default=sys.executable, help="a Python that has Arcade")
    options = parser.parse_args()
    terrain = TERRAINS[options.terrain]
    jobs = options.jobs or JOBS
    if unknown := set(jobs) - set(JOBS):
        parser.error(f"no such job: {', '.join(unknown)}")
    if "trace" in jobs:
        print(f"Tracing a {TRACE_SIZE}x{TRACE_SIZE} {options.terrain}")
        compare_tracing(terrain(TRACE_SIZE, 0))
    if "build" in jobs:
        print(f"Adding a {BUILD_SIZE}x{BUILD_SIZE} {options.terrain} to a space")
        compare_building(terrain(BUILD_SIZE, 0), options.arcade)
        compare_memory(terrain(BUILD_SIZE, 0))
    if "edit" in jobs:
        print(f"Editing a {options.terrain} under {options.merge}")
        compare_editing(terrain, options.merge, options.slopes)


if __name__ == "__main__":
    main()
