"""From the RawMaps of one file to Levels: meanings, terrain, the start, the light and the art."""

import math
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple
from weakref import WeakKeyDictionary

from snagless_game.artwork import Pair
from snagless_game.formats.maps import start
from snagless_game.formats.maps.art import artwork
from snagless_game.formats.maps.classification import FLOOR_KINDS, SOLID_KINDS, ClassifiedLayer
from snagless_game.formats.maps.classify import propose, settle
from snagless_game.formats.maps.contest import Contest, Main
from snagless_game.formats.maps.layout import Layout
from snagless_game.formats.maps.names import IGNORE, is_on
from snagless_game.formats.maps.overrides import Corrections
from snagless_game.formats.maps.raw_map import RawMap
from snagless_game.formats.maps.solids import Solids
from snagless_game.formats.maps.survey import Survey
from snagless_game.formats.spawn import clear_spawn, find_spawn, has_floor_under
from snagless_game.level import DEFAULT_AMBIENT, Block, Level, LevelError, Polygon
from snagless_game.things import THINGS
from snagless_game.tiles import KIND, Point

SKY = 8  # cells: room for the highest jump
NEAR = 2  # tiles by which a marked start may miss its floor
IN_SIGHT = 6  # tiles from the first floor to a lone tile that is taken for the start
MISSING = "is missing, and with it any shapes, properties and pictures that it holds"


class ImportedRoom(NamedTuple):
    level: Level
    layers: list[ClassifiedLayer]
    origin: Pair  # of the level's top left corner, in the map's pixels
    cell: Pair


class _Study:
    """What one room says, and how its candidates lie. It holds no RawMap: see `_studies`."""

    def __init__(self, raw: RawMap, user: Corrections) -> None:
        self.fingerprint = user.fingerprint
        self.layers = [propose(layer, user) for layer in raw.layers if layer.items]
        self.marks = start.marks(self.layers)
        # Only its author's start says anything of what is solid.
        spawns = [(mark.centre, mark.height) for mark in self.marks if mark.is_spawn]
        self.survey = Survey(raw, self.layers, spawns[:1])
        self.contest = Contest(self.layers, self.survey)
        if raw.id in user.starts:
            where = f"the place given in {user.side_file.name}"
            self.marks = [start.Mark(start.TOLD, 0, user.starts[raw.id], 0, where)]
        self.has_start = any(mark.is_spawn for mark in self.marks)
        self.built: dict[Main | None, ImportedRoom] = {}


# A reload hands over the same RawMap for a room that has not changed, which is then not redone.
_studies = WeakKeyDictionary[RawMap, _Study]()


