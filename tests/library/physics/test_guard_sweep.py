"""No tunnelling: a guarded mover arrives at the surface, and the engine does the rest."""

import math
from itertools import pairwise

import pymunk
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from arena import FORMS, STEP, Arena, edges, rectangle, row, tiles
from snagless import Material, TileMap, drop_through, guard
from versions import on_collision, polar

WALL = [(100, -200), (100, 200)]
ROOM = [(x, y) for x in range(-5, 5) for y in range(-5, 5) if {x, y} & {-5, 4}]
STAR = [polar(90 if i % 2 else 40, i * math.tau / 10) for i in range(11)]
ENCLOSURES = {
    "tiles": tiles(ROOM),
    "lines": [side for side in edges(ROOM) if max(map(abs, (*side[0], *side[1]))) == 64],
    "a star of lines": [list(side) for side in pairwise(STAR)],
}


def launch(arena, velocity, form="box", moment=math.inf, position=(0, 0), guarded=True, **options):
    arena.space.gravity = 0, 0
    body = pymunk.Body(1, moment)
    body.position, body.velocity = position, velocity
    arena.space.add(body, *FORMS[form](body))
    if guarded:
        guard(arena.space, body, **options)
    return body


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize(
    "name", [n if "star" in n else pytest.param(n, marks=pytest.mark.slow) for n in ENCLOSURES]
)
@settings(max_examples=6)
@given(
    heading=st.floats(0, math.tau),
    magnitude=st.floats(2, 6),
    moment=st.sampled_from([25, math.inf]),
    bounce=st.sampled_from([0, 1]),
    driven=st.booleans(),
)
def test_nothing_gets_out_at_any_speed(form, name, heading, magnitude, moment, bounce, driven):
    arena, velocity = Arena(ENCLOSURES[name]), polar(10**magnitude, heading)
    body = launch(arena, velocity, form, moment)
    for shape in arena.space.shapes:
        shape.elasticity = bounce
    for _ in range(80):
        if driven:  # as a game that sets the velocity at every step
            body.velocity, body.angular_velocity = velocity, min(abs(body.angular_velocity), 20)
        arena.space.step(STEP)
        assert body.position.length < 91


@pytest.mark.parametrize("guarded", [True, False])
@pytest.mark.parametrize("form", FORMS)
def test_a_bullet_bounces_off_a_line_and_the_handlers_hear_of_it(form, guarded):
    arena, heard = Arena([WALL]), []
    body = launch(arena, (50_000, 500), form, guarded=guarded)
    for shape in arena.space.shapes:
        shape.elasticity = 1
    on_collision(arena.space, begin=lambda arbiter, *_: heard.append(abs(arbiter.normal.x)))
    arena.run(1)
    assert body.velocity == pytest.approx((-50_000 if guarded else 50_000, 500))
    assert (92 < body.position.x < 97 and heard == [pytest.approx(1)]) == guarded


def test_a_mover_that_is_set_against_a_wall_at_every_step_comes_to_rest_against_it():
    arena, places = Arena([WALL]), []
    body = launch(arena, (0, 0), position=(90, 0))
    for _ in range(60):
        body.velocity = 900, 120
        arena.run(1)
        places.append(body.position)
    depths = [x - 95 for x, _ in places]
    assert depths == sorted(depths, reverse=True)
    assert depths[-1] == pytest.approx(0.35, abs=0.01)
    assert places[-1].y == pytest.approx(60)


def test_a_mover_driven_into_a_wedge_stays_in_it():
    arena = Arena([[(0, 0), (400, 0)], [(400, 0), (0, -32)]])
    body = launch(arena, (0, 0), position=(20, -8))
    for step in range(300):
        body.velocity = 320, -1000 if step % 40 < 30 else 600
        arena.run(1)
        assert (body.position.x - 400) * 32 / 400 < body.position.y < 0


