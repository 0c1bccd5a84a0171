"""Puts every cure through the same bouts on one level, and measures each strategy's build."""

from dataclasses import dataclass, replace
from statistics import median

from tqdm import tqdm

from snagless import STRATEGIES
from snagless_game.level import Level
from snagless_game.sim.mode import DEFAULT_STRATEGY, PER_TILE, Mode
from snagless_game.sim.world import World
from snagless_game.study import second_process
from snagless_game.study.bouts import BOUT_TICKS, DOWN, Bout, pick_bouts
from snagless_game.study.cures import FOLK_CURES, GUARD, UNCURED, cured, merging
from snagless_game.study.memory import BuildCost, build_costs
from snagless_game.study.price import PathMeter, Price, overhang

SEED = 0
MODES = (
    UNCURED,
    *(cured([cure]) for cure in FOLK_CURES),
    *(cured([merging(strategy)]) for strategy in STRATEGIES if strategy != PER_TILE),
    cured([GUARD]),
    Mode(),
)


@dataclass(frozen=True)
class Outcome:
    """How one Mode did in the bouts."""

    seams: int
    snags: int
    price: Price
    overhang: float  # px that the player can stand past a ledge
    step_seconds: float  # the engine's median time for a tick

    @property
    def snags_per_thousand(self) -> float:
        return 1000 * self.snags / self.seams if self.seams else 0.0


Results = tuple[dict[Mode, Outcome], dict[str, BuildCost]]  # the costs are by strategy


def run_trials(level: Level, strategies: list[str], bout_count: int) -> Results:
    """`strategies` are those that can build the level. Modes that need another are left out."""
    if not strategies:
        return {}, {}
    level = replace(level, things=(), artwork=None)  # a beetle or a crate is no seam
    modes = [mode for mode in MODES if mode.strategy in strategies]
    first = DEFAULT_STRATEGY if DEFAULT_STRATEGY in strategies else strategies[0]
    world = World(level, Mode(first))
    bouts = pick_bouts(world, bout_count, SEED)
    # A second process takes about half of the work, so that two cores share it.
    ours = [mode for mode in modes if not mode.merged and mode.substeps == 1]
    theirs = [mode for mode in modes if mode not in ours]
    with second_process.started(_other_half, level, strategies, theirs, bouts) as wait:
        progress_bar = tqdm(ours, unit="cure", leave=False, disable=None)
        outcomes = {mode: run_bouts(world, mode, bouts) for mode in progress_bar}
        their_outcomes, costs = wait()
    outcomes |= their_outcomes
    return {mode: outcomes[mode] for mode in modes}, costs


def _other_half(
    level: Level, strategies: list[str], modes: list[Mode], bouts: list[Bout]
) -> Results:
    costs = build_costs(level, strategies)  # first, while the process is still new
    return {mode: run_bouts(World(level, mode), mode, bouts) for mode in modes}, costs


def run_bouts(world: World, mode: Mode, bouts: list[Bout]) -> Outcome:
    world.switch(mode)
    meter, steps = PathMeter(world), []
    for bout in bouts:
        sunk = mode.slop if bout.situation == "running" else 0  # as deep as it rests after landing
        world.player.teleport(bout.position + DOWN * sunk, bout.velocity)
        meter.interrupt()
        for _ in range(BOUT_TICKS):
            meter.measure(world.step(bout.controls))
            steps.append(world.step_seconds)
    step = median(steps or [0])
    return Outcome(world.seams, world.snags, meter.price, overhang(mode), step)
