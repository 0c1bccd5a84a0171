"""The commands that draw: play, compare and edit."""

import os
from argparse import Namespace
from collections.abc import Callable
from pathlib import Path

import pygame

from snagless_game.app import window
from snagless_game.app.level_file import campaign, locate
from snagless_game.app.shell import SIZE, App
from snagless_game.commands.arguments import file_of, mode_of, replay_named
from snagless_game.editor import create_level
from snagless_game.formats.text.replay import per_tick
from snagless_game.level import Level, LevelError
from snagless_game.saving import refuse_own_file, write_atomically
from snagless_game.screens.compare import DEMONSTRATION, Compare
from snagless_game.screens.play import Play
from snagless_game.screens.recorder import Recorder
from snagless_game.study.report import write_report
from snagless_game.view.surfaces import png_of

FRAME = 1 / 60  # seconds of game time in each of `--frames`


def play(options: Namespace) -> None:
    file = file_of(options, str(campaign()[0].path))
    level = file.load()
    script = per_tick(replay_named(options.replay)) if options.replay else None
    recorder = Recorder(options.record) if options.record else None

    def start(app: App) -> None:
        screen = Play(app, file, level, mode_of(options))
        screen.script, screen.recorder = script, recorder
        app.push(screen)
        if not (options.file or script or recorder or options.frames or options.screenshot):
            screen.show_title()

    _show(start, level, options)


def compare(options: Namespace) -> None:
    level = file_of(options, DEMONSTRATION).load()
    if options.report:
        print(write_report(level, options.report))
        return
    script = replay_named(options.replay) if options.replay else None
    _show(lambda app: app.push(Compare(app, level, options.merge, script=script)), level, options)


def edit(options: Namespace) -> None:
    try:
        path = locate(options.file)
    except LevelError:
        path = Path(options.file).with_suffix(".txt")
    options.file = str(path)
    file = file_of(options)
    existing = file.load() if os.path.lexists(path) else None

    def start(app: App) -> None:
        if not existing:
            create_level(path)
        screen = Play(app, file, existing or file.load(), mode_of(options))
        app.push(screen)
        screen.edit()

    window.run(start)


def _show(start: Callable[[App], object], level: Level, options: Namespace) -> None:
    if not (options.frames or options.screenshot):
        window.run(start)
        return
    if options.screenshot:
        if options.screenshot.suffix.lower() != ".png":
            raise LevelError(options.screenshot, "a screenshot's name must end in .png")
        refuse_own_file(level, options.screenshot)
    app = windowless_app()
    start(app)
    for _ in range(options.frames or 1):
        app.frame(FRAME)
    if options.screenshot:
        write_atomically(options.screenshot, png_of(app.surface))
    app.quit()


def windowless_app(preferences_path: Path | None = None) -> App:
    """An App with no display and no sound, and by default with nobody's saved settings."""
    os.environ.update(SDL_VIDEODRIVER="dummy", SDL_AUDIODRIVER="dummy")
    pygame.display.init()
    return App(pygame.display.set_mode(SIZE, depth=32), preferences_path)
