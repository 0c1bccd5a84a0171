"""Fire stands in hearths, flies as thrown flames, and eats through wood."""

from dataclasses import dataclass

from pymunk import Vec2d

from snagless_game.controls import TICK, Controls
from snagless_game.sim.events import Event
from snagless_game.sim.grid import Cell, around, cells_under, centre_of
from snagless_game.sim.player import Player
from snagless_game.sim.roles import OBSTACLES
from snagless_game.sim.terrain import Terrain
from snagless_game.tiles import TILE

SPREAD_TICKS = 42  # 2.9 tiles a second: a runner keeps well ahead of it
SCALD_TICKS = 54  # the warning between catching fire and hurting
BURN_TICKS = 170
FLAME_GRAVITY = 520.0  # px/s/s
FLAME_SPLASH = 5.0  # px around where a flame lands
THROWS = {Controls.UP: (60, -290), Controls.DOWN: (40, 60), Controls.NONE: (190, -120)}  # px/s


@dataclass(eq=False)
class Flame:
    position: Vec2d
    previous: Vec2d
    velocity: Vec2d


class Fire:
    def __init__(self, terrain: Terrain, events: list[Event]) -> None:
        self._terrain, self._events = terrain, events
        self.hearths = {(int(x), int(y)) for x, y in terrain.level.places("fire")}
        self.burning: dict[Cell, int] = {}
        self.flames: list[Flame] = []
        for hearth in sorted(self.hearths):
            self._ignite(around(hearth))

    def throw(self, player: Player) -> None:
        ahead, down = next(speed for aim, speed in THROWS.items() if aim in player.held)
        velocity = Vec2d(player.facing * ahead + player.velocity.x / 2, down)
        self.flames.append(Flame(player.position, player.position, velocity))
        player.has_flame = False
        self._events.append(Event("throw", player.position))

    def step(self) -> None:
        self.flames = [flame for flame in self.flames if self._flies_on(flame)]
        for cell in list(self.burning):
            self.burning[cell] += 1
            if self.burning[cell] == SPREAD_TICKS:
                self._ignite(around(cell))
            elif self.burning[cell] == BURN_TICKS:
                self._events.append(Event("burn_out", centre_of(cell), self._terrain.kind_at(cell)))
                del self.burning[cell]
                self._terrain.remove(cell)

    def smother(self, sand: Cell) -> None:
        """Sand has fallen here: it puts out the hearth that it fills, and the wood around it."""
        for cell in around(sand):
            if cell in self.burning or (cell == sand and cell in self.hearths):
                self.burning.pop(cell, None)
                self.hearths.discard(cell)
                self._events.append(Event("smother", centre_of(cell)))

    def hurts(self, player: Player) -> bool:
        if self.hearths and not self.hearths.isdisjoint(cells_under(player.position, 1, 3)):
            return True
        if not self.burning:
            return False
        touched = cells_under(player.position, player.width / 2 + 0.5, player.height / 2 + 0.5)
        return any(self.burning.get(cell, 0) > SCALD_TICKS for cell in touched)

    def _flies_on(self, flame: Flame) -> bool:
        flame.velocity += 0, FLAME_GRAVITY * TICK
        flame.previous, flame.position = flame.position, flame.position + flame.velocity * TICK
        hit = self._terrain.space.segment_query_first(flame.previous, flame.position, 0, OBSTACLES)
        if hit:
            self._ignite(cells_under(hit.point, FLAME_SPLASH, FLAME_SPLASH))
            self._events.append(Event("fizzle", hit.point))
        return not hit and flame.position.y < self._terrain.level.height * TILE

    def _ignite(self, cells: list[Cell]) -> None:
        for cell in cells:
            if self._terrain.kind_at(cell).burns and cell not in self.burning:
                self.burning[cell] = 0
                self._events.append(Event("ignite", centre_of(cell)))
