"""Finds what in a level will not work as it looks. `check` lists these; the editor marks them."""

from collections.abc import Iterator
from math import floor
from typing import NamedTuple

from snagless_game.level import Level
from snagless_game.rails import tracks
from snagless_game.things import THINGS
from snagless_game.tiles import Kind, kind_at


class Problem(NamedTuple):
    x: float  # tiles
    y: float
    text: str


def problems(level: Level) -> list[Problem]:
    """The level's problems. Only things, lifts and blocks are looked at, so this is quick."""
    return [*_of_lifts(level), *_of_things(level), *_of_blocks(level)]


def _of_lifts(level: Level) -> Iterator[Problem]:
    drawn, unused_rails = tracks(level)
    for row, column in sorted(unused_rails):
        yield Problem(column + 0.5, row + 0.5, "no lift uses this rail")
    for lift in (*drawn, *level.lifts):
        if len(set(lift.path)) == 1:
            x, y = lift.path[0]
            yield Problem(x + lift.width / 2, y + 0.5, "this lift has no track, so it stays still")


def _of_things(level: Level) -> Iterator[Problem]:
    for thing in level.things:
        x, y = thing.x, thing.y
        if THINGS[thing.name].trigger_height and all(
            _is_wall(_kind_at(level, x + dx, y + dy))
            for dx, dy in ((-1, 0), (1, 0), (0, -1), (0, 1))
        ):
            yield Problem(x, y, f"this {thing.name} is walled in")
        elif thing.name == "spring" and _is_wall(_kind_at(level, x, y - 1)):
            yield Problem(x, y, "this spring has no room above it")
    for light in level.lights:
        if _is_wall(_kind_at(level, light.x, light.y)):
            yield Problem(light.x, light.y, "this light is inside a wall")


def _of_blocks(level: Level) -> Iterator[Problem]:
    for block in level.blocks:
        if block.kind.loose:
            text = f"a block of {block.kind.name} cannot be dug or burnt; only tiles can"
            yield Problem(block.x + block.width / 2, block.y + block.height / 2, text)


def _kind_at(level: Level, x: float, y: float) -> Kind:
    return kind_at(level.cells, floor(y), floor(x))


def _is_wall(kind: Kind) -> bool:
    """Whether it fills its whole cell, and can be neither dug nor burnt."""
    return kind.solid and not (kind.polygon or kind.strokes or kind.burns)
