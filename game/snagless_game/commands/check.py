"""`snagless check`: how a level, or each level in a folder, was understood."""

import json
from argparse import Namespace
from collections import Counter
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np

from snagless_game import formats
from snagless_game.app.campaign import Campaign
from snagless_game.app.level_file import LevelFile
from snagless_game.colliders.plan import count_shapes
from snagless_game.commands.arguments import campaign_named, file_of, mode_of, warn
from snagless_game.escaping import printable
from snagless_game.level import Level, LevelError
from snagless_game.problems import problems
from snagless_game.tiles import EMPTY, KINDS
from snagless_game.wording import counted

Findings = dict[str, Any]  # about one level, as `--json` prints it


def check(options: Namespace) -> None:
    campaign, strategy = campaign_named(options), mode_of(options).strategy
    if campaign:
        entries, refused = _entries_of_folder(campaign, strategy), _refused_assets(campaign.folder)
        report: dict[str, Any] = {"levels": entries, "refused_assets": refused}
    else:
        entries, refused = _entries_of_file(file_of(options), strategy), []
        report = {"levels": entries}
    if options.json:
        print(json.dumps(report))
    else:
        readable = (entry for entry in entries if "error" not in entry)
        for line in chain(*(_described(entry, strategy) for entry in readable), refused):
            print(printable(line))
    if errors := [entry["error"] for entry in entries if "error" in entry]:
        for error in errors:
            warn(error)
        raise LevelError(options.file, f"{counted(len(errors), 'level')} cannot be played")


def _entries_of_folder(campaign: Campaign, strategy: str) -> list[Findings]:
    """Return an entry for each level. A broken file has one too, with its error."""
    entries: list[Findings] = []
    for path in campaign.paths():
        try:
            found = _entries_of_file(LevelFile(path), strategy)
            entries += [entry | {"file": path.name} for entry in found]
        except LevelError as error:
            entries.append({"id": path.stem, "file": path.name, "error": str(error)})
    for entry in [entry for entry in entries if entry.get("opens")][1:]:
        entry["opens"] = False  # the campaign starts with the first
    return entries


def _entries_of_file(file: LevelFile, strategy: str) -> list[Findings]:
    if file.level_id:
        levels = [formats.load_room(file.path, file.level_id, file.hints)]
    else:
        levels = formats.load_all(file.path, file.hints)
    opening = levels[0] if len(levels) == 1 else formats.load_room(file.path, None, file.hints)
    return [_findings(level, strategy) | {"opens": level.id == opening.id} for level in levels]


def _refused_assets(folder: Path) -> list[str]:
    if not (folder / "assets").is_dir():
        return []
    from snagless_game.view import assets  # only this needs pygame

    return assets.use(folder)


def _described(found: Findings, strategy: str) -> Iterator[str]:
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


def _findings(level: Level, strategy: str) -> Findings:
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
