"""Makes a Level of one RawMap: its meanings, terrain, start, light and art."""

import math
from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from snagless_game.artwork import Pair
from snagless_game.formats.maps.building.art import artwork
from snagless_game.formats.maps.building.layout import Layout
from snagless_game.formats.maps.guessing.by_name import propose, settle
from snagless_game.formats.maps.guessing.corrections import Corrections
from snagless_game.formats.maps.guessing.solids import MainSolid, Solids
from snagless_game.formats.maps.guessing.start import CHECKPOINT, TOLD, Start, starts
from snagless_game.formats.maps.guessing.verdicts import (
    FLOOR_KINDS,
    SOLID_KINDS,
    Doubt,
    JudgedLayer,
)
from snagless_game.formats.maps.names import IGNORE, is_on
from snagless_game.formats.maps.raw_map import RawMap
from snagless_game.formats.spawn import clear_spawn, find_spawn, has_floor_under
from snagless_game.level import DEFAULT_AMBIENT, Block, Level, Polygon
from snagless_game.things import THINGS
from snagless_game.tiles import KIND, Point

SKY = 8  # rows added over an infinite map that has no open space; enough for the highest jump
NEAR = 2  # tiles by which a marked start may miss its floor
MISSING = "is missing, and with it any shapes, properties and pictures that it holds"


class FromOtherRooms(NamedTuple):
    """What a room needs to know of the other rooms in its file or world."""

    main: MainSolid | None  # None for the room that chooses it
    has_room_below: bool
    warnings: tuple[str, ...]


class ImportedRoom(NamedTuple):
    level: Level
    layers: list[JudgedLayer]
    doubts: list[Doubt]
    origin: Pair  # the level's top left corner, in the map's pixels
    cell: Pair  # the size of a cell, in the map's pixels
    has_start: bool  # the map or the user says where play starts


def build(level_id: str, raw: RawMap, user: Corrections, around: FromOtherRooms) -> ImportedRoom:
    proposed = propose(raw, user)
    solids = Solids(proposed, around.main, guessing=not user.solid)
    layers = [settle(layer, solids.verdicts[layer]) for layer in proposed]
    marks = starts(proposed)
    if level_id in user.starts:
        marks = [Start(TOLD, user.starts[level_id], f"the place given in {user.side_file.name}")]

    main_layer = solids.main.layer if solids.main and not user.solid else ""
    layout = Layout(raw, layers, main_layer)
    spawn, spawn_note = _spawn(marks, layout, around.has_room_below)
    if raw.endless and spawn[1] < 0:  # an infinite map's only floor is its top row
        layout = Layout(_with_sky(raw), layers, main_layer)
        spawn, spawn_note = _spawn(marks, layout, around.has_room_below)

    missing = {path.name: f"{path.name} {MISSING}" for path in raw.missing}
    doubts = [Doubt(note) for name, note in missing.items() if not user.mentions(name)]
    doubts += solids.doubts
    on_edge = None
    has_start = bool(marks) and marks[0].rank < CHECKPOINT
    if has_start and solids.main and not around.has_room_below and _falls(marks[0], spawn, layout):
        if on_edge := layout.floor_at_edge(marks[0].centre):
            spawn, spawn_note = on_edge, f"the player starts at {marks[0].description}"
            doubts.append(Doubt("the map's lower edge became a floor, as the start is on it"))
        elif level_id not in user.starts:
            doubts.append(Doubt(f"nothing solid was found under {marks[0].description}"))
    if user.checked:
        doubts = []
    if not any(layer.indices({*FLOOR_KINDS, "lift"}) for layer in layers):
        # Only the room that opens must have a floor. Another may be an open shaft.
        doubts = [] if around.main else [Doubt("nothing in it was found to be solid")]
    elif not (
        on_edge or around.has_room_below or has_floor_under(spawn, layout.cells, layout.parts)
    ):
        doubts.append(Doubt("there is no safe floor to start on"))

    ambient = _ambient(raw) if user.ambient is None else user.ambient
    account = _account(layers, layout, spawn_note, ambient)
    level = Level(
        id=level_id,
        name=level_id,
        cells=layout.cells,
        spawn=spawn,
        things=tuple(layout.things),
        blocks=tuple(part for part in layout.parts if isinstance(part, Block)),
        polygons=tuple(part for part in layout.parts if isinstance(part, Polygon)),
        lifts=tuple(layout.lifts),
        ambient=ambient,
        tuning=user.tuning,
        part_tiles=layout.part_tiles,
        artwork=artwork(raw, layers, layout.origin, layout.cell),
        guesses=(*missing.values(), *around.warnings, *account, *raw.left_out),
        doubts=tuple(doubt.text for doubt in doubts),
        files=tuple(dict.fromkeys((*raw.files, user.side_file))),
    )
    return ImportedRoom(level, layers, doubts, layout.origin, layout.cell, has_start)


