"""The seam guard: a guarded body moves over many shapes as it would over one seamless shape.

A resting box sits slightly inside the floor. When its corner enters the next tile by less than
that, the engine finds that the shortest way out of *that tile* is backwards, and stops it dead.
The engine looks at one shape at a time. The guard looks at them together, works out the real
surface, and aims each contact along that. No contact is rejected: the solver still does the work.

    step.py       a whole step, in order: start here
    mover.py      a guarded shape, and the faces that push it
    contact.py    aims one contact, most often along a face that is known already
    overlaps.py   finds the surface for a round or turning mover, from the engine's own contacts
    plan.py       finds it for an upright polygon, by sliding it the way that it came
    sweep.py      stops a fast mover at the first wall
    minkowski.py  the geometry of those two: terrain grown by the mover's shape has no seams
    attach.py     keeps the guard on a body while the game changes it
"""

from pymunk import Body, Shape, Space

from snagless.physics import engine
from snagless.physics.guard.attach import GUARDED, GuardedBody
from snagless.physics.guard.mover import can_be_mover
from snagless.physics.shapes import Solid, body_of, expect


def guard(space: Space, shape: Shape | Body, *, solid: Solid | None = None) -> "Guard":
    """From now on this shape neither catches on seams nor passes through static terrain.

    Given a body, it guards each solid shape that has an area, including those added later. If
    `solid(other)` is False for a shape, such as a ladder, the guard leaves those contacts alone.
    Here a box lands on a floor of separate tiles, and slides on:

    >>> import math, pymunk, snagless
    >>> def distance_slid(guarded):
    ...     space = pymunk.Space()
    ...     space.gravity = 0, 1000
    ...     snagless.add_tiles(space, [[1] * 40], 16, "off")
    ...     body = pymunk.Body(1, math.inf)
    ...     body.position, body.velocity = (10, -8), (100, 200)
    ...     box = pymunk.Poly.create_box(body, (10, 14))
    ...     space.add(body, box)
    ...     if guarded:
    ...         guard(space, box)
    ...     for _ in range(120):
    ...         space.step(1 / 120)
    ...     return round(body.position.x)
    >>> distance_slid(guarded=False), distance_slid(guarded=True)
    (75, 110)
    """
    engine.check()
    expect("space", space, Space)
    expect("shape", shape, Shape, Body)
    body = shape if isinstance(shape, Body) else body_of(shape)
    if body.body_type != Body.DYNAMIC:
        raise ValueError("cannot guard a static or kinematic body: contacts do not move it")
    if isinstance(shape, Body):
        if not any(map(can_be_mover, body.shapes)):
            raise ValueError("cannot guard a body with no solid shapes that have an area")
    elif shape.sensor:
        raise ValueError("cannot guard a sensor: contacts do not move it")
    elif not can_be_mover(shape):
        raise ValueError(f"cannot guard a {type(shape).__name__} with no area: give it a radius")
    guarded = vars(body).get(GUARDED) or GuardedBody(body)
    guarded.choose(space, shape, solid)
    return Guard(body, shape)


class Guard:
    """What `guard` returns. The guard lasts whether or not this is kept."""

    def __init__(self, body: Body, chosen: Shape | Body) -> None:
        self._body, self._chosen = body, chosen

    def remove(self) -> None:
        """Stop guarding. The body gets its own `position_func` back."""
        if guarded := vars(self._body).get(GUARDED):
            guarded.remove(self._chosen)
