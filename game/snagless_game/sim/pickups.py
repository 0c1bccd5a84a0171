"""What the player sets off by passing: gems, torches, springs, checkpoints and the goal."""

from collections import defaultdict

from snagless_game.level import Level, Thing
from snagless_game.sim.events import Event
from snagless_game.sim.grid import cell_at, in_pixels
from snagless_game.sim.player import Player
from snagless_game.things import THINGS
from snagless_game.tiles import Cell, Point

TALLEST_TRIGGER = max(kind.trigger_height for kind in THINGS.values())
SPRING_POWER = 2.0  # times the height of a jump
SPRING_REST = 24  # ticks, so that one under a ceiling does not hammer the player into it


class Pickups:
    def __init__(self, level: Level, events: list[Event]) -> None:
        self.taken: set[Point] = set()  # the places of the gems that the player has
        self.gem_count = len(level.places("gem"))
        self.checkpoint: Point | None = None
        self.goal_reached = False
        self._cells, self._events = level.cells, events
        self._spring_rest = 0
        self._triggers: dict[Cell, list[Thing]] = defaultdict(list)
        for thing in level.things:
            if THINGS[thing.name].trigger_height:
                self._triggers[int(thing.y), int(thing.x)].append(thing)

    def step(self, player: Player) -> None:
        self._spring_rest -= 1
        (x, y), dx, dy = player.position, player.width / 2 - 1, player.height / 2 - 1
        (top, left), (bottom, right) = cell_at(x - dx, y - dy), cell_at(x + dx, y + dy)
        for row in range(top, bottom + TALLEST_TRIGGER):
            for column in range(left, right + 1):
                for thing in self._triggers.get((row, column), ()):
                    # A tall trigger reaches up to the player only through empty cells.
                    between = self._cells[max(bottom, 0) : max(row, 0), column : column + 1]
                    if row - bottom < THINGS[thing.name].trigger_height and not between.any():
                        self._touch(thing, player)

    def _touch(self, thing: Thing, player: Player) -> None:
        place = thing.x, thing.y
        pixels = in_pixels(place)
        match thing.name:
            case "gem" if place not in self.taken:
                self.taken.add(place)
                self._events.append(Event("gem", pixels))
            case "torch" if not player.has_flame:
                player.has_flame = True
                self._events.append(Event("take_flame", pixels))
            case "spring" if player.feet > pixels[1] and self._spring_rest <= 0:
                self._spring_rest = SPRING_REST
                player.spring(SPRING_POWER)
                self._events.append(Event("spring", pixels))
            case "checkpoint" if place != self.checkpoint:
                self.checkpoint = place
                self._events.append(Event("checkpoint", pixels))
            case "goal" if not self.goal_reached:
                self.goal_reached = True
                self._events.append(Event("win", pixels))
