"""What is remembered of each campaign: best times, gems, and where play stopped."""

import os
from glob import glob
from pathlib import Path

from snagless_game.app.campaign import SHIPPED, Campaign, Listing
from snagless_game.app.level_file import LevelFile
from snagless_game.app.preferences import Bookmark, Preferences
from snagless_game.app.widgets import clock_text
from snagless_game.editor.document.storage import data_folder
from snagless_game.fingerprint import layout_of
from snagless_game.screens.open_level import OpenLevel
from snagless_game.wording import counted


def campaigns(saved: Preferences) -> list[Campaign]:
    """List the caves, the data folder, each folder in it, and every folder that was ever opened."""
    opened = [Path(key) for key in saved.places if key != SHIPPED.key]
    names = sorted(glob("*", root_dir=data_folder()))  # noqa: PTH207 (Path raises if forbidden)
    folders = [data_folder(), *(data_folder() / name for name in names), *opened]
    return list(dict.fromkeys([SHIPPED, *map(Campaign.at, filter(os.path.isdir, folders))]))


def campaign_of(saved: Preferences, file: LevelFile) -> Campaign | None:
    """Return the file's campaign. Opening one file in Downloads does not make that folder one."""
    campaign = Campaign.at(file.path.parent)
    return campaign if campaign in campaigns(saved) else None


def name_of(campaign: Campaign) -> str:
    return "My levels" if campaign == Campaign.at(data_folder()) else campaign.name


def enter(saved: Preferences, campaign: Campaign) -> list[LevelFile]:
    """Note that the campaign was opened. Return its levels, from the one where play stopped."""
    place = saved.places.setdefault(campaign.key, Bookmark(level="", flag=[], gems=[]))
    return campaign.files_from(place["level"])


def remember_place(saved: Preferences, opened: OpenLevel) -> None:
    """Note where Continue should lead. A replay, or an edited level, leaves that as it was."""
    campaign, pickups = campaign_of(saved, opened.file), opened.world.pickups
    if not campaign or opened.is_edited or not opened.is_played_by_hand:
        return
    if opened.world.won:
        later = campaign.files_after(opened.file.path)
        place = Bookmark(level=later[0].path.name if later else "", flag=[], gems=[])
    else:
        flag, gems = list(pickups.checkpoint or ()), sorted(map(list, pickups.taken))
        place = Bookmark(level=opened.file.path.name, flag=flag, gems=gems)
    saved.places[campaign.key], saved.last_campaign = place, campaign.key


def resume(saved: Preferences, opened: OpenLevel) -> bool:
    """Give the player their flag and gems again. Return False if the campaign is at its start."""
    campaign, name = Campaign.at(opened.file.path.parent), opened.file.path.name
    place = saved.places.get(campaign.key)
    if not place or place["level"] != name:
        return False
    level, pickups = opened.world.level, opened.world.pickups
    pickups.taken.update(gem for gem in level.places("gem") if list(gem) in place["gems"])
    for flag in level.places("checkpoint"):
        if list(flag) == place["flag"]:
            pickups.checkpoint = flag
            opened.world.back_to_flag()
    opened.is_fair_run = not (pickups.checkpoint or pickups.taken)
    return not opened.is_fair_run or opened.file.path not in campaign.paths()[:1]


def record_win(saved: Preferences, opened: OpenLevel) -> str:
    """Keep the gems and time of a level just won. Return what the results say about the time."""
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
    """Return the most gems found in a level, or None if it was never won."""
    gems = saved.gems.get(campaign.key_of(listing.path))
    return None if gems is None else min(gems, listing.gems)  # its maker may have removed some


def records(saved: Preferences, campaign: Campaign, listing: Listing) -> str:
    """Return the words that the Levels menu shows beside a level."""
    if not listing.has_goal:
        return "broken" if listing.error else "no goal"
    gems, best = gems_found(saved, campaign, listing), saved.best_ticks.get(listing.layout)
    if gems is None:
        return ""
    time = f"best {clock_text(best)}" if best else "finished"
    return f"{time}    gems {gems}/{listing.gems}" if listing.gems else time


def summary(saved: Preferences, campaign: Campaign) -> str:
    """Sum up the campaign in a line, once a level is won. It reads every level, so may be slow."""
    if not any(campaign.key_of(path) in saved.gems for path in campaign.paths()):
        return ""
    gems = [gems_found(saved, campaign, each) for each in campaign.listings() if each.has_goal]
    won = [count for count in gems if count is not None]
    return f"{len(won)} of {counted(len(gems), 'level')} finished, {counted(sum(won), 'gem')} found"
