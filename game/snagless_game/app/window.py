"""The real window, and the loop that paces an App in it."""

import ctypes
import os
from collections.abc import Callable
from math import ceil

import pygame
from pygame._sdl2 import video

from snagless_game.app.preferences import Preferences, default_path
from snagless_game.app.scaling import SIZE, fit
from snagless_game.app.sdl import sdl
from snagless_game.app.shell import App
from snagless_game.level import LevelError
from snagless_game.view.sprites import image
from snagless_game.view.surfaces import black

MOST_FRAMES_PER_SECOND = 240  # where the display gives no vertical sync
DESKTOP_SHARE = 0.8  # the most that a first window takes of the desktop's width and height
MINIMIZED, MAXIMIZED, HIGH_DPI = 0x40, 0x80, 0x2000  # SDL_WindowFlags
MOST_SMOOTHED = 2.5  # the largest scale that is smoothed without a graphics card
GL_RENDERER = 0x1F01
BLIND_DRIVERS = ("offscreen", "dummy")  # SDL falls back on these and shows nothing
NO_DISPLAY = (
    "there is no display to open a window on. These commands need none: check, export, replay, "
    "bench, compare --report DIR, and play --frames N --screenshot PNG"
)


def run(start: Callable[[App], object]) -> None:
    """Open the window, let `start` push the first screens, and loop until they are gone."""
    # Without this, Windows blurs the window by stretching it to the display's scale.
    os.environ.setdefault("SDL_WINDOWS_DPI_AWARENESS", "permonitorv2")
    try:
        pygame.display.init()
    except pygame.error as error:
        raise LevelError("snagless", NO_DISPLAY) from error
    if pygame.display.get_driver() in BLIND_DRIVERS:
        raise LevelError("snagless", NO_DISPLAY)
    app, clock = App(black(SIZE), default_path()), pygame.time.Clock()
    window = Window(app.preferences)
    app.surface, app.present = window.surface, window.present
    try:
        start(app)
        while app.screens:
            seconds, events = clock.tick(MOST_FRAMES_PER_SECOND) / 1000, window.events()
            app.surface = window.surface
            app.frame(seconds, events)
            window.present()
    finally:
        app.quit()  # even after Ctrl+C, so that unsaved work is kept