@pytest.mark.parametrize("form", FORMS)
def test_nor_does_one_that_can_turn_get_its_nose_out_of_the_tip(form):
    arena = Arena([[(-32, -24), (-90, 0)], [(-90, 0), (-32, 24)]])
    body = launch(arena, (0, 0), form, moment=25, position=(-50, -1.2))
    for shape in arena.space.shapes:
        shape.friction = 0.8
    for _ in range(80):
        body.velocity = -257, -9
        arena.run(1)
    assert body.position.x > -90


def test_a_mover_that_sets_off_sunk_in_the_floor_is_still_stopped_by_the_wall():
    arena = Arena([[(-99, 0), (200, 0)], WALL])
    body = launch(arena, (60_000, 80_000), position=(0, -6))
    arena.run(1)
    assert body.position == pytest.approx((95, -6), abs=0.5)


def test_a_fast_ball_stays_inside_a_bowl_of_many_short_lines():
    rim = [polar(80, i * math.tau / 150) for i in range(151)]
    arena = Arena([list(side) for side in pairwise(rim)])
    body = launch(arena, (700, 0), "circle", position=(0, 73))
    for _ in range(200):
        body.velocity = body.velocity.scale_to_length(700)
        arena.run(1)
        assert body.position.length < 80


def test_a_fast_mover_does_not_get_through_a_gap_narrower_than_itself():
    arena = Arena([[(100, -200), (100, -4)], [(100, 4), (100, 200)]])
    body = launch(arena, (9000, 0))
    arena.run(5)
    assert body.position.x < 96


def test_a_huge_round_wall_is_met_and_not_hovered_over():
    arena = Arena()
    arena.space.add(pymunk.Circle(arena.space.static_body, 2000, (2100, 190)))
    body = launch(arena, (9000, 0))
    arena.run(2)
    assert body.velocity.x < 200


def test_a_teleport_stays_a_teleport():
    arena = Arena([WALL])
    body = launch(arena, (3000, 0))
    arena.run(10)
    body.position, body.velocity = (110, 0), (3000, 0)
    arena.run(2)
    assert body.position == pytest.approx((160, 0), abs=0.01)


@pytest.mark.parametrize("why", ["sensor", "filter", "solid", "joint", "handler", "one-way"])
def test_what_lets_a_mover_through_lets_a_fast_one_through(why):
    arena = Arena([WALL])
    [wall], space = arena.shapes, arena.space
    body = launch(arena, (6000, 0), solid=lambda shape: why != "solid")
    [box] = body.shapes
    wall.sensor = why == "sensor"
    if why == "filter":
        wall.filter = box.filter = pymunk.ShapeFilter(group=1)
    if why == "joint":
        space.add(joint := pymunk.SlideJoint(body, wall.body, (0, 0), (0, 0), 0, 1e6))
        joint.collide_bodies = False
    if why == "one-way":
        wall.one_way = 1, 0
    if why in ("handler", "one-way"):
        on_collision(space, begin=lambda arbiter, *_: setattr(arbiter, "process_collision", False))
    arena.run(6)
    assert (body.position, body.velocity) == (pytest.approx((300, 0)), (6000, 0))


@pytest.mark.parametrize("marked", [True, False])
@pytest.mark.parametrize("falling", [True, False])
def test_a_one_way_platform_catches_a_fast_fall_and_lets_a_fast_jump_through(falling, marked):
    arena, down = Arena([rectangle(-50, 0, 50, 2)]), 1 if falling else -1
    if marked:
        arena.shapes[0].one_way = 0, -1
    body = launch(arena, (0, 6000 * down), position=(0, -125 * down))
    on_collision(
        arena.space,
        begin=lambda arbiter, *_: setattr(arbiter, "process_collision", body.velocity.y > 0),
    )
    arena.run(6)
    assert body.position.y == pytest.approx(-6.8 if falling else -175, abs=0.1)


