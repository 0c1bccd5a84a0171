"""Real time into whole ticks, with freezing, stepping and slow motion."""

from snagless_game.controls import TICK

SLOW_SPEEDS = (1.0, 1 / 4, 1 / 16)


class Pace:
    def __init__(self) -> None:
        self.frozen = False
        self.speed = 1.0
        self._owed = 0.0  # ticks; the fraction left over says how far to blend the picture
        self._steps = 0

    @property
    def blend(self) -> float:
        return 1.0 if self.frozen else self._owed

    @property
    def label(self) -> str:
        """Empty at the normal pace."""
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
        """The ticks that are now due, and the game time that has passed."""
        if self.frozen:
            steps, self._steps = self._steps, 0
            return steps, steps * TICK
        ticks, self._owed = divmod(self._owed + seconds * self.speed / TICK, 1)
        return int(ticks), seconds * self.speed
