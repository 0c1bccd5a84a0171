"""Pictures of a level's colliders."""

import numpy as np
import pygame
import pytest

from snagless_game.colliders.pieces import ColliderShape
from snagless_game.colliders.plan import colliders
from snagless_game.formats.text import reader as text
from snagless_game.level import Level
from snagless_game.tiles import KIND, KINDS
from snagless_game.view.overlays import diagram
from snagless_game.view.surfaces import blank


def test_seams_on_the_outside_of_the_border_are_not_counted():
    level = text.parse("####\n#P.#\n####")
    seams = diagram.seams_inside(level, colliders(level, "off"))
    assert sorted(seams) == [[2, 1, 0, 1], [2, 2, 0, -1]]


def test_the_picture_shows_a_seam_only_where_the_strategy_leaves_one():
    level = text.parse("P.\n##")

    def marked(strategy):
        picture = diagram.collider_picture(level, colliders(level, strategy))
        plan = pygame.surfarray.array3d(picture)[:, -diagram.MARGIN - 33 :]
        return (plan == diagram.SEAM_COLOUR).all(axis=2).any()

    assert marked("off")
    assert not marked("sweep")


@pytest.mark.parametrize("shape", [(2, 100_000), (100_000, 2), (1, 1)])
@pytest.mark.parametrize("kind", ["empty", "ground"])
def test_a_picture_stays_within_bounds_whatever_the_level(shape, kind):
    level = Level("odd", "Odd", np.full(shape, KIND[kind].code, np.uint8), (0.5, 0.5))
    picture = diagram.collider_picture(level, colliders(level, "sweep"))
    assert max(picture.get_size()) < diagram.LONGEST_SIDE + 150


def test_a_vast_slope_is_cut_to_the_surface_without_bending():
    layer, far = blank((20, 20)), 10**9
    slope = ColliderShape(((-far, -far), (far, far), (-far, far)))
    diagram.draw_shapes(layer, [(slope, (255, 0, 0))], diagram.Lens(1))
    assert (pygame.surfarray.array_alpha(layer) > 0).tolist() == np.triu(np.ones((20, 20))).tolist()


def test_only_slopes_and_spikes_share_a_colour_so_the_legend_can_name_each():
    named = {(k.colour, "slope" if k.polygon else k.impales or k.name) for k in KINDS}
    assert len({colour for colour, _ in named}) == len(named)
