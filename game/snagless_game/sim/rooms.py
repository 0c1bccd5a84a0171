"""Which room of a world the player is in, and where they first stood in it."""

from snagless_game.level import Level, Room
from snagless_game.sim.player import Player
from snagless_game.tiles import TILE, Point


class RoomTracker:
    def __init__(self) -> None:
        self.room: Room | None = None  # between rooms, the last one
        self.entry: Point | None = None  # px; where a death in this room leads back to
        self._entered: str | None = None  # the id of the room that `entry` is in

    def follow(self, level: Level, point: Point) -> None:
        x, y = point[0] / TILE, point[1] / TILE
        self.room = next((room for room in level.rooms if room.holds(x, y)), self.room)

    def step(self, level: Level, player: Player) -> bool:
        """Return True when the player first stands on the terrain of another room."""
        if not (self.room and self.room.holds(*player.position / TILE)):
            self.follow(level, player.position)
        if not self.room or self.room.id == self._entered:
            return False
        if is_firm := any(floor in player.terrain.kinds for floor in player.floors):
            self._entered, self.entry = self.room.id, player.position
        return is_firm
