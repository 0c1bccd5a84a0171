"""A level file open in the real game, with no window, and the actions that are timed."""

from itertools import cycle
from pathlib import Path

import pygame

from snagless_game.app.level_file import LevelFile
from snagless_game.app.tick_clock import FRAME
from snagless_game.bench.sample_files import SAND_CELL
from snagless_game.commands.launch import windowless_app
from snagless_game.screens.play import Play
from snagless_game.sim.mode import Mode
from snagless_game.tiles import EMPTY, KIND

STROKE = (200, 200), (360, 240)  # screen px


class Harness:
    """Each action includes drawing the frame that shows it."""

    def __init__(self, path: Path, warm_up: int = 60) -> None:
        self.app, file = windowless_app(), LevelFile(path)
        self.play = Play(self.app, file, file.load(), Mode())
        self.app.push(self.play)
        self._buttons = cycle((pygame.BUTTON_LEFT, pygame.BUTTON_RIGHT))
        for _ in range(warm_up):
            self.frame()

    def frame(self) -> None:
        self.app.frame(FRAME)

    def lighting_seconds(self) -> float:
        self.frame()
        return self.play.opened.scene.lighting_seconds

    def dig(self) -> None:
        """Take a tile of sand away, or put it back."""
        terrain = self.play.world.terrain
        terrain[SAND_CELL] = EMPTY.code if terrain.cells[SAND_CELL] else KIND["sand"].code
        self.frame()

    def reload(self) -> None:
        """Change one tile in the file, and reload it."""
        with self.play.opened.file.path.open("r+b") as file:
            glyph = file.read(1)
            file.seek(0)
            file.write(b"." if glyph == b"#" else b"#")
        self.play.on_action("reload")
        self.frame()

    def toggle(self) -> None:
        self.play.on_action("merge")
        self.frame()

    def visit(self) -> None:
        """Open the editor and come back for a play test."""
        self.play.edit()
        self.frame()
        self.app.screens[-1].on_action("edit")
        self.frame()

    def stroke(self) -> None:
        """In the editor: paint a line of tiles, or erase it."""
        button, (start, end) = next(self._buttons), STROKE
        press = pygame.event.Event(pygame.MOUSEBUTTONDOWN, button=button, pos=start)
        release = pygame.event.Event(pygame.MOUSEBUTTONUP, button=button, pos=end)
        self.app.frame(FRAME, [press, release])