def _spawn(marks: list[Start], layout: Layout, room_below: bool) -> tuple[Point, str]:
    """Where play starts, and a line that tells the user why."""
    if not marks:
        spawn, reason = find_spawn(layout.cells, layout.parts, layout.things)
        return spawn, f"no spawn is marked: {reason}"
    note = f"the player starts at {marks[0].description}"
    if marks[0].rank == CHECKPOINT:
        note = f"no spawn is marked: {note}"
    elif len(marks) > 1:
        note += f", the likeliest of {len(marks):,} spawns"
    marked = layout.in_tiles(marks[0].centre)
    spawn = clear_spawn(marked, layout.cells, layout.parts, room_below)
    return spawn, note if spawn == marked else f"{note}, moved to the nearest safe floor"


def _falls(mark: Start, spawn: Point, layout: Layout) -> bool:
    """Whether the marked start has no floor under it, and none close by."""
    marked = layout.in_tiles(mark.centre)
    is_near_floor = 0 < math.dist(marked, spawn) <= NEAR
    return not (is_near_floor or has_floor_under(marked, layout.cells, layout.parts))


def _account(
    layers: list[JudgedLayer], layout: Layout, spawn_note: str, ambient: float
) -> Iterator[str]:
    """What was taken for what. The most important comes first, as the game shows only a few."""

    def of(meanings: Collection[str]) -> list[str]:
        return [line for layer in layers for line in layer.account(meanings)]

    yield from of(SOLID_KINDS)
    yield spawn_note
    yield from of({*KIND, *THINGS} - {*SOLID_KINDS, "spawn"})
    if ambient < 1:
        yield f"it asks for darkness: the ambient light is {ambient:g}"
    if layout.cell[0] != layout.cell[1]:
        yield "cells of {:g}x{:g} pixels are stretched to squares".format(*layout.cell)
    yield from of([IGNORE])
    for judged in layers:
        pairs = zip(judged.layer.features, judged.verdicts, strict=True)
        if count := sum(1 for each, verdict in pairs if each.path and verdict.meaning != "lift"):
            yield f"layer '{judged.layer.name}': the path of {judged.amount(count)} is left out"
    if any(layout.origin):
        yield "the level's corner is at {:g}, {:g} in the map's pixels".format(*layout.origin)


def _with_sky(raw: RawMap) -> RawMap:
    (left, top), (width, height), sky = raw.origin, raw.size, SKY * raw.cell[1]
    return replace(raw, origin=(left, top - sky), size=(width, height + sky))


def _ambient(raw: RawMap) -> float:
    """A map is bright, unless it has a property `ambient` from 0 to 1, or `dark`."""
    said = {key.lower(): value for key, value in raw.properties.items() if value is not None}
    with suppress(ValueError):  # `ambient` is just as often a colour or a sound
        if 0 <= (ambient := float(str(said.get("ambient")))) <= 1:
            return ambient
    return DEFAULT_AMBIENT if is_on(said.get("dark")) else 1.0
