"""The SDL that pygame has loaded, for the few calls that pygame lacks or gets wrong."""

import ctypes
import sys

import pygame.base

# Except on Windows, a library's symbols are found through any module that links to it.
sdl = ctypes.CDLL("SDL2.dll" if sys.platform == "win32" else pygame.base.__file__)
sdl.SDL_GetClipboardText.restype = sdl.SDL_GetWindowFromID.restype = ctypes.c_void_p
sdl.SDL_GL_GetCurrentContext.restype = sdl.SDL_GL_GetProcAddress.restype = ctypes.c_void_p
sdl.SDL_SetWindowMinimumSize.argtypes = [ctypes.c_void_p, ctypes.c_int, ctypes.c_int]
sdl.SDL_free.argtypes = sdl.SDL_GetWindowFlags.argtypes = [ctypes.c_void_p]
sdl.SDL_GetHint.restype = ctypes.c_char_p
