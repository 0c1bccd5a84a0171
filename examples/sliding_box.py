"""A box runs along a floor of separate tiles. Delete the `guard` line and it gets stuck."""

import math

import pymunk

import snagless

TILE, RUN_SPEED, STEP = 16, 130, 1 / 120

space = pymunk.Space()
space.gravity = 0, 1400
snagless.add_tiles(space, [[1] * 100], TILE, strategy="off")  # a box for every tile


def run_right(body, gravity, damping, dt):
    pymunk.Body.update_velocity(body, gravity, damping, dt)
    body.velocity = min(body.velocity.x + 1500 * dt, RUN_SPEED), body.velocity.y


body = pymunk.Body(mass=1, moment=math.inf)  # it never tips over
body.position = 20, -40
body.velocity_func = run_right
box = pymunk.Poly.create_box(body, (10, 14))
space.add(body, box)

snagless.guard(space, box)

stops = []
for _ in range(round(10 / STEP)):
    speed_before = body.velocity.x
    space.step(STEP)
    if body.velocity.x < speed_before / 2 and speed_before > RUN_SPEED / 2:
        stops.append(round(body.position.x + 5))

print(f"Ran {body.position.x / TILE:.0f} tiles in 10 seconds.")
print(f"Snagged {len(stops)} times", *(f"at x = {x}" for x in stops), sep=", ")
