"""The guard against terrain: seams vanish, and everything real stays."""

import math
from itertools import pairwise, permutations
from random import Random

import pymunk
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from arena import Arena, cells, edges, merged, rectangle, row, stray, tiles, triangles
from versions import on_collision

FLOOR = tiles(row(40))
SLAB = [rectangle(0, 0, 640, 16)]
ROOM = [rectangle(-16, -200, 0, 200), rectangle(320, -200, 336, 200)]
HEXAGON = [(-5, -7), (5, -7), (6, 3), (3, 7), (-3, 7), (-6, 3)]

DRAWINGS = {
    "centred rows": """
        #########
        #.......#
        #.......#
        #...#...#
        #..###..#
        #.#####.#
        #########""",
    "a ring with a hole": """
        #########
        #.......#
        #.#####.#
        #.#...#.#
        #.#####.#
        #.......#
        #########""",
    "tiles that touch at a corner": """
        #######
        #.....#
        #..#..#
        #.#.#.#
        ##...##
        #######""",
    "a checkerboard": """
        ########
        #......#
        #......#
        ##.#.#.#
        #.#.#.##
        ########""",
}


def overlapping(solid):
    return merged(solid) + triangles(solid)[::3]


def runner_on(outlines, position, steps, **options):
    arena = Arena(outlines)
    runner = arena.runner(position, **options)
    arena.run(steps)
    return runner


@pytest.mark.parametrize("guarded", [True, False])
def test_landing_a_running_jump_and_walking_on_is_as_on_a_slab_only_with_the_guard(guarded):
    strays = []
    for height in range(10, 60, 5):
        start = {"position": (20 + height / 7, -height), "velocity": (130, 0), "speed": 130}
        tiled = runner_on(FLOOR, steps=120, guarded=guarded, **start)
        strays.append(stray(tiled, runner_on(SLAB, steps=120, guarded=False, **start)))
    assert max(strays) < 1e-6 if guarded else max(strays) > 20


@pytest.mark.parametrize("cut", [tiles, triangles, edges, overlapping])
@pytest.mark.parametrize("name", DRAWINGS)
def test_the_path_does_not_depend_on_how_the_terrain_is_cut(name, cut):
    solid = cells(DRAWINGS[name])
    whole, pieces = (Arena(way(solid)).runner((24.3, 24)).roam(500, 3) for way in (merged, cut))
    assert stray(whole, pieces) < 0.01
    assert whole.snags == pieces.snags == []


@settings(max_examples=15)
@given(st.sets(st.tuples(st.integers(1, 5), st.integers(2, 5)), max_size=14), st.integers(0, 999))
def test_nor_on_any_other_map(inside, seed):
    frame = {(x, y) for x in range(7) for y in range(7) if {x, y} & {0, 6}}
    solid = sorted(frame | inside)
    whole, tiled = (Arena(way(solid)).runner((56.3, 24)).roam(250, seed) for way in (merged, tiles))
    assert stray(whole, tiled) < 0.01
    assert tiled.snags == []


def test_a_frictionless_crate_is_pushed_along_a_row_of_tiles():
    def distance(guarded):
        arena = Arena(FLOOR)
        crate = arena.runner(
            (40, -20), speed=None, outline=rectangle(-7, -7, 7, 7), guarded=guarded
        )
        arena.runner((10, -7), speed=40, guarded=guarded)
        arena.run(600)
        return crate.position.x - 40

    assert distance(guarded=True) > 170
    assert distance(guarded=False) < 100


@pytest.mark.parametrize("speed", [20, 140, 900])
def test_pressing_into_the_join_of_two_stacked_rectangles_does_not_get_between_them(speed):
    arena = Arena([rectangle(0, -64, 64, 0), rectangle(0, 0, 96, 64)])
    arena.space.gravity = 0, 0
    runner = arena.runner((-12, 0.02), speed=speed, velocity=(speed, 0))
    arena.run(240)
    assert runner.position == pytest.approx((-4.9, 0.02), abs=0.11)


