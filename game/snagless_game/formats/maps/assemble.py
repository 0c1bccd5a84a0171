"""From a Sketch to a Level: meanings, terrain, the spawn, the light and the art."""

from collections.abc import Callable, Collection, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import cache

from snagless_game.artwork import Artwork
from snagless_game.formats.maps.classification import SOLID_KINDS, Reading
from snagless_game.formats.maps.classify import interpret
from snagless_game.formats.maps.layout import Layout
from snagless_game.formats.maps.names import GROUND, IGNORE, SPAWN_WORDS, is_on, spawn_rank
from snagless_game.formats.maps.overrides import Corrections
from snagless_game.formats.maps.raw_map import Sketch
from snagless_game.formats.spawn import clear_spawn, find_spawn
from snagless_game.level import DEFAULT_AMBIENT, Block, Level, Polygon
from snagless_game.things import THINGS
from snagless_game.tiles import KIND, KINDS, Grouping, Point

SKY = 8  # cells: room for the highest jump
_PICTURED_THINGS = ("torch", "lamp", "crystal", "goal", "checkpoint")  # the others move or vanish


class Importer:
    """The levels of one file, judged together."""

    def __init__(self, raw_maps: Mapping[str, Callable[[], Sketch]], user: Corrections) -> None:
        self._raw_maps = {level_id: cache(read) for level_id, read in raw_maps.items()}
        self.user = user

    @property
    def opening(self) -> str:
        """The id of the level that opens when none is asked for."""
        return next(iter(self._raw_maps))

    def correct(self, user: Corrections) -> None:
        self.user = user

    def level(self, level_id: str) -> Level:
        return assemble(self._raw_maps[level_id](), self.user)


def assemble(sketch: Sketch, user: Corrections) -> Level:
    warnings, readings = user.warnings(sketch), interpret(sketch, user)
    layout = Layout(sketch, readings)
    spawn, spawn_note = _spawn(layout)
    if sketch.endless and spawn[1] < 0:
        return assemble(_with_sky(sketch), user)
    ambient = _ambient(sketch) if user.ambient is None else user.ambient

    def account(meanings: Collection[str]) -> list[str]:
        return [line for reading in readings for line in reading.account(meanings)]

    # The game has room for only the first few lines.
    notes = [*warnings, *account(SOLID_KINDS), spawn_note]
    notes += account({*KIND, *THINGS} - {*SOLID_KINDS, "spawn"})
    if ambient < 1:
        notes.append(f"it asks for darkness: the ambient light is {ambient:g}")
    if layout.cell[0] != layout.cell[1]:
        notes.append("cells of {:g}x{:g} pixels are stretched to squares".format(*layout.cell))
    notes += account([IGNORE])
    left, top = layout.origin
    if left or top:
        notes.append(f"the level's corner is at {left:g}, {top:g} in the map's pixels")
    return Level(
        id=sketch.id,
        name=sketch.id,
        cells=layout.cells,
        spawn=spawn,
        things=tuple(layout.things),
        blocks=tuple(part for part in layout.parts if isinstance(part, Block)),
        polygons=tuple(part for part in layout.parts if isinstance(part, Polygon)),
        ambient=ambient,
        tuning=user.tuning,
        part_tiles=layout.part_tiles,
        artwork=_artwork(sketch, readings, layout),
        guesses=tuple(notes),
        files=tuple(dict.fromkeys((*sketch.files, user.side_file))),
    )


def _spawn(layout: Layout) -> tuple[Point, str]:
    """The likeliest of the marked spawns, or else a place found for it, and what to tell."""
    if not layout.spawns:
        spawn, reason = find_spawn(layout.cells, layout.parts, layout.things)
        return spawn, f"no spawn is marked: {reason}"

    def doubt(reading: Reading, index: int) -> int:
        ranks = map(spawn_rank, reading.layer.items[index].names or reading.layer.names)
        best = min((rank for rank in ranks if rank is not None), default=len(SPAWN_WORDS))
        return -1 if reading.items[index].told else best

    marked, reading, index = min(layout.spawns, key=lambda spawn: doubt(*spawn[1:]))
    names = reading.layer.items[index].names
    mark = f"'{names[0]}'" if names else "the mark"
    note = f"the player starts at {mark} in layer '{reading.layer.name}'"
    if len(layout.spawns) > 1:
        note += f", the likeliest of {len(layout.spawns):,} spawns"
    spawn = clear_spawn(marked, layout.cells, layout.parts)
    return spawn, note if spawn == marked else f"{note}, moved to the nearest safe floor"


def _with_sky(sketch: Sketch) -> Sketch:
    """With more of an endless map taken in, for one whose only floor is its top row."""
    (left, top), (width, height), sky = sketch.origin, sketch.size, SKY * sketch.cell[1]
    return replace(sketch, origin=(left, top - sky), size=(width, height + sky), endless=False)


def _ambient(sketch: Sketch) -> float:
    """Bright, unless the map has a property `ambient` from 0 to 1, or `dark`."""
    said = {key.lower(): value for key, value in sketch.properties.items() if value is not None}
    with suppress(ValueError):  # `ambient` is as often a colour or a sound
        if 0 <= (ambient := float(str(said.get("ambient")))) <= 1:
            return ambient
    return DEFAULT_AMBIENT if is_on(said.get("dark")) else 1.0


def _artwork(sketch: Sketch, readings: list[Reading], layout: Layout) -> Artwork | None:
    """The map's pictures, less those of whatever the game moves, breaks or takes away."""
    unpictured = {kind.name for kind in KINDS if kind.grouping is Grouping.TILE}
    live = unpictured | (THINGS.keys() - _PICTURED_THINGS)
    arts = {layer: layer.art for layer in sketch.layers if layer.visible and layer.art}
    for reading in readings:
        layer = reading.layer
        gone = {index for index, item, _ in reading.holding(live) if item.picture}
        if gone and layer in arts:
            kept = [None if i in gone else item.picture for i, item in enumerate(layer.items)]
            arts[layer] = replace(arts[layer], pictures=tuple(kept))
        # LDtk's entities have no art here, nor have tiles from a tileset with no image.
        if (layer in arts and not layer.is_pictured) if reading.is_grid else layer.logical:
            unpictured |= {verdict.meaning for _, _, verdict in reading.holding(KIND)}
    arts = {layer: art for layer, art in arts.items() if any(art.pictures)}
    if not arts:
        return None
    if not any(layer.items for layer in arts):  # there is only a backdrop
        unpictured = set(KIND)
    elif GROUND in unpictured:  # ground whose collision shape is a triangle has become a slope
        unpictured |= {kind.name for kind in KINDS if kind.rise}
    layers = tuple(arts.values())
    return Artwork(layers, layout.origin, layout.cell, sketch.background, frozenset(unpictured))
