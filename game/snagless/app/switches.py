"""What the keys that compare cures do to a Mode, and how a Mode is put into words."""

from dataclasses import replace

from snagless.geometry.strategies import STRATEGIES
from snagless.sim.mode import PER_TILE, Mode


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


def described(mode: Mode) -> str:
    terrain = f"Merge {mode.strategy}: {STRATEGIES[mode.strategy].summary}."
    if mode.round_player:
        return f"{terrain} Circle player, which the guard does not cover."
    return f"{terrain} Guard {'on' if mode.guarded else 'off'}."


def as_flags(mode: Mode) -> str:
    guard = "--guard" if mode.guarded else "--no-guard"
    return f"--merge {mode.strategy} {guard}{' --circle' * mode.round_player}"
