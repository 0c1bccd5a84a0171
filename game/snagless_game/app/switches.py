"""What the keys for the cures and the lighting do, and how a Mode is put into words."""

from dataclasses import replace

from snagless.geometry.strategies import STRATEGIES
from snagless_game.app.shell import App
from snagless_game.level import LevelError
from snagless_game.sim.mode import DEFAULT_STRATEGY, PER_TILE, Mode
from snagless_game.sim.world import World
from snagless_game.view.scene import LightingMode


def merging_for(strategy: str) -> str:
    """The strategy that turning merging on gives, for someone who started with this one."""
    return DEFAULT_STRATEGY if strategy == PER_TILE else strategy


def switched(mode: Mode, action: str, merging: str) -> Mode:
    """The mode after an action. `merging` is the strategy to return to from per-tile."""
    match action:
        case "merge":
            strategy = PER_TILE if mode.merged else merging
            return replace(mode, strategy=strategy, guarded=not mode.merged)
        case "guard":
            return replace(mode, guarded=not mode.guarded)
        case "strategy":
            names = list(STRATEGIES)
            return replace(mode, strategy=names[(names.index(mode.strategy) + 1) % len(names)])
        case "round":
            return replace(mode, round_player=not mode.round_player)
    return mode


def rebuild(app: App, world: World, mode: Mode) -> bool:
    """Switch a world to a mode. False if that is refused, which leaves it as it was."""
    try:
        app.work(f"Building with --merge {mode.strategy}", world.switch, mode, app.progress)
    except LevelError as error:
        app.say_refused(error)
        return False
    return True


def relit(lighting: LightingMode, action: str) -> LightingMode:
    """The lighting after an action. Each of its two keys goes to a mode of its own, and back."""
    wanted: LightingMode = "off" if action == "lighting" else "canvas"
    return "on" if lighting == wanted else wanted


def described(mode: Mode) -> str:
    terrain = f"Merge {mode.strategy}: {STRATEGIES[mode.strategy].summary}."
    if mode.round_player:
        return f"{terrain} Circle player, which the guard does not cover."
    return f"{terrain} Guard {'on' if mode.guarded else 'off'}."


def as_flags(mode: Mode) -> str:
    guard = "--guard" if mode.guarded else "--no-guard"
    return f"--merge {mode.strategy} {guard}{' --circle' * mode.round_player}"
