"""How a character moves. Each setting is an argument of `Character`, and an attribute of it."""

from difflib import get_close_matches
from math import inf, isfinite, sqrt
from numbers import Real
from typing import TYPE_CHECKING

POSITIVE = 1e-9  # the lowest value of a setting that cannot be 0


def number(name: str, value: object, low: float, high: float = inf) -> float:
    """Return the value as a float, or raise an error that names it and its range."""
    if not isinstance(value, Real):
        raise TypeError(f"{name} must be a number, not {value!r}")
    if not isfinite(value):
        raise ValueError(f"{name} must be a finite number, not {value!r}")
    if not low <= float(value) <= high:
        least = "more than 0" if low == POSITIVE else f"at least {low:g}"
        most = f" and at most {high:g}" if high < inf else ""
        raise ValueError(f"{name} must be {least}{most}, not {value!r}")
    return float(value)


class Setting:
    """A number that is checked whenever it is set.

    If `per` is "width" or "height", the default is a multiple of that side of the character.
    """

    def __init__(self, default: float, low: float = 0, high: float = inf, per: str = "") -> None:
        self.default, self.low, self.high, self.per = default, low, high, per

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name

    def __set__(self, settings: object, value: float) -> None:
        vars(settings)[self.name] = number(self.name, value, self.low, self.high)

    if TYPE_CHECKING:  # with no __get__, Python reads the stored number directly

        def __get__(self, settings: object, owner: type) -> float: ...


class Settings:
    """Lengths and speeds are in the space's units, and times in seconds."""

    # Running
    run_speed = Setting(10, per="height")
    run_up_time = Setting(0.09, POSITIVE)  # from rest to full speed, on firm ground
    air_control_time = Setting(0.15, POSITIVE)  # the same, in the air
    push_pace = Setting(0.5, high=1)  # the share of run_speed at which it pushes a loose body
    floor_momentum = Setting(1, high=1)  # the share of a lift's or belt's speed kept on leaving it
    # Uneven ground
    max_slope = Setting(50, high=80)  # degrees
    step_height = Setting(0.25, per="height")  # the tallest lip that it walks up or down
    # Jumping
    jump_height = Setting(3.75, per="height")  # with jump held
    rise_time = Setting(0.4, POSITIVE)  # to the top of that jump
    fall_gravity = Setting(1.3, POSITIVE)  # each gravity is a multiple of the rise's
    release_gravity = Setting(2.8, POSITIVE)  # rising with jump let go
    apex_gravity = Setting(0.55, POSITIVE)  # at the top of a jump, with jump held
    apex_share = Setting(0.15, high=1)  # the top is where it is under this share of launch speed
    fall_speed = Setting(24, POSITIVE, per="height")
    # Forgiveness
    coyote_time = Setting(0.1)  # it can still jump this long after leaving the ground
    jump_buffer = Setting(0.12)  # a jump pressed this long before landing still happens
    corner_correction = Setting(0.4, per="width")  # how far a jump can slip round a corner
    # Walls, ladders and platforms
    wall_slide_speed = Setting(5, per="height")
    wall_jump_push = Setting(10, per="height")
    climb_speed = Setting(6, per="height")
    can_drop = Setting(True, high=1)  # down and jump drop it through a one-way platform
    may_sink = Setting(False, high=1)  # it enters what it hits by up to a step's travel

    def __init__(self, width: float, height: float, chosen: dict[str, float]) -> None:
        self.width, self.height = width, height
        known = {name: each for name, each in vars(Settings).items() if isinstance(each, Setting)}
        for name in chosen.keys() - known.keys():
            nearest = get_close_matches(name, known, n=1, cutoff=0)[0]
            raise TypeError(f"a Character has no setting {name!r}; the nearest is {nearest!r}")
        for name, setting in known.items():
            scale = getattr(self, setting.per) if setting.per else 1
            setattr(self, name, chosen.get(name, setting.default * scale))

    def _jump_arc(self, height: float | None = None) -> tuple[float, float]:
        """Return the launch speed of a jump, and the gravity that makes jump_height take rise_time.

        With an apex_gravity of 1 these are the usual 2h/t and 2h/t². A character that cannot jump
        still falls, as if its jump were as high as itself.
        """
        share, hang = self.apex_share, 1 / self.apex_gravity - 1
        usual, time = self.jump_height or self.height, self.rise_time / (1 + share * hang)
        speed = 2 * usual / (1 + share * share * hang) / time
        return speed if height is None else speed * sqrt(height / usual), speed / time
