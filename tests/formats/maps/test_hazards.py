"""Whatever kills in a map can be seen: in the map's art, or else in ours."""

import pytest

from mapping import boxes, load_map, objects, rectangle, tiles

GROUND, POOL = tiles("Ground", ".... 1111"), ".22. ...."
ART = {"tileset": {"image": "a.png"}}
LEFT, RIGHT = rectangle(1, 0, 1, 1), rectangle(2, 0, 1, 1)


@pytest.mark.parametrize("name", ["walking_enemy", "SpikeMonster", "Boss"])
def test_an_enemys_marker_is_left_out_even_from_a_layer_of_hazards(tmp_path, name):
    dangers = objects("dangers", {**LEFT, "name": name}, {**RIGHT, "name": "water"})
    assert boxes(load_map(tmp_path, GROUND, dangers)) == [("lava", 2, 0, 1, 1)]


@pytest.mark.parametrize(("name", "kind"), [("Lava", "lava"), ("Spikes", "spikes")])
@pytest.mark.parametrize(
    ("layers", "is_ours"),
    [
        (lambda name: [objects(name, LEFT)], True),
        (lambda name: [objects(name, {**LEFT, "gid": 2, "visible": False})], True),
        (lambda name: [tiles(name, POOL, visible=False)], True),
        (lambda name: [tiles(name, POOL, opacity=0)], True),
        (lambda name: [tiles("Sky", "3333 3333"), objects(name, LEFT)], True),
        (lambda name: [tiles("Decor", ".2.. ...."), objects(name, LEFT, RIGHT)], True),
        (lambda name: [tiles("Decor", POOL), objects(name, LEFT, RIGHT)], False),
        (lambda name: [tiles(name, POOL)], False),
    ],
    ids=["bare", "hidden", "hidden layer", "clear", "on sky", "half drawn", "drawn", "painted"],
)
def test_we_draw_a_hazard_unless_the_map_shows_all_of_it(tmp_path, name, kind, layers, is_ours):
    level = load_map(tmp_path, GROUND, *layers(name), **ART)
    assert (kind in level.artwork.unpictured) == is_ours
