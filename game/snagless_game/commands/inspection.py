"""The commands that only print or write: check, export and replay."""

import json
from argparse import Namespace
from collections import Counter
from typing import Any

import numpy as np

from snagless_game import formats
from snagless_game.colliders.pieces import as_json
from snagless_game.colliders.plan import colliders, count_shapes
from snagless_game.commands.arguments import file_of, mode_of, replay_named
from snagless_game.controls import TICK_RATE
from snagless_game.formats.text.replay import per_tick
from snagless_game.level import Level, LevelError
from snagless_game.saving import refuse_own_file, write_atomically
from snagless_game.sim.world import World
from snagless_game.tiles import EMPTY, KINDS, TILE

OTHER_PICTURES = (".jpg", ".jpeg", ".gif", ".bmp", ".svg", ".webp")


def check(options: Namespace) -> None:
    file = file_of(options)
    levels = [file.load()] if file.level_id else formats.load_all(file.path, file.hints)
    findings = [_findings(level, options.merge) for level in levels]
    if options.json:
        print(json.dumps({"levels": findings}))
        return
    for found in findings:
        x, y = found["spawn"]
        print(f"{found['id']}: {found['width']}x{found['height']}, spawn at {x:g}, {y:g}")
        print(f"  {found['solid_cells']:,} solid cells")
        print(f"  {found['shapes']:,} collision shapes with --merge {options.merge}")
        for heading in ("tiles", "things"):
            if counts := found[heading]:
                print(f"  {heading}:", ", ".join(f"{n:,} {name}" for name, n in counts.items()))
        for guess in found["guesses"]:
            print(f"  {guess}")


def _findings(level: Level, strategy: str) -> dict[str, Any]:
    counts = np.bincount(level.cells.ravel(), minlength=len(KINDS)).tolist()
    return {
        "id": level.id,
        "name": level.name,
        "width": level.width,
        "height": level.height,
        "solid_cells": level.solid_cells,
        "shapes": count_shapes(level, strategy),
        "spawn": level.spawn,
        "tiles": {k.name: n for k, n in zip(KINDS, counts, strict=True) if n and k is not EMPTY},
        "things": Counter(thing.name for thing in level.things),
        "guesses": level.guesses,
    }


def export(options: Namespace) -> None:
    level, output = file_of(options).load(), options.output
    if output:
        refuse_own_file(level, output)
        if output.suffix.lower() in OTHER_PICTURES:
            raise LevelError(output, "a picture's name must end in .png")
    built = colliders(level, options.merge)
    if not output:
        print(json.dumps(as_json(built)))
    elif output.suffix.lower() == ".png":
        from snagless_game.view.overlays.diagram import collider_picture  # only this needs pygame
        from snagless_game.view.surfaces import png_of

        write_atomically(output, png_of(collider_picture(level, built)))
    else:
        write_atomically(output, json.dumps(as_json(built)) + "\n")


def replay(options: Namespace) -> None:
    level, stretches = file_of(options).load(), replay_named(options.replay)
    world, path = World(level, mode_of(options)), []
    for controls in per_tick(stretches):
        world.step(controls)
        x, y = world.player.position
        path.append((x / TILE, y / TILE))
    outcome = {
        "ticks": world.tick,
        "snags": world.snags,
        "seams": world.seams,
        "deaths": world.deaths,
        "gems": len(world.pickups.taken),
    }
    if options.json:
        print(json.dumps({**outcome, "won": world.won, "path": path}))
    else:
        figures = ", ".join(f"{count:,} {name}" for name, count in outcome.items())
        print(
            f"{'won' if world.won else 'not won'} after {world.tick / TICK_RATE:.1f} s: {figures}"
        )
