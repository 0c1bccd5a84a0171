"""An App with no window, driven by the same events that a window would send."""

from textwrap import dedent
from unittest.mock import patch

import pygame

from snagless_game.app import keyboard
from snagless_game.app.campaign import SHIPPED
from snagless_game.app.level_file import LevelFile
from snagless_game.commands.launch import windowless_app
from snagless_game.screens.play import Play
from snagless_game.sim.mode import Mode
from snagless_game.view.scene import Scene
from snagless_game.view.surfaces import black

CAVES = [LevelFile(path) for path in SHIPPED.paths()[:8]]


def key_event(kind, key, mod=0):
    scancode = next((code for code, name in keyboard.layout().items() if name == key), 0)
    return pygame.event.Event(kind, key=pygame.key.key_code(key), scancode=scancode, mod=mod)


class Driver:
    def __init__(self, path, drawing=None, preferences_path=None, collects=False):
        if drawing:
            path.write_text(dedent(drawing), newline="")
        self.path, self.app, self.file = path, windowless_app(preferences_path), LevelFile(path)
        if not collects:  # it would scan all that pytest holds, which takes longer than a test
            self.app.collect_soon = lambda: None
        self.play = Play(self.app, self.file, self.file.load(), Mode())
        self.app.push(self.play)
        self.wait(0.2)

    @property
    def world(self):
        return self.play.world

    @property
    def top(self):
        return type(self.app.screens[-1]).__name__

    def send(self, kind, **details):
        self.app.frame(1 / 60, [pygame.event.Event(kind, **details)])

    def wait(self, seconds):
        """Run frames. Only the last draws the scene, which is half of a frame's cost."""
        with patch.object(Scene, "draw", lambda *_: None):
            for _ in range(round(seconds * 60) - 1):
                self.app.frame(1 / 60)
        self.app.frame(1 / 60)

    def hold(self, key, seconds):
        self.app.frame(1 / 60, [key_event(pygame.KEYDOWN, key)])
        self.wait(seconds)
        self.app.frame(1 / 60, [key_event(pygame.KEYUP, key)])

    def choose(self, *labels):
        """Go to each item of the menu on top, by the keys, and choose it."""
        for label in labels:
            menu = self.app.screens[-1]
            index = [item.label for item in menu.items()].index(label)
            self.tap(*["down"] * ((index - menu.index) % len(menu.items())), "return")

    def type(self, text):
        self.send(pygame.TEXTINPUT, text=text)

    def resize(self, size):
        self.app.surface = black(size)
        self.app.frame(1 / 60)

    def tap(self, *keys, mod=0):
        for key in keys:
            self.app.frame(1 / 60, [key_event(k, key, mod) for k in (pygame.KEYDOWN, pygame.KEYUP)])
