"""The window on a display whose units are two pixels wide."""

import os
import shutil
import subprocess
import sys
import time

import pytest

OPENED = """
import pygame, subprocess
from snagless_game.app.preferences import Preferences
from snagless_game.app.sdl import sdl
from snagless_game.app.window import HIGH_DPI, Window

def main():
    pygame.display.init()
    window = Window(Preferences())
"""
FLAG = """
    print(bool(sdl.SDL_GetWindowFlags(sdl.SDL_GetWindowFromID(window._window.id)) & HIGH_DPI))
"""
CLICKED = """
    clicks = []
    while len(clicks) < 3:
        window.present()
        subprocess.run("xdotool mousemove 1001 501 click 1".split())
        clicks += [event.pos for event in window.events() if event.type == pygame.MOUSEBUTTONDOWN]
    print(window._fit.area.size, clicks[-1])
"""


def run(program, **environment):
    command, environment = (
        [sys.executable, "-c", f"{OPENED}{program}main()"],
        os.environ | environment,
    )
    return subprocess.check_output(command, env=environment, text=True, timeout=60).splitlines()[-1]


def test_sdl_is_asked_for_high_dpi():
    assert run(FLAG, SDL_VIDEODRIVER="dummy") == "True"


@pytest.mark.slow
@pytest.mark.skipif(
    not all(map(shutil.which, ["weston", "Xvfb", "xdotool"])), reason="needs Weston, Xvfb, xdotool"
)
def test_at_scale_2_every_pixel_is_drawn_and_the_mouse_lands_where_it_points(tmp_path):
    """Weston runs in a window that fills an X screen of 1920x1080, and scales by 2."""
    xvfb = ["Xvfb", "-displayfd", "1", "-screen", "0", "1920x1080x24"]
    weston = "weston -B x11-backend.so -S scaled --shell kiosk-shell.so --use-pixman --scale 2"
    with subprocess.Popen(xvfb, stdout=subprocess.PIPE, text=True) as server:
        desktop = {"DISPLAY": f":{server.stdout.readline().strip()}", "XDG_RUNTIME_DIR": tmp_path}
        command = f"{weston} --width 960 --height 540".split()
        with subprocess.Popen(command, env=os.environ | desktop) as compositor:
            try:
                while not (tmp_path / "scaled").exists() and compositor.poll() is None:
                    time.sleep(0.05)
                shown = run(CLICKED, SDL_VIDEODRIVER="wayland", WAYLAND_DISPLAY="scaled", **desktop)
            finally:
                compositor.terminate()
                server.terminate()
    assert shown == "(1920, 1080) (333, 166)"
