"""The one table of keys. Help, signs, rebinding and the manual are all made from it."""

from dataclasses import dataclass

import pygame

from snagless.controls import Controls


@dataclass(frozen=True)
class Action:
    name: str
    help: str
    keys: tuple[str, ...]  # as SDL names them
    pad: int | None = None
    control: Controls = Controls.NONE


GROUPS = {
    "Move": (
        Action("left", "left", ("left", "a"), pygame.CONTROLLER_BUTTON_DPAD_LEFT, Controls.LEFT),
        Action(
            "right", "right", ("right", "d"), pygame.CONTROLLER_BUTTON_DPAD_RIGHT, Controls.RIGHT
        ),
        Action("up", "climb, aim up", ("up", "w"), pygame.CONTROLLER_BUTTON_DPAD_UP, Controls.UP),
        Action(
            "down",
            "aim down; with jump, drop",
            ("down", "s"),
            pygame.CONTROLLER_BUTTON_DPAD_DOWN,
            Controls.DOWN,
        ),
        Action("jump", "jump", ("space", "z"), pygame.CONTROLLER_BUTTON_A, Controls.JUMP),
        Action("dig", "dig", ("x", "j"), pygame.CONTROLLER_BUTTON_X, Controls.DIG),
        Action("throw", "throw a flame", ("c", "k"), pygame.CONTROLLER_BUTTON_B, Controls.THROW),
    ),
    "Seams": (
        Action("merge", "merged or per-tile", ("m",), pygame.CONTROLLER_BUTTON_Y),
        Action("guard", "seam guard", ("g",), pygame.CONTROLLER_BUTTON_LEFTSHOULDER),
        Action("strategy", "next strategy", ("n",), pygame.CONTROLLER_BUTTON_RIGHTSHOULDER),
        Action("round", "box or circle player", ("b",)),
        Action("compare", "side by side", ("tab",), pygame.CONTROLLER_BUTTON_BACK),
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
        Action("confirm", "choose", ("return", "enter")),
        Action("menu", "menu, back", ("escape",), pygame.CONTROLLER_BUTTON_START),
    ),
}
ACTIONS = {action.name: action for group in GROUPS.values() for action in group}
FIXED = ("confirm", "menu")  # so that no rebinding can lock a player out of the menus

_KEY_LABELS = {
    "left": "←", "right": "→", "up": "↑", "down": "↓",
    "escape": "Esc", "return": "Enter",
    "enter": "Pad Enter", "page up": "PgUp", "page down": "PgDn",
}  # fmt: skip


def key_label(key: str) -> str:
    return _KEY_LABELS.get(key, key.title())
