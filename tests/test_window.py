"""The real window under Xvfb, with real key presses, judged by what the X server shows."""

import os
import shutil
import signal
import subprocess
import sys
import time
from functools import partial

import numpy as np
import pytest

from snagless_game.formats.text import replay
from snagless_game.screens.hud import TOP_BAR
from snagless_game.view import palette

pytestmark = pytest.mark.skipif(
    not (shutil.which("Xvfb") and shutil.which("xdotool")), reason="needs Xvfb and xdotool"
)

WIDTH, HEIGHT = 640, 360
ROOM = "#" * 30 + "\n" + ("#" + "." * 28 + "#\n") * 8 + "#.P" + "." * 26 + "#\n" + "#" * 30 + "\n"


@pytest.fixture
def desktop(tmp_path):
    """The environment of a fresh X server, which keeps its screen in a file in `tmp_path`."""
    command = f"Xvfb -displayfd 1 -noreset -screen 0 {WIDTH}x{HEIGHT}x24 -fbdir".split()
    with subprocess.Popen([*command, tmp_path], stdout=subprocess.PIPE, text=True) as server:
        yield os.environ | {
            "DISPLAY": f":{server.stdout.readline().strip()}",
            "SDL_VIDEODRIVER": "x11",
            "SDL_RENDER_DRIVER": "software",
            "SDL_FRAMEBUFFER_ACCELERATION": "0",
            "XDG_CONFIG_HOME": str(tmp_path),
            "XDG_DATA_HOME": str(tmp_path),
            "XDG_STATE_HOME": str(tmp_path / "state"),
        }
        server.terminate()


def screen_in(folder):
    dump = np.fromfile(folder / "Xvfb_screen0", np.uint8)[-WIDTH * HEIGHT * 4 :]
    return dump.reshape(HEIGHT, WIDTH, 4)[..., 2::-1]


def eventually(holds):
    deadline = time.monotonic() + 30
    while not holds():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def test_move_toggle_save_and_reload(desktop, tmp_path):
    screen = partial(screen_in, tmp_path)

    def shows(colour, top, bottom, right=WIDTH):
        return (screen()[top:bottom, :right] == colour).all(axis=2).any()

    def shows_error():  # left of the corner in which a snag's close-up may be
        return shows(palette.BAD, TOP_BAR, 60, right=400)

    def xdotool(words):
        subprocess.run(["xdotool", *words.split()], env=desktop, check=True)

    def settings():
        return "".join(path.read_text() for path in tmp_path.glob("snagless/settings.json"))

    def brightest_column():  # the lantern is the only light
        return screen()[60:300].sum(axis=(0, 2)).argmax()

    level, record = tmp_path / "room.txt", tmp_path / "run.replay"
    level.write_text(ROOM)
    command = [sys.executable, "-m", "snagless_game", level, "--record", record]
    game = subprocess.Popen(command, env=desktop)
    try:
        eventually(lambda: shows(palette.GOOD, 0, TOP_BAR))
        assert brightest_column() < 200
        xdotool("mousemove 320 40 keydown Right")
        eventually(lambda: brightest_column() > 400)

        xdotool("keyup Right key m")
        eventually(lambda: shows(palette.BAD, 0, TOP_BAR, right=120))

        level.write_text(ROOM.replace("P", "?"))
        eventually(shows_error)
        dark = screen()[100:240].mean()
        level.write_text(ROOM + "---\nambient = 1")
        eventually(lambda: screen()[100:240].mean() > 1.4 * dark)
        assert not shows_error()

        xdotool("key F11")
        eventually(lambda: '"fullscreen": true' in settings())
        xdotool("mousemove 320 41 key m")
        eventually(lambda: shows(palette.GOOD, 0, TOP_BAR, right=120))

        xdotool("key Escape Up Return")
        assert game.wait(30) == 0
    finally:
        game.kill()
    assert any(stretch.controls.name == "RIGHT" for stretch in replay.read(record))


@pytest.mark.skipif(not shutil.which("setxkbmap"), reason="needs setxkbmap")
@pytest.mark.parametrize(("layout", "m_key"), [("ru", "58"), ("fr", "47")])
def test_wasd_keeps_its_place_on_other_layouts(desktop, tmp_path, layout, m_key):
    def shows(colour):
        return (screen_in(tmp_path)[:TOP_BAR, :120] == colour).all(axis=2).any()

    level, record = tmp_path / "room.txt", tmp_path / "run.replay"
    level.write_text(ROOM)
    subprocess.run(["setxkbmap", layout], env=desktop, check=True)
    command = [sys.executable, "-m", "snagless_game", level, "--record", record]
    with subprocess.Popen(command, env=desktop) as game:
        try:
            eventually(lambda: shows(palette.GOOD))
            by_keycode = f"mousemove 320 40 sleep 0.3 key 25 38 39 40 52 sleep 1 key {m_key}"
            subprocess.run(["xdotool", *by_keycode.split()], env=desktop, check=True)
            eventually(lambda: shows(palette.BAD))
        finally:
            game.kill()
    assert {"up", "left", "down", "right", "jump"} <= set(record.read_text().split())


PLUGGED_IN = """
import ctypes
from snagless_game.app import window
from snagless_game.app.sdl import sdl
from snagless_game.app.shell import Screen

class Listener(Screen):
    frames = 0
    def on_action(self, action):
        print(action)
    def draw(self, surface):
        self.frames += 1
        if self.frames == 5:
            sdl.SDL_JoystickOpen.restype = ctypes.c_void_p
            sdl.SDL_JoystickSetVirtualButton(ctypes.c_void_p(sdl.SDL_JoystickOpen(self.pad)), 0, 1)
        elif self.frames == 10:
            sdl.SDL_JoystickDetachVirtual(self.pad)
        elif self.frames == 15:
            self.app.quit()

def start(app):
    Listener.pad = sdl.SDL_JoystickAttachVirtual(1, 6, 15, 0)
    app.push(Listener(app))

window.run(start)
"""


def test_a_gamepad_that_is_there_at_launch_works_in_full_screen_and_can_leave(desktop, tmp_path):
    (tmp_path / "snagless").mkdir()
    (tmp_path / "snagless/settings.json").write_text('{"fullscreen": true}')
    unfocused = {"SDL_JOYSTICK_ALLOW_BACKGROUND_EVENTS": "1"}
    command = [sys.executable, "-c", PLUGGED_IN]
    heard = subprocess.check_output(command, env=desktop | unfocused, text=True, timeout=60)
    assert heard.splitlines()[-1] == "jump"


@pytest.mark.parametrize("ending", ["SIGHUP", "SIGTERM", "SIGINT"])
def test_unsaved_edits_outlive_the_program(desktop, tmp_path, ending):
    level = tmp_path / "room.txt"
    level.write_text(ROOM)
    with subprocess.Popen(
        [sys.executable, "-m", "snagless_game", "edit", level],
        env=desktop,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # `&` would ignore it
    ) as game:
        try:
            eventually(lambda: (screen_in(tmp_path)[:48] == palette.ACCENT).all(axis=2).any())
            subprocess.run(["xdotool", "mousemove", "320", "180", "click", "1"], env=desktop)
            eventually(lambda: any(tmp_path.glob("state/snagless/**/*.edits")))
            game.send_signal(getattr(signal, ending))
            game.wait(30)
        finally:
            game.kill()
    [copy] = tmp_path.glob("state/snagless/recovery/*.edits")
    assert copy.read_text().count("#") == 2 * ROOM.count("#") + 1  # as saved, and as edited