@pytest.mark.parametrize("leap", [None, 500])
def test_a_wall_with_a_one_tile_notch_is_slid_past_as_if_it_were_two_pieces(leap):
    wall = [(0, y) for y in range(-12, 13) if y != (-3 if leap else 3)]
    runners = []
    for outlines in (tiles(wall), edges(wall)):
        arena = Arena(outlines)
        runners.append(arena.runner((-5, 0), speed=50, outline=rectangle(-5, -11, 5, 11)))
        runners[-1].leap = leap
        arena.run(50)
    assert stray(*runners) < 1e-6
    assert runners[0].snags == []
    assert runners[0].position.x < -4.5
    assert max(abs(position.y) for position in runners[0].path) > 75


@pytest.mark.parametrize("speed", [15, 136, 400])
@pytest.mark.parametrize("drop", [0, 3, 9, 40])
def test_a_real_one_pixel_lip_blocks(speed, drop):
    lip = rectangle(160, -1, 176, 16)
    start = 150 - speed * (0.02 + math.sqrt(drop / 700)), -7 - drop
    runner = runner_on([*FLOOR, lip], start, 120, speed=speed, velocity=(speed, 0))
    assert runner.position.x == pytest.approx(155.1, abs=0.11)
    assert runner.snags == []


@pytest.mark.parametrize("fall", [0, 150, 340, 900])
def test_one_pixel_of_ledge_holds(fall):
    runner = runner_on(FLOOR, (-4, -30), 240, velocity=(0, fall))
    assert runner.position == pytest.approx((-4, -7), abs=0.11)


@pytest.mark.parametrize("x", [16, 20.5, 21, 27.2, 32])
@pytest.mark.parametrize("height", [20, 27, 35])
def test_a_fall_at_2000_pixels_a_second_is_held(x, height):
    runner = runner_on(FLOOR, (x, -height), 180, velocity=(0, 2000))
    assert runner.position == pytest.approx((x, -7), abs=0.11)


def test_a_run_of_more_than_its_own_width_in_each_step_is_smooth():
    runner = runner_on(FLOOR, (10, -6.9), 30, velocity=(2000, 0), speed=2000)
    assert runner.position.x == pytest.approx(510)


@pytest.mark.parametrize("direction", [-1, 1])
def test_a_box_set_exactly_on_the_grid_runs_along_a_corridor_of_its_own_height(direction):
    corridor, square = tiles(row(20) + row(20, -2)), rectangle(-8, -8, 8, 8)
    runner = runner_on(corridor, (168, -8), 120, speed=100 * direction, outline=square)
    assert (runner.position.x - 168) * direction == pytest.approx(96.4, abs=0.1)


@pytest.mark.parametrize("outline", [None, HEXAGON])
def test_a_floor_drawn_a_tenth_of_a_pixel_askew_is_smooth(outline):
    chance = Random(1)
    floor = [[(x, y + chance.uniform(-0.1, 0.1)) for x, y in tile] for tile in FLOOR]
    runner = runner_on(floor, (10, -9), 500, speed=130, outline=outline)
    assert runner.position.x > 540


def hill_line(seed):
    chance, points = Random(seed), [(0.0, 0.0)]
    while points[-1][0] < 320:
        (x, y), run = points[-1], chance.uniform(8, 40)
        points.append((x + run, y + run * chance.choice([0, 0, 1, -1, 0.5, -0.5, 0.3])))
    return list(pairwise(points))


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("outline", [None, HEXAGON])
def test_crests_and_valleys_are_the_same_as_columns_and_as_a_line(seed, outline):
    line = hill_line(seed)
    columns = [[a, b, (b[0], 400), (a[0], 400)] for a, b in line]
    start = 160, min(y for (_, y), _ in line) - 10
    solid, hollow = (
        Arena(ROOM + ground).runner(start, outline=outline).roam(400, seed)
        for ground in (columns, line)
    )
    assert stray(solid, hollow) < 0.5
    assert solid.snags == hollow.snags == []


