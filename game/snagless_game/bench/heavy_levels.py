"""Levels at the limits, each with as much going on at once as it can hold."""

from snagless_game.level import MAX_MOVING_THINGS

SIDE = 200  # tiles of sand or wood, each way


def _piled_crates() -> list[str]:
    rows = ["#.." + "C" * 20 + "..#"] * (MAX_MOVING_THINGS // 20)
    return [*rows, "#P" + "." * 22 + "#", "#" * 26]


def _resting_crates() -> list[str]:
    return ["P" + ".C" * MAX_MOVING_THINGS, "#" * (2 * MAX_MOVING_THINGS + 1)]


def _beetles() -> list[str]:
    floors = ["#" * 40, "#" + "E." * 12 + "E" * 13 + ".#"] * (MAX_MOVING_THINGS // 25)
    floors.insert(len(floors) // 2, "#" * 40 + "\n#P" + "." * 37 + "#")
    return [*floors, "#" * 40]


def _collapsing_sand() -> list[str]:
    """Fires burn away the shelf that holds it all."""
    shelf = [".." + "W" * SIDE, ".." + "F." * (SIDE // 2)]
    return [*[".." + "S" * SIDE] * SIDE, *shelf, *[""] * 4, "P", "#", *[""] * 30, "#" * (SIDE + 2)]


def _wildfire() -> list[str]:
    rows = ["..." + "W" * SIDE, "..." + "WWFWW" * (SIDE // 5)] * (SIDE // 2)
    for index, start in ((SIDE // 2, "P"), (SIDE // 2 + 1, "#")):
        rows[index] = start + rows[index][1:]
    return rows


HEAVY_LEVELS = {
    "500 crates, piled": _piled_crates,
    "500 crates, resting": _resting_crates,
    "500 beetles": _beetles,
    "40,000 tiles of sand, collapsing": _collapsing_sand,
    "a wildfire of 36,000 tiles": _wildfire,
}
