"""`snagless export`: a whole level as JSON, or its colliders as a picture."""

import json
from argparse import Namespace
from dataclasses import asdict
from typing import Any

import numpy as np

from snagless_game import formats
from snagless_game.colliders.pieces import as_json
from snagless_game.colliders.plan import colliders
from snagless_game.commands.arguments import file_of, mode_of, warn_of_doubts
from snagless_game.level import Level, LevelError
from snagless_game.rails import lift_paths
from snagless_game.saving import refuse_own_file, write_atomically
from snagless_game.tiles import KINDS


def export(options: Namespace) -> None:
    file, output = file_of(options), options.output
    level = formats.load_room(file.path, file.level_id, file.hints)
    suffix = output.suffix.lower() if output else ""
    if output:
        refuse_own_file(level, output, begins=b"" if suffix == ".png" else b'{"bodies"')
        if suffix not in ("", ".json", ".png"):
            raise LevelError(output, f"cannot write {suffix}: the name must end in .png or .json")
    warn_of_doubts(level)
    built = colliders(level, mode_of(options).strategy)
    if suffix == ".png":
        from snagless_game.view.overlays.diagram import collider_picture  # only this needs pygame
        from snagless_game.view.surfaces import png_of

        write_atomically(output, png_of(collider_picture(level, built)))
        return
    text = json.dumps(as_json(built) | _contents(level))
    if output:
        write_atomically(output, text + "\n")
    else:
        print(text)


def _contents(level: Level) -> dict[str, Any]:
    names = np.array([kind.name for kind in KINDS], object)
    return {
        "name": level.name,
        "cells": names[level.cells].tolist(),
        "spawn": level.spawn,
        "things": [{"kind": name, "x": x, "y": y} for name, x, y in level.things],
        "blocks": [vars(block) | {"kind": block.kind.name} for block in level.blocks],
        "polygons": [vars(polygon) | {"kind": polygon.kind.name} for polygon in level.polygons],
        "lifts": [asdict(lift) for lift in lift_paths(level)],
        "signs": [asdict(sign) for sign in level.signs],
        "lights": [asdict(light) for light in level.lights],
        "movement": asdict(level.tuning),
        "theme": level.theme,
        "ambient": level.ambient,
    }
