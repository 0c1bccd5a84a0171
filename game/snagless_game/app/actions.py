"""The table of actions and their default keys. Help, signs and rebinding are all made from it."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import lru_cache

import pygame

from snagless_game.app import keyboard
from snagless_game.controls import Controls


@dataclass(frozen=True)
class Action:
    name: str
    help: str
    keys: tuple[str, ...]  # on a US keyboard
    pad: str = ""  # the gamepad button, as PAD_BUTTONS names it
    control: Controls = Controls.NONE  # the button that it holds in the simulation


PAD_BUTTONS = {
    "Left": pygame.CONTROLLER_BUTTON_DPAD_LEFT,
    "Right": pygame.CONTROLLER_BUTTON_DPAD_RIGHT,
    "Up": pygame.CONTROLLER_BUTTON_DPAD_UP,
    "Down": pygame.CONTROLLER_BUTTON_DPAD_DOWN,
    "A": pygame.CONTROLLER_BUTTON_A,
    "B": pygame.CONTROLLER_BUTTON_B,
    "X": pygame.CONTROLLER_BUTTON_X,
    "Y": pygame.CONTROLLER_BUTTON_Y,
    "LB": pygame.CONTROLLER_BUTTON_LEFTSHOULDER,
    "RB": pygame.CONTROLLER_BUTTON_RIGHTSHOULDER,
    "Back": pygame.CONTROLLER_BUTTON_BACK,
    "Start": pygame.CONTROLLER_BUTTON_START,
}
GROUPS = {
    "Move": (
        Action("left", "run left", ("left", "a"), "Left", Controls.LEFT),
        Action("right", "run right", ("right", "d"), "Right", Controls.RIGHT),
        Action("up", "climb, aim up", ("up", "w"), "Up", Controls.UP),
        Action("down", "aim down; with jump, drop", ("down", "s"), "Down", Controls.DOWN),
        Action("jump", "jump", ("space", "z"), "A", Controls.JUMP),
        Action("dig", "dig", ("x", "j"), "X", Controls.DIG),
        Action("throw", "throw a flame", ("c", "k"), "B", Controls.THROW),
    ),
    "Seams": (
        Action("merge", "merged or per-tile", ("m",), "Y"),
        Action("guard", "seam guard", ("g",), "LB"),
        Action("strategy", "next strategy", ("n",), "RB"),
        Action("round", "box or circle player", ("b",)),
        Action("compare", "side by side", ("tab",), "Back"),
        Action("cures", "folk cures, side by side", ("f",)),
    ),
    "Look closer": (
        Action("colliders", "colliders", ("o",)),
        Action("seams", "exposed seams", ("i",)),
        Action("lighting", "lighting", ("l",)),
        Action("canvas", "the light canvas", ("v",)),
        Action("graph", "performance graph", ("f3",)),
        Action("freeze", "freeze time", ("p",)),
        Action("step", "step one tick", (".",)),
        Action("slow", "slow motion", (",",)),
    ),
    "Level": (
        Action("edit", "editor", ("e",)),
        Action("tune", "tune movement", ("t",)),
        Action("layers", "an imported map's layers", ("f4",)),
        Action("reload", "reload the file", ("f5",)),
        Action("flag", "back to the last flag", ("backspace",)),
        Action("restart", "restart the level", ("r",)),
        Action("previous", "previous level", ("page up", "[")),
        Action("next", "next level", ("page down", "]")),
    ),
    "Game": (
        Action("help", "help", ("h", "f1")),
        Action("mute", "mute", ("f8",)),
        Action("fullscreen", "full screen", ("f11",)),
        Action("confirm", "choose", ("return",)),
        Action("menu", "menu, back", ("escape",), "Start"),
    ),
}
ACTIONS = {action.name: action for group in GROUPS.values() for action in group}
CHOOSING, GOING_BACK = ("confirm", "jump"), ("menu", "throw")  # in menus; A and B on a gamepad
FIXED = ("confirm", "menu")  # these cannot be rebound, or a player could lose the menus

_KEY_LABELS = {
    "left": "←", "right": "→", "up": "↑", "down": "↓",
    "escape": "Esc", "return": "Enter", "page up": "PgUp", "page down": "PgDn",
    "ß": "ß",  # str.title() would make it "Ss"
}  # fmt: skip


def key_label(key: str) -> str:
    return _KEY_LABELS.get(key, key.title())


def bindings(chosen: Mapping[str, list[str]]) -> Mapping[str, list[str]]:
    """Return each action's keys on this keyboard layout, given those that the player has chosen."""
    frozen = tuple((action, tuple(keys)) for action, keys in chosen.items() if action in ACTIONS)
    return _bindings(frozen, tuple(keyboard.layout().values()))


@lru_cache(maxsize=1)
def _bindings(
    chosen: tuple[tuple[str, tuple[str, ...]], ...], layout: tuple[str, ...]
) -> dict[str, list[str]]:
    """Give each action that the player has not rebound those of its default keys that are free.

    Movement goes by the keys' positions, and other actions by their letters. An action that is
    left with no key gets a spare one.
    """
    bound = {action: list(keys) for action, keys in chosen}

    def free(keys: Iterable[str]) -> list[str]:
        return [key for key in keys if not any(key in taken for taken in bound.values())]

    for action in ACTIONS.values():  # movement comes first
        if action.name not in bound:
            by_position = map(keyboard.in_place_of, action.keys)
            by_letter = filter(keyboard.has_key, action.keys)
            bound[action.name] = free(by_position if action.control else by_letter)
    for action in ACTIONS.values():
        if not bound[action.name]:
            spare = (key for key in layout if not key.isdigit())
            bound[action.name] = free([*map(keyboard.in_place_of, action.keys), *spare])[:1]
    return bound
