import pymunk
import pytest

from snagless import guard


def space_with_a_box():
    space, body = pymunk.Space(), pymunk.Body(1, 1)
    box = pymunk.Poly.create_box(body, (10, 10))
    space.add(body, box)
    return space, box


@pytest.mark.parametrize("cell", [0.05, 1, 16, 500])
def test_a_space_with_a_spatial_hash_is_refused_by_name(cell):
    space, box = space_with_a_box()
    space.use_spatial_hash(cell, 1000)
    with pytest.raises(ValueError, match="use_spatial_hash"):
        guard(space, box)


def test_a_guarded_space_is_left_as_it_was_and_refuses_a_hash_later():
    space, box = space_with_a_box()
    guard(space, box)
    assert (list(space.shapes), list(space.bodies)) == ([box], [box.body])
    with pytest.raises(ValueError, match="use_spatial_hash"):
        space.use_spatial_hash(16, 1000)


def test_a_mover_that_is_taken_to_a_space_with_a_hash_raises_from_its_first_step():
    space, box = space_with_a_box()
    guard(space, box)
    space.remove(box, body := box.body)
    hashed = pymunk.Space()
    hashed.use_spatial_hash(16, 1000)
    hashed.add(body, box)
    with pytest.raises(ValueError, match="use_spatial_hash"):
        hashed.step(0.01)


def test_a_guard_that_is_asked_for_during_a_step_refuses_a_hash_when_that_ends():
    space, body = pymunk.Space(), pymunk.Body(1, 1)
    space.use_spatial_hash(10, 100)
    space.add(body, pymunk.Circle(body, 1))
    body.velocity_func = lambda *_: guard(space, body)
    with pytest.raises(ValueError, match="use_spatial_hash"):
        space.step(1)
