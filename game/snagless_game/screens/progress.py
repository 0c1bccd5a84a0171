"""What is remembered of each campaign: best times, gems, and where play stopped."""

import os
from glob import glob
from pathlib import Path

from snagless_game.app.campaign import SHIPPED, Campaign, Listing
from snagless_game.app.level_file import LevelFile
from snagless_game.app.preferences import Place, Preferences
from snagless_game.app.shell import App
from snagless_game.app.widgets import clock_text
from snagless_game.editor.document.storage import data_folder
from snagless_game.fingerprint import layout_of
from snagless_game.screens.open_level import OpenLevel
from snagless_game.wording import counted


def campaigns(saved: Preferences) -> list[Campaign]:
    """The caves, the data folder and each folder in it, and every folder that was ever opened."""
    opened = [Path(key) for key in saved.places if key != SHIPPED.key]
    names = sorted(glob("*", root_dir=data_folder()))  # noqa: PTH207 (Path raises if forbidden)
    folders = [data_folder(), *(data_folder() / name for name in names), *opened]
    return list(dict.fromkeys([SHIPPED, *map(Campaign.at, filter(os.path.isdir, folders))]))


def campaign_of(saved: Preferences, file: LevelFile) -> Campaign | None:
    """None unless the file's folder is one of `campaigns`: Downloads is not a campaign."""
    campaign = Campaign.at(file.path.parent)
    return campaign if campaign in campaigns(saved) else None


def last_campaign(saved: Preferences) -> Campaign:
    """The one that was last played, if it still has a level that can be won, or else the caves."""
    last = (each for each in campaigns(saved) if each.key == saved.last_campaign)
    return next((each for each in last if each.following(None)[0]), SHIPPED)


def enter(saved: Preferences, campaign: Campaign) -> tuple[LevelFile, list[str]]:
    """Note that the campaign was opened. Returns the level to go on with, as its `start` does."""
    place = saved.places.get(campaign.key, Place(level="", flag=[], gems=[]))
    found = campaign.start(place["level"])
    saved.places[campaign.key] = place
    return found


def tell_skipped(app: App, errors: list[str]) -> None:
    for error in errors:
        app.say_also(f"Skipped a broken level: {error}")


def remember_place(saved: Preferences, opened: OpenLevel) -> None:
    campaign, pickups = campaign_of(saved, opened.file), opened.world.pickups
    if not campaign or opened.is_edited:
        return
    if opened.world.won:
        following, _ = campaign.following(opened.file.path)
        place = Place(level=following.name if following else "", flag=[], gems=[])
    else:
        flag, gems = list(pickups.checkpoint or ()), sorted(map(list, pickups.taken))
        place = Place(level=opened.file.path.name, flag=flag, gems=gems)
    saved.places[campaign.key], saved.last_campaign = place, campaign.key


def resume(saved: Preferences, opened: OpenLevel) -> bool:
    """Give the player their flag and gems again. False if the campaign is at its very start."""
    campaign, name = campaign_of(saved, opened.file), opened.file.path.name
    place = saved.places.get(campaign.key) if campaign else None
    if not campaign or not place or place["level"] != name:
        return False
    level, pickups = opened.world.level, opened.world.pickups
    pickups.taken.update(gem for gem in level.places("gem") if list(gem) in place["gems"])
    for flag in level.places("checkpoint"):
        if list(flag) == place["flag"]:
            pickups.checkpoint = flag
            opened.world.back_to_flag()
    opened.is_fair_run = not (pickups.checkpoint or pickups.taken)
    return not opened.is_fair_run or name != campaign.start()[0].path.name


def record_win(saved: Preferences, opened: OpenLevel) -> str:
    """The player has just reached the goal. Returns what the results say about their time."""
    campaign, world = campaign_of(saved, opened.file), opened.world
    if not campaign or opened.is_edited:
        return ""
    level = campaign.key_of(opened.file.path)
    saved.gems[level] = max(saved.gems.get(level, 0), len(world.pickups.taken))
    if not opened.is_fair_run:
        return ""
    layout = layout_of(world.level)
    best = saved.best_ticks.get(layout)
    if best and best <= world.tick:
        return f"Complete. Your best is {clock_text(best)}"
    saved.best_ticks[layout] = world.tick
    return "Complete, in your best time"


def gems_found(saved: Preferences, campaign: Campaign, listing: Listing) -> int | None:
    """None if the level was never won. Its maker may have taken gems out since."""
    gems = saved.gems.get(campaign.key_of(listing.path))
    return None if gems is None else min(gems, listing.gems)


def records(saved: Preferences, campaign: Campaign, listing: Listing) -> str:
    """What a list of levels shows beside one."""
    if listing.error:
        return "broken"
    if not listing.has_goal:
        return "no goal"
    gems, best = gems_found(saved, campaign, listing), saved.best_ticks.get(listing.layout)
    if gems is None:
        return ""
    time = f"best {clock_text(best)}" if best else "finished"
    return f"{time}    gems {gems}/{listing.gems}" if listing.gems else time


def summary(saved: Preferences, campaign: Campaign) -> str:
    """Empty until a level is won. It reads every level, so it may be slow."""
    if not any(campaign.key_of(path) in saved.gems for path in campaign.paths()):
        return ""
    gems = [
        gems_found(saved, campaign, listing) for listing in campaign.listings() if listing.has_goal
    ]
    won = [count for count in gems if count is not None]
    return f"{len(won)} of {counted(len(gems), 'level')} finished, {counted(sum(won), 'gem')} found"
