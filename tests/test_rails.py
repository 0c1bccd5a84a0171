from textwrap import dedent

import pytest

from snagless_game.formats.text.reader import parse
from snagless_game.problems import problems
from snagless_game.rails import lift_paths


def level(drawing):
    return parse(dedent(drawing))


def paths(drawing):
    return [lift.path for lift in lift_paths(level(drawing))]


def test_a_straight_track_runs_both_ways_from_the_deck():
    [lift] = lift_paths(level("P++MM+++"))
    assert (lift.path, lift.width, lift.start) == (((1, 0), (6, 0)), 2, 2)


def test_rails_bend():
    assert paths("""
        ......++
        ......+.
        PMM++++.
    """) == [((1, 2), (5, 2), (5, 0), (6, 0))]


def test_rails_run_diagonally():
    assert paths("....+\n...+.\nPM+..") == [((1, 2), (2, 2), (4, 0))]


def test_a_deck_may_stand_on_the_bend():
    assert paths(".+...\n.+...\nPMM++") == [((1, 0), (1, 2), (3, 2))]


def test_a_bend_does_not_lead_onto_the_track_of_another_lift():
    assert paths("PM+++\n....+\n....+\n....M") == [((1, 0), (4, 0)), ((4, 0), (4, 3))]


def test_two_lines_under_one_deck_are_one_track():
    drawn = level("PMM\n.++\n.++")
    assert [lift.path for lift in lift_paths(drawn)] == [((1, 0), (1, 2))]
    assert not problems(drawn)


@pytest.mark.parametrize(
    ("drawing", "places", "words"),
    [
        ("PM+.+", [(4.5, 0.5)], "no lift uses"),
        ("...+\nPM++\n...+", [(3.5, 0.5), (3.5, 2.5)], "no lift uses"),
        ("P.MM", [(3, 0.5)], "no track"),
        ("P.#.\n.#*#\n..#.", [(2.5, 1.5)], "gem is walled in"),
        (".#\nPJ", [(1.5, 1.5)], "no room above"),
        ("P#\n---\n[[light]]\nx = 1.5\ny = 0.5", [(1.5, 0.5)], "inside a wall"),
        ("P.#.\n.S*#\n..#.", [], ""),
    ],
)
def test_what_will_not_work_is_named_with_its_place(drawing, places, words):
    found = problems(level(drawing))
    assert [(x, y) for x, y, _ in found] == places
    assert all(words in problem.text for problem in found)
