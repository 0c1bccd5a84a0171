"""The commands that only print or write: check, export and replay."""

import json
from argparse import Namespace
from collections import Counter
from collections.abc import Iterator
from typing import Any

import numpy as np

from snagless_game import formats
from snagless_game.app.level_file import locate
from snagless_game.colliders.pieces import as_json
from snagless_game.colliders.plan import colliders, count_shapes
from snagless_game.commands.arguments import file_of, mode_of, warn_of_doubts
from snagless_game.controls import TICK_RATE
from snagless_game.escaping import printable
from snagless_game.formats.text.replay import per_tick, read
from snagless_game.level import Level, LevelError
from snagless_game.problems import problems
from snagless_game.saving import refuse_own_file, write_atomically
from snagless_game.sim.world import World
from snagless_game.tiles import EMPTY, KINDS, TILE
from snagless_game.wording import counted

OTHER_PICTURES = (".jpg", ".jpeg", ".gif", ".bmp", ".svg", ".webp")


def check(options: Namespace) -> None:
    file, strategy = file_of(options), mode_of(options).strategy
    if file.level_id:
        levels = [formats.load_room(file.path, file.level_id, file.hints)]
    else:
        levels = formats.load_all(file.path, file.hints)
    opening = levels[0] if len(levels) == 1 else formats.load_room(file.path, None, file.hints)
    findings = [_findings(level, strategy) | {"opens": level.id == opening.id} for level in levels]
    if options.json:
        print(json.dumps({"levels": findings}))
        return
    for found in findings:
        for line in _described(found, strategy):
            print(printable(line))


def _described(found: dict[str, Any], strategy: str) -> Iterator[str]:
    x, y = found["spawn"]
    yield f"{found['id']}: {found['width']}x{found['height']}, spawn at {x:g}, {y:g}"
    yield from (f"  unsure: {doubt}" for doubt in found["doubts"])
    yield f"  {counted(found['solid_cells'], 'solid cell')}"
    yield f"  {counted(found['shapes'], 'collision shape')} with --merge {strategy}"
    for heading in ("tiles", "things"):
        if counts := found[heading]:
            yield f"  {heading}: " + ", ".join(f"{n:,} {name}" for name, n in counts.items())
    yield from (f"  {guess}" for guess in found["guesses"])
    yield from ("  problem at {x:g}, {y:g}: {text}".format(**each) for each in found["problems"])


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
        "doubts": level.doubts,
        "problems": [problem._asdict() for problem in problems(level)],
    }


def export(options: Namespace) -> None:
    file, output = file_of(options), options.output
    level = formats.load_room(file.path, file.level_id, file.hints)
    is_picture = output and output.suffix.lower() == ".png"
    if output:
        if output.suffix.lower() in OTHER_PICTURES:
            raise LevelError(output, "a picture's name must end in .png")
        refuse_own_file(level, output, begins=b"" if is_picture else b'{"bodies"')
    warn_of_doubts(level)
    built = colliders(level, mode_of(options).strategy)
    if not output:
        print(json.dumps(as_json(built)))
    elif is_picture:
        from snagless_game.view.overlays.diagram import collider_picture  # only this needs pygame
        from snagless_game.view.surfaces import png_of

        write_atomically(output, png_of(collider_picture(level, built)))
    else:
        write_atomically(output, json.dumps(as_json(built)) + "\n")


def replay(options: Namespace) -> None:
    level, stretches = file_of(options).load(), read(locate(options.replay, ".replay"))
    warn_of_doubts(level)
    world, path = World(level, mode_of(options)), []
    left, top = (level.rooms[0].x, level.rooms[0].y) if level.rooms else (0, 0)
    for controls in per_tick(stretches):
        world.step(controls)
        x, y = world.player.position
        path.append((x / TILE - left, y / TILE - top))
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
        figures = ", ".join(
            counted(count, name[:-1]) + " met" * (name == "seams")
            for name, count in outcome.items()
        )
        print(
            f"{'won' if world.won else 'not won'} after {world.tick / TICK_RATE:.1f} s: {figures}"
        )
