"""The window on a display whose units are two pixels wide."""

import os
import shutil
import subprocess
import sys
import time

import pytest

PROGRAM = """
import pygame
from snagless_game.app.preferences import Preferences
from snagless_game.app.sdl import sdl
from snagless_game.app.window import HIGH_DPI, Window

pygame.display.init()
window = Window(Preferences())
for _ in range(10):
    window.events(), window.present(), pygame.time.wait(20)
pygame.event.post(pygame.event.Event(pygame.MOUSEBUTTONDOWN, pos=(1000, 500)))
[click] = [event for event in window.events() if event.type == pygame.MOUSEBUTTONDOWN]
asked = sdl.SDL_GetWindowFlags(sdl.SDL_GetWindowFromID(window._window.id)) & HIGH_DPI
print(bool(asked), window._fit.area.size, click.pos)
del window
"""


def report(**environment):
    command, environment = [sys.executable, "-c", PROGRAM], os.environ | environment
    return subprocess.check_output(command, env=environment, text=True, timeout=60).splitlines()[-1]


def test_sdl_is_asked_for_high_dpi():
    assert report(SDL_VIDEODRIVER="dummy").startswith("True")


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("weston"), reason="needs the Weston compositor")
def test_at_scale_2_every_pixel_is_drawn_and_the_mouse_lands_where_it_points(tmp_path):
    desktop = {"XDG_RUNTIME_DIR": str(tmp_path), "WAYLAND_DISPLAY": "scaled"}
    command = "weston -B headless-backend.so -S scaled --shell kiosk-shell.so --use-pixman"
    size = "--width 1280 --height 720 --scale 2"
    with subprocess.Popen(f"{command} {size}".split(), env=os.environ | desktop) as weston:
        try:
            while not (tmp_path / "scaled").exists() and weston.poll() is None:
                time.sleep(0.05)
            assert report(SDL_VIDEODRIVER="wayland", **desktop) == "True (2560, 1440) (500, 250)"
        finally:
            weston.terminate()
