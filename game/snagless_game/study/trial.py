"""Every cure put through the same bouts on one level, and what each merge strategy costs there."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import astuple, dataclass, replace
from statistics import median

from tqdm import tqdm

from snagless import STRATEGIES
from snagless_game.colliders.pieces import Collider
from snagless_game.level import Level
from snagless_game.sim.mode import DEFAULT_STRATEGY, PER_TILE, Mode
from snagless_game.sim.world import World
from snagless_game.study.bouts import BOUT_TICKS, Bout, pick_bouts
from snagless_game.study.cures import FOLK_CURES, GUARD, UNCURED, cured, merging
from snagless_game.study.memory import build_costs
from snagless_game.study.price import PathMeter, Price
from snagless_game.view.overlays.diagram import seams_inside

SEED = 0
CURES = (
    UNCURED,
    *(cured([cure]) for cure in FOLK_CURES),
    *(cured([merging(strategy)]) for strategy in STRATEGIES if strategy != PER_TILE),
    cured([GUARD]),
    Mode(),
)
PLAYERS = {  # tried on every strategy: guarded or not, and the shape
    "box": (False, "box"),
    "circle": (False, "circle"),
    "box with guard": (True, "box"),
    "circle with guard": (True, "circle"),
}


@dataclass(frozen=True)
class Tally:
    ticks: int
    seams: int
    snags: int

    @property
    def snags_per_thousand(self) -> float:
        return 1000 * self.snags / self.seams if self.seams else 0.0


@dataclass(frozen=True)
class Outcome:
    """How one Mode did in the bouts."""

    tally: Tally
    price: Price
    running_stops: int  # those of the price's dead stops that followed no landing
    step_seconds: float  # the engine's median time for a tick


@dataclass(frozen=True)
class Trial:
    """What one strategy builds, and how each of PLAYERS did on it."""

    shapes: int
    bodies: int
    exposed_seams: int
    build_seconds: float
    memory_bytes: int
    tallies: dict[str, Tally]


def run_trials(
    level: Level, built: dict[str, list[Collider]], bout_count: int
) -> tuple[dict[Mode, Outcome], dict[str, Trial]]:
    """`built` holds the level's colliders under each strategy that can build it."""
    if not built:
        return {}, {}
    cures = [mode for mode in CURES if mode.strategy in built]
    modes = {*cures, *(Mode(strategy, *how) for strategy in built for how in PLAYERS.values())}
    first = DEFAULT_STRATEGY if DEFAULT_STRATEGY in built else next(iter(built))
    with ThreadPoolExecutor() as background:
        costs = background.submit(build_costs, level, list(built))
        world = World(replace(level, things=()), Mode(first))  # a beetle or a crate is no seam
        bouts = pick_bouts(world, bout_count, SEED)
        in_order = tqdm(sorted(modes, key=astuple), unit="run", leave=False, disable=None)
        outcomes = {mode: run_bouts(world, mode, bouts) for mode in in_order}
    trials = {
        strategy: Trial(
            sum(len(collider.shapes) for collider in colliders),
            len(colliders),
            len(seams_inside(level, colliders)),
            *costs.result()[strategy],
            {name: outcomes[Mode(strategy, *how)].tally for name, how in PLAYERS.items()},
        )
        for strategy, colliders in built.items()
    }
    return {mode: outcomes[mode] for mode in cures}, trials


def run_bouts(world: World, mode: Mode, bouts: list[Bout]) -> Outcome:
    world.switch(mode)
    meter, seams, running_stops, steps = PathMeter(world), world.seams, 0, []
    for bout in bouts:
        world.player.teleport(bout.position, bout.velocity)
        meter.interrupt()
        stops = meter.price.stops
        for _ in range(BOUT_TICKS):
            meter.measure(world.step(bout.controls))
            steps.append(world.step_seconds)
        if bout.situation == "running":
            running_stops += meter.price.stops - stops
    tally = Tally(len(steps), world.seams - seams, world.snags)
    return Outcome(tally, meter.price, running_stops, median(steps or [0]))
