"""The moves of a route. Each watches the world and yields the buttons for one tick after another.

A move is given the cell that it aims for. None counts ticks, so most survive a change of tuning.
"""

from collections.abc import Callable, Iterator
from math import sqrt

from pymunk import Vec2d

from snagless.character.controller import LEAST_WALL_GRIP
from snagless.character.surroundings import REACH
from snagless_game.colliders.roles import FLOORS, WALLS
from snagless_game.controls import Controls
from snagless_game.sim.grid import cell_at, cells_under, centre_of
from snagless_game.sim.world import World
from snagless_game.tiles import EMPTY, TILE, Cell

Buttons = Iterator[Controls]

NEAR = 4.0  # px from a cell's middle that count as being there
# How far from its target each move takes off, at most, as a share of the longest jump.
JUMP_SHARE, TOUCH_SHARE, BOARD_SHARE = 0.7, 0.55, 0.35
LEAD_TICKS = 8  # aim this far ahead of what moves
BEETLE_DISTANCE = 2.2 * TILE  # at which to jump on one
CHIMNEY_WIDTH = 5  # tiles; in anything wider, climb one wall
KICK_SPEED = -30.0  # px/s; jump off a wall once the rise has slowed to this
MISSED_SPEED = 200.0  # px/s; falling this fast, the far wall was not there
SIDEWAYS = {-1: Controls.LEFT, 0: Controls.NONE, 1: Controls.RIGHT}


def run(world: World, cell: Cell) -> Buttons:
    """Go on foot, off any ledge on the way, and onto any beetle."""
    player, spot = world.player, _footing(cell)
    while not _stands_at(world, spot):
        if player.floors and _beetle_ahead(world, _side(world, spot.x)):
            yield from _leap(world, lambda: spot)
        else:
            yield _steer(world, spot.x)


def jump(world: World, cell: Cell) -> Buttons:
    """Run up, jump from the edge or from within reach, and land here."""
    spot = _footing(cell)
    yield from _run_up(world, lambda: spot, JUMP_SHARE)
    yield from _leap(world, lambda: spot)
    yield from run(world, cell)


def touch(world: World, cell: Cell) -> Buttons:
    """Jump through this cell, and leave the landing to the next move."""
    player, spot = world.player, _footing(cell)
    yield from _run_up(world, lambda: spot, TOUCH_SHARE)
    while cell not in cells_under(player.position, NEAR - 1, NEAR):
        yield _steer(world, spot.x) | Controls.JUMP


def scale(world: World, cell: Cell) -> Buttons:
    """Wall jump up to this ledge, from side to side where there are two walls."""
    player, spot = world.player, _footing(cell)
    side = _side(world, spot.x)
    while not (player.floors and player.feet < spot.y + 1):
        toward = _side(world, spot.x)
        if player.floors:
            side = toward if _has_grip(world, toward) else -toward
        elif player.feet < spot.y or player.velocity.y > MISSED_SPEED:
            side = toward
        reach = side * (player.width / 2 + REACH * player.height), 0
        wall = world.space.segment_query_first(player.position, player.position + reach, 0, WALLS)
        kicks = wall and player.velocity.y > KICK_SPEED
        if player.floors or kicks:
            yield SIDEWAYS[side]
            yield SIDEWAYS[side] | Controls.JUMP
        if kicks:
            is_last = player.feet - spot.y < JUMP_SHARE * player.tuning.jump_height * TILE
            side = toward if is_last else -side if _has_grip(world, -side) else side
        yield (_steer(world, spot.x) if player.feet < spot.y else SIDEWAYS[side]) | Controls.JUMP
    yield from run(world, cell)


def climb(world: World, cell: Cell) -> Buttons:
    """Go up or down the ladder that the player is at."""
    while abs(gap := _footing(cell).y - world.player.feet) > 1:
        yield Controls.DOWN if gap > 0 else Controls.UP


def drop(world: World, cell: Cell) -> Buttons:
    """Drop through the platform underfoot."""
    yield Controls.DOWN
    yield Controls.DOWN | Controls.JUMP
    yield from run(world, cell)


def dig(world: World, cell: Cell) -> Buttons:
    """Tunnel along this row, or down this column, until standing here."""
    spot = _footing(cell)
    while not _stands_at(world, spot):
        is_below = abs(spot.x - world.player.position.x) <= NEAR / 2
        if is_below and abs(world.player.velocity.x) < TILE:
            yield Controls.DOWN | Controls.DIG
        else:
            yield _steer(world, spot.x) | (Controls.NONE if is_below else Controls.DIG)


def mine(world: World, cell: Cell) -> Buttons:
    """Jump and dig upwards until this cell is clear."""
    player = world.player
    while world.terrain.kind_at(cell) is not EMPTY or not player.floors:
        resting = player.floors and Controls.JUMP in player.held
        leap = Controls.NONE if resting or world.terrain.kind_at(cell) is EMPTY else Controls.JUMP
        yield Controls.UP | Controls.DIG | leap


def throw(world: World, cell: Cell) -> Buttons:
    """Throw the flame toward this cell: up or down if it is steeply so."""
    offset = Vec2d(*centre_of(cell)) - world.player.position
    aim = Controls.DOWN if offset.y > 0 else Controls.UP
    yield SIDEWAYS[_side(world, centre_of(cell)[0])]
    yield Controls.THROW | (aim if abs(offset.y) > abs(offset.x) / 2 else Controls.NONE)