@pytest.mark.parametrize("speed", [60, 97, 136])
def test_a_hill_of_tiles_and_triangles_is_run_over_as_one_polygon_is(speed):
    hill = [(32, 0), (64, -32), (96, -32), (128, 0)]
    pieces = tiles([(3, -1), (4, -1), (5, -1), (6, -1), (4, -2), (5, -2)]) + [
        [(x, y), (x + 16 * side, y - 16), (x + 16 * side, y)]
        for x, y, side in ((32, 0, 1), (48, -16, 1), (112, -16, -1), (128, 0, -1))
    ]
    runners = []
    for outlines in ([*SLAB, hill], FLOOR + pieces):
        arena = Arena(outlines)
        arena.space.gravity = 0, 600
        runners.append(arena.runner((8, -9), speed=speed))
        arena.run(400)
    assert runners[0].position.x > 128
    assert stray(*runners) < 0.01


@pytest.mark.parametrize("seed", range(6))
def test_a_heap_of_overlapping_polygons_neither_snags_nor_buries(seed):
    chance = Random(seed)
    heap = [
        [(x + chance.uniform(-20, 20), chance.uniform(-30, 20)) for _ in range(5)]
        for x in range(0, 320, 8)
    ]
    arena = Arena([*ROOM, *SLAB, *heap])
    runner = arena.runner((160, -45)).roam(400, seed)
    assert runner.snags == []
    assert all(each.point_query(at).distance > 0 for at in runner.path for each in arena.shapes)


@pytest.mark.parametrize("cut", [tiles, edges])
def test_terrain_with_a_radius_is_smooth(cut):
    arena = Arena(cut(row(40)), radius=2)
    runner = arena.runner((10, -40), speed=130)
    arena.run(240)
    assert runner.position == pytest.approx((264, -8.9), abs=0.5)


@pytest.mark.parametrize("guarded", [True, False])
def test_a_box_that_is_free_to_turn_slides_without_tripping(guarded):
    runner = runner_on(FLOOR, (10, -30), 300, speed=130, moment=25, guarded=guarded)
    smooth = abs(runner.body.angle) < 0.05 and runner.position.x > 325 and not runner.snags
    assert smooth == guarded


@pytest.mark.parametrize("start", [(40, 40), (64, 30), (70.5, 64), (100, 75)])
def test_a_mover_placed_deep_inside_comes_out_by_the_nearest_side(start):
    arena = Arena(tiles([(x, y) for x in range(8) for y in range(8)]))
    arena.space.gravity = 0, 0
    runner = arena.runner(start)
    arena.run(400)
    x, y = start
    exits = [(-5, y), (133, y), (x, -7), (x, 135)]
    nearest = min(exits, key=lambda spot: math.dist(spot, start))
    assert runner.position == pytest.approx(nearest, abs=0.11)


def test_a_mover_with_no_way_out_is_left_to_the_engine():
    solid = tiles([(x, y) for x in range(16) for y in range(16)])
    guarded, plain = (runner_on(solid, (131, 130), 30, guarded=each) for each in (True, False))
    assert stray(guarded, plain) < 1


def test_a_teleport_to_the_far_side_of_a_wall_is_not_dragged_back():
    arena = Arena([*FLOOR, rectangle(100, -60, 104, 0)])
    runner = arena.runner((80, -7), speed=100)
    arena.run(60)
    runner.put((108.9, -6.9))
    arena.run(60)
    assert runner.position.x > 150
    assert runner.snags == []


def test_a_wall_that_is_removed_leaves_no_ghost_and_one_that_is_added_blocks():
    arena = Arena(FLOOR)
    wall = arena.add(rectangle(64, -16, 80, 0))
    runner = arena.runner((40, -30), speed=100)
    arena.run(120)
    assert runner.position.x == pytest.approx(59.1, abs=0.11)
    arena.space.remove(wall)
    arena.run(60)
    assert runner.position.x > 100
    arena.add(rectangle(128, -16, 144, 0))
    arena.run(120)
    assert runner.position.x == pytest.approx(123.1, abs=0.11)
    assert runner.snags == []


