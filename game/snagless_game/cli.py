"""The `snagless` command: its arguments, and where each command lives."""

import argparse
import errno
import io
import os
import sys
from collections.abc import Callable, Sequence
from importlib import import_module
from importlib.metadata import version
from pathlib import Path

from snagless import BODY_SHAPES, STRATEGIES
from snagless_game.escaping import printable
from snagless_game.interrupts import interruptible
from snagless_game.level import LevelError
from snagless_game.sim.mode import DEFAULT_STRATEGY

BAD_INPUT = 2  # the exit status
# Each command's module. Those that open no window do not pay for importing pygame.
COMMANDS = {
    "play": ("commands.launch", "play a level, or a folder of them; the default command"),
    "compare": ("commands.launch", "the same inputs side by side, or a report on every cure"),
    "edit": ("commands.launch", "edit a level, creating the file if it is new"),
    "check": ("commands.check", "validate a level or a folder, and say how it was understood"),
    "export": ("commands.export", "write a level as JSON, or its colliders as a picture"),
    "replay": ("commands.replay", "run a replay with no window"),
    "bench": ("bench", "time every feature on this machine"),
}


def main(arguments: Sequence[str] | None = None) -> int:
    os.environ["PYGAME_HIDE_SUPPORT_PROMPT"] = "1"
    words = list(sys.argv[1:] if arguments is None else arguments)
    if not words or words[0] not in (*COMMANDS, "-h", "--help", "--version"):
        words.insert(0, "play")
    if isinstance(sys.stdout, io.TextIOWrapper):  # a Windows pipe cannot encode most alphabets
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        with interruptible():
            _run(words)
    except LevelError as error:
        print(printable(str(error)), file=sys.stderr)
        return BAD_INPUT
    except OSError as error:
        if error.filename:
            raise
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or exiting flushes again
        if error.errno not in (errno.EPIPE, errno.EINVAL):  # the reader, such as `head`, is done
            print(f"standard output: cannot write it: {error.strerror}", file=sys.stderr)
            return BAD_INPUT
    except KeyboardInterrupt:
        return 130
    return 0


def _run(words: list[str]) -> None:
    try:
        options = _parser().parse_args(words)
        module = import_module(f"snagless_game.{COMMANDS[options.command][0]}")
        getattr(module, options.command)(options)
    finally:
        if sys.stdout:  # None under pythonw
            sys.stdout.flush()  # now, so that `main` sees a closed pipe or a full disk


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        "snagless", description="Why a box catches on tile seams, and the cure."
    )
    parser.add_argument("--version", action="version", version=version("snagless"))
    parser.set_defaults(guard=None, player=None, replay=None)  # for the commands that lack them
    subparsers = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    parsers = {
        name: subparsers.add_parser(name, help=summary, description=summary)
        for name, (_, summary) in COMMANDS.items()
    }

    def option(names: str) -> Callable[..., object]:
        """Adds one argument to each of several commands."""
        return lambda *flags, **how: [parsers[n].add_argument(*flags, **how) for n in names.split()]

    level_help = "a text, Tiled, LDtk or Ogmo file, or the name of a shipped level"
    folder_help = f"{level_help}, or a folder of levels"
    option("play")("file", metavar="LEVEL", type=_name, nargs="?", help=folder_help)
    option("check")("file", metavar="LEVEL", type=_name, help=folder_help)
    option("compare")("file", metavar="LEVEL", type=_name, nargs="?", help=level_help)
    option("edit export replay")("file", metavar="LEVEL", type=_name, help=level_help)
    option("replay")("replay", metavar="REPLAY", help="a .replay file, or a shipped level's name")

    reading = option("play compare edit check export replay")
    reading("--level", metavar="ID", help="which level, in a file that holds several")
    reading("--solid", metavar="NAME", action="append", default=[], help="the solid layer or value")
    reading(
        "--treat",
        metavar="NAME=MEANING",
        action="append",
        default=[],
        help="correct a guess, as in Water=ignore",
    )
    reading("--merge", choices=STRATEGIES, help=f"default: {DEFAULT_STRATEGY}")
    simulating = option("play edit export replay")
    simulating(
        "--guard", action=argparse.BooleanOptionalAction, help="default: on, unless --merge off"
    )
    shaping = option("play compare edit export replay")
    shaping("--player", choices=BODY_SHAPES, help="the player's shape; default: box")
    for flag, shape in ("--circle", "circle"), ("--no-circle", "box"):
        shaping(flag, dest="player", action="store_const", const=shape, help=f"--player {shape}")
    option("check replay bench")("--json", action="store_true", help="print JSON")

    showing = option("play compare")
    showing("--replay", metavar="FILE", help="take the inputs from a replay")
    showing("--frames", metavar="N", type=_count, help="draw N frames with no window, and exit")
    showing("--screenshot", metavar="PNG", type=Path, help="save the last of those frames")
    option("play")("--record", metavar="FILE", type=Path, help="write the inputs as a replay")
    option("compare")("--report", metavar="DIR", type=Path, help="write tables and pictures")
    option("compare")("--bouts", metavar="N", type=_count, help="short runs for each cure in it")
    option("export")("-o", "--output", metavar="FILE", type=Path, help="a .json or .png file")
    option("bench")("--quick", action="store_true", help="no 1024x1024 levels, one playthrough")
    groups = "guard", "lights", "size", "play", "heavy"
    option("bench")("--only", choices=groups, help="time one group of targets, and nothing else")
    return parser


def _name(text: str) -> str:
    if not text:
        raise argparse.ArgumentTypeError("the name is empty")
    return text


def _count(text: str) -> int:
    if not text.isdecimal() or not int(text):
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number above 0")
    return int(text)
