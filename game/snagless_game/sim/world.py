"""One level being played. The same buttons always give the same run."""

from collections import deque
from time import perf_counter

import numpy as np
import pymunk
from pymunk import Vec2d

from snagless import Snag, SnagMeter, guard
from snagless_game.colliders.roles import Role
from snagless_game.controls import TICK, Controls
from snagless_game.level import Level, Room
from snagless_game.rails import lift_paths
from snagless_game.sim.beetle import Beetles
from snagless_game.sim.border import Border, is_wall
from snagless_game.sim.crate import Crate, Crates
from snagless_game.sim.digging import dig
from snagless_game.sim.events import Event
from snagless_game.sim.fire import Fire
from snagless_game.sim.grid import cell_at, in_pixels
from snagless_game.sim.lift import Lift
from snagless_game.sim.mode import Mode
from snagless_game.sim.mover import Mover
from snagless_game.sim.pickups import Pickups
from snagless_game.sim.placement import Placement
from snagless_game.sim.player import Player
from snagless_game.sim.rooms import RoomTracker
from snagless_game.sim.sand import Sand
from snagless_game.sim.terrain import Progress, Terrain
from snagless_game.tiles import TILE, Point

CRATE_GRAVITY = 1000.0  # px/s/s; the player's comes from the tuning
IMPALING_SPEED = 40.0  # px/s; spikes kill only a player who moves onto their points this fast
GRACE_TICKS = 12  # a respawned player is safe until they have been clear of harm for this long
SNAG_MARKS = 200  # how many of the latest snags are kept, for drawing


