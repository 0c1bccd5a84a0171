"""The meter against an oracle that knows nothing of faces: the same inputs on seamless terrain."""

from random import Random

import pytest

from arena import Arena, edges, rectangle, row, stray, tiles
from snagless.physics.meter import SnagMeter

FLOOR = row(40)
SURFACES = {  # its tiles, the same in one piece, and gravity
    "floor": (FLOOR, rectangle(0, 0, 640, 16), (0, 1400)),
    "ceiling": (row(40, -6), rectangle(0, -96, 640, -80), (0, -1400)),
    "wall": ([(3, y) for y in range(-5, 35)], rectangle(48, -80, 64, 560), (0, 300)),
}


def trial(outlines, gravity, seed, **options):
    chance, arena = Random(seed), Arena(outlines)
    arena.space.gravity = gravity
    start = chance.uniform(20, 40), chance.uniform(-60, -20)
    runner = arena.runner(start, speed=chance.uniform(40, 140), guarded=False, **options)
    arena.run(chance.randint(35, 90))
    return runner


@pytest.mark.parametrize("is_round", [False, True])
@pytest.mark.parametrize("cut", [tiles, edges])
@pytest.mark.parametrize("surface", SURFACES)
def test_it_reports_a_snag_when_the_path_strays_and_only_then(surface, cut, is_round):
    solid, whole, gravity = SURFACES[surface]
    strayed = 0
    for seed in range(16):
        seamed, seamless = (
            trial(outlines, gravity, seed, is_round=is_round) for outlines in (cut(solid), [whole])
        )
        assert seamless.snags == []
        jolted = (seamed.velocity - seamless.velocity).length > 1
        if stray(seamed, seamless) > 0.5:
            strayed += 1
            assert seamed.snags, seed
        elif stray(seamed, seamless) < 0.01 and not jolted:
            assert seamed.snags == [], seed
    assert strayed > 0


@pytest.mark.parametrize("is_round", [False, True])
@pytest.mark.parametrize("seed", range(4))
def test_real_lips_corners_and_slopes_raise_no_alarm(seed, is_round):
    # Shapes that overlap deeply, each with all of its hidden faces well out of reach.
    arena = Arena(
        [
            rectangle(-100, 0, 400, 100),
            rectangle(-100, -200, 0, 50),
            rectangle(200, -200, 300, 50),
            rectangle(-50, -120, 250, -70),
            rectangle(-50, -1, 30, 50),
            [(20, 40), (90, -30), (110, -30), (250, 40)],
            rectangle(160, -45, 250, -35),
        ]
    )
    runner = arena.runner((20 + 50 * seed, -55), guarded=False, is_round=is_round).roam(900, seed)
    assert runner.meter.seams > 5
    assert runner.snags == []


def stuck_runner(outlines, **options):
    arena = Arena(outlines, **options)
    runner = arena.runner((20, -40), speed=130, guarded=False)
    arena.run(240)
    return runner


@pytest.mark.parametrize("scale", [1, 1 / 16])
def test_staying_stuck_counts_once_at_the_seam_and_points_backwards(scale):
    runner = stuck_runner(tiles(FLOOR), scale=scale)
    [(point, normal)] = runner.snags
    assert normal == pytest.approx((-1, 0))
    assert point.x / scale == pytest.approx(16 * round((runner.position.x + 5) / 16))
    assert 0 <= point.y / scale < 3


def test_rounded_shoulders_that_are_flush_with_the_floor_are_seams_too():
    arena = Arena()
    for left in range(0, 640, 32):
        arena.add(rectangle(left + 3, 3, left + 29, 13), radius=3)
    runner = arena.runner((20, -40), speed=130, guarded=False)
    arena.run(240)
    assert runner.snags


def test_seams_are_boundaries_crossed_in_contact():
    arena = Arena(tiles(FLOOR))
    runner = arena.runner((8, -6.9), speed=120, velocity=(120, 0))
    arena.run(160)
    assert runner.meter.seams == 10
    runner.leap = 400
    arena.run(60)
    assert runner.meter.seams == 10
    runner.put((600, -6.9))
    arena.run(1)
    assert runner.meter.seams == 10


def test_what_solid_turns_down_is_not_terrain():
    arena = Arena(tiles(FLOOR))
    runner = arena.runner((20, -40), speed=130, guarded=False, solid=lambda shape: False)
    arena.run(240)
    assert runner.velocity.x == pytest.approx(0)
    assert (runner.snags, runner.meter.seams) == ([], 0)


@pytest.mark.parametrize("is_round", [False, True])
@pytest.mark.parametrize("seed", range(3))
def test_there_are_never_more_snags_than_seams_met(seed, is_round):
    arena = Arena(tiles(row(80)))
    runner = arena.runner((640, -30), guarded=False, is_round=is_round)
    for stretch in range(40):
        runner.roam(20, 100 * seed + stretch)
        assert len(runner.snags) <= runner.meter.seams
    assert runner.snags


def test_sliding_down_the_border_meets_no_seams():
    arena = Arena([rectangle(-16, -400, 0, 400)])
    runner = arena.runner((5, -300), speed=-50, guarded=False)
    told = SnagMeter(arena.space, runner.shape, 16, border=lambda shape: True)
    for _ in range(60):
        arena.run(1)
        told.measure()
    assert (told.seams, runner.meter.seams) == (0, 11)


def test_a_second_stop_at_the_same_seam_is_a_second_snag():
    arena = Arena(tiles(FLOOR))
    runner = arena.runner((10, -6.7), guarded=False)
    for _ in range(3):
        runner.put((10.6, -6.6), (30, 0))
        runner.speed = 30
        arena.run(4)
    assert len(runner.snags) == runner.meter.seams == 3
