"""The commands that draw: play, compare and edit."""

import os
from argparse import Namespace
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy.ma  # noqa: F401 (or np.unique imports it, and inflates the first "built in" time)
import pygame

from snagless_game.app import window
from snagless_game.app.campaign import Campaign, first_that_opens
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
    campaign, mode, replay_path = campaign_named(options), mode_of(options), replay_of(options)
    is_free_play = not (replay_path or options.record or options.frames or options.screenshot)
    if campaign and is_free_play:
        window.run(partial(_continue, options, campaign))
        return
    files = campaign.files_from() if campaign else [file_of(options)]
    file, level = first_that_opens(files, lambda file: (file, file.load()), warn)
    playback = Playback(replay_path, level) if replay_path else None
    recorder = Recorder(options.record) if options.record else None
    if recorder:
        refuse_own_file(level, recorder.path, inputs=filter(None, [replay_path]))

    def start(app: App) -> None:
        def warn_in_both(sentence: str) -> None:
            app.say_also(sentence)
            warn(sentence)

        if campaign:
            progress.enter(app.preferences, campaign)
        screen = _start_play(app, file, level, mode, options)
        screen.recorder = recorder
        if playback:
            screen.script = playback.script(screen.world, warn_in_both)
        if is_free_play:
            screen.ask_about_doubts()
            offer_recovery(app, screen)

    _show(start, level, options)


def compare(options: Namespace) -> None:
    file = file_of(options, DEMONSTRATION)
    level = file.load()
    if options.report:
        warn_of_doubts(level)
        print(write_report(level, options.report, options.bouts or BOUTS))
        return
    replay_path, mode, script = replay_of(options), mode_of(options), None
    if replay_path:
        playback = Playback(replay_path, level)
        playback.check_level(warn)
        script = playback.stretches

    def start(app: App) -> None:
        app.use_assets(file.path.parent)
        app.push(Compare(app, level, strategy=mode.strategy, player=mode.player, script=script))

    _show(start, level, options)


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
    saved, mode = app.preferences, mode_of(options)
    files = progress.enter(saved, campaign)
    if not options.file and saved.last_campaign != campaign.key:
        files = progress.enter(saved, Campaign.at(Path(saved.last_campaign))) + files
    screen = first_that_opens(
        files, lambda file: _start_play(app, file, file.load(), mode, options), app.say_also
    )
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
    for message in app.refused_assets:
        warn(message)
    for _ in range(options.frames or 1):
        app.frame(FRAME)
    if options.screenshot:
        write_atomically(options.screenshot, png_of(app.surface))
    app.quit()


def windowless_app(preferences_path: Path | None = None) -> App:
    """Make an App with no display or sound. By default it reads and saves no settings."""
    os.environ.update(SDL_VIDEODRIVER="dummy", SDL_AUDIODRIVER="dummy")
    pygame.display.init()
    return App(black(SIZE), preferences_path)
