"""A level file open in the real game, with no window, and the acts that the benchmark times."""

from itertools import cycle
from pathlib import Path

import pygame

from snagless.geometry.masks import Mask
from snagless_game.app.level_file import LevelFile
from snagless_game.app.tick_clock import FRAME
from snagless_game.bench.masks import TERRAINS
from snagless_game.bench.sample_files import SAND_CELL, SCREEN, as_text
from snagless_game.commands.launch import windowless_app
from snagless_game.screens.play import Play
from snagless_game.sim.mode import Mode
from snagless_game.tiles import KIND

WARM_UP_FRAMES = 60
STROKE = (200, 200), (360, 240)  # screen px


def mask_of(terrain: str, size: int, cut_from: int = 256) -> Mask:
    """A size of 0 gives one screen, cut from the corner of a larger level."""
    mask = TERRAINS[terrain](size or cut_from, 0)
    return mask if size else mask[: SCREEN[0], : SCREEN[1]]


def written(path: Path, mask: Mask, torches: int = 0) -> Path:
    path.write_text(as_text(mask, torches))
    return path


class Harness:
    def __init__(self, path: Path, warm_up: int = WARM_UP_FRAMES) -> None:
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
        """Take a tile away, or put it back, and draw the frame that shows it."""
        terrain = self.play.world.terrain
        if terrain.kind_at(SAND_CELL).strokes:
            terrain.strike(SAND_CELL)
        else:
            terrain[SAND_CELL[::-1]] = KIND["sand"].code
        self.frame()

    def reload(self) -> None:
        """Change one tile in the file, reload it, and draw the frame that shows it."""
        with self.play.opened.file.path.open("r+b") as file:
            glyph = file.read(1)
            file.seek(0)
            file.write(b"." if glyph == b"#" else b"#")
        self.play.on_action("reload")
        self.frame()

    def toggle(self) -> None:
        """Switch merging, and draw the frame in which the old shapes are freed."""
        self.play.on_action("merge")
        self.frame()

    def visit_editor(self) -> None:
        """Open the editor and come back for a play test, drawing a frame of each."""
        self.play.edit()
        self.frame()
        self.app.screens[-1].on_action("edit")
        self.frame()

    def stroke(self) -> None:
        """In the editor: paint a line of tiles, or erase it, and draw the frame that shows it."""
        button, (start, end) = next(self._buttons), STROKE
        press = pygame.event.Event(pygame.MOUSEBUTTONDOWN, button=button, pos=start)
        release = pygame.event.Event(pygame.MOUSEBUTTONUP, button=button, pos=end)
        self.app.frame(FRAME, [press, release])
