"""Everything that moves: the miner, crates, beetles and flames in the hand or the air."""

from collections.abc import Iterator
from functools import lru_cache
from math import exp, tau
from typing import Protocol

import pygame
from pymunk import Vec2d

from snagless_game.controls import Controls
from snagless_game.sim.crate import Crate
from snagless_game.sim.events import Event
from snagless_game.sim.player import Player
from snagless_game.sim.world import World
from snagless_game.tiles import TILE, Point
from snagless_game.view.camera import Camera
from snagless_game.view.sprites import Blit, centred, frames, sheet

# The rows of the miner's sheet.
POSES = ("idle", "run", "jump", "fall", "slide", "climb", "dig", "dig_up", "dig_down", "roll")
SWINGS = {Controls.UP: "dig_up", Controls.DOWN: "dig_down"}
MINER = (32, 32)  # px; the player's box is in the middle of each frame
FEET = 23  # px from the top of a frame, which squashing leaves in place
RATES = {"idle": 6, "dig": 18}  # frames per second; other poses take RATE
RATE = 12
STRIDES = {"run": 8.0, "climb": 6.0, "roll": tau * 7 / 12}  # px travelled for each frame
STRETCHES = {"jump": 0.25, "wall_jump": 0.2, "respawn": 0.4, "spring": 0.4}  # shares of the height
SQUASH_PER_SPEED, DEEPEST_SQUASH = 1 / 900, 0.35  # of a landing
RECOVERY_RATE = 11.0  # per second, back into shape
STROKES = {"swing", "chip", "break"}
CROWD = 24  # crates in view, past which they are not interpolated between ticks, to save time


class Moving(Protocol):
    @property
    def position(self) -> Vec2d: ...
    @property
    def previous(self) -> Vec2d: ...


def between(mover: Moving, blend: float) -> Vec2d:
    return mover.previous.interpolate_to(mover.position, blend)


def drawn_at(player: Player, blend: float) -> Vec2d:
    """Where to draw the player: between its last two ticks, and lifted out of any overlap."""
    return between(player, blend) - player.sunk


def crate_box(x: float, y: float) -> pygame.Rect:
    width, height = Crate.width, Crate.height
    return pygame.Rect(round(x - width / 2), round(y - height / 2), width, height)


class Actors:
    def __init__(self, world: World, camera: Camera) -> None:
        self._world, self._camera = world, camera
        self._pose, self._swing, self._frame = "idle", "dig", 0.0
        self._stretch = self._clock = 0.0

    def notice(self, event: Event) -> None:
        if event.name == "land":
            self._stretch = -min(DEEPEST_SQUASH, event.strength * SQUASH_PER_SPEED)
        elif event.name in STROKES:
            self._pose, self._frame = "dig", 0.5
            self._swing = SWINGS.get(self._world.player.held & (Controls.UP | Controls.DOWN), "dig")
        self._stretch = STRETCHES.get(event.name, self._stretch)

    def update(self, dt: float) -> None:
        player = self._world.player
        pose = "roll" if self._world.mode.player == "circle" else player.pose
        if pose != self._pose:
            self._pose, self._frame = pose, 0.0
        if pose == "roll":
            self._frame += player.velocity.x * dt / STRIDES[pose]
        elif pose == "climb":
            self._frame += player.velocity.length * dt / STRIDES[pose]
        elif pose == "run":  # never slower than a trot: feet scrabble on ice and against a snag
            self._frame += max(RATE, abs(player.velocity.x) / STRIDES[pose]) * dt
        else:
            self._frame += RATES.get(pose, RATE) * dt
        self._stretch *= exp(-RECOVERY_RATE * dt)
        self._clock += dt

    def crates(self, blend: float, area: pygame.Rect) -> list[pygame.Rect]:
        """The boxes of the crates in an area of world px."""
        near = [(c, at) for c in self._world.crates if area.collidepoint(at := c.position)]
        if len(near) > CROWD:
            return [crate_box(*at) for _, at in near]
        return [crate_box(*between(c, blend) - (0, c.sunk.y)) for c, _ in near]

    def bodies(self, crates: list[pygame.Rect], blend: float) -> list[Blit]:
        """The pictures of the crates, the beetles and the miner, from back to front."""
        view, crate = self._camera.view, frames("crate")[0]
        dx, dy = view.x + crate.get_width() // 2, view.y + crate.get_height() // 2
        seen = (crates[index] for index in view.inflate(TILE, TILE).collidelistall(crates))
        blits = [(crate, (box.centerx - dx, box.centery - dy)) for box in seen]
        return [*blits, *self._beetles(), self._miner(blend)]

    def glows(self, blend: float) -> Iterator[Blit]:
        return (self._looping("flame", place) for place in self._flames(blend))

    def fires(self, blend: float) -> Iterator[tuple[Point, float]]:
        return ((place, 4.0) for place in self._flames(blend))

    def _flames(self, blend: float) -> Iterator[Point]:
        yield from (between(flame, blend) for flame in self._world.fire.flames)
        if self._world.player.has_flame:
            yield drawn_at(self._world.player, blend) - (0, 12 + round(TILE * self._stretch))

    def _beetles(self) -> Iterator[Blit]:
        near = self._camera.view.inflate(2 * TILE, 2 * TILE)
        frame, (dx, dy) = self._looping("beetle", (0, 0))
        facing = {-1: _posed(frame, True, 0), 1: frame}
        for beetle in self._world.beetles:
            if near.collidepoint(beetle.x, beetle.y):
                yield facing[beetle.facing], (round(beetle.x) + dx, round(beetle.y) + dy)

    def _looping(self, name: str, place: Point) -> Blit:
        loop = frames(name)
        frame = loop[int(self._clock * RATE) % len(loop)]
        return centred(frame, *self._camera.to_screen(place))

    def _miner(self, blend: float) -> Blit:
        digging = self._pose == "dig"
        loop = sheet("sprites/miner", MINER)[POSES.index(self._swing if digging else self._pose)]
        index = min(self._frame, len(loop) - 1) if digging else self._frame // 1
        mirrored = self._world.player.facing < 0 and self._pose != "roll"
        picture = _posed(loop[int(index) % len(loop)], mirrored, round(self._stretch * TILE))
        x, y = self._camera.to_screen(drawn_at(self._world.player, blend))
        feet = round(FEET * picture.get_height() / MINER[1])
        return picture, (x - picture.get_width() // 2, y + FEET - MINER[1] // 2 - feet)


@lru_cache(maxsize=512)
def _posed(frame: pygame.Surface, mirrored: bool, stretch: int) -> pygame.Surface:
    """Taller and thinner by twice `stretch` px, which keeps it centred."""
    size = frame.get_width() - 2 * stretch, frame.get_height() + 2 * stretch
    return pygame.transform.flip(pygame.transform.scale(frame, size), mirrored, False)
