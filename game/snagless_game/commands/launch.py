"""The commands that draw: play, compare and edit."""

import os
from argparse import Namespace
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy.ma  # noqa: F401 (np.unique imports it, which the first build would be timed with)
import pygame

from snagless_game.app import window
from snagless_game.app.campaign import Campaign
from snagless_game.app.level_file import LevelFile, locate
from snagless_game.app.playback import Playback
from snagless_game.app.recorder import Recorder
from snagless_game.app.scaling import SIZE
from snagless_game.app.shell import App
from snagless_game.app.tick_clock import FRAME
from snagless_game.commands.arguments import (
    campaign_named,
    file_of,
    mode_of,
    replay_of,
    warn,
    warn_of_doubts,
)
from snagless_game.editor import create_level
from snagless_game.level import Level, LevelError
from snagless_game.saving import refuse_own_file, write_atomically
from snagless_game.screens import progress
from snagless_game.screens.compare import DEMONSTRATION, Compare
from snagless_game.screens.play import Play
from snagless_game.screens.play.recovery import offer_recovery
from snagless_game.sim.mode import Mode
from snagless_game.study.report import BOUTS, write_report
from snagless_game.view.surfaces import black, png_of


def play(options: Namespace) -> None:
    replay_path, is_windowless = replay_of(options), options.frames or options.screenshot
    is_free_play = not (replay_path or options.record or is_windowless)
    campaign = campaign_named(options)
    file, errors = campaign.start() if campaign else (file_of(options), [])
    level, mode = file.load(), mode_of(options)
    if campaign and is_free_play:
        window.run(partial(_continue, options, campaign))
        return
    playback = Playback(replay_path, level) if replay_path else None
    recorder = Recorder(options.record) if options.record else None
    if recorder:
        refuse_own_file(level, recorder.path, inputs=filter(None, [replay_path]))

    def start(app: App) -> None:
        if campaign:
            progress.enter(app.preferences, campaign)
        screen = _start_play(app, file, level, mode, options)
        progress.tell_skipped(app, errors)
        screen.recorder = recorder
        if playback:
            screen.play_back(playback)
        if is_free_play:
            screen.ask_about_doubts()
            offer_recovery(app, screen)

    _show(start, level, options)
    warn(playback.warnings if playback else [])


def compare(options: Namespace) -> None:
    level = file_of(options, DEMONSTRATION).load()
    if options.report:
        warn_of_doubts(level)
        print(write_report(level, options.report, options.bouts or BOUTS))
        return
    replay_path, mode = replay_of(options), mode_of(options)
    script = None
    if replay_path:
        playback = Playback(replay_path, level)
        script = playback.stretches
        warn(playback.warnings)
    screen = partial(
        Compare, level=level, strategy=mode.strategy, player=mode.player, script=script
    )
    _show(lambda app: app.push(screen(app)), level, options)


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


def _continue(options: Namespace, campaign: Campaign, app: App) -> None:
    """Go back to where play stopped: in the campaign that was named, or else in the last one."""
    saved = app.preferences
    file, errors = progress.enter(
        saved, campaign if options.file else progress.last_campaign(saved)
    )
    screen = _start_play(app, file, file.load(), mode_of(options), options)
    progress.tell_skipped(app, errors)
    is_resumed = progress.resume(saved, screen.opened)
    if is_resumed or not options.file:
        screen.show_title(is_resumed)
    else:
        screen.ask_about_doubts()
    offer_recovery(app, screen)


def _start_play(app: App, file: LevelFile, level: Level, mode: Mode, options: Namespace) -> Play:
    screen = Play(app, file, level, mode)
    if options.guard is not None:
        screen.opened.switches.guarded = options.guard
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
