"""What happened during a tick, for sound and effects to react to."""

from typing import Literal, NamedTuple

from snagless_game.tiles import Kind, Point

EventName = Literal[
    "jump", "wall_jump", "land", "step", "snag", "die", "respawn", "stomp",
    "swing", "chip", "break", "sand_fall",
    "gem", "spring", "checkpoint", "win",
    "take_flame", "throw", "fizzle", "ignite", "burn_out", "smother",
]  # fmt: skip


class Event(NamedTuple):
    name: EventName
    position: Point  # pixels
    kind: Kind | None = None
    strength: float = 0.0  # of a landing, in pixels per second
