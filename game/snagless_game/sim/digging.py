"""Digging. The pick strikes ahead of the player, or up or down while that button is held."""

from snagless_game.controls import TICK, Controls
from snagless_game.sim.events import Event
from snagless_game.sim.grid import cell_at, centre_of
from snagless_game.sim.player import Player
from snagless_game.sim.terrain import Terrain
from snagless_game.tiles import Cell

SWING_TIME = 0.22  # seconds between strokes while the button is held
REACH = 8.0  # px beyond the body


def dig(player: Player, terrain: Terrain, events: list[Event]) -> None:
    player.swing_left -= TICK
    ready = player.swing_left <= 0 or Controls.DIG in player.pressed
    if Controls.DIG not in player.held or not ready:
        return
    player.swing_left = SWING_TIME
    for cell in _aimed_at(player):
        kind = terrain.kind_at(cell)
        if kind.strokes:
            events.append(Event("break" if terrain.strike(cell) else "chip", centre_of(cell), kind))
            return
    events.append(Event("swing", player.position))


def _aimed_at(player: Player) -> list[Cell]:
    """Return the cell in line with the body's middle, then those in line with its edges."""
    x, y = player.position
    half_width, half_height = player.width / 2, player.height / 2
    vertical = (Controls.DOWN in player.held) - (Controls.UP in player.held)
    if vertical:
        y += vertical * (half_height + REACH)
        return [cell_at(x + side * half_width, y) for side in (0, player.facing, -player.facing)]
    x += player.facing * (half_width + REACH)
    return [cell_at(x, y + side * half_height / 2) for side in (0, -1, 1)]
