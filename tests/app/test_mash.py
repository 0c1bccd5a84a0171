"""Keys, clicks and saves at random, across every screen.

SNAGLESS_MASH_SECONDS makes it longer, and SNAGLESS_MASH_SEED different.
"""

import gc
import os
import sys
from itertools import cycle
from random import Random

import psutil
import pygame
import pytest

from driving import Driver, key_event
from ldtk_projects import room, write_project
from snagless_game.app.actions import ACTIONS
from snagless_game.app.level_file import LevelFile
from snagless_game.app.scaling import SIZE
from snagless_game.app.shell import App
from snagless_game.editor import Editor
from snagless_game.editor.tools.brushes import BRUSHES, ITEMS
from snagless_game.screens import progress
from snagless_game.screens.menus.file_menus import FileBrowser, NewLevel
from snagless_game.screens.menus.level_list import LevelList
from snagless_game.screens.menus.options import Rebinding
from snagless_game.sim.grid import cell_at
from snagless_game.sim.world import World
from snagless_game.tiles import TILE

SECONDS = int(os.environ.get("SNAGLESS_MASH_SECONDS", 15))
STAY = 60  # frames between detours
MOST_MEBIBYTES, MOST_BLOCKS = 80, 25_000  # of growth in two rounds of the detours
ROOM = r"""
##########################
#..S......L......W.......#
#..S..===.MM+++..W..H....#
#.PR.C..T../\..*.W..H.E.G#
####SS#II######>>>#^##~###
##########################
"""
MOVES = [action.keys[0] for action in ACTIONS.values() if action.control]
KEYS = (
    [action.keys[0] for action in ACTIONS.values()]
    + list("123456789qfyz-=")
    + ["return"] * 2
    + ["delete"]
)
SEED = int(os.environ.get("SNAGLESS_MASH_SEED", 1))


def mashed_events(chance):
    if chance.random() < 0.3:
        yield key_event(chance.choice([pygame.KEYDOWN, pygame.KEYUP]), chance.choice(MOVES))
    if chance.random() < 0.1:
        key, mod = (
            chance.choice(KEYS),
            chance.choice([0] * 6 + [pygame.KMOD_CTRL, pygame.KMOD_SHIFT]),
        )
        yield from (key_event(kind, key, mod) for kind in (pygame.KEYDOWN, pygame.KEYUP))
    if chance.random() < 0.05:
        kind = chance.choice([pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP, pygame.MOUSEMOTION])
        place = tuple(chance.randrange(-20, side + 20) for side in SIZE)
        yield pygame.event.Event(kind, pos=place, button=chance.randint(1, 3))
    if chance.random() < 0.04:  # a click or a drag, near the middle, where a small level is
        start = tuple(round(chance.gauss(side / 2, side / 5)) for side in SIZE)
        end = chance.choice([start, tuple(at + chance.randint(-60, 60) for at in start)])
        yield pygame.event.Event(pygame.MOUSEBUTTONDOWN, pos=start, button=1)
        yield pygame.event.Event(pygame.MOUSEMOTION, pos=end)
        yield pygame.event.Event(pygame.MOUSEBUTTONUP, pos=end, button=1)
    if chance.random() < 0.02:
        yield pygame.event.Event(pygame.TEXTINPUT, text=chance.choice('19.-e#"{é\\'))
    if chance.random() < 0.01:
        yield pygame.event.Event(pygame.MOUSEWHEEL, x=0, y=chance.choice([-1, 1]))


def scribbled(chance):
    glyphs = list(ROOM)
    for _ in range(20):
        glyphs[chance.randrange(len(glyphs))] = chance.choice("####RS./=C" * 3 + "?")
    return "".join(glyphs)


def is_in_a_wall(world):
    kind = world.terrain.kind_at(cell_at(*world.player.position))
    return kind.solid and not kind.polygon


