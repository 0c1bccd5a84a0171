"""The player's settings and best times, kept in their own config folder."""

import json
import re
from dataclasses import asdict, dataclass, field
from pathlib import Path

from platformdirs import user_config_path

from snagless_game.app.actions import ACTIONS, FIXED, key_label
from snagless_game.level import LevelError
from snagless_game.saving import unused_name, write_atomically

FORMAT = 1


def default_path() -> Path:
    return user_config_path("snagless", appauthor=False) / "settings.json"


@dataclass
class Preferences:
    format: int = FORMAT
    volume: int = 7  # of 10
    muted: bool = False
    calm: bool = False  # no flicker or shake
    fullscreen: bool = False
    keys: dict[str, list[str]] = field(default_factory=dict)  # only those that were changed
    best_ticks: dict[str, int] = field(default_factory=dict)

    def keys_of(self, action: str) -> list[str]:
        return self.keys.get(action, list(ACTIONS[action].keys))

    def label(self, action: str) -> str:
        """The action's first key, as printed on it."""
        return next(map(key_label, self.keys_of(action)), "(no key)")

    def name_keys(self, text: str) -> str:
        """A sign's text, with each `{action}` replaced by its key."""
        return re.sub(r"{(\w+)}", lambda m: self.label(m[1]) if m[1] in ACTIONS else m[0], text)

    def action_of(self, key: str) -> str | None:
        return next((action for action in ACTIONS if key in self.keys_of(action)), None)

    def bind(self, action: str, key: str) -> None:
        """Make this the action's first key. An action that loses it gets the old one instead."""
        loser, old = self.action_of(key), self.keys_of(action)
        if loser in FIXED:
            return
        if loser and loser != action:
            self.keys[loser] = [k for k in self.keys_of(loser) if k != key] + old[:1]
        self.keys[action] = [key, *(k for k in old[loser != action :] if k != key)]

    def save(self, path: Path) -> None:
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise LevelError(path, f"cannot write it: {error.strerror}") from error
        write_atomically(path, json.dumps(asdict(self), indent=2) + "\n")


def load(path: Path) -> tuple[Preferences, str]:
    """The saved preferences or else the defaults, and what to tell the player, if anything."""
    try:
        return _checked(Preferences(**json.loads(path.read_bytes()))), ""
    except FileNotFoundError:
        return Preferences(), ""
    except (OSError, ValueError, TypeError, RecursionError):
        aside = unused_name(path.with_suffix(".damaged"))
        try:
            path.rename(aside)
        except OSError as error:
            return Preferences(), f"Cannot read {path}: {error.strerror}"
        return Preferences(), f"The settings file was damaged. It is kept as {aside}"


def _checked(saved: Preferences) -> Preferences:
    defaults = asdict(Preferences())
    sound = (
        all(type(value) is type(defaults[name]) for name, value in vars(saved).items())
        and saved.format == FORMAT
        and 0 <= saved.volume <= 10
        and all(type(ticks) is int and 0 < ticks < 2**32 for ticks in saved.best_ticks.values())
        and all(
            action not in FIXED and type(keys) is list and all(type(key) is str for key in keys)
            for action, keys in saved.keys.items()
        )
    )
    if not sound:
        raise ValueError("not what Preferences.save writes")
    return saved