@pytest.mark.parametrize(("removed", "falls"), [([1], False), ([2], False), ([1, 2], True)])
def test_the_ground_is_taken_from_under_one_foot_or_both(removed, falls):
    arena = Arena(FLOOR)
    runner = arena.runner((32, -8))
    arena.run(30)
    arena.space.remove(*(arena.shapes[index] for index in removed))
    arena.run(30)
    assert runner.position.x == pytest.approx(32)
    assert (runner.position.y > 0) == falls


@pytest.mark.parametrize("velocity", [(-90, 0), (90, 0), (0, -60), (40, 30)])
def test_a_moving_platform_of_many_shapes_is_as_smooth_as_one_of_one(velocity):
    runners = []
    for outlines in (SLAB, FLOOR):
        arena, platform = Arena(), pymunk.Body(body_type=pymunk.Body.KINEMATIC)
        platform.velocity = velocity
        arena.space.add(platform)
        for outline in outlines:
            arena.add(outline, platform)
        runners.append(arena.runner((320, -30), speed=30))
        arena.run(200)
    assert stray(*runners) < 1e-6


@pytest.mark.parametrize("collision_type", [0, 7])
@pytest.mark.parametrize("belt", [-60, 60])
def test_a_belt_of_many_tiles_carries_a_crate_at_its_own_speed(belt, collision_type):
    arena = Arena(FLOOR)
    crate = arena.runner((320, -40), speed=None, collision_type=collision_type)
    for shape in (*arena.shapes, crate.shape):
        shape.friction = 1
    for shape in arena.shapes:
        shape.surface_velocity = belt, 0
    arena.run(240)
    paces = [(b.x - a.x) * 120 for a, b in pairwise(crate.path[40:])]
    assert paces == pytest.approx([belt] * len(paces), abs=0.01)


@pytest.mark.parametrize("order", list(permutations(range(3))))
def test_a_slope_that_barely_shows_above_a_bridged_gap_is_no_bump(order):
    parts = [
        rectangle(264, 0.2, 400, 16),
        [(256, 0), (272, 16), (256, 16)],
        rectangle(0, 0, 256, 16),
    ]
    for step in range(12):
        start = 270 + step / 10, -6.3
        runner = runner_on([parts[i] for i in order], start, 20, speed=-136, velocity=(-136, 0))
        assert runner.velocity.x == pytest.approx(-136)


def test_a_mover_wedged_between_a_ceiling_and_a_ramp_meets_no_joint_of_the_ramp():
    ramp = [[(x, x), (x + 16, x + 16), (x, x + 16)] for x in (-16, 0, 16)]
    for step in range(12):
        arena = Arena([*ramp, rectangle(-2, -30, 40, -13.66)])
        runner = arena.runner((15 + step / 10, 3 + step / 10), speed=-136, velocity=(-136, -136))
        runner.body.velocity_func = lambda body, *_: setattr(body, "velocity", (-136, -136))
        arena.run(30)
        assert runner.snags == []


@pytest.mark.parametrize("too_low", [0.05, 0.5, 2])
def test_a_mover_squeezed_into_a_low_corridor_still_meets_no_seams(too_low):
    roof = [[(x, y - 30 + too_low) for x, y in tile] for tile in FLOOR]
    runner = runner_on(FLOOR + roof, (200, -7), 120, speed=-50, velocity=(-50, 0))
    assert runner.position.x == pytest.approx(150)


@pytest.mark.parametrize("inside", [0, 0.5e-5, 1e-5, 1.5e-5, 2e-5, 3e-5])
@pytest.mark.parametrize("fall", [-50, 50])
def test_a_mover_within_rounding_of_a_wall_slides_along_it(inside, fall):
    runner = runner_on([rectangle(0, -30, 16, 30)], (inside - 5, 0), 5, velocity=(0, fall))
    assert runner.velocity == pytest.approx((0, fall + 5 * 1400 / 120))