class Importer:
    """The levels of one file, judged together."""

    def __init__(self, raw_maps: Mapping[str, Callable[[], RawMap]], user: Corrections) -> None:
        self._readers, self._raw_maps = raw_maps, dict[str, RawMap]()
        self._in_order = sorted(raw_maps, key=start.level_rank)  # menus and tests last
        self.correct(user)

    def correct(self, user: Corrections) -> None:
        self.user = user
        self._opening: str | None = None
        self._main: Main | None = None

    @property
    def opening(self) -> str:
        """The id of the level that opens when none is asked for."""
        self._opening = self._opening or self._find_opening()
        return self._opening

    def level(self, level_id: str) -> Level:
        return self.room(level_id).level

    def grid(self, level_id: str) -> tuple[Pair, Pair]:
        """The level's top left corner and the size of a cell, in the map's pixels."""
        room = self.room(level_id)
        return room.origin, room.cell

    def has_start(self, level_id: str) -> bool:
        return self._study(self.raw_map(level_id)).has_start

    def raw_map(self, level_id: str) -> RawMap:
        if level_id not in self._raw_maps:
            self._raw_maps[level_id] = self._readers[level_id]()
        return self._raw_maps[level_id]

    def room(self, level_id: str) -> ImportedRoom:
        raw = self.raw_map(level_id)
        self._main = self._main or self._find_main()
        study, main = self._study(raw), self._main
        if not main or all(layer.name != main.layer for layer in raw.layers):
            main = study.contest.winner
        if main not in study.built:
            study.built = {main: self._build(raw, study, main)}
        return study.built[main]

    def _study(self, raw: RawMap) -> _Study:
        if raw not in _studies or _studies[raw].fingerprint != self.user.fingerprint:
            _studies[raw] = _Study(raw, self.user)
        return _studies[raw]

    def _sound_rooms(self, *first: str) -> Iterator[RawMap]:
        """The rooms that can be read, with those named first."""
        for level_id in dict.fromkeys([*first, *self._in_order]):
            with suppress(LevelError):
                yield self.raw_map(level_id)

    def _find_main(self) -> Main | None:
        """The room that opens decides for all, so that a layer means the same in each."""
        for raw in self._sound_rooms(self.opening):
            if main := (contest := self._study(raw).contest).winner:
                is_alone, guessing = len(self._readers) == 1, not self.user.solid
                calls = {} if is_alone else Solids(contest, main, guessing).calls
                return main._replace(agreed=tuple(calls.items()))
        return None

    def _find_opening(self) -> str:
        """The one where the user last put the start, or else the first with the best spawn."""
        ranks: dict[str, tuple[bool, int, bool]] = {}
        chosen = [level_id for level_id in self.user.starts if level_id in self._readers]
        if chosen or len(self._readers) == 1:
            return (chosen or list(self._readers))[-1]
        for raw in self._sound_rooms():
            layers = [propose(layer, self.user) for layer in raw.layers if layer.items]
            spawns = [mark.rank for mark in start.marks(layers) if mark.is_spawn]
            is_empty = not any(any(layer.counts) for layer in layers if layer.is_grid)
            rank = max(min(spawns, default=start.LOOSELY_NAMED), 0)
            ranks[raw.id] = not spawns, rank + is_empty + (start.level_rank(raw.id) > 1), is_empty
            if not any(ranks[raw.id]):
                break
        return min(ranks, key=ranks.__getitem__, default=next(iter(self._readers)))

    def _build(self, raw: RawMap, study: _Study, main: Main | None) -> ImportedRoom:
        user = self.user
        warnings = user.warnings(raw, self._sound_rooms())
        if len(self._readers) == 1 and not any(any(layer.counts) for layer in study.layers):
            raise LevelError(raw.files[0], "it has no tiles and no objects")
        solids = main and Solids(study.contest, main, guessing=not user.solid)
        layers = [settle(layer, solids.verdicts[layer] if solids else {}) for layer in study.layers]
        marks = study.marks
        main_layer = main.layer if main and main.is_grid and not user.solid else ""
        layout = Layout(raw, layers, main_layer)
        spawn, spawn_note = _spawn(study, layout)
        if raw.endless and spawn[1] < 0:
            raw = _with_sky(raw)
            layout = Layout(raw, layers, main_layer)
            spawn, spawn_note = _spawn(study, layout)

        missing = {path.name: f"{path.name} {MISSING}" for path in raw.missing}
        doubts = [note for name, note in missing.items() if not user.speaks_of(name)]
        doubts += solids.doubts if solids else ()
        falls = study.has_start and self._falls(raw, marks[0].centre, layout, spawn)
        on_edge = layout.floor_at_edge(marks[0].centre) if falls and solids else None
        if on_edge:
            spawn, spawn_note = on_edge, f"the player starts at {marks[0].description}"
            doubts.append("the map's lower edge was taken for a floor, as the start is on it")
        elif falls and raw.id not in user.starts:
            doubts.append(f"nothing solid was found under {marks[0].description}")
        if user.checked:
            doubts = []
        if not any(layer.indices({*FLOOR_KINDS, "lift"}) for layer in layers):
            is_shaft = main and raw.id != self.opening
            doubts = [] if is_shaft else ["nothing in it was found to be solid"]
        elif not (on_edge or has_floor_under(spawn, layout.cells, layout.parts)):
            doubts.append("there is no safe floor to start on")

        ambient = _ambient(raw) if user.ambient is None else user.ambient
        account = _account(layers, layout, spawn_note, ambient)
        meanings = {each.layer: [verdict.meaning for verdict in each.items] for each in layers}
        level = Level(
            id=raw.id,
            name=raw.id,
            cells=layout.cells,
            spawn=spawn,
            things=tuple(layout.things),
            blocks=tuple(part for part in layout.parts if isinstance(part, Block)),
            polygons=tuple(part for part in layout.parts if isinstance(part, Polygon)),
            lifts=tuple(layout.lifts),
            ambient=ambient,
            tuning=user.tuning,
            part_tiles=layout.part_tiles,
            artwork=artwork(raw, meanings, layout.origin, layout.cell),
            guesses=(*missing.values(), *warnings, *account, *raw.left_out),
            doubts=tuple(doubts),
            files=tuple(dict.fromkeys((*raw.files, user.side_file))),
        )
        return ImportedRoom(level, layers, layout.origin, layout.cell)

    def _falls(self, raw: RawMap, marked: Pair, layout: Layout, spawn: Point) -> bool:
        """Whether the marked start has no floor under it or close by, nor another room."""
        place = layout.in_tiles(marked)
        if 0 < math.dist(place, spawn) <= NEAR or has_floor_under(
            place, layout.cells, layout.parts
        ):
            return False
        if not raw.place or raw.place.linear:
            return True
        return not any(
            room.place
            and room.place.y == raw.place.y + raw.size[1]
            and 0 <= raw.place.x + marked[0] - room.place.x < room.size[0]
            for room in self._sound_rooms()
        )


