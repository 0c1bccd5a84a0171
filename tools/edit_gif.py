"""Redraws docs/pictures/edit.gif, by working the editor with a scripted mouse.

python tools/edit_gif.py
"""

import os
from pathlib import Path
from tempfile import TemporaryDirectory
from time import thread_time

import pygame

from pictures import FOLDER, image_of, save_gif
from snagless_game.app.level_file import LevelFile
from snagless_game.app.tick_clock import FRAME
from snagless_game.commands.launch import windowless_app
from snagless_game.editor.previews import sandbox
from snagless_game.formats.text import replay
from snagless_game.screens.play import Play
from snagless_game.sim.mode import Mode
from snagless_game.view import palette

RATE, LIMIT = 20, 1_000_000  # frames per second; bytes
LEVEL = """\
######################################
#######.......###########......#######
####.....L.......#####.......L.....###
##..................................##
#....................................#
#....................................#
#....................................#
#....................................#
#....................................#
#....................................#
#....................................#
#....................................#
#.P...............................G..#
########..........#############..#####
########..........#############..#####
########~~~~~~~~~~#############^^#####
######################################
"""
RUN = "20\n140 right\n44 right jump\n66 right\n44 right jump\n160 right\n40\n"
ARROW = (0, 0), (0, 11), (3, 8), (5, 13), (7, 12), (5, 8), (9, 8)


class Film:
    def __init__(self, path):
        self.app, file = windowless_app(), LevelFile(path)
        play = Play(self.app, file, file.load(), Mode())
        play.script = replay.per_tick(replay.parse(RUN))
        self.app.push(play)
        while play.script:
            self.app.frame(FRAME)
        self.editor, self.frames = play.edit(), []
        self.app.say("")
        self.point = pygame.Vector2(330, 120)

    def shoot(self, frames, *events):
        for _ in range(frames):
            for _ in range(round(1 / (RATE * FRAME))):  # so that the trail has its real pace
                self.app.frame(FRAME, events)
                events = ()
            picture = self.app.surface.copy()
            arrow = [self.point + corner for corner in ARROW]
            pygame.draw.polygon(picture, palette.WHITE, arrow)
            pygame.draw.polygon(picture, palette.INK, arrow, 1)
            self.frames.append(image_of(picture))

    def move(self, point, speed):
        """At that many px a frame."""
        while self.point != point:
            self.point = self.point.move_towards(point, speed)
            self.shoot(1, self._event(pygame.MOUSEMOTION))

    def point_of(self, cell):
        return self.editor.state.viewport.point_of((cell[0] + 0.5, cell[1] + 0.5))

    def stroke(self, start, *cells):
        self.move(self.point_of(start), 45)
        self.shoot(2, self._event(pygame.MOUSEBUTTONDOWN))
        for cell in cells:
            self.move(self.point_of(cell), 6)
        self.shoot(1, self._event(pygame.MOUSEBUTTONUP))

    def choose(self, brush):
        self.move(self.editor.bars.slots[brush].center, 45)
        self.shoot(5, self._event(pygame.MOUSEBUTTONDOWN), self._event(pygame.MOUSEBUTTONUP))

    def _event(self, kind):
        return pygame.event.Event(kind, pos=tuple(map(round, self.point)), button=1)


def main():
    sandbox.perf_counter = thread_time  # so that a busy machine does not slow the trail
    with TemporaryDirectory() as folder:
        os.environ["XDG_STATE_HOME"] = folder  # for the recovery copy
        (path := Path(folder, "gap.txt")).write_text(LEVEL, "utf-8")
        film = Film(path)
        film.editor.state.shown -= {"jumps"}
        film.shoot(16)
        film.stroke((8, 13), (17, 13))
        film.stroke((17, 14), (8, 14))
        film.shoot(8)
        film.stroke((16, 11), (16, 12), (22, 12), (22, 11), (17, 11))
        film.shoot(10)
        film.choose("platform")
        film.stroke((23, 10), (29, 10))
        film.editor.state.shown |= {"jumps"}
        film.move(film.point_of((19, 10)), 30)
        film.shoot(20)
        film.editor.state.document.save()
    save_gif(film.frames, FOLDER / "edit.gif", RATE, LIMIT)


if __name__ == "__main__":
    main()
