"""The editor's one table of keys, from which its toolbar, hints and help are made."""

from typing import NamedTuple

import pygame

from snagless_game.app.actions import key_label
from snagless_game.app.preferences import Preferences


class Key(NamedTuple):
    name: str
    help: str
    chords: tuple[str, ...] = ()  # with none, it is the game's action of this name
    shown: str = ""  # in place of the chords, with the game's actions in braces

    def label(self, preferences: Preferences) -> str:
        if self.shown or not self.chords:
            return preferences.name_keys(self.shown or f"{{{self.name}}}")
        return "+".join(map(key_label, self.chords[0].split("+")))


SIDES = ("left", "right", "up", "down")
GROUPS = {
    "Tools": (
        Key("paint", "paint", ("1",)),
        Key("erase", "erase", ("2",)),
        Key("rectangle", "rectangle", ("3",)),
        Key("fill", "fill", ("4",)),
        Key("pick", "pick", ("5",)),
    ),
    "Brush": (
        Key("sample", "take what is under the cursor", ("q",)),
        Key("previous", "previous in the palette"),
        Key("next", "next in the palette"),
        Key("rub", "erase with any tool", shown="Right button"),
    ),
    "View": (
        Key("pan", "pan; or drag with the middle button", shown="{left} {right} {up} {down}"),
        Key("zoom in", "zoom in; or the wheel", ("=", "+", "shift+=", "[+]")),
        Key("zoom out", "zoom out", ("-", "[-]")),
        Key("strategy", "next strategy"),
        Key("colliders", "shapes"),
    ),
    "Level": (
        Key("undo", "undo", ("ctrl+z",)),
        Key("redo", "redo", ("ctrl+y", "ctrl+shift+z")),
        Key("save", "save", ("ctrl+s",)),
        Key(
            "grow",
            "grow that side; or drag the edge",
            tuple(f"ctrl+{s}" for s in SIDES),
            "Ctrl+arrow",
        ),
        Key("shrink", "shrink it", tuple(f"ctrl+shift+{s}" for s in SIDES), "Ctrl+Shift+arrow"),
    ),
    "Play": (
        Key("edit", "test from the cursor"),
        Key("test", "test from the spawn", shown="Shift+{edit}"),
        Key("menu", "back to where the player was"),
        Key("help", "help"),
    ),
}
KEYS = {key.name: key for group in GROUPS.values() for key in group}
HINTS = ("edit", "save", "undo", "colliders", "help")

_COMMANDS = {chord: key.name for key in KEYS.values() for chord in key.chords}


def command_of(event: pygame.event.Event) -> str | None:
    """What a key press means. Command, on a Mac, counts as Ctrl."""
    held = {"ctrl+": pygame.KMOD_CTRL | pygame.KMOD_GUI, "shift+": pygame.KMOD_SHIFT}
    prefix = "".join(name for name, bits in held.items() if event.mod & bits)
    return _COMMANDS.get(prefix + pygame.key.name(event.key))
