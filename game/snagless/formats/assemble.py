"""From a Sketch to a Level: meanings, terrain, the spawn, the light and the art."""

from contextlib import suppress
from dataclasses import replace

from snagless.artwork import Artwork, Pair
from snagless.formats.hints import Corrections
from snagless.formats.layout import Layout
from snagless.formats.meaning import interpret
from snagless.formats.names import GROUND, is_on
from snagless.formats.sketch import Sketch
from snagless.formats.spawn import clear_spawn, find_spawn
from snagless.formats.verdicts import Reading
from snagless.level import DEFAULT_AMBIENT, Level
from snagless.tiles import KIND, KINDS, THING_GLYPHS, Grouping, Kind

SKY = 8  # cells: room for the highest jump
_PICTURED_THINGS = ("torch", "lamp", "crystal", "goal", "checkpoint")  # the others move or vanish


def assemble(sketch: Sketch, user: Corrections) -> Level:
    readings, notes = interpret(sketch, user)
    layout = Layout(sketch, readings)
    if layout.origin != (0, 0):
        notes.append(
            "the level's corner is at {:g}, {:g} in the map's pixels".format(*layout.origin)
        )
    if layout.cell[0] != layout.cell[1]:
        notes.append("cells of {:g}x{:g} pixels are stretched to squares".format(*layout.cell))
    cells = layout.cells
    terrain = cells, layout.blocks, layout.polygons

    if layout.spawns:
        _, marked, label = min(layout.spawns, key=lambda spawn: spawn[0])
        spawn = clear_spawn(marked, *terrain)
        moved = "" if spawn == marked else ", moved to the nearest safe floor"
        notes.append(f"the player starts at '{label}'{moved}")
    else:
        spawn, reason = find_spawn(*terrain)
        if sketch.endless and spawn[1] < 0:
            return assemble(_with_sky(sketch), user)
        notes.append(f"no spawn is marked: {reason}")
    ambient = _ambient(sketch) if user.ambient is None else user.ambient
    if ambient < 1:
        notes.append(f"it asks for darkness: the ambient light is {ambient:g}")
    notes += [line for reading in readings for line in reading.account(ignored=True)]
    return Level(
        id=sketch.id,
        name=sketch.id,
        cells=cells,
        spawn=spawn,
        things=tuple(layout.things),
        blocks=tuple(layout.blocks),
        polygons=tuple(layout.polygons),
        ambient=ambient,
        tuning=user.tuning,
        part_tiles=layout.count_part_tiles(),
        artwork=_artwork(sketch, readings, layout.origin, layout.cell),
        guesses=tuple(notes),
        files=tuple(dict.fromkeys((*sketch.files, user.side_file))),
    )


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


def _artwork(sketch: Sketch, readings: list[Reading], origin: Pair, cell: Pair) -> Artwork | None:
    """The map's pictures, less those of whatever the game moves, breaks or takes away."""
    changing = {kind.name for kind in KINDS if kind.grouping is Grouping.TILE}
    live = changing | (THING_GLYPHS.keys() - _PICTURED_THINGS)
    arts = {layer: layer.art for layer in sketch.layers if layer.visible and layer.art}
    unpictured = set(changing)
    for reading in readings:
        layer = reading.layer
        pictures = list(arts[layer].pictures) if layer in arts else []
        for _, item, verdict in reading.present():
            if item.picture is not None and pictures and verdict.meaning in live:
                pictures[item.picture] = None
            # LDtk's entities have no art here, nor have tiles from a tileset with no image.
            bare = layer in arts and not layer.is_pictured if reading.is_grid else layer.logical
            if bare and verdict.meaning in KIND:
                unpictured |= _kinds_made_by(KIND[verdict.meaning])
        if pictures:
            arts[layer] = replace(arts[layer], pictures=tuple(pictures))
    arts = {layer: art for layer, art in arts.items() if any(art.pictures)}
    if not arts:
        return None
    if not any(layer.items for layer in arts):  # there is only a backdrop
        unpictured = set(KIND)
    return Artwork(tuple(arts.values()), origin, cell, sketch.background, frozenset(unpictured))


def _kinds_made_by(kind: Kind) -> set[str]:
    """Ground whose collision shape is a triangle becomes a slope."""
    return {other.name for other in KINDS if other is kind or (other.rise and kind.name == GROUND)}
