"""Seeded levels with as many kinds of seam as possible: every material, in no order."""

from random import Random

import numpy as np

from snagless_game.level import Block, Level, Thing
from snagless_game.things import THINGS
from snagless_game.tiles import EMPTY, KIND, KINDS, Cells

WIDTH, HEIGHT = 64, 20
FILL = [KIND[name] for name in ("ground",) * 4 + ("ice", "sand", "rock", "wood")]
BELTS = [KIND["conveyor_left"], KIND["conveyor_right"]]
BLOCKS, CRATES, LEDGES = 10, 3, 12
STREWN = 3  # of each kind of tile and thing


def rough_level(seed: int, everything: bool = False) -> Level:
    """A cave with an uneven floor and roof, ramps, ledges, off-grid blocks and crates.

    With `everything`, it is then strewn with every kind of tile and thing.
    """
    chance = Random(seed)
    cells = np.zeros((HEIGHT, WIDTH), np.uint8)
    for row in range(HEIGHT):
        runs = [[chance.choice(FILL).code] * chance.randint(1, 4) for _ in range(WIDTH)]
        cells[row] = np.concatenate(runs)[:WIDTH]
    cells[-1] = KIND["ground"].code
    floor = _carve(cells, chance)

    def spot(lift: int) -> tuple[int, int]:
        column = chance.randrange(1, WIDTH - 5)
        return column, floor[column] - chance.randint(1, lift)

    for _ in range(LEDGES):
        column, row = spot(5)
        kind = chance.choice([*FILL, *BELTS, *[KIND["platform"]] * 5])
        ledge = cells[row, column : column + chance.randint(1, 4)]
        ledge[ledge == EMPTY.code] = kind.code
    blocks = []
    for _ in range(BLOCKS):
        column, row = spot(3)
        steps = chance.choice([2, 4, 16, 1000])  # coarse ones are often flush with a neighbour
        x, y, width, height = (chance.randint(0, steps) / steps for _ in range(4))
        size, merges = (0.5 + 2 * width, 0.25 + height), chance.random() < 0.7
        blocks.append(Block(chance.choice(FILL), column + x, row + y, *size, merges))
    places = [(column + 0.5, row + 0.5) for column, row in (spot(1) for _ in range(CRATES + 1))]
    crates = tuple(Thing("crate", x, y) for x, y in places[1:] if not cells[int(y), int(x)])
    things = list(crates)
    if everything:
        for kind in KINDS[1:] * STREWN:
            column, row = spot(4)
            cells[max(row - chance.randrange(3), 0) : row + 1, column] = kind.code
        for name in [name for name in THINGS if name not in ("spawn", "goal")] * STREWN:
            column, row = spot(2)
            cells[row, column] = EMPTY.code
            things.append(Thing(name, column + 0.5, row + 0.5))
            if name == "lift":
                things += [Thing("rail", column + 0.5 + dx, row + 0.5) for dx in (1, 2, 3)]
    return Level(f"rough-{seed}", "Rough", cells, places[0], tuple(things), tuple(blocks))


def _carve(cells: Cells, chance: Random) -> list[int]:
    """Hollow out the cave, a stretch at a time. Returns the floor's row in each column."""
    floor: list[int] = []
    row = HEIGHT - 5
    while len(floor) < WIDTH:
        feature = chance.choice(["flat"] * 5 + ["step", "step", "ramp", "ramp", "belt", "spikes"])
        rise = chance.choice([-1, 1])
        headroom = chance.choice([3, 4, 4, 6, 8])
        if feature == "step":
            row = min(max(row + rise * chance.randint(1, 3), 9), HEIGHT - 3)
        for column in range(len(floor), min(len(floor) + chance.randint(1, 4), WIDTH)):
            cells[row - headroom : row, column] = EMPTY.code
            if feature == "ramp" and 9 <= row - rise <= HEIGHT - 3:
                slope = KIND["slope_up" if rise > 0 else "slope_down"]
                cells[row - (rise > 0), column] = slope.code
                row -= rise
            elif feature == "belt":
                cells[row, column] = BELTS[rise > 0].code
            elif feature == "spikes":
                cells[row - 1, column] = KIND["spikes"].code
            floor.append(row)
    return floor