def test_a_fast_landing_is_the_same_on_tiles_as_on_a_slab():
    ends = []
    for floor in tiles(row(60)), [rectangle(0, 0, 960, 16)]:
        arena = Arena(floor)
        body = launch(arena, (5000, 900), "circle", position=(10, -40))
        arena.run(20)
        ends.append((*body.position, *body.velocity))
    assert ends[0] == pytest.approx(ends[1])
    assert ends[0][2:] == pytest.approx((5000, 0))


@pytest.mark.parametrize("change", ["filter", "sensor"])
def test_a_floor_that_stops_colliding_holds_nothing_back(change):
    arena = Arena([rectangle(-50, 7, 50, 40)])
    [floor] = arena.space.shapes
    body = launch(arena, (0, 30))
    arena.run(3)
    setattr(floor, change, True if change == "sensor" else pymunk.ShapeFilter(mask=0))
    body.velocity = 0, 20 / STEP
    arena.run(1)
    assert body.position.y == pytest.approx(20, abs=0.5)


AWKWARD = {
    "plank": lambda body: [pymunk.Poly(body, rectangle(-18, -2, 18, 2))],
    "stick": lambda body: [pymunk.Segment(body, (-14, 0), (14, 0), 1.5)],
    "speck": lambda body: [pymunk.Circle(body, 0.7)],
    "triangle": lambda body: [pymunk.Poly(body, [(-6, 4), (6, 4), (0, -8)])],
    "dumbbell": lambda body: [pymunk.Circle(body, 4, (x, 0)) for x in (-10, 10)],
}


def ring(radii):
    corners = [polar(far, i * math.tau / len(radii)) for i, far in enumerate(radii)]
    return [list(side) for side in pairwise(corners + corners[:1])]


def is_within(sides, point):
    return any(
        a.cross(point) >= 0 and point.cross(b) >= 0 <= (b - a).cross(point - a) for a, b in sides
    )


@pytest.mark.parametrize(
    "form", [f if f == "plank" else pytest.param(f, marks=pytest.mark.slow) for f in AWKWARD]
)
@settings(max_examples=30)
@given(
    radii=st.lists(st.integers(45, 110), min_size=5, max_size=12),
    heading=st.floats(0, math.tau),
    speed=st.floats(500, 20_000),
    bounce=st.sampled_from([0, 1]),
    driven=st.booleans(),
)
def test_no_part_of_an_awkward_mover_gets_out_of_a_ring(
    form, radii, heading, speed, bounce, driven
):
    arena, body = Arena(sides := ring(radii)), pymunk.Body(1, 80)
    body.velocity = velocity = polar(speed, heading)
    arena.space.add(body, *AWKWARD[form](body))
    guard(arena.space, body)
    for shape in arena.space.shapes:
        shape.elasticity = bounce
    for _ in range(40):
        body.velocity = velocity if driven else body.velocity
        arena.space.step(1 / 30)
        assert all(is_within(sides, body.local_to_world(s.center_of_gravity)) for s in body.shapes)


@pytest.mark.parametrize("form", ["box", "circle"])
@pytest.mark.parametrize(("sides", "speed"), [(12, 1400), (40, 1400), (40, 3000), (150, 1400)])
def test_a_fast_mover_does_not_freeze_at_a_bend_in_a_loop(form, sides, speed):
    arena = Arena(ring([200] * sides))
    body = launch(arena, (speed, 0), form, position=(0, 200 * math.cos(math.pi / sides) - 9))
    places = []
    for _ in range(30):
        arena.run(1)
        places.append(body.position)
    assert min(map(math.dist, places, places[3:])) > 10


def turn_down(arbiter, *_):
    arbiter.process_collision = False


@pytest.mark.parametrize("form", ["box", "box on a ball"])
@pytest.mark.parametrize("phase", ["begin", "pre_solve"])
def test_after_shapes_that_are_turned_down_it_catches_up_without_a_jump(phase, form):
    arena, places = Arena(tiles([(x, 0) for x in range(3, 20)])), [0]
    body = launch(arena, (3000, 0), form, position=(0, 8))
    on_collision(arena.space, **{phase: turn_down})
    for _ in range(60):
        arena.run(1)
        places.append(body.position.x)
    assert places[-1] == pytest.approx(60 * 25)
    assert max(b - a for a, b in pairwise(places)) < 50.01


