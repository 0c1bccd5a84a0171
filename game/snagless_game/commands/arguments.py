"""What the options that several commands share come to."""

from argparse import Namespace

from snagless_game.app.level_file import LevelFile, locate
from snagless_game.formats.maps.overrides import Hints
from snagless_game.formats.text import replay
from snagless_game.sim.mode import PER_TILE, Mode


def file_of(options: Namespace, default: str = "") -> LevelFile:
    hints = Hints(tuple(options.solid), tuple(options.treat))
    return LevelFile(locate(options.file or default), options.level, hints)


def mode_of(options: Namespace) -> Mode:
    guarded = options.merge != PER_TILE if options.guard is None else options.guard
    return Mode(options.merge, guarded, options.circle)


def replay_named(name: str) -> list[replay.Stretch]:
    return replay.read(locate(name, ".replay"))
