"""What a cure costs the player, measured from the path and not from the engine's contacts.

On flat, clear floor, a player who holds one direction has no reason to slow down or to leave the
ground. Whatever speed they lose there, and every hop, is the work of a seam.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache

import pymunk

from snagless_game.controls import TICK, Controls
from snagless_game.formats.text.reader import parse
from snagless_game.sim.events import Event
from snagless_game.sim.mode import Mode
from snagless_game.sim.world import World
from snagless_game.tiles import TILE

BUMP = 0.5  # px off the floor, which is enough to move the picture by a pixel
STOPPED = 0.1  # share of the earlier speed, below which the player has stopped dead
CLEARANCE = 4.0  # px to each side of the player in which the floor must be flat and clear
# Events that take the player off the floor on purpose.
LAUNCHES = {"jump", "wall_jump", "spring", "stomp", "respawn"}
LEDGE = "P...\n##..\n##.."  # the level in which the overhang is measured
LEDGE_TICKS = 30  # for which the player must stay put


@dataclass
class Price:
    run: float = 0.0  # px that the player would have run, had no seam slowed them
    lost: float = 0.0  # px by which they fell short of that
    stops: int = 0
    bumps: int = 0
    highest_bump: float = 0.0  # px

    @property
    def speed_lost(self) -> float:
        return self.lost / self.run if self.run else 0.0


class PathMeter:
    """Adds up a Price. Call `measure` after each tick, and `interrupt` after moving the player."""

    def __init__(self, world: World) -> None:
        self.price, self._world = Price(), world
        self.interrupt()

    def interrupt(self) -> None:
        self._x = self._world.player.position.x
        self._direction = 0  # of the run in progress, or 0 if there is none
        self._best_step = 0.0  # the most px that this run has covered in one tick
        self._is_stopped = self._is_bumped = False

    def measure(self, events: Iterable[Event]) -> None:
        player, price = self._world.player, self.price
        is_launched = player.pose == "climb" or any(event.name in LAUNCHES for event in events)
        has_turned = self._direction == -player.steering
        if is_launched or has_turned or not player.steering:
            return self.interrupt()
        last_x, self._x = self._x, player.position.x
        full_step = player.tuning.run_speed * TILE * TICK
        step = min((self._x - last_x) * player.steering, full_step)
        if not player.floors and not self._direction:  # a run begins only on a floor
            return None
        self._direction, self._best_step = player.steering, max(self._best_step, step)
        loss, height = self._best_step - max(step, 0), 0.0
        if loss > 1e-6 or not player.floors:
            if (floor := self._flat_floor()) is None:  # a wall, a slope or a ledge explains it
                return self.interrupt()
            price.lost += max(loss, 0)
            height = floor - player.feet
        price.run += self._best_step

        is_stopped = step < STOPPED * self._best_step and self._best_step > full_step / 2
        is_bumped = height > BUMP or (self._is_bumped and height > 0)
        price.stops += is_stopped and not self._is_stopped
        price.bumps += is_bumped and not self._is_bumped
        price.highest_bump = max(price.highest_bump, height)
        self._is_stopped, self._is_bumped = is_stopped, is_bumped
        return None

    def _flat_floor(self) -> float | None:
        """Return the floor's y, if it is level, still and clear of obstacles near the player."""
        player, heights = self._world.player, set()
        box, top, reach = player.shape.bb, player.feet - player.height, player.height + TILE
        others = pymunk.ShapeFilter(
            mask=pymunk.ShapeFilter.ALL_MASKS() ^ player.shape.filter.categories
        )
        for x in box.left - CLEARANCE, player.position.x, box.right + CLEARANCE:
            hit = self._world.space.segment_query_first((x, top), (x, top + reach), 0, others)
            if (
                not hit
                or hit.shape not in self._world.terrain.kinds
                or hit.shape.surface_velocity.x
            ):
                return None
            heights.add(round(top + hit.alpha * reach, 3))
        floor = heights.pop()
        return None if heights or floor < player.position.y else floor


@cache
def overhang(mode: Mode) -> float:
    """Find by bisection how many px past a ledge the player's centre can be, and stay put."""
    world, edge, floor = World(parse(LEDGE), mode), 2 * TILE, TILE
    player = world.player

    def stands(past: float) -> bool:
        start = edge + past, floor - player.height / 2
        player.teleport(start)
        for _ in range(LEDGE_TICKS):
            world.step(Controls.NONE)
            if player.position.get_distance(start) > BUMP:
                return False
        return True

    safe, unsafe = -TILE / 2, TILE / 2
    while unsafe - safe > 0.05:
        middle = (safe + unsafe) / 2
        safe, unsafe = (middle, unsafe) if stands(middle) else (safe, middle)
    return round(safe, 1)
