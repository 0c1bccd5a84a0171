"""Replays: one line per stretch, a number of ticks and then the buttons held."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby, pairwise, repeat, takewhile
from pathlib import Path
from typing import NamedTuple

from snagless import BODY_SHAPES, STRATEGIES
from snagless_game.controls import Controls
from snagless_game.formats.source import check_lines, read_text, suggest
from snagless_game.formats.text.reader import COMMENT, split_lines
from snagless_game.level import LevelError
from snagless_game.limits import MAX_TICKS

_BUTTONS = {str(button.name).lower(): button for button in Controls}


class Stretch(NamedTuple):
    ticks: int
    controls: Controls


class Heading(NamedTuple):
    """What the comments at the top of a recording say. None stands for what they leave out."""

    strategy: str | None = None
    guarded: bool | None = None
    player: str | None = None
    layout: str | None = None  # the fingerprint of the level
    ending: str | None = None  # the fingerprint of how the run ended
    is_present: bool = False  # the file starts with a comment


def heading_of(path: Path | str) -> Heading:
    """Read the flags in a recording's first comment, and the fingerprints in those after it."""
    lines = [line.strip().lower() for line in split_lines(read_text(Path(path))) if line.strip()]
    comments = [line[1:] for line in takewhile(lambda line: line.startswith(COMMENT), lines)]
    labelled = (comment.partition(":") for comment in comments[1:])
    notes = {label.strip(): " ".join(text.split()) for label, _, text in labelled}
    words = "".join(lines[:1]).partition(COMMENT)[2].replace("=", " ").split()
    values = dict(pairwise(words))
    for flag, choices in ("--merge", STRATEGIES), ("--player", BODY_SHAPES):
        if (value := values.get(flag)) and value not in choices:
            raise LevelError(path, f"unknown {flag} {value!r:.40}; {suggest(value, choices)}", 1)
    guarded = False if "--no-guard" in words else "--guard" in words or None
    player = "circle" if "--circle" in words else values.get("--player")
    layout, ending = notes.get("layout"), notes.get("ending")
    return Heading(values.get("--merge"), guarded, player, layout, ending, bool(comments))


def dumps_heading(title: str, layout: str, ending: str) -> str:
    """Write the comments at the top of a recording. `title` holds the flags to replay with."""
    return f"{COMMENT} {title}\n{COMMENT} layout: {layout}\n{COMMENT} ending: {ending}\n"


def read(path: Path | str) -> list[Stretch]:
    return parse(read_text(Path(path)), path)


def parse(text: str, source: Path | str = "<replay>") -> list[Stretch]:
    check_lines(source, text)
    stretches, total = [], 0
    for number, line in enumerate(split_lines(text), 1):
        words = re.finditer(r"\S+", line.partition(COMMENT)[0])
        if (count := next(words, None)) is None:
            continue
        if not count[0].isdecimal():
            cause = f"a line starts with a whole number of ticks, not {count[0]!r:.40}"
            raise LevelError(source, cause, number, count.start() + 1)
        ticks = float(count[0])  # unlike int, float takes any number of digits
        total += int(min(ticks, MAX_TICKS + 1))
        if total > MAX_TICKS:
            cause = f"the replay is over the limit of {MAX_TICKS:,} ticks (an hour)"
            raise LevelError(source, cause, number, count.start() + 1)
        controls = Controls.NONE
        for word in words:
            if word[0].lower() not in _BUTTONS:
                cause = f"unknown button {word[0]!r:.40}; {suggest(word[0], _BUTTONS)}"
                raise LevelError(source, cause, number, word.start() + 1)
            controls |= _BUTTONS[word[0].lower()]
        if ticks:
            stretches.append(Stretch(int(ticks), controls))
    return stretches


def per_tick(stretches: Iterable[Stretch]) -> Iterator[Controls]:
    for ticks, controls in stretches:
        yield from repeat(controls, ticks)


def dumps(held: Iterable[Controls]) -> str:
    """The text of a replay, from the buttons held in each tick.

    >>> dumps([Controls.NONE] + [Controls.RIGHT | Controls.JUMP] * 2)
    '1\\n2 right jump\\n'
    """
    lines = []
    for controls, ticks in groupby(held):
        names = [name for name, button in _BUTTONS.items() if button in controls]
        lines.append(" ".join([str(sum(1 for _ in ticks)), *names]) + "\n")
    return "".join(lines)
