"""The editor's one table of commands, from which its buttons, hints and help are made."""

from typing import NamedTuple

import pygame

from snagless_game.app.actions import key_label
from snagless_game.app.keyboard import has_ctrl, has_key, in_place_of, key_name
from snagless_game.app.preferences import Preferences


class Command(NamedTuple):
    name: str
    help: str
    chords: tuple[str, ...] = ()  # if there is none, the key of the game's action of this name
    shown: str = ""  # to show in place of the chords; the game's actions go in braces
    short: str = ""  # on its button, if not its name

    def label(self, preferences: Preferences) -> str:
        if self.shown or not self.chords:
            return preferences.name_keys(self.shown or f"{{{self.name}}}")
        return "+".join(map(key_label, _on_layout(self.chords[0], preferences).split("+")))


DIRECTIONS = {"left": (-1, 0), "right": (1, 0), "up": (0, -1), "down": (0, 1)}  # x, y
GROUPS = {
    "Tools": (
        Command("paint", "paint", ("1",)),
        Command("erase", "erase; or the right button", ("2",)),
        Command("rectangle", "rectangle", ("3",)),
        Command("fill", "fill", ("4",)),
        Command("pick", "pick", ("5",)),
        Command("select", "select and move", ("6",)),
        Command("sample", "brush from under the cursor", ("q",)),
        Command("previous", "previous in the palette"),
        Command("next", "next in the palette"),
    ),
    "Selection": (
        Command("all", "select all", ("ctrl+a",)),
        Command("copy", "copy, as text", ("ctrl+c",)),
        Command("cut", "cut", ("ctrl+x",)),
        Command("paste", "paste", ("ctrl+v",)),
        Command("mirror", "mirror", ("ctrl+f",)),
        Command("flip", "turn upside down", ("ctrl+shift+f",)),
        Command("delete", "delete", ("delete", "backspace")),
    ),
    "Show": (
        Command("colliders", "shapes", short="shapes"),
        Command("lighting", "lighting", short="light"),
        Command("jumps", "jumps from the cursor", ("7",)),
        Command("trail", "the last run's trail", ("8",)),
        Command("problem", "the next problem", ("9",)),
        Command("pan", "pan; or middle button", shown="{left} {right} {up} {down}"),
        Command("zoom in", "zoom in; or the wheel", ("=", "+", "shift+=", "[+]")),
        Command("zoom out", "zoom out", ("-", "[-]")),
    ),
    "Level": (
        Command("tune", "name, light, movement", short="level"),
        Command("undo", "undo", ("ctrl+z",)),
        Command("redo", "redo", ("ctrl+y", "ctrl+shift+z")),
        Command("save", "save", ("ctrl+s",)),
        Command("save as", "save as", ("ctrl+shift+s",)),
        Command(
            "grow", "grow; or drag an edge", tuple(f"ctrl+{s}" for s in DIRECTIONS), "Ctrl+arrow"
        ),
        Command(
            "shrink", "shrink", tuple(f"ctrl+shift+{s}" for s in DIRECTIONS), "Ctrl+Shift+arrow"
        ),
    ),
    "Play": (
        Command("edit", "test from the cursor", short="test"),
        Command("test", "test from the spawn", shown="Shift+{edit}"),
        Command("menu", "deselect; back to play", short="done"),
        Command("strategy", "next strategy"),
        Command("merge", "merged or per-tile"),
        Command("guard", "seam guard"),
        Command("help", "help"),
    ),
}
COMMANDS = {command.name: command for group in GROUPS.values() for command in group}
TOOLS = ("paint", "erase", "rectangle", "fill", "pick", "select")


def command_of(event: pygame.event.Event, preferences: Preferences) -> str | None:
    """What a key press means, unless it is one of the game's actions."""
    prefix = "ctrl+" if has_ctrl(event) else ""
    if event.mod & pygame.KMOD_SHIFT:
        prefix += "shift+"
    names = {_on_layout(c, preferences): k.name for k in COMMANDS.values() for c in k.chords}
    key = key_name(event)
    # On some layouts a digit needs Shift.
    return names.get(prefix + key) or (names.get(key) if key.isdigit() else None)


def _on_layout(chord: str, preferences: Preferences) -> str:
    """The chord itself, unless this layout lacks its key or moves the player with it.

    Then it is the key that is in the same place as on a US keyboard.
    """
    usable = has_key(chord) and preferences.action_of(chord) not in DIRECTIONS
    return chord if usable else in_place_of(chord)
