"""What the keys that switch merging, the guard, the player's shape and the lighting do."""

from dataclasses import dataclass, replace

from snagless import STRATEGIES
from snagless_game.app.shell import App
from snagless_game.level import LevelError
from snagless_game.sim.mode import DEFAULT_STRATEGY, PER_TILE, Mode
from snagless_game.sim.world import World
from snagless_game.view.scene import LightingMode

SWITCHES = "merge", "guard", "strategy", "round"  # the actions that change a Mode


@dataclass
class Switches:
    """Remembers the last strategy and guard that were chosen, for when merging goes on again."""

    strategy: str = DEFAULT_STRATEGY
    guarded: bool = True

    @classmethod
    def of(cls, mode: Mode) -> "Switches":
        return cls(mode.strategy, mode.guarded) if mode.merged else cls()

    def switch(self, app: App, world: World, action: str) -> bool:
        """Apply one of SWITCHES. If it is refused, leave the world as it was and return False."""
        mode = self._after(world.mode, action)
        if mode.strategy != world.mode.strategy:  # the old terrain is about to become garbage
            app.collect_soon()

        def progress(share: float) -> None:
            if share == 0:  # the old shapes are gone, and the new are not made yet
                app.collect_now()
            app.progress(share)

        try:
            app.work(f"Building with --merge {mode.strategy}", world.switch, mode, progress)
        except LevelError as error:
            app.say_refused(error)
            return False
        if mode.merged:
            self.strategy = mode.strategy
        if action == "guard":
            self.guarded = mode.guarded
        return True

    def _after(self, mode: Mode, action: str) -> Mode:
        match action:
            case "merge" if mode.merged:
                return replace(mode, strategy=PER_TILE, guarded=False)
            case "merge":
                return replace(mode, strategy=self.strategy, guarded=self.guarded)
            case "guard":
                return replace(mode, guarded=not mode.guarded)
            case "round":
                return replace(mode, player="circle" if mode.player == "box" else "box")
        names = list(STRATEGIES)
        return replace(mode, strategy=names[(names.index(mode.strategy) + 1) % len(names)])


def relit(lighting: LightingMode, action: str) -> LightingMode:
    """Return the lighting after the "lighting" or "canvas" action. A second press undoes it."""
    wanted: LightingMode = "off" if action == "lighting" else "canvas"
    return "on" if lighting == wanted else wanted


def described(mode: Mode) -> str:
    terrain = f"Merge {mode.strategy}: {STRATEGIES[mode.strategy].summary}."
    guard = "on" if mode.guarded else "off"
    player = "" if mode.player == "box" else f" {mode.player.capitalize()} player."
    return f"{terrain} Guard {guard}.{player}"


def as_flags(mode: Mode) -> str:
    guard = "--guard" if mode.guarded else "--no-guard"
    return f"--merge {mode.strategy} {guard} --player {mode.player}"
