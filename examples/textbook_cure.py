"""The textbook cure for seams, in pymunk 7 alone: drop each contact with a buried face."""

import math

import pymunk

NUDGE = 0.05  # px


def is_in_terrain(space, point):
    hits = space.point_query(point, NUDGE / 5, pymunk.ShapeFilter())
    return any(hit.shape.body.body_type == pymunk.Body.STATIC for hit in hits)


def drop_buried_contact(arbiter, space, data):
    """A face is buried if there is more terrain just outside it, wherever the player touches it."""
    outward = -arbiter.normal  # the normal points from the player to the tile
    spots = [each.point_b + outward * NUDGE for each in arbiter.contact_point_set.points]
    arbiter.process_collision = not all(is_in_terrain(space, spot) for spot in spots)


if __name__ == "__main__":
    space, player = pymunk.Space(), pymunk.Body(1, math.inf)
    space.gravity, player.position, player.velocity = (0, 1000), (10, -8), (100, 200)
    for x in range(0, 640, 16):
        space.add(pymunk.Poly(space.static_body, [(x, 0), (x + 16, 0), (x + 16, 16), (x, 16)]))
    box = pymunk.Poly.create_box(player, (10, 14))
    box.collision_type = 1
    space.add(player, box)
    space.on_collision(1, None, pre_solve=drop_buried_contact)  # delete this, and it snags
    for _ in range(600):
        space.step(1 / 120)
    print(f"It slid {player.position.x - 10:.0f} px of 500.")