def footprint(game):
    """The process's MiB and Python's allocated blocks, always taken in the same state."""
    back_to_play(game)
    game.path.write_text(ROOM)
    if not game.play.open(game.file):
        game.choose("Throw them away")
    game.resize(SIZE)
    gc.unfreeze()
    gc.collect()
    return psutil.Process().memory_info().rss >> 20, sys.getallocatedblocks()


def back_to_play(game):
    while game.top != "Play":
        game.app.pop()


def win(game):
    for x, y in game.world.level.places("goal"):
        game.world.place(game.world.player, (x * TILE, y * TILE))
    game.wait(1)


def open_a_world(game):
    west = room("West", "######## #....... #P.*.C.. ###H^###")
    east = room("East", "######## .......# ..R..*.# ########", x=8)
    below = room("Below", "###H#### #..H...# ########", y=4)
    game.play.open(LevelFile(write_project(game.path.parent, west, east, below)))


def edit_with(*brushes):
    def edit(game):
        game.play.on_action("edit")
        if game.top == "Editor":
            game.app.screens[-1].state.choose(brushes[game.world.tick % len(brushes)])

    return edit


DETOURS = (
    win,
    lambda game: game.play.show_title(),
    lambda game: game.app.push(LevelList(game.play)),
    edit_with(*BRUSHES),
    lambda game: game.play.on_action("compare"),
    lambda game: game.app.push(Rebinding(game.app)),
    lambda game: game.app.preferences.keys.clear(),
    lambda game: game.app.push(FileBrowser(game.play)),
    lambda game: game.app.push(NewLevel(game.play)),
    open_a_world,
    lambda game: (open_a_world(game), game.play.on_action("layers")),
    *map(edit_with, ITEMS),
)


def mash(game, seconds):
    """Returns the names of the screens that were seen."""
    chance, seen, detours = Random(SEED), set(), cycle(DETOURS)
    for frame in range(seconds * 60):
        if chance.random() < 0.005:
            game.path.write_text(scribbled(chance))
        if frame % STAY == 0:  # or it would seldom find the deeper screens, or its way back
            back_to_play(game)
            game.play.open(chance.choice([game.play.opened.file, game.file]))
            next(detours)(game)
        if chance.random() < 0.005:
            game.resize(tuple(map(chance.randint, SIZE, (720, 450))))
        seen.add(game.top)
        game.app.frame(1 / 60, list(mashed_events(chance)))
        is_editing = any(isinstance(screen, Editor) for screen in game.app.screens)
        assert is_editing or not is_in_a_wall(game.world)  # the editor may paint over the player
    return seen


@pytest.fixture
def start(tmp_path, monkeypatch):
    """Call it for a game that cannot be quit from its menus."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setattr(App, "ask_to_quit", lambda app: None)
    return lambda: Driver(tmp_path / "room.txt", ROOM)


def test_mashing_breaks_nothing_and_quitting_frees_every_world(start, tmp_path):
    game = start()
    seen = mash(game, SECONDS)
    assert {"Title", "LevelList", "Rebinding", "Editor", "Compare", "Results", "Layers"} <= seen
    game.app.quit()
    del game
    gc.unfreeze()
    gc.collect()
    kept = [thing.level.source for thing in gc.get_objects() if type(thing) is World]
    assert tmp_path / "room.txt" not in kept


@pytest.mark.slow
@pytest.mark.parametrize("leaks", [False, True])
def test_memory_stops_growing_and_a_leak_of_old_levels_would_show(start, monkeypatch, leaks):
    game, leaked, footprints = start(), [], []
    if leaks:
        monkeypatch.setattr(progress, "remember_place", lambda _, opened: leaked.append(opened))
    for _ in range(4):
        mash(game, len(DETOURS))
        footprints.append(footprint(game))
    # The first two rounds fill the caches.
    mebibytes, blocks = (last - second for second, last in zip(*footprints[1::2], strict=True))
    print(footprints)
    assert (mebibytes > MOST_MEBIBYTES or blocks > MOST_BLOCKS) == leaks, footprints
