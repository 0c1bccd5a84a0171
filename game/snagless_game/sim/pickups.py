"""What the player sets off by passing: gems, torches, checkpoints and the goal."""

from collections import defaultdict

from snagless_game.level import Level, Thing
from snagless_game.sim.events import Event
from snagless_game.sim.grid import Cell, cells_under, in_pixels
from snagless_game.sim.player import Player
from snagless_game.tiles import Point

TRIGGER_HEIGHTS = {"gem": 1, "torch": 1, "goal": 2, "checkpoint": 4}  # cells; hard to jump over


class Pickups:
    def __init__(self, level: Level, events: list[Event]) -> None:
        self.taken: set[Point] = set()
        self.gem_count = len(level.places("gem"))
        self.checkpoint: Point | None = None
        self.goal_reached = False
        self._events = events
        self._triggers: dict[Cell, list[Thing]] = defaultdict(list)
        for thing in level.things:
            column, row = int(thing.x), int(thing.y)
            for height in range(TRIGGER_HEIGHTS.get(thing.name, 0)):
                if height and (row < height or level.cells[row - height, column]):
                    break
                self._triggers[column, row - height].append(thing)

    def step(self, player: Player) -> None:
        for cell in cells_under(player.position, player.width / 2 - 1, player.height / 2 - 1):
            for thing in self._triggers.get(cell, ()):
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
            case "checkpoint" if place != self.checkpoint:
                self.checkpoint = place
                self._events.append(Event("checkpoint", pixels))
            case "goal" if not self.goal_reached:
                self.goal_reached = True
                self._events.append(Event("win", pixels))
