"""Clicks, keys, typing and outside saves at random."""

from random import Random

import pygame
import pytest

from editing import Editing
from snagless_game.colliders.plan import colliders
from snagless_game.editor.keys import COMMANDS
from snagless_game.formats.text.reader import parse
from snagless_game.formats.text.settings_writer import settings_of

ROOM = """\
..L....*......
.P.C..MM++.E.G
####SS##^^~###
---
[[sign]]
x = 3
y = 0
text = "hello"
"""
CHORDS = [chord for command in COMMANDS.values() for chord in command.chords[:2] if chord != "+"]
KEYS = [*CHORDS, *"eeeltmn", "escape", "escape", "return", "tab", "right", "backspace"]


def tap(game, chance):
    *held, key = chance.choice(KEYS).split("+")
    game.tap(key, mod=pygame.KMOD_CTRL * ("ctrl" in held) | pygame.KMOD_SHIFT * ("shift" in held))


def drag(game, chance):
    start, end = ((chance.uniform(-1, 15), chance.uniform(-1, 4)) for _ in range(2))
    game.send(
        pygame.MOUSEBUTTONDOWN, pos=game.point(start), button=(button := chance.choice([1, 1, 3]))
    )
    game.hover(end)
    if chance.random() < 0.2:
        chance.choice([tap, save_outside])(game, chance)
    game.send(pygame.MOUSEBUTTONUP, pos=game.point(end), button=button)


def click_a_control(game, chance):
    slots, rows = list(game.editor.bars.slots.values()), game.editor.panel.rows
    box = chance.choice(chance.choice([slots, slots[-4:], [row.area for row in rows] or slots]))
    game.drag_on_screen((chance.randrange(box.left, box.right), box.centery))
    game.type(chance.choice(["2", "-70", "nan", "#00ff00", "é\n;"]))


def save_outside(game, chance):
    lines = game.play.opened.file.path.read_text("utf-8").split("\n")
    lines[0] = chance.choice([lines[0][::-1], lines[0] + "C", "*.\n" + lines[0], "; gone"])
    game.play.opened.file.path.write_text("\n".join(lines), "utf-8")
    game.wait(0.25)


@pytest.mark.parametrize(
    "seed", [0, *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(1, 25))]
)
def test_the_terrain_and_the_text_always_agree_with_the_draft(tmp_path, seed):
    game, chance = Editing(tmp_path / "room.txt", ROOM), Random(seed)
    for _ in range(80):
        chance.choices([tap, drag, click_a_control, save_outside], [8, 6, 5, 0.5])[0](game, chance)
        if not game.editor.is_top:
            game.hold("right", 0.1)
            game.app.pop_to(game.play)
            game.tap("e")
    game.wait(0.2)
    level, terrain = parse(game.state.draft.version.text()), game.editor.picture.terrain
    assert (terrain.cells == level.cells).all()
    assert terrain.level.things == level.things
    assert list(settings_of(terrain.level).values())[2:] == list(settings_of(level).values())[2:]
    assert terrain.shape_count == sum(len(c.shapes) for c in colliders(level, terrain.strategy))