def wait(world: World, cell: Cell) -> Buttons:
    """Stand still until this cell has burnt away, or sand has fallen into it."""
    first = world.level.cells[cell]
    while world.terrain.cells[cell] == first:
        yield Controls.NONE


def board(world: World, cell: Cell) -> Buttons:
    """Wait until a lift or a crate is under this cell, and jump onto it."""
    spot = _footing(cell)
    carriers = [*world.lifts, *world.crates]
    while not (near := [c for c in carriers if c.position.get_distance(spot) < TILE]):
        yield Controls.NONE

    def deck() -> Vec2d:
        return near[0].position + (near[0].position - near[0].previous) * LEAD_TICKS

    yield from _run_up(world, deck, BOARD_SHARE)
    yield from _leap(world, deck)


def ride(world: World, cell: Cell) -> Buttons:
    """Stand still until carried to within a tile of here."""
    player = world.player
    while Vec2d(player.position.x, player.feet).get_distance(_footing(cell)) > TILE:
        yield Controls.NONE


def hop(world: World, cell: Cell) -> Buttons:
    """Ride to below this cell and jump without steering, so as to land on the same carrier."""
    player = world.player
    while abs(_footing(cell).x - player.position.x) > TILE / 2:
        yield Controls.NONE
    while player.floors:
        yield Controls.JUMP
    while not player.floors:
        yield Controls.JUMP


def bounce(world: World, cell: Cell) -> Buttons:
    """Steer onto the spring in this cell, and leave the flight to the next move."""
    while world.player.thrown:
        yield _steer(world, _footing(cell).x)
    while not world.player.thrown:
        yield _steer(world, _footing(cell).x)


def push(world: World, cell: Cell) -> Buttons:
    """Push the nearest crate until it is in this cell."""
    crate = min(world.crates, key=lambda c: c.position.get_distance(world.player.position))
    side = _side(world, centre_of(cell)[0])
    while side * (centre_of(cell)[0] - crate.position.x) > 0:
        yield SIDEWAYS[side]


_MOVES = (
    run, jump, touch, scale, climb, drop, dig, mine, throw, wait, board, ride, hop, bounce, push,
)  # fmt: skip
MOVES = {move.__name__: move for move in _MOVES}


def _footing(cell: Cell) -> Vec2d:
    """Where the feet are, in px, of someone who stands in the cell."""
    return Vec2d(*centre_of(cell)) + (0, TILE / 2)


def _side(world: World, x: float) -> int:
    return 1 if x > world.player.position.x else -1


def _stands_at(world: World, spot: Vec2d) -> bool:
    player = world.player
    is_level = abs(player.feet - spot.y) < 0.6 * TILE  # blocks put floors between rows
    return bool(player.floors) and is_level and abs(player.position.x - spot.x) < NEAR


def _steer(world: World, x: float) -> Controls:
    """Toward x. In the air, brake so as to stop over it, or over a beetle that is in the way."""
    player, tuning = world.player, world.player.tuning
    gap = x - player.position.x
    if not player.floors:
        if player.velocity.y > 0:
            gap = next((dx for dx, dy in _beetles_near(world) if 0 < dy < 4 * TILE), gap)
        braking = tuning.run_speed * TILE / tuning.air_control_time
        gap -= player.velocity.x * abs(player.velocity.x) / (2 * braking)
    return SIDEWAYS[(gap > NEAR / 2) - (gap < -NEAR / 2)]


def _run_up(world: World, target: Callable[[], Vec2d], share: float) -> Buttons:
    player, tuning = world.player, world.player.tuning
    yield _steer(world, target().x)  # lets go of the last jump
    while True:
        spot = target()
        fall = max(0.0, tuning.jump_height * TILE - (player.feet - spot.y))
        airtime = tuning.rise_time + sqrt(2 * fall / (player.gravity * tuning.fall_gravity))
        in_reach = abs(spot.x - player.position.x) < share * airtime * tuning.run_speed * TILE
        toes = Vec2d(player.position.x + _side(world, spot.x) * NEAR, player.feet)
        ahead = world.space.segment_query_first(
            toes - (0, TILE / 2), toes + (0, TILE / 2), 0, FLOORS
        )
        if player.floors and (in_reach or not (ahead and ahead.alpha)):
            return
        yield _steer(world, spot.x)


def _leap(world: World, target: Callable[[], Vec2d]) -> Buttons:
    if Controls.JUMP in world.player.held:
        yield _steer(world, target().x)
    while world.player.floors:
        yield _steer(world, target().x) | Controls.JUMP
    while not world.player.floors:
        yield _steer(world, target().x) | Controls.JUMP


def _beetle_ahead(world: World, side: int) -> bool:
    return any(side * dx > 0 and abs(dy) < TILE for dx, dy in _beetles_near(world))


def _beetles_near(world: World) -> list[Vec2d]:
    offsets = (beetle.position - world.player.position for beetle in world.beetles)
    return [offset for offset in offsets if abs(offset.x) < BEETLE_DISTANCE]


def _has_grip(world: World, side: int) -> bool:
    """Whether a jump to this side would meet a wall that can be jumped off."""
    row, column = cell_at(*world.player.position)
    across = range(1, CHIMNEY_WIDTH + 1)
    kinds = (world.terrain.kind_at((row - 3, column + side * step)) for step in across)
    return next((kind.grip >= LEAST_WALL_GRIP for kind in kinds if kind.solid), False)