@pytest.mark.parametrize("too_low", [0.5, 1, 2])
def test_a_mover_squeezed_under_a_thin_roof_cannot_jump_through_it(too_low):
    arena = Arena([*FLOOR, rectangle(100, -20, 200, too_low - 14)])
    runner = arena.runner((108, -7 + too_low))
    for _ in range(10):
        runner.leap = 400
        arena.run(6)
    assert min(position.y for position in runner.path) > -12


@pytest.mark.parametrize("radius", [0, 3])
def test_a_mover_set_exactly_into_a_corner_stays_out_of_the_wall(radius):
    arena = Arena([[(-99, radius), (9, radius)], [(radius, 9), (radius, -99)]], radius=radius)
    runner = arena.runner((-5, -7), speed=100)
    arena.run(30)
    assert runner.position == pytest.approx((-5, -7), abs=0.01)
    assert runner.snags == []


def test_a_squeezed_mover_meets_the_foot_of_a_ramp_as_a_slope():
    arena = Arena([*SLAB, rectangle(0, -30, 200, -12), [(100, 0), (132, -32), (132, 0)]])
    runner = arena.runner((88.5, -5.1), speed=136, velocity=(136, 0))
    arena.run(12)
    assert runner.snags == []


@pytest.mark.parametrize("order", list(permutations(range(3))))
def test_a_pocket_that_exactly_fits_pushes_from_all_three_sides(order):
    parts = [
        rectangle(-40, -30, 40, -7),
        rectangle(-40, -7, -5, 30),
        [(-5, 17), (19, -7), (19, 17)],
    ]
    arena = Arena([parts[index] for index in order])
    runner = arena.runner((-0.13, -1.5), speed=-100)
    arena.run(60)
    assert runner.snags == []
    assert runner.position.length < 0.5


@pytest.mark.parametrize("drop", [0, 5, 20, 40])
@pytest.mark.parametrize("footing", ["crate", "platform"])
@pytest.mark.parametrize(("step_up", "gets_on"), [(0, True), (1, False)])
def test_running_from_what_is_not_terrain_onto_the_ground(drop, footing, step_up, gets_on):
    arena = Arena([rectangle(64, -step_up, 400, 16), rectangle(-99, 16, 400, 32)])
    if footing == "crate":
        body = pymunk.Body(50, math.inf)
        arena.space.add(body)
        stood_on = arena.add(rectangle(0, 0, 64, 16), body)
    else:
        stood_on = arena.add(rectangle(0, 0, 64, 4))
    runner = arena.runner(
        (45 - drop * 0.7, -7 - drop), speed=130, solid=lambda s: s is not stood_on
    )
    arena.run(120)
    assert (runner.position.x > 130) == gets_on


@pytest.mark.parametrize("start", [-7, -6.9, -30])
def test_a_slot_that_just_fits_is_entered_and_its_thin_roof_is_not_stood_on(start):
    arena = Arena([*FLOOR, rectangle(96, -16, 112, -14), rectangle(112, -99, 200, -14)])
    runner = arena.runner((80, start), speed=50)
    arena.run(150)
    assert runner.position == pytest.approx((135, -7), abs=8)
    assert min(position.y for position in runner.path[60:]) > -7.01
    assert runner.snags == []


@pytest.mark.parametrize("is_round", [False, True])
def test_a_tile_that_is_reused_at_another_cell_is_known_only_where_it_now_is(is_round):
    arena, bodies = Arena(), []
    for x in range(30):
        bodies.append(body := pymunk.Body(body_type=pymunk.Body.STATIC))
        body.position = 16 * x, 0
        arena.space.add(body)
        arena.add(rectangle(0, 0, 16, 16), body)
    runner = arena.runner((40, -9), speed=130, is_round=is_round)
    arena.run(90)
    [tile] = bodies[3].shapes
    for position in (208, -16), (208, 16):  # a wall that it has stood on, and then none
        arena.space.remove(tile)
        bodies[3].position = position
        arena.space.add(tile)
        arena.run(100)
        assert (runner.position.x < 208) == (position[1] < 0)
    assert runner.snags == []