class Window:
    """Shows `surface`, which `events` replaces when the window changes shape."""

    def __init__(self, preferences: Preferences) -> None:
        self._preferences, self._fullscreen = preferences, False
        place = _opening_place(preferences.window)
        self._open(place)
        if _is_emulated_gl():  # SDL's own software renderer is three to four times as quick
            del self._renderer
            self._window.destroy()
            sdl.SDL_SetHint(b"SDL_RENDER_DRIVER", b"software")
            sdl.SDL_SetHint(b"SDL_FRAMEBUFFER_ACCELERATION", b"0")
            self._open(place)
        sdl.SDL_SetWindowMinimumSize(sdl.SDL_GetWindowFromID(self._window.id), *SIZE)  # for text
        self._is_software = sdl.SDL_GetHint(b"SDL_RENDER_DRIVER") == b"software"
        self._window.set_icon(image("icon"))
        self._window.show()
        self._window.position = place.topleft  # again, now that SDL knows the title bar's height
        self._renderer.draw_color = pygame.Color("black")
        if preferences.maximized:
            self._window.maximize()
        self._fit = fit((0, 0))
        self._follow_window()

    def events(self) -> list[pygame.event.Event]:
        """The waiting events, with the mouse's place in the picture's pixels."""
        events = pygame.event.get()
        self._follow_window()
        for event in events:
            if event.type in (pygame.MOUSEMOTION, pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP):
                # SDL gives it in the window's units, which at high DPI are several pixels each.
                width, _ = self._window.size
                density = self._renderer.get_viewport().width / width
                event.pos = self._fit.to_picture(event.pos[0] * density, event.pos[1] * density)
            elif event.type in (pygame.WINDOWMOVED, pygame.WINDOWSIZECHANGED):
                self._remember_place()
        return events

    def present(self) -> None:
        """Between whole scales, magnify to the next one and shrink that smoothly.

        Every pixel is then the same size, and only the line where two meet is blended.
        """
        renderer, picture = self._renderer, self._picture
        picture.update(self.surface)
        if self._magnified:
            renderer.target = self._magnified
            picture.draw()
            renderer.target, picture = None, self._magnified
        if not self._fit.area.contains(renderer.get_viewport()):
            renderer.clear()
        picture.draw(dstrect=self._fit.area)
        renderer.present()

    def _open(self, place: pygame.Rect) -> None:
        # pygame's own `allow_highdpi` sets no flag, so teach it pygame-ce's keyword, which does.
        getattr(video.Window, "_kwarg_to_flag", {})["allow_high_dpi"] = HIGH_DPI
        self._window = video.Window(
            "Snagless", place.size, place.topleft, resizable=True, hidden=True, allow_high_dpi=True
        )
        self._renderer = video.Renderer(self._window, vsync=True)

    def _follow_window(self) -> None:
        if self._fullscreen != self._preferences.fullscreen:
            self._fullscreen = self._preferences.fullscreen
            if self._fullscreen:
                self._window.set_fullscreen(desktop=True)
            else:
                self._window.set_windowed()
        wanted = fit(self._renderer.get_viewport().size, self._preferences.whole_pixels)
        if wanted == self._fit:
            return
        self._fit, self.surface = wanted, black(wanted.size)
        self._picture, self._magnified = self._texture(1, b"nearest", streaming=True), None
        # In software, smoothing triples the cost of a large window, where it matters least.
        if wanted.scale % 1 and (wanted.scale <= MOST_SMOOTHED or not self._is_software):
            self._magnified = self._texture(ceil(wanted.scale), b"linear", target=True)

    def _texture(self, scale: int, filtering: bytes, **access: bool) -> video.Texture:
        sdl.SDL_SetHint(b"SDL_RENDER_SCALE_QUALITY", filtering)
        return video.Texture(self._renderer, [side * scale for side in self._fit.size], **access)

    def _remember_place(self) -> None:
        flags = sdl.SDL_GetWindowFlags(sdl.SDL_GetWindowFromID(self._window.id))
        if not (self._fullscreen or flags & MINIMIZED):
            self._preferences.maximized = bool(flags & MAXIMIZED)
            if not self._preferences.maximized:
                self._preferences.window = [*self._window.position, *self._window.size]  # type: ignore[misc]


def _is_emulated_gl() -> bool:
    """Whether OpenGL is in use with no graphics card behind it, as in many virtual machines."""
    if not sdl.SDL_GL_GetCurrentContext():
        return False
    address = sdl.SDL_GL_GetProcAddress(b"glGetString")
    get_string = ctypes.CFUNCTYPE(ctypes.c_char_p, ctypes.c_uint)(address)
    return b"llvmpipe" in (get_string(GL_RENDERER) or b"")


def _opening_place(last: list[int]) -> pygame.Rect:
    """Where the window was last, if a display is still there; else the middle of the first."""
    desktops = []
    for display in range(pygame.display.get_num_displays()):
        bounds = (ctypes.c_int * 4)()
        sdl.SDL_GetDisplayUsableBounds(display, bounds)
        desktops.append(pygame.Rect(*bounds))
    if last and min(last[2:]) > 0:
        place = pygame.Rect(*last)
        for desktop in desktops:
            if desktop.collidepoint(place.center):
                return place.clamp(desktop).clip(desktop)
    scale = max(1, int(DESKTOP_SHARE * min(desktops[0].w / SIZE[0], desktops[0].h / SIZE[1])))
    return pygame.Rect(desktops[0].center, (0, 0)).inflate(SIZE[0] * scale, SIZE[1] * scale)