def _spawn(study: _Study, layout: Layout) -> tuple[Point, str]:
    """The likeliest of the marked starts, or else a place found for one, and what to tell."""
    if not (marks := study.marks):
        sights = [layout.in_tiles(place) for place in study.survey.places()]
        spawn, reason = find_spawn(layout.cells, layout.parts, layout.things, sights)
        lone = sorted(start.lone_tiles(study.layers))
        marks = [m for m in lone if math.dist(layout.in_tiles(m.centre), spawn) <= IN_SIGHT]
        if not marks:
            return spawn, f"no spawn is marked: {reason}"
    note = f"the player starts at {marks[0].description}"
    if not marks[0].is_spawn:
        note = f"no spawn is marked: {note}"
    elif len(marks) > 1:
        note += f", the likeliest of {len(marks):,} spawns"
    marked = layout.in_tiles(marks[0].centre)
    spawn = clear_spawn(marked, layout.cells, layout.parts)
    return spawn, note if spawn == marked else f"{note}, moved to the nearest safe floor"


def _account(
    layers: list[ClassifiedLayer], layout: Layout, spawn_note: str, ambient: float
) -> Iterator[str]:
    """What was taken for what, the most important first: the game shows only a few lines."""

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
    for layer in layers:
        yield from layer.paths_left_out()
    if any(layout.origin):
        yield "the level's corner is at {:g}, {:g} in the map's pixels".format(*layout.origin)


def _with_sky(raw: RawMap) -> RawMap:
    """With more of an endless map taken in, for one whose only floor is its top row."""
    (left, top), (width, height), sky = raw.origin, raw.size, SKY * raw.cell[1]
    return replace(raw, origin=(left, top - sky), size=(width, height + sky), endless=False)


def _ambient(raw: RawMap) -> float:
    """Bright, unless the map has a property `ambient` from 0 to 1, or `dark`."""
    said = {key.lower(): value for key, value in raw.properties.items() if value is not None}
    with suppress(ValueError):  # `ambient` is as often a colour or a sound
        if 0 <= (ambient := float(str(said.get("ambient")))) <= 1:
            return ambient
    return DEFAULT_AMBIENT if is_on(said.get("dark")) else 1.0
