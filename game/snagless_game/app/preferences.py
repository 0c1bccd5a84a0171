"""The player's settings and progress, kept in their own config folder."""

import json
import os
import re
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path

from platformdirs import user_config_path

from snagless_game.app.actions import ACTIONS, FIXED, bindings, key_label
from snagless_game.level import LevelError
from snagless_game.saving import make_folder, unused_name, write_atomically

FORMAT = 1
MOST_RECENT = 10


def default_path() -> Path:
    return user_config_path("snagless", appauthor=False) / "settings.json"


@dataclass
class Preferences:
    format: int = FORMAT
    volume: int = 7  # of 10
    muted: bool = False
    calm: bool = False  # no flicker or shake
    fullscreen: bool = False
    whole_pixels: bool = False  # scale the picture by a whole number only
    window: list[int] = field(default_factory=list)  # x, y, width and height, once known
    maximized: bool = False
    keys: dict[str, list[str]] = field(default_factory=dict)  # only those that were changed
    recent: list[str] = field(default_factory=list)  # paths, the latest first
    # By the name of a numbered level:
    best_ticks: dict[str, int] = field(default_factory=dict)
    gems: dict[str, int] = field(default_factory=dict)  # the most brought to its goal
    # Where play stopped, with places in tiles:
    last_level: str = ""
    last_flag: list[float] = field(default_factory=list)
    last_gems: list[list[float]] = field(default_factory=list)

    def keys_of(self, action: str) -> list[str]:
        return list(bindings(self.keys)[action])

    def label(self, action: str) -> str:
        """The action's first key, as printed on it."""
        return next(map(key_label, self.keys_of(action)), "(no key)")

    def name_keys(self, text: str) -> str:
        """A sign's text, with each `{action}` replaced by its key."""
        return re.sub(r"{(\w+)}", lambda m: self.label(m[1]) if m[1] in ACTIONS else m[0], text)

    def action_of(self, key: str) -> str | None:
        return next((action for action, keys in bindings(self.keys).items() if key in keys), None)

    def bind(self, action: str, key: str) -> None:
        """Make this the action's first key. An action that loses it gets the old one instead."""
        loser, old = self.action_of(key), self.keys_of(action)
        if loser in FIXED:
            return
        if loser and loser != action:
            self.keys[loser] = [k for k in self.keys_of(loser) if k != key] + old[:1]
        self.keys[action] = [key, *(k for k in old[loser != action :] if k != key)]

    def has_finished(self, level_name: str) -> bool:
        return level_name in self.gems or level_name in self.best_ticks

    def note_opened(self, path: Path) -> None:
        self.recent = _latest([str(path.absolute()), *self.recent])


class PreferencesFile:
    """Several games may share it: each writes what it changed, and the better of two records."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._known = asdict(Preferences())  # as this game last read or wrote them

    def load(self) -> tuple[Preferences, str]:
        """The saved preferences or else the defaults, and what to tell the player, if anything."""
        saved, trouble = self._read()
        self._known = asdict(saved or Preferences())
        return saved or Preferences(), trouble

    def save(self, ours: Preferences) -> None:
        theirs, trouble = self._read()
        if trouble and os.path.lexists(self.path):
            raise LevelError(self.path, "cannot read it, so it is not written over")
        theirs = theirs or ours
        for name, ticks in theirs.best_ticks.items():
            ours.best_ticks[name] = min(ticks, ours.best_ticks.get(name, ticks))
        for name, gems in theirs.gems.items():
            ours.gems[name] = max(gems, ours.gems.get(name, gems))
        ours.recent = _latest([*ours.recent, *theirs.recent])
        now = asdict(ours)
        changed = {name for name in now if now[name] != self._known[name]} | {"best_ticks", "gems"}
        if changed & (place := {"last_level", "last_flag", "last_gems"}):
            changed |= place
        merged = replace(theirs, **{name: now[name] for name in changed})
        make_folder(self.path.parent)
        write_atomically(self.path, json.dumps(asdict(merged), indent=2) + "\n")
        self._known = now

    def _read(self) -> tuple[Preferences | None, str]:
        try:
            return _checked(Preferences(**json.loads(self.path.read_bytes()))), ""
        except FileNotFoundError:
            return None, ""
        except OSError as error:
            return None, f"Cannot read {self.path}: {error.strerror}"
        except (ValueError, TypeError, RecursionError):
            aside = unused_name(self.path.with_suffix(".damaged"))
            try:
                self.path.rename(aside)
            except OSError as error:
                return None, f"The settings file is damaged, and cannot be moved: {error.strerror}"
            return None, f"The settings file was damaged. It is kept as {aside}"


def _latest(paths: list[str]) -> list[str]:
    return list(dict.fromkeys(paths))[:MOST_RECENT]


def _checked(saved: Preferences) -> Preferences:
    def is_list(values: object, *kinds: type) -> bool:
        return type(values) is list and all(type(value) in kinds for value in values)

    defaults = asdict(Preferences())
    sound = (
        all(type(value) is type(defaults[name]) for name, value in vars(saved).items())
        and saved.format == FORMAT
        and 0 <= saved.volume <= 10
        and all(type(ticks) is int and 0 < ticks < 2**32 for ticks in saved.best_ticks.values())
        and all(action not in FIXED and is_list(keys, str) for action, keys in saved.keys.items())
        and is_list([*saved.gems.values(), *saved.window], int)
        and is_list(saved.recent, str)
        and all(is_list(place, int, float) for place in (saved.last_flag, *saved.last_gems))
        and len(saved.window) in (0, 4)
        and all(abs(number) < 2**16 for number in saved.window)
    )
    if not sound:
        raise ValueError("not what PreferencesFile.save writes")
    return saved