def test_a_wall_still_stops_it_though_a_shape_of_the_same_type_was_turned_down():
    arena = Arena([rectangle(30, -50, 90, 50), WALL])
    curtain, _ = arena.shapes
    for shape in arena.shapes:
        shape.collision_type = 3
    body = launch(arena, (6000, 0))
    on_collision(arena.space, 3, begin=lambda each, *_: curtain in each.shapes and turn_down(each))
    arena.run(6)
    assert body.position.x == pytest.approx(95, abs=0.5)


@pytest.mark.parametrize("form", ["box", "circle"])
def test_a_fast_mover_keeps_its_pace_round_a_finely_cut_curve(form):
    arena = Arena(ring([200] * 150))
    body, moved, due = launch(arena, (2400, 0), form, position=(0, 192)), 0, 0
    for _ in range(30):
        start, due = body.position, due + body.velocity.length * STEP
        arena.run(1)
        moved += start.get_distance(body.position)
    assert moved > 0.8 * due


def test_a_fast_mover_is_thrown_up_by_a_ramp_that_is_shorter_than_its_step():
    arena = Arena([[(-99, 0), (400, 0)], [(100, 0), (120, -7)]])
    body = launch(arena, (0, 30), position=(0, -7))
    arena.run(2)
    body.velocity = 9000, 0
    arena.run(3)
    assert body.velocity.y < -2000


@pytest.mark.parametrize(("form", "moment"), [("box", math.inf), ("box", 25), ("circle", 25)])
@pytest.mark.parametrize("wall", [[[(10, -99), (10, 99)]], tiles([(1, y) for y in range(-5, 5)])])
@pytest.mark.parametrize("reach", [80, 110, 140])
def test_a_moving_block_does_not_squeeze_it_through_a_wall(form, moment, wall, reach):
    arena, block = Arena(wall), pymunk.Body(body_type=pymunk.Body.KINEMATIC)
    arena.space.add(block)
    arena.add(rectangle(-60, -20, -8, 20), block)
    body, face = launch(arena, (0, 0), form, moment, position=(0, 1.3)), wall[0][0][0]
    for speed in 1.2 * (face + 8), -30:
        block.velocity = speed * reach / 140, 0
        arena.run(96)
    assert body.position.x < face
    assert body.velocity.length < 100


def test_a_box_that_can_turn_is_held_against_a_wall_without_shaking():
    arena, places = Arena([WALL]), []
    body = launch(arena, (0, 0), moment=25, position=(90, 0))
    for _ in range(60):
        body.velocity = 300, 0
        arena.run(1)
        places.append(body.position.x)
    assert places[30:] == pytest.approx([places[30]] * 30, abs=0.01)


@pytest.mark.parametrize("kick", [600, 1200])
def test_a_mover_that_is_thrown_down_drops_through_its_platform(kick):
    arena = Arena()
    TileMap(arena.space, [[1] * 9], 16, {1: Material(one_way=True)}, origin=(-70, 7))
    body = launch(arena, (0, 30))
    arena.run(9)
    drop_through(body)
    body.velocity = 0, kick
    arena.run(9)
    assert body.position.y == pytest.approx(kick * 9 * STEP, abs=0.5)


@settings(max_examples=25)
@given(st.floats(30, 100), st.floats(160, 500))
def test_a_box_that_is_pressed_to_the_wall_of_an_outline_lands_on_its_floor(height, speed):
    arena, body = Arena(), pymunk.Body(1, 33)
    TileMap(arena.space, [[1] * 6, *[[1, 0, 0, 0, 0, 1]] * 8, [1] * 6], 16, strategy="outline")
    body.position = 30, height
    arena.space.add(body, pymunk.Poly.create_box(body, (14, 14)))
    guard(arena.space, body)
    for _ in range(90):
        body.velocity = -speed, body.velocity.y
        arena.run(1)
    assert body.position.x > 16
    assert body.position.y < 144


