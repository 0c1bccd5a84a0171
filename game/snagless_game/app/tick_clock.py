"""Turns real time into whole ticks, with freezing, stepping and slow motion."""

from collections import deque
from statistics import median

from snagless_game.controls import TICK

SLOW_SPEEDS = (1.0, 1 / 4, 1 / 16)
FRAME = 1 / 60  # seconds; a frame may always simulate this much
LONGEST_FRAME = 1 / 15  # seconds; after a longer stall the game slows instead of leaping


class TickClock:
    def __init__(self) -> None:
        self.frozen = False
        self.speed = 1.0
        self._leftover = 0.0  # the fraction of a tick that has passed but has not been simulated
        self._steps = 0

    @property
    def blend(self) -> float:
        """Where to draw things between their last two positions, from 0 to 1."""
        return 1.0 if self.frozen else self._leftover

    @property
    def is_slowed(self) -> bool:
        return self.frozen or self.speed < 1

    @property
    def label(self) -> str:
        """How time is running, in words. Empty at the normal speed."""
        if self.frozen:
            return "frozen"
        return f"1/{1 / self.speed:.0f} speed" if self.speed < 1 else ""

    def on_action(self, action: str) -> None:
        match action:
            case "freeze":
                self.frozen ^= True
            case "step":
                self.frozen, self._steps = True, self._steps + 1
            case "slow":
                following = SLOW_SPEEDS[(SLOW_SPEEDS.index(self.speed) + 1) % len(SLOW_SPEEDS)]
                self.frozen, self.speed = False, following

    def advance(self, seconds: float) -> tuple[int, float]:
        """Return the number of ticks that are now due, and the game time that has passed."""
        if self.frozen:
            steps, self._steps = self._steps, 0
            return steps, steps * TICK
        ticks, self._leftover = divmod(self._leftover + seconds * self.speed / TICK, 1)
        return int(ticks), seconds * self.speed


class CatchUpLimit:
    """Prevents the spiral of death, in which catching up after a slow frame makes the next slower.

    Recent frames show how much game time can be simulated in one FRAME of real time, and no frame
    gets more than that. The median is used, so that one slow reload does not lower the limit.
    """

    def __init__(self) -> None:
        self._rates: deque[float] = deque([1.0], maxlen=7)  # game seconds per second of work

    def allow(self, seconds: float) -> float:
        """Return how many of the seconds that have passed should be simulated."""
        return min(seconds, FRAME * max(1.0, median(self._rates)), LONGEST_FRAME)

    def note(self, simulated: float, spent: float) -> None:
        if simulated and spent:
            self._rates.append(simulated / spent)
