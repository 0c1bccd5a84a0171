"""Turns the options that several commands share into a file, a campaign or a Mode."""

import os
import sys
from argparse import Namespace
from pathlib import Path

from snagless_game.app.campaign import NO_LEVELS, SHIPPED, Campaign
from snagless_game.app.level_file import LevelFile, locate
from snagless_game.escaping import printable
from snagless_game.formats import Hints
from snagless_game.formats.text import replay
from snagless_game.level import Level, LevelError
from snagless_game.sim.mode import DEFAULT_STRATEGY, PER_TILE, Mode


def file_of(options: Namespace, default: str = "") -> LevelFile:
    hints = Hints(tuple(options.solid), tuple(options.treat))
    return LevelFile(locate(options.file or default), options.level, hints)


def campaign_named(options: Namespace) -> Campaign | None:
    """Return the folder that was named, or the caves if nothing was, or None if a file was."""
    campaign = Campaign.at(Path(options.file)) if options.file else SHIPPED
    if not campaign.paths():
        # A folder with no levels, such as a report's, does not hide the shipped level of its name.
        if os.path.isdir(locate(options.file)):  # noqa: PTH112 (Path raises on a long name)
            raise LevelError(options.file, NO_LEVELS)
        return None
    if options.level or options.solid or options.treat:
        raise LevelError(campaign.folder, "--level, --solid and --treat need a file, not a folder")
    return campaign


def replay_of(options: Namespace) -> Path | None:
    return locate(options.replay, ".replay") if options.replay else None


def mode_of(options: Namespace) -> Mode:
    """Take each setting from its flag, or else from the replay's heading, or else the default."""
    path = replay_of(options)
    recorded = replay.heading_of(path) if path else replay.Heading()
    strategy = options.merge or recorded.strategy or DEFAULT_STRATEGY
    guarded = options.guard
    if guarded is None and strategy == (recorded.strategy or strategy):
        guarded = recorded.guarded  # with another --merge, that one's default applies
    player = options.player or recorded.player or "box"
    return Mode(strategy, strategy != PER_TILE if guarded is None else guarded, player)


def warn(sentence: str) -> None:
    print(f"snagless: {printable(sentence)}", file=sys.stderr)


def warn_of_doubts(level: Level) -> None:
    """Print the weak guesses about a map. With a window, the layers panel shows them instead."""
    for doubt in level.doubts:
        warn(f"unsure: {doubt}")