@pytest.mark.parametrize(("pace", "wraps", "x"), [(1, True, 30), (3, False, 95)])
def test_a_position_func_may_wrap_round_the_screen_or_hurry_time(pace, wraps, x):
    def move(body, dt):
        pymunk.Body.update_position(body, dt * pace)
        body.position = body.position.x % 300, 0

    arena = Arena([WALL])
    body = launch(arena, (2400, 0), position=(290 if wraps else 0, 0))
    body.position_func = move
    arena.run(2)
    assert body.position.x == pytest.approx(x, abs=0.5)


def test_a_wall_that_is_replaced_while_a_mover_is_pressed_to_it_still_holds():
    arena = Arena([WALL])
    body, [wall] = launch(arena, (0, 0), position=(90, 0)), arena.shapes
    for step in range(40):
        if step > 20:
            arena.space.remove(wall)
            wall = arena.add(WALL)
        body.velocity = 400, 0
        arena.run(1)
    assert body.position.x < 100


@pytest.mark.parametrize("speed", [500, 700, 900])
def test_a_ball_that_is_driven_round_a_loop_neither_sinks_through_nor_meets_a_joint(speed):
    arena = Arena(ring([190] * 200), radius=1.5)
    arena.space.collision_bias = 0.9  # so that it sinks as it does with very short steps
    body = pymunk.Body(1, 50)
    body.position, body.velocity = (0, 178), (speed, 0)
    arena.space.gravity = 0, 0
    arena.space.add(body, pymunk.Circle(body, 10))
    guard(arena.space, body)
    for _ in range(300):
        body.velocity = body.velocity.scale_to_length(speed)
        arena.run(1)
        assert body.position.length < 188.5
        assert body.velocity.length > 0.9 * speed


@pytest.mark.parametrize("form", FORMS)
@settings(max_examples=15)
@given(st.floats(200, 600), st.floats(200, 900))
def test_what_a_real_wall_has_held_back_is_never_made_up(form, across, up):
    arena = Arena(tiles([(1, y) for y in range(-3, 3)]))
    body = launch(arena, (0, 0), form, position=(0, 30))
    for step in range(90):
        start, body.velocity = body.position, (across, -up * (step > 12))
        arena.run(1)
        assert body.position.x - start.x < across * STEP + 1


def test_ghost_vertices_that_do_their_job_are_left_alone(monkeypatch):
    arena, cleared = Arena([[(x, 7), (x + 16, 7)] for x in range(-32, 500, 16)]), []
    for segment in arena.shapes:
        segment.set_neighbors(segment.a - (16, 0), segment.b + (16, 0))
    monkeypatch.setattr(pymunk.Segment, "set_neighbors", lambda *each: cleared.append(each))
    body = launch(arena, (0, 0), position=(-0.3, 0))
    for _ in range(100):
        body.velocity = 500, 400
        arena.run(1)
    assert (body.position.x, cleared) == (pytest.approx(416.4, abs=0.1), [])


def test_a_position_func_that_dashes_is_stopped_by_a_wall():
    arena = Arena([WALL])
    body = launch(arena, (0, 0))
    body.position_func = lambda body, _: setattr(body, "position", body.position + (9, 0))
    arena.run(30)
    assert body.position.x < 100


@pytest.mark.parametrize("form", ["circle", "capsule", "box on a ball"])
def test_a_round_mover_whose_centre_lands_on_the_very_edge_of_a_tile_does_not_hang(form):
    for height in range(-40, 50, 3):
        arena = Arena([rectangle(80, 64, 112, 80)])
        body = launch(arena, (0, 0), form, position=(50, height))
        arena.space.gravity = 0, 6000
        for _ in range(60):
            body.velocity = 360, body.velocity.y
            arena.run(1)
        assert body.position.x > 120 or body.position.y > 90
