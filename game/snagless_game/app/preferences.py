"""The player's settings and progress, kept in their own config folder."""

import json
import os
import re
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, TypedDict, get_args, get_origin

from platformdirs import user_config_path

from snagless_game.app import released
from snagless_game.app.actions import ACTIONS, FIXED, bindings, key_label
from snagless_game.app.campaign import SHIPPED
from snagless_game.level import LevelError
from snagless_game.saving import make_folder, unused_name, write_atomically

FORMAT = 2
MOST_RECENT = 10

Keys = dict[str, list[str]]  # by action


def default_path() -> Path:
    return user_config_path("snagless", appauthor=False) / "settings.json"


class Bookmark(TypedDict):
    """Where play stopped in a campaign. Positions are in tiles."""

    level: str  # the file's name; empty before the first is played and after the last is won
    flag: list[float]
    gems: list[list[float]]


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
    keys: Keys = field(default_factory=dict)  # only for actions that the player has rebound
    recent: list[str] = field(default_factory=list)  # paths, the latest first
    best_ticks: dict[str, int] = field(default_factory=dict)  # by the fingerprint of a layout
    gems: dict[str, int] = field(default_factory=dict)  # the most found in each level that was won
    places: dict[str, Bookmark] = field(default_factory=dict)  # for each campaign that was opened
    last_campaign: str = SHIPPED.key

    def keys_of(self, action: str) -> list[str]:
        return list(bindings(self.keys)[action])

    def label(self, action: str) -> str:
        """Return the label of the action's first key."""
        return next(map(key_label, self.keys_of(action)), "(no key)")

    def name_keys(self, text: str) -> str:
        """Replace each `{action}` in the text with the label of its key."""
        return re.sub(r"{(\w+)}", lambda m: self.label(m[1]) if m[1] in ACTIONS else m[0], text)

    def action_of(self, key: str) -> str | None:
        return next((action for action, keys in bindings(self.keys).items() if key in keys), None)

    def bind(self, action: str, key: str) -> None:
        """Make this the action's first key. If another action had it, the two swap keys."""
        loser, old = self.action_of(key), self.keys_of(action)
        if loser in FIXED:
            return
        if loser and loser != action:
            self.keys[loser] = [k for k in self.keys_of(loser) if k != key] + old[:1]
        kept = old if loser == action else old[1:]
        self.keys[action] = [key, *(k for k in kept if k != key)]


class PreferencesFile:
    """Games that run at once share the file, so each writes only what it has changed."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._known = asdict(Preferences())  # as this game last read or wrote them

    def load(self) -> tuple[Preferences, str]:
        """Return the saved preferences and no message, or the defaults and why they are used."""
        saved, trouble = self._read()
        self._known = asdict(saved or Preferences())
        return saved or Preferences(), trouble

    def save(self, ours: Preferences) -> None:
        theirs, trouble = self._read()
        if trouble and os.path.lexists(self.path):
            raise LevelError(self.path, "cannot read it, so it is not written over")
        theirs = theirs or ours
        for layout, ticks in theirs.best_ticks.items():
            ours.best_ticks[layout] = min(ticks, ours.best_ticks.get(layout, ticks))
        for level, gems in theirs.gems.items():
            ours.gems[level] = max(gems, ours.gems.get(level, gems))
        ours.recent = list(dict.fromkeys(ours.recent + theirs.recent))[:MOST_RECENT]
        known, now = self._known, asdict(ours)
        merged = _with_changes(asdict(theirs), known, now) | {
            "best_ticks": now["best_ticks"],
            "gems": now["gems"],
            "places": _with_changes(theirs.places, known["places"], now["places"]),
            "keys": _with_rebindings(theirs.keys, known["keys"], now["keys"]),
        }
        make_folder(self.path.parent)
        write_atomically(self.path, json.dumps(merged, indent=2) + "\n")
        self._known = now

    def _read(self) -> tuple[Preferences | None, str]:
        try:
            saved = json.loads(self.path.read_bytes())
            if saved.get("format", 1) == 1:
                saved = released.migrated(saved, SHIPPED.key)
            return _checked(Preferences(**saved)), ""
        except FileNotFoundError:
            return None, ""
        except OSError as error:
            return None, f"Cannot read {self.path}: {error.strerror}"
        except (ValueError, TypeError, AttributeError, RecursionError):
            aside = unused_name(self.path.with_suffix(".damaged"))
            try:
                self.path.rename(aside)
            except OSError as error:
                return None, f"The settings file is damaged, and cannot be moved: {error.strerror}"
            return None, f"The settings file was damaged. It is kept as {aside}"


def _with_changes(
    theirs: dict[str, Any], before: dict[str, Any], now: dict[str, Any]
) -> dict[str, Any]:
    """Apply to the file's entries whatever this game has added, changed or removed."""
    removed = before.keys() - now.keys()
    kept = {name: value for name, value in theirs.items() if name not in removed}
    return kept | {name: value for name, value in now.items() if value != before.get(name)}


def _with_rebindings(theirs: Keys, before: Keys, now: Keys) -> Keys:
    """Apply this game's new keys to the file's, and take each from any action that had it."""
    taken = {key for action, keys in now.items() if keys != before.get(action) for key in keys}
    spared = {action: [key for key in keys if key not in taken] for action, keys in theirs.items()}
    return _with_changes(spared, before, now)


def _checked(saved: Preferences) -> Preferences:
    """Raise ValueError if a value has the wrong type or is out of range."""
    is_valid = (
        _has_type(asdict(saved), Preferences)
        and saved.format == FORMAT
        and 0 <= saved.volume <= 10
        and all(0 < ticks < 2**32 for ticks in saved.best_ticks.values())
        and not saved.keys.keys() & FIXED
        and len(saved.window) in (0, 4)
        and all(abs(number) < 2**16 for number in saved.window)
    )
    if not is_valid:
        raise ValueError("not what PreferencesFile.save writes")
    return saved


def _has_type(value: Any, hint: Any) -> bool:
    """Return True if a value read from JSON matches a type annotation."""
    if fields := getattr(hint, "__annotations__", None):  # a dataclass or a TypedDict
        return value.keys() == fields.keys() and all(_has_type(value[n], fields[n]) for n in fields)
    if container := get_origin(hint):  # a list or a dict
        items = value.values() if container is dict else value
        return type(value) is container and all(_has_type(v, get_args(hint)[-1]) for v in items)
    return type(value) is hint or (hint, type(value)) == (float, int)
