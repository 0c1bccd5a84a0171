"""Names for keys, on any keyboard layout.

A key is named for what is printed on it, so Ctrl+Z is where other programs have it. The top row
is named for its digits, and a layout with no Latin letters is named as a US keyboard is.
"""

from functools import cache
from string import ascii_lowercase

import pygame

from snagless_game.app.sdl import sdl

# The name of each key by its scancode, which is its position on the keyboard.
US_LAYOUT = {
    **dict(enumerate(ascii_lowercase + "1234567890", pygame.KSCAN_A)),
    **dict(enumerate("-=[]\\", pygame.KSCAN_MINUS)),
    **dict(enumerate(";'`,./", pygame.KSCAN_SEMICOLON)),
}
_POSITIONS = {name: scancode for scancode, name in US_LAYOUT.items()}


@cache
def layout() -> dict[int, str]:
    """Name each character key, by scancode. Clear the cache when the layout changes."""
    printed = {scancode: _printed_on(scancode) for scancode in US_LAYOUT}
    if not set(ascii_lowercase) <= set(printed.values()):
        return US_LAYOUT
    return printed | {scancode: name for scancode, name in US_LAYOUT.items() if name.isdigit()}


def key_name(event: pygame.event.Event) -> str:
    """Name the key of a KEYDOWN or KEYUP: "z", "1", "left", "page up", "[+]"."""
    name = layout().get(event.scancode) or pygame.key.name(event.key)
    return name or _printed_on(event.scancode)


def has_ctrl(event: pygame.event.Event) -> bool:
    """Return True if Ctrl or Cmd is held without Alt. Windows reports AltGr as Ctrl+Alt."""
    is_held = event.mod & (pygame.KMOD_CTRL | pygame.KMOD_GUI)
    return bool(is_held and not event.mod & pygame.KMOD_ALT)


def in_place_of(us_key: str) -> str:
    """Return the key that this layout has in the position of a US keyboard's key."""
    return layout()[_POSITIONS[us_key]] if us_key in _POSITIONS else us_key


def has_key(name: str) -> bool:
    """Return False if this layout needs Shift or AltGr for the character, or lacks it."""
    return name not in _POSITIONS or name in layout().values()


def _printed_on(scancode: int) -> str:
    code = sdl.SDL_GetKeyFromScancode(scancode)
    return chr(code).lower() if ord(" ") < code < 0x10000 else f"key {scancode}"
