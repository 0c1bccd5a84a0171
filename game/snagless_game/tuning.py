"""How the player moves, in tiles and seconds: a level's `[movement]` settings."""

from dataclasses import dataclass, field, fields


def _knob(default: float, low: float, high: float) -> float:
    """Declare a setting, with the range that a level may give it."""
    return field(default=default, metadata={"range": (low, high)})


@dataclass(frozen=True)
class Tuning:
    # Running
    run_speed: float = _knob(8.5, 2, 20)
    run_up_time: float = _knob(0.09, 0.01, 1)  # from rest to full speed, on firm ground
    air_control_time: float = _knob(0.15, 0.01, 1)
    # Jumping
    jump_height: float = _knob(3.3, 1, 8)
    rise_time: float = _knob(0.36, 0.25, 1)
    fall_gravity: float = _knob(1.3, 1, 3)  # each gravity is a multiple of the rise's
    release_gravity: float = _knob(2.8, 1, 6)  # rising with jump let go
    apex_gravity: float = _knob(0.55, 0.2, 1)
    fall_speed: float = _knob(21, 5, 40)
    # Forgiveness
    coyote_time: float = _knob(0.1, 0, 0.3)
    jump_buffer: float = _knob(0.12, 0, 0.3)
    corner_correction: float = _knob(0.25, 0, 0.4)
    # Walls and ladders
    wall_slide_speed: float = _knob(4.5, 1, 20)
    wall_jump_push: float = _knob(8.5, 2, 20)
    climb_speed: float = _knob(5.5, 1, 12)


IN_TILES = {  # the rest are times and ratios
    "run_speed", "jump_height", "fall_speed", "corner_correction",
    "wall_slide_speed", "wall_jump_push", "climb_speed",
}  # fmt: skip
RANGES: dict[str, tuple[float, float]] = {f.name: f.metadata["range"] for f in fields(Tuning)}
