"""The system's clipboard. `pygame.scrap` labels UTF-8 as UTF-16 on Windows, so SDL is asked."""

import ctypes

from snagless_game.app.sdl import sdl


def put_text(text: str) -> bool:
    """False if there is no clipboard to put it on."""
    return not sdl.SDL_SetClipboardText(text.encode(errors="replace"))


def get_text() -> str:
    """With every line ending as a newline. Empty if the clipboard holds no text."""
    address = sdl.SDL_GetClipboardText()
    text = ctypes.string_at(address).decode(errors="replace") if address else ""
    sdl.SDL_free(address)
    return text.replace("\r\n", "\n")