@pytest.mark.parametrize("rising", [False, True])
@pytest.mark.parametrize("slot", [12.5, 13, 13.5])
def test_a_sunk_mover_that_enters_too_low_a_slot_meets_no_buried_slope(slot, rising):
    slope = [(4, 0), (20, -16), (20, 0)] if rising else [(-12, 16), (4, 0), (4, 16)]
    ground = [rectangle(-99, 0, 4, 16), rectangle(4, 0, 60, 16), slope]
    for step in range(10):
        start = -12 + step / 9, -7.5
        runner = runner_on(
            [*ground, rectangle(-3, -40, 60, -slot)], start, 14, speed=136, velocity=(136, 280)
        )
        assert runner.snags == []


@pytest.mark.parametrize(
    ("tip", "mouth", "slot", "start", "velocity"),
    [(-2, -2, 13, (-7.05, -11.7), (136, 222)), (6.17, -3.45, 13.93, (-11.4, -9.3), (136, 220))],
    ids=["falling past its mouth", "wedged between roof and slope"],
)
def test_a_slopes_tip_in_too_low_a_slot_is_no_wall(tip, mouth, slot, start, velocity):
    ground = [rectangle(-99, 0, tip, 16), rectangle(tip, 0, 60, 16)]
    slope, roof = [(tip, 0), (tip + 16, -16), (tip + 16, 0)], rectangle(mouth, -19, 60, -slot)
    for outlines in permutations([*ground, slope, roof]):
        assert runner_on(outlines, start, 20, speed=136, velocity=velocity).snags == []


@pytest.mark.parametrize("is_round", [False, True])
def test_a_one_way_platform_overhead_is_no_footing_from_which_to_mount_a_wall(is_round):
    arena = Arena([*FLOOR, rectangle(100, -16, 116, 0)])
    platform = arena.add(rectangle(60, -16, 100, -10))
    platform.one_way, platform.collision_type = (0, -1), 3
    on_collision(
        arena.space, 3, pre_solve=lambda arbiter, *_: setattr(arbiter, "process_collision", False)
    )
    runner = arena.runner((93.1 if is_round else 95.1, -6.9), speed=100, is_round=is_round)
    arena.run(10)
    assert [position.y for position in runner.path] == pytest.approx([-6.9] * 10)


def test_a_mover_that_barely_clips_a_corner_from_the_air_is_stopped_by_the_face_that_it_entered():
    arena = Arena([rectangle(-32, -16, 0, 0)])
    arena.space.gravity = 0, 0
    runner = arena.runner((5.9, 6.33), speed=None, velocity=(-135, 66))
    arena.run(2)
    assert runner.body.velocity == pytest.approx((0, 66), abs=0.01)


@pytest.mark.parametrize(
    ("outlines", "position", "velocity"),
    [
        ([[(0, 0), (16, 0), (16, 16)], rectangle(-32, -16, 0, 0)], (-5.48, 9.07), (96, -293)),
        ([[(0, 0), (16, 8), (0, 8)], [(-16, -8), (0, 0), (-16, 0)]], (4.38, -7.52), (136, 256)),
    ],
    ids=["where it meets a ceiling", "where it meets more of the slope"],
)
def test_a_mover_that_hits_the_tip_of_a_slope_is_pushed_by_the_slope(outlines, position, velocity):
    arena = Arena(outlines)
    runner = arena.runner(position, speed=None, velocity=velocity)
    arena.run(1)
    normals = {}
    runner.body.each_arbiter(lambda each: normals.update({each.shapes[1]: each.normal}))
    assert normals[arena.shapes[0]].dot(outlines[0][1 + (velocity[1] < 0)]) == pytest.approx(0)
