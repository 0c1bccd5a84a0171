"""What the options that several commands share come to."""

from argparse import Namespace

from snagless.app.level_file import LevelFile, locate
from snagless.formats import replay
from snagless.formats.hints import Hints
from snagless.sim.mode import PER_TILE, Mode


def file_of(options: Namespace, default: str = "") -> LevelFile:
    hints = Hints(tuple(options.solid), tuple(options.treat))
    return LevelFile(locate(options.file or default), options.level, hints)


def mode_of(options: Namespace) -> Mode:
    guarded = options.merge != PER_TILE if options.guard is None else options.guard
    return Mode(options.merge, guarded, options.circle)


def replay_named(name: str) -> list[replay.Stretch]:
    return replay.read(locate(name, ".replay"))
