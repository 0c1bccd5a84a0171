"""One level being played. The same controls always give the same ticks."""

from collections import deque
from time import perf_counter

import pymunk

from snagless.physics.guard import guard
from snagless.physics.meter import Snag, SnagMeter
from snagless.physics.placement import nearest_free
from snagless_game.controls import TICK, Controls
from snagless_game.level import Level
from snagless_game.sim import one_way
from snagless_game.sim.beetle import Beetle
from snagless_game.sim.crate import Crate
from snagless_game.sim.digging import dig
from snagless_game.sim.events import Event
from snagless_game.sim.fire import Fire
from snagless_game.sim.grid import cell_at, in_pixels
from snagless_game.sim.lift import lifts_of
from snagless_game.sim.mode import Mode
from snagless_game.sim.mover import Mover
from snagless_game.sim.pickups import Pickups
from snagless_game.sim.player import Player
from snagless_game.sim.roles import Role, blocks_every_side
from snagless_game.sim.sand import Sand
from snagless_game.sim.terrain import HEADROOM, Progress, Terrain
from snagless_game.tiles import TILE, Point

CRATE_GRAVITY = 1000.0  # px/s/s; the player's comes from the tuning
IMPALING_SPEED = 40.0  # px/s downward
AWAKE_DISTANCE = 40 * TILE  # beetles further from the player than this wait
GRACE_TICKS = 12  # clear of harm after a respawn, before harm counts again
SNAG_MARKS = 200


