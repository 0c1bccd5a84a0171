"""`compare --report`, with short runs."""

import json
import re
import time
from contextlib import nullcontext
from dataclasses import replace
from functools import partial

import psutil
import pygame
import pytest

from snagless import STRATEGIES
from snagless_game.colliders import plan
from snagless_game.formats.text import reader as text
from snagless_game.level import LevelError
from snagless_game.study import second_process, trial
from snagless_game.study.memory import BuildCost
from snagless_game.study.price import Price
from snagless_game.study.report import verdict, write_report

ROOM = text.parse(
    "\n".join(["." * 30] * 4 + ["P" + "." * 29, "#" * 14 + "RR" + "#" * 14] + ["#" * 30] * 4)
)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("report") / "new" / "folder"
    write_report(replace(ROOM, name="<b>[a](b)\n# *c* | ![d]"), folder, bouts=30)
    return folder


@pytest.fixture
def quickly(monkeypatch):
    """With no second process, and no measuring of memory or ledges."""
    monkeypatch.setattr(second_process, "started", lambda *call: nullcontext(partial(*call)))
    monkeypatch.setattr(trial, "overhang", lambda _: 0)
    monkeypatch.setattr(trial, "build_costs", lambda _, all: dict.fromkeys(all, BuildCost(0, 0)))


def figures(folder):
    return json.loads((folder / "report.json").read_text())["strategies"]


def test_every_strategy_is_counted(folder):
    found = figures(folder)
    assert list(found) == list(STRATEGIES)
    assert (found["off"]["bodies"], found["off"]["exposed_seams"]) == (150, 29)
    assert (found["sweep"]["shapes"], found["sweep"]["exposed_seams"]) == (5, 3)


def cures_of(folder):
    return json.loads((folder / "report.json").read_text())["cures"]


def test_per_tile_snags_and_nothing_guarded_does(folder):
    cures = cures_of(folder)
    assert cures["A body per tile"]["snags"] > 0
    for name in "Seam guard", "Merged (sweep) + seam guard":
        assert cures[name]["seams"] > cures[name]["snags"] == 0


@pytest.mark.parametrize(
    ("snags", "price", "expected"),
    [
        (9, Price(stops=6), "stops dead"),
        (9, Price(stops=5), "good enough, but for a rare stop"),
        (9, Price(bumps=1), "good enough, but it bumps"),
        (9, Price(), "good enough"),
        (0, Price(highest_bump=0.1), "good enough"),
        (0, Price(), "cured"),
    ],
)
def test_the_verdict_goes_by_the_worst_fault_that_is_left(snags, price, expected):
    uncured = trial.Outcome(500, 150, Price(stops=100), 5, 0)
    assert verdict(replace(uncured, snags=snags, price=price), uncured) == expected


def test_each_cure_gets_its_price_and_a_verdict(folder):
    cures = cures_of(folder)
    box, bevelled, guarded = (
        cures[name] for name in ("A body per tile", "Bevelled box", "Seam guard")
    )
    assert (box["verdict"], guarded["verdict"]) == ("stops dead", "cured")
    assert box["price"]["lost"] > bevelled["price"]["lost"] > guarded["price"]["lost"] == 0
    assert bevelled["price"]["highest_bump"] > box["price"]["highest_bump"] == 0
    assert (
        box["overhang"] == guarded["overhang"] > bevelled["overhang"] > cures["Capsule"]["overhang"]
    )


def test_no_cure_is_praised_on_a_level_that_snags_nobody(tmp_path, quickly):
    tables = write_report(text.parse("P...\n####"), tmp_path, bouts=2)
    assert "too few snags to tell" in tables
    assert "cured" not in tables and "good enough" not in tables


def test_a_level_with_nothing_to_touch_gets_its_report(tmp_path, quickly):
    assert "0 (0/0)" in write_report(text.parse("P..."), tmp_path)


def test_memory_is_that_of_the_bodies_and_not_of_the_process(folder):
    found = figures(folder)
    assert 1_000 < found["off"]["memory_bytes"] / 150 < 10_000
    assert 0 < found["sweep"]["memory_bytes"] < found["off"]["memory_bytes"] / 3


def test_the_page_keeps_the_name_as_text_and_all_its_pictures_exist(folder):
    title, page = (folder / "report.md").read_text().split("\n", 1)
    assert title == r"# \<b\>\[a\]\(b\) \# \*c\* \| \!\[d\]"
    pictures = re.findall(r"!\[.*\]\((.*)\)", page)
    assert len(pictures) == 1 + len(STRATEGIES)
    assert all(pygame.image.load(folder / name).get_width() > 400 for name in pictures)


def test_the_same_level_gives_the_same_snags(folder, tmp_path, quickly):
    write_report(ROOM, tmp_path, bouts=30)
    for again, first in zip(cures_of(tmp_path).values(), cures_of(folder).values(), strict=True):
        assert (again["snags"], again["price"]) == (first["snags"], first["price"])


@pytest.mark.parametrize(("limit", "refused"), [(100, 1), (0, len(STRATEGIES))])
def test_a_strategy_with_too_many_shapes_is_named(tmp_path, monkeypatch, quickly, limit, refused):
    monkeypatch.setattr(plan, "MAX_SHAPES", limit)
    table = write_report(ROOM, tmp_path, bouts=1)
    assert table.count("Refused") == refused
    assert f"more than {limit} collision shapes with --merge off" in table
    assert len(figures(tmp_path)) == len(STRATEGIES) - refused


def test_control_characters_in_a_name_are_escaped(tmp_path, quickly):
    write_report(replace(ROOM, name="a\x1b[2J\x07"), tmp_path, bouts=1)
    for name in "report.md", "report.json":
        assert not {"\x1b", "\x07"} & set((tmp_path / name).read_text())
    assert "x1b" in (tmp_path / "report.md").read_text()


def test_an_earlier_report_is_replaced_but_not_a_map_of_the_same_name(tmp_path, quickly):
    for _ in range(2):
        write_report(ROOM, tmp_path, bouts=1)
    (tmp_path / "report.json").write_text('{"type": "map"}')
    with pytest.raises(LevelError, match="not an earlier output"):
        write_report(ROOM, tmp_path, bouts=1)


def test_a_bad_folder_is_refused_before_any_work(tmp_path, capsys):
    (tmp_path / "file").touch()
    with pytest.raises(LevelError, match="cannot write a report there"):
        write_report(ROOM, tmp_path / "file" / "report")
    with pytest.raises(LevelError, match="the level is read from this file"):
        write_report(replace(ROOM, files=(tmp_path / "report.json",)), tmp_path)
    assert not capsys.readouterr().err


def test_an_interrupt_ends_the_second_process():
    before = set(psutil.Process().children())
    with pytest.raises(KeyboardInterrupt), second_process.started(time.sleep, 3600):
        raise KeyboardInterrupt
    assert set(psutil.Process().children()) <= before


def test_no_progress_bar_goes_into_a_pipe(quickly, tmp_path, capsys):
    write_report(ROOM, tmp_path, bouts=1)
    assert capsys.readouterr().err == ""
