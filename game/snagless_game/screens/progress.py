"""What is remembered of the numbered levels: best times, gems, and where play stopped."""

from snagless_game.app.level_file import LevelFile, campaign
from snagless_game.app.preferences import Preferences
from snagless_game.app.widgets import clock_text
from snagless_game.screens.open_level import OpenLevel
from snagless_game.wording import counted


def following(file: LevelFile) -> LevelFile:
    """The next numbered level. After the last comes the first."""
    levels = campaign()
    return levels[(levels.index(file) + 1) % len(levels)]


def last_level(saved: Preferences) -> LevelFile:
    levels = campaign()
    return next((file for file in levels if file.path.stem == saved.last_level), levels[0])


def remember_place(saved: Preferences, opened: OpenLevel) -> None:
    if opened.file not in campaign() or opened.is_edited:
        return
    pickups = opened.world.pickups
    if opened.world.won:
        saved.last_level = following(opened.file).path.stem
        saved.last_flag, saved.last_gems = [], []
    else:
        saved.last_level, saved.last_flag = opened.file.path.stem, list(pickups.checkpoint or ())
        saved.last_gems = sorted(map(list, pickups.taken))


def resume(saved: Preferences, opened: OpenLevel) -> bool:
    """Give the player their flag and gems again. False if this is the very start of the game."""
    if opened.file.path.stem != saved.last_level:
        return False
    level, pickups = opened.world.level, opened.world.pickups
    pickups.taken.update(gem for gem in level.places("gem") if list(gem) in saved.last_gems)
    for flag in level.places("checkpoint"):
        if list(flag) == saved.last_flag:
            pickups.checkpoint = flag
            opened.world.back_to_flag()
    opened.is_fair_run = not (pickups.checkpoint or pickups.taken)
    return not opened.is_fair_run or opened.file != campaign()[0]


def record_win(saved: Preferences, opened: OpenLevel, counts: bool) -> str:
    """The goal has just been reached. Returns the line that the results show about it."""
    if not counts or opened.file not in campaign() or opened.is_edited:
        return "Complete"
    name, ticks = opened.file.path.stem, opened.world.tick
    saved.gems[name] = max(saved.gems.get(name, 0), len(opened.world.pickups.taken))
    if not opened.is_fair_run:
        return "Complete"
    if saved.best_ticks.get(name, ticks + 1) <= ticks:
        return f"Complete. Your best is {clock_text(saved.best_ticks[name])}"
    saved.best_ticks[name] = ticks
    return "Complete, in your best time"


def summary(saved: Preferences) -> str:
    """Empty until a level is finished."""
    names = [file.path.stem for file in campaign()]
    finished, gems = sum(map(saved.has_finished, names)), sum(saved.gems.get(n, 0) for n in names)
    if not finished:
        return ""
    return f"{finished} of {len(names)} caves finished, {counted(gems, 'gem')} found"