class World:
    def __init__(self, level: Level, mode: Mode = Mode(), progress: Progress | None = None) -> None:
        self.level = level
        self.tick = self.deaths = 0
        self.step_seconds = 0.0  # the engine's share of the last tick, for the benchmark
        self.snag_marks: deque[Snag] = deque(maxlen=SNAG_MARKS)
        self._grace = 0
        self._events: list[Event] = []
        self.terrain = Terrain(level)
        self.pickups = Pickups(level, self._events)
        self.fire = Fire(self.terrain, self._events)
        self._sand = Sand(self.terrain, self._events)
        self.player = Player(self._restart_point(), self.terrain, self._events)
        self.crates = [Crate(place) for place in level.places("crate")]
        self.beetles = [Beetle(place) for place in level.places("beetle")]
        self.lifts = lifts_of(level)
        self.switch(mode, progress)

    @property
    def space(self) -> pymunk.Space:
        return self.terrain.space

    @property
    def seams(self) -> int:
        return self._meter.seams

    @property
    def won(self) -> bool:
        return self.pickups.goal_reached

    def switch(self, mode: Mode, progress: Progress | None = None) -> None:
        """Rebuild the physics another way. Everything keeps its place and speed.

        Snags are counted afresh, so that one cure is not blamed for another's.
        """
        self.terrain.build(mode.strategy, progress)
        self.mode, space, player = mode, self.space, self.player
        self.snags = 0
        space.gravity = 0, CRATE_GRAVITY
        space.sleep_time_threshold = 0.5  # seconds; a resting crate then costs nothing
        for lift in self.lifts:  # first, so that they know their speed before their riders ask
            lift.enter(space)
        for crate in self.crates:
            crate.enter(space)
        player.enter(space, mode.round_player)

        movers = {mover.shape: mover for mover in (player, *self.crates)}
        space.on_collision(Role.ONE_WAY, None, pre_solve=one_way.decide, data=movers)
        space.on_collision(Role.SENSOR, Role.PLAYER, pre_solve=_note_sensor, data=player.sensed)
        if mode.guarded:
            for shape in movers:
                if isinstance(shape, pymunk.Poly):
                    guard(space, shape, solid=blocks_every_side)
        self._meter = SnagMeter(space, player.shape, TILE, solid=blocks_every_side)
        if not self.tick:
            self.place(player, player.position)

    def place(self, mover: Mover, position: Point, velocity: Point = (0, 0)) -> None:
        """Put a mover here, or on top of a crate that is here, or wherever is nearest with room."""
        x, y = position
        for crate in sorted(self.crates, key=lambda crate: -crate.position.y):
            apart = (crate.width + mover.width) / 2, (crate.height + mover.height) / 2
            gap = crate.position - (x, y)
            if crate is not mover and abs(gap.x) < apart[0] - 1 and abs(gap.y) < apart[1] - 1:
                y = crate.position.y - apart[1]
        mover.teleport((x, y), velocity)
        free = nearest_free(self.space, mover.shape, solid=blocks_every_side, allowed=self._is_open)
        if free is not None:
            mover.teleport(free, velocity)

    def step(self, controls: Controls) -> list[Event]:
        player = self.player
        falling = not player.floors and player.velocity.y > IMPALING_SPEED
        player.hold(controls)
        player.body.activate()
        started = perf_counter()
        self.space.step(TICK)
        self.step_seconds = perf_counter() - started
        self.tick += 1
        for mover in (player, *self.crates):
            mover.velocity = mover.body.velocity
        self._count_snags()

        # Only now may the space change: shapes added during a step make runs differ.
        dig(player, self.terrain, self._events)
        if player.has_flame and Controls.THROW in player.pressed:
            self.fire.throw(player)
        self.fire.step()
        for cell in self._sand.step(self.tick):
            self.fire.smother(cell)
        self.pickups.step(player)
        for crate in self.crates:
            if self._fell_out(crate):
                self.place(crate, crate.home)
        harmed = self._meet_beetles(falling) or self._is_harmed(falling)
        if self._grace and not harmed:
            self._grace -= 1
        if self._fell_out(player) or (harmed and not self._grace):
            self._respawn()

        events = self._events.copy()
        self._events.clear()
        return events

    def _count_snags(self) -> None:
        if snag := self._meter.measure():
            self.snags += 1
            self.snag_marks.append(snag)
            self._events.append(Event("snag", snag.point))

    def _meet_beetles(self, falling: bool) -> bool:
        """Walk the beetles and settle each meeting. True if one bit the player."""
        player, bitten = self.player, False
        for beetle in self.beetles.copy():
            if beetle.position.get_distance(player.position) > AWAKE_DISTANCE:
                continue
            beetle.step(self.space)
            touching = beetle.touches(player.position, player.width / 2, player.height / 2)
            stomped = touching and falling
            if stomped or any(beetle.touches(flame.position, 4, 4) for flame in self.fire.flames):
                self.beetles.remove(beetle)
                self._events.append(Event("stomp", beetle.position))
            elif touching:
                bitten = True
            if stomped:
                player.bounce()
        return bitten

    def _is_harmed(self, falling: bool) -> bool:
        kinds = (self.terrain.kinds[shape] for shape in self.player.sensed)
        if any(kind.harmful or (kind.impales and falling) for kind in kinds):
            return True
        return self.fire.hurts(self.player)

    def _fell_out(self, mover: Mover) -> bool:
        return mover.position.y > (self.level.height + 2) * TILE

    def _respawn(self) -> None:
        self.deaths += 1
        self._grace = GRACE_TICKS
        self._events.append(Event("die", self.player.position))
        self.player.has_flame = False
        self.place(self.player, self._restart_point())
        self._events.append(Event("respawn", self.player.position))

    def _restart_point(self) -> Point:
        return in_pixels(self.pickups.checkpoint or self.level.spawn)

    def _is_open(self, point: Point) -> bool:
        """Outlines are hollow, so ask the grid whether a point is inside the ground."""
        kind = self.terrain.kind_at(cell_at(*point))
        x, y = point
        inside = 0 < x < self.level.width * TILE and -HEADROOM < y < self.level.height * TILE
        return inside and (not kind.solid or bool(kind.rise))


def _note_sensor(arbiter: pymunk.Arbiter, space: pymunk.Space, sensed: list[pymunk.Shape]) -> None:
    sensed.append(arbiter.shapes[0])
