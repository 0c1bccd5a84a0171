"""The system's clipboard, through SDL, because `pygame.scrap` garbles text on Windows."""

import ctypes

from snagless_game.app.sdl import sdl


def put_text(text: str) -> bool:
    """Put text on the clipboard. Return False if there is no clipboard."""
    return not sdl.SDL_SetClipboardText(text.encode(errors="replace"))


def get_text() -> str:
    """Return the clipboard's text, or an empty string if it holds none."""
    address = sdl.SDL_GetClipboardText()
    text = ctypes.string_at(address).decode(errors="replace") if address else ""
    sdl.SDL_free(address)
    return text.replace("\r\n", "\n")
