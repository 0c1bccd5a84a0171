"""Keyboards and gamepads, turned into named actions and the simulation's Controls."""

import pygame
from pygame._sdl2 import controller

from snagless_game.app import keyboard
from snagless_game.app.actions import ACTIONS, CHOOSING, GOING_BACK, PAD_BUTTONS
from snagless_game.app.preferences import Preferences
from snagless_game.controls import Controls

STICK_ON, STICK_OFF = 16000, 11000  # of 32767; the gap stops a resting thumb from chattering
STICK_ACTIONS = {
    pygame.CONTROLLER_AXIS_LEFTX: ("left", "right"),
    pygame.CONTROLLER_AXIS_LEFTY: ("up", "down"),
}
PAD_ACTIONS = {PAD_BUTTONS[action.pad]: action.name for action in ACTIONS.values() if action.pad}
MODIFIERS = {
    "left ctrl": pygame.KMOD_LCTRL,
    "right ctrl": pygame.KMOD_RCTRL,
    "left alt": pygame.KMOD_LALT,
    "right alt": pygame.KMOD_RALT,
    "left meta": pygame.KMOD_LGUI,
    "right meta": pygame.KMOD_RGUI,
}

Source = tuple[int | None, str]  # a gamepad's id (None for the keyboard), and a key, button or axis


class Devices:
    def __init__(self, preferences: Preferences) -> None:
        self._preferences = preferences
        self._held: dict[Source, str] = {}
        self._tapped = Controls.NONE  # pressed since the last tick, even if let go again
        self._pads: list[controller.Controller] = []
        controller.init()

    def translate(self, event: pygame.event.Event) -> str | None:
        """Track what an event presses or releases. Return the action that it starts, if any."""
        match event.type:
            case pygame.KEYDOWN | pygame.KEYUP:
                action = self._action_of_key(event) if event.type == pygame.KEYDOWN else None
                # Held keys go by position, so that a release is seen even if the layout changed.
                return self._set((None, f"key {event.scancode or event.key}"), action)
            case pygame.KEYMAPCHANGED:
                keyboard.layout.cache_clear()
            case pygame.CONTROLLERBUTTONDOWN | pygame.CONTROLLERBUTTONUP:
                pressed = event.type == pygame.CONTROLLERBUTTONDOWN
                action = PAD_ACTIONS.get(event.button) if pressed else None
                return self._set((event.instance_id, f"button {event.button}"), action)
            case pygame.CONTROLLERAXISMOTION if event.axis in STICK_ACTIONS:
                source = event.instance_id, f"axis {event.axis}"
                tilted = abs(event.value) > (STICK_OFF if source in self._held else STICK_ON)
                action = STICK_ACTIONS[event.axis][event.value > 0] if tilted else None
                return self._set(source, action)
            case pygame.CONTROLLERDEVICEADDED if controller.is_controller(event.device_index):
                self._pads.append(controller.Controller(event.device_index))
            case pygame.CONTROLLERDEVICEREMOVED:
                self._pads = [pad for pad in self._pads if pad.attached()]
                self._held = {s: a for s, a in self._held.items() if s[0] != event.instance_id}
        return None

    def is_held(self, action: str) -> bool:
        return action in self._held.values()

    def controls(self) -> Controls:
        """Return the buttons for the next tick. A tap that fell between two ticks still counts."""
        controls, self._tapped = self._tapped, Controls.NONE
        for action in self._held.values():
            controls |= ACTIONS[action].control
        return controls

    def forget_presses(self) -> None:
        """Forget the press that closed a menu, so that it is not also a jump or a throw."""
        self._tapped = Controls.NONE
        self._held = {s: a for s, a in self._held.items() if a not in CHOOSING + GOING_BACK}

    def _action_of_key(self, event: pygame.event.Event) -> str | None:
        """Return a key's action, unless it is part of a system shortcut such as Cmd+M or Alt+Tab.

        A modifier that is itself bound to an action, as when Ctrl is jump, makes no shortcut.
        """
        action_of = self._preferences.action_of
        if any(event.mod & bit and not action_of(key) for key, bit in MODIFIERS.items()):
            return None
        return action_of(keyboard.key_name(event))

    def _set(self, source: Source, action: str | None) -> str | None:
        """Note which action a key or button now holds, and return it if that is new."""
        before = self._held.pop(source, None)
        if action is None:
            return None
        self._held[source] = action
        self._tapped |= ACTIONS[action].control
        return action if action != before else None