class World:
    """The terrain, the player and all else in a level, and the rules between them."""

    player: Player
    crates: Crates
    rooms: RoomTracker
    sand: Sand

    def __init__(self, level: Level, mode: Mode = Mode(), progress: Progress | None = None) -> None:
        self.mode = mode
        self.step_seconds = 0.0  # the engine's share of the last tick, for the benchmark
        self._events: list[Event] = []
        self.terrain = Terrain(level)
        self.terrain.build(mode.strategy, progress)
        self._start()

    @property
    def level(self) -> Level:
        return self.terrain.level

    @property
    def space(self) -> pymunk.Space:
        return self.terrain.space

    @property
    def room(self) -> Room | None:
        return self.rooms.room

    @property
    def seams(self) -> int:
        return self.meter.seams

    @property
    def won(self) -> bool:
        return self.pickups.goal_reached

    def step(self, controls: Controls) -> list[Event]:
        """Play one tick with these buttons held, and return what happened in it."""
        player = self.player
        # How fast they meet spikes or a beetle. Walking down a slope is not falling.
        approach = Vec2d(player.velocity.x, 0) if player.on_ground else player.velocity
        player.hold(controls)
        self._step_physics()
        self.tick += 1
        harmed = self._is_impaled_or_scalded(approach)

        # Only now may the space change: shapes added during a step make runs differ.
        dig(player, self.terrain, self._events)
        if player.has_flame and Controls.THROW in player.pressed:
            self.fire.throw()
        self.fire.step()
        self.fire.smother(self.sand.step(self.tick))
        if not player.is_waiting:
            self.pickups.step(player)
        self._move_crates()
        harmed |= self._meet_beetles(falling=approach.y > IMPALING_SPEED) or self.fire.hurts()

        if self._grace and not (harmed or player.is_waiting):
            self._grace -= 1
        is_lost = player.is_stranded or self._border.fell_out(player.position)
        if is_lost or (harmed and not self._grace):
            if not player.is_waiting:
                self.deaths += 1
                self._events.append(Event("die", player.position))
            self.back_to_flag()
        elif self.level.rooms and self.rooms.step(self.level, player):
            flag = self.pickups.checkpoint
            if flag and self.room and not self.room.holds(*flag):
                self.pickups.checkpoint = None  # a death now leads back to this room

        events = self._events.copy()
        self._events.clear()
        return events

    def switch(self, mode: Mode, progress: Progress | None = None) -> None:
        """Change the mode, and leave everything in its place and at its speed.

        Only a change of strategy rebuilds the terrain. Snags are counted afresh, so that one cure
        is not blamed for another's.
        """
        if mode.strategy != self.mode.strategy:
            self.terrain.build(mode.strategy, progress)
        if mode.player != self.mode.player:
            self.player.enter(self.space, mode.player)
        self.mode, self.snags = mode, 0
        self._apply_cures()

    def restart(self, level: Level | None = None, player: Player | None = None) -> None:
        """Start this level afresh, or an edited one. Shapes that are the same are kept.

        A reload passes the player, who then goes on from where they are.
        """
        if level and not self.terrain.can_adopt(level):
            terrain = Terrain(level)
            terrain.build(self.mode.strategy)
            self.terrain = terrain
        else:
            self._adopt(level or self.level)
            self.terrain.reset()
            self._border.leave(self.space)
            for each in *self.crates, *self.lifts:
                each.leave(self.space)
            self.player.remove()
        self._start(player)

    def place(self, mover: Mover, position: Point, velocity: Point = (0, 0)) -> None:
        """Put a mover at or near a position. If it is blocked or deadly, use the nearest floor."""
        placement = self.placement()
        spot: Point | None = placement.with_room(mover, position)
        if spot is None or (mover is self.player and placement.is_deadly(mover, spot)):
            home = mover.home if isinstance(mover, Crate) else self._respawn_point()
            spot, velocity = placement.safe_floor(mover, position) or spot or home, (0, 0)
        mover.teleport(spot, velocity)
        self.rooms.follow(self.level, self.player.position)

    def back_to_flag(self) -> None:
        """Respawn at the last flag, or on the nearest floor if the flag's own has gone.

        Until the player presses something, nothing moves or harms them. If their floor goes in
        that time, they are put on another.
        """
        player, placement, flag = self.player, self.placement(), self._respawn_point()
        self._grace, player.has_flame = GRACE_TICKS, False
        self.place(player, flag)
        if not placement.lands_safely(player, player.position):
            floor = placement.safe_floor(player, flag)
            if floor is None:  # every floor has gone, so those under the flag come back
                column = np.s_[:, min(max(cell_at(*flag)[1], 0), self.level.width - 1)]
                self.terrain[column] = self.level.cells[column]
            self.place(player, floor or flag)
        player.is_waiting = True
        self._events.append(Event("respawn", player.position))

    def placement(self) -> Placement:
        return Placement(self.terrain, self._border, self.fire.hearths)

    def _start(self, player: Player | None = None) -> None:
        """Put everything but the terrain into the terrain's space, as the level has it."""
        level, terrain, space, events = self.level, self.terrain, self.space, self._events
        events.clear()
        self.tick = self.deaths = self.snags = self._grace = 0
        self.snag_marks: deque[Snag] = deque(maxlen=SNAG_MARKS)
        self.test_start: Point | None = None  # px; a play test begins here, in place of the spawn
        space.gravity = 0, CRATE_GRAVITY
        space.sleep_time_threshold = 0.5  # seconds; a resting crate then costs nothing

        self._border = Border(level, space)
        self.lifts = [Lift(path) for path in lift_paths(level)]
        for lift in self.lifts:  # before the player, so that each has its speed when a rider asks
            lift.enter(space)
        self.player = player or Player(in_pixels(level.spawn), terrain, events)
        self.player.terrain, self.player.tuning = terrain, level.tuning
        self.player.enter(space, self.mode.player)
        sensed = self.player.sensed
        space.on_collision(Role.SENSOR, Role.PLAYER, pre_solve=_note_sensor, data=sensed)
        self.rooms, self.pickups = RoomTracker(), Pickups(level, events)
        self.fire, self.sand = Fire(terrain, self.player, events), Sand(terrain, events)
        self.crates, self.beetles = Crates(terrain), Beetles(terrain)
        self._apply_cures()
        if not player:
            self.place(self.player, self.player.position)

    def _apply_cures(self) -> None:
        self.space.collision_slop = self.mode.slop
        for crate in self.crates:
            crate.update_guard(self.mode.guarded)
        if self.player.guard:
            self.player.guard.remove()
        self.player.guard = guard(self.space, self.player.shape) if self.mode.guarded else None
        self.meter = SnagMeter(self.space, self.player.shape, TILE, border=is_wall)

    def _adopt(self, level: Level) -> None:
        """Give the terrain an edited level. If that needs too many shapes, undo it and raise."""
        old = self.level
        self.terrain.adopt(level)
        if error := self.terrain.overflow:
            self.terrain.adopt(old)
            raise error

    def _step_physics(self) -> None:
        self.step_seconds = 0.0
        for _ in range(self.mode.substeps):
            started = perf_counter()
            self.space.step(TICK / self.mode.substeps)
            self.step_seconds += perf_counter() - started
            self.player.after_step()
            for lift in self.lifts:
                lift.after_step()
            if snag := self.meter.measure():
                self.snags += 1
                self.snag_marks.append(snag)
                self._events.append(Event("snag", snag.point))

    def _move_crates(self) -> None:
        if not (moving := self.crates.step(self.mode.guarded)):
            return
        places = [crate.position for crate in moving]
        xs, ys = zip(*places, strict=True)
        self.beetles.notice(min(xs), min(ys), max(xs), max(ys))
        for crate, place in zip(moving, places, strict=True):
            if self._border.fell_out(place):
                self.place(crate, crate.home)

    def _meet_beetles(self, falling: bool) -> bool:
        """Move the beetles, kill those that are hit, and return True if one bit the player."""
        player, flames, bitten = self.player, self.fire.flames, False
        near = self.beetles.step(player.position)
        for beetle in self.beetles.copy() if flames else near:
            touching = beetle.touches(player.position, player.width / 2, player.height / 2)
            stomped = touching and falling
            if stomped or any(beetle.touches(flame.position, 4, 4) for flame in flames):
                self.beetles.remove(beetle)
                self._events.append(Event("stomp", beetle.position))
            elif touching:
                bitten = True
            if stomped:
                player.jump()
        return bitten

    def _is_impaled_or_scalded(self, approach: Vec2d) -> bool:
        return any(
            kind.harmful or (kind.impales and -approach.dot(kind.points) > IMPALING_SPEED)
            for kind in (self.terrain.kinds[shape] for shape in self.player.sensed)
        )

    def _respawn_point(self) -> Point:
        if flag := self.pickups.checkpoint:
            return in_pixels(flag)
        return self.rooms.entry or self.test_start or in_pixels(self.level.spawn)


def _note_sensor(arbiter: pymunk.Arbiter, space: pymunk.Space, sensed: list[pymunk.Shape]) -> None:
    sensed.append(arbiter.shapes[0])
