"""Every cure tried on one level, written up as a table."""

from pathlib import Path

from snagless.geometry.strategies import STRATEGIES
from snagless.level import Level
from snagless.physics.colliders import colliders
from snagless.saving import write_atomically


def write_report(level: Level, folder: Path) -> str:
    table = "\n".join(f"{name}: {len(colliders(level, name))} bodies" for name in STRATEGIES)
    folder.mkdir(parents=True, exist_ok=True)
    write_atomically(folder / "report.md", table)
    return table
