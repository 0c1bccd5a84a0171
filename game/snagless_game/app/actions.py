"""The one table of keys. Help, signs and rebinding are all made from it."""

from dataclasses import dataclass

import pygame

from snagless_game.controls import Controls


@dataclass(frozen=True)
class Action:
    name: str
    help: str
    keys: tuple[str, ...]  # as SDL names them
    pad: str = ""  # a key of PAD_BUTTONS
    control: Controls = Controls.NONE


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
        Action("left", "left", ("left", "a"), "Left", Controls.LEFT),
        Action("right", "right", ("right", "d"), "Right", Controls.RIGHT),
        Action("up", "climb, aim up", ("up", "w"), "Up", Controls.UP),
        Action("down", "aim down; + jump drops", ("down", "s"), "Down", Controls.DOWN),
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
        Action("reload", "reload the file", ("f5",)),
        Action("restart", "restart", ("r",)),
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
CHOOSING, GOING_BACK = ("confirm", "jump"), ("menu", "throw")  # in menus, for gamepads too
FIXED = ("confirm", "menu")  # so that no rebinding can lock a player out of the menus

_KEY_LABELS = {
    "left": "←", "right": "→", "up": "↑", "down": "↓",
    "escape": "Esc", "return": "Enter", "page up": "PgUp", "page down": "PgDn",
}  # fmt: skip


def key_label(key: str) -> str:
    return _KEY_LABELS.get(key, key.title())
