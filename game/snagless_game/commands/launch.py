"""The commands that draw: play, compare and edit."""

import os
from argparse import Namespace
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy.ma  # noqa: F401 (np.unique imports it, which the first build would be timed with)
import pygame

from snagless_game.app import window
from snagless_game.app.level_file import LevelFile, campaign, locate
from snagless_game.app.scaling import SIZE
from snagless_game.app.shell import App
from snagless_game.app.tick_clock import FRAME
from snagless_game.commands.arguments import file_of, mode_of, replay_of, warn_of_doubts
from snagless_game.editor import create_level
from snagless_game.formats.text import replay
from snagless_game.level import Level, LevelError
from snagless_game.saving import refuse_own_file, write_atomically
from snagless_game.screens.compare import DEMONSTRATION, Compare
from snagless_game.screens.play import Play
from snagless_game.screens.progress import last_level
from snagless_game.screens.recorder import Recorder
from snagless_game.screens.recovery import offer_recovery
from snagless_game.sim.mode import Mode
from snagless_game.study.report import write_report
from snagless_game.view.surfaces import black, png_of


def play(options: Namespace) -> None:
    replay_path, is_windowless = replay_of(options), options.frames or options.screenshot
    if not (options.file or replay_path or options.record or is_windowless):
        window.run(partial(_start_at_title, options))
        return
    file, mode = file_of(options, str(campaign()[0].path)), mode_of(options)
    level = file.load()
    script = replay.per_tick(replay.read(replay_path)) if replay_path else None
    recorder = Recorder(options.record) if options.record else None
    if recorder:
        refuse_own_file(level, recorder.path, inputs=filter(None, [replay_path]))

    def start(app: App) -> None:
        screen = _start_play(app, file, level, mode, options)
        screen.script, screen.recorder = script, recorder
        if not (script or recorder or is_windowless):
            screen.ask_about_doubts()
            offer_recovery(app, screen)

    _show(start, level, options)


def compare(options: Namespace) -> None:
    level = file_of(options, DEMONSTRATION).load()
    if options.report:
        warn_of_doubts(level)
        print(write_report(level, options.report))
        return
    replay_path, strategy = replay_of(options), mode_of(options).strategy
    script = replay.read(replay_path) if replay_path else None
    _show(lambda app: app.push(Compare(app, level, strategy, script=script)), level, options)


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
        screen = _start_play(app, file, existing or file.load(), mode_of(options), options)
        screen.edit()
        offer_recovery(app, screen)

    window.run(start)


def _start_at_title(options: Namespace, app: App) -> None:
    file = file_of(options, str(last_level(app.preferences).path))
    screen = _start_play(app, file, file.load(), mode_of(options), options)
    screen.show_title()
    offer_recovery(app, screen)


def _start_play(app: App, file: LevelFile, level: Level, mode: Mode, options: Namespace) -> Play:
    screen = Play(app, file, level, mode)
    if options.guard is not None:
        screen.opened.cures.guarded = options.guard
    app.push(screen)
    return screen


def _show(start: Callable[[App], object], level: Level, options: Namespace) -> None:
    if not (options.frames or options.screenshot):
        window.run(start)
        return
    if options.screenshot:
        if options.screenshot.suffix.lower() != ".png":
            raise LevelError(options.screenshot, "a screenshot's name must end in .png")
        refuse_own_file(level, options.screenshot, inputs=filter(None, [replay_of(options)]))
    warn_of_doubts(level)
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
    return App(black(SIZE), preferences_path)
