"""Each kind of tile, block and polygon in the library's terms."""

from dataclasses import replace
from functools import cache

import snagless
from snagless import Material
from snagless_game.colliders.roles import Role, filter_of
from snagless_game.level import Level
from snagless_game.tiles import KINDS, TILE, Kind, Point

FRICTION = 0.6  # between a crate and firm ground; the player has none
PLATFORM_THICKNESS = 0.25  # tiles; enough that a fall cannot skip over it in one step
SPIKE_BASE = 0.125  # tiles, under the cell, so that its top is level with the floor beside it
LAVA_DEPTH = 0.75  # share of the cell; the rest spares feet that overhang the bank


def _material(kind: Kind, role: Role, polygon: tuple[Point, ...] | None) -> Material:
    return Material(
        friction=FRICTION * kind.grip,
        collision_type=int(role),
        filter=filter_of(role),
        surface_velocity=(kind.belt * TILE, 0),
        sensor=role is Role.SENSOR,
        one_way=role is Role.ONE_WAY,
        merge="columns" if kind.climbable else "rows" if kind.belt else not kind.loose,
        polygon=polygon,
        grip=kind.grip,
        ladder=kind.climbable,
        name="ground" if kind.polygon else kind.name,  # so that a slope joins the ground under it
    )


def _box(left: float, top: float, right: float, bottom: float) -> tuple[Point, ...]:
    return (left, top), (right, top), (right, bottom), (left, bottom)


def _materials(kind: Kind) -> list[Material]:
    """Return a material for each shape that a tile of this kind has."""
    if kind.solid:
        return [_material(kind, Role.SOLID, kind.polygon)]
    if kind.one_way:
        return [_material(kind, Role.ONE_WAY, _box(0, 0, 1, PLATFORM_THICKNESS))]
    if not kind.impales:
        return [
            _material(kind, Role.SENSOR, _box(0, 1 - LAVA_DEPTH, 1, 1) if kind.harmful else None)
        ]
    # Only the half of the cell behind the points harms. Those on a floor bring their own base.
    x, y = (step / 2 for step in kind.points)
    tips = _material(kind, Role.SENSOR, _box(max(-x, 0), max(-y, 0), 1 - max(x, 0), 1 - max(y, 0)))
    return [tips, _material(kind, Role.SOLID, _box(0, 1, 1, 1 + SPIKE_BASE))] if y < 0 else [tips]


MATERIALS = {kind.code: _materials(kind) for kind in KINDS[1:]}
_KINDS = {(m.name, m.polygon): KINDS[code] for code, each in MATERIALS.items() for m in each}


def kind_of(material: Material) -> Kind:
    """Return the kind of tile that a material was made for."""
    return _KINDS[material.name, material.polygon]


def off_grid(level: Level) -> list[snagless.Block | snagless.Polygon]:
    """Return the level's blocks and polygons, as a TileMap takes them."""
    found: list[snagless.Block | snagless.Polygon] = []
    for block in level.blocks:
        x, y, width, height = block.x, block.y, block.width, block.height
        # A platform and the base of spikes are as thin on a tall block as on a tile.
        spans = (y, 1 if block.kind.one_way else height), (y + height - 1, 1)
        for material, (top, tall) in zip(_of_block(block.kind, block.merge), spans, strict=False):
            found += [snagless.Block(material, x, top, width, tall)] if height > 1e-4 else []
    for polygon in level.polygons:
        materials = MATERIALS.get(polygon.kind.code, [])[:1]
        found.append(snagless.Polygon(materials, polygon.points, polygon.closed))
    return found


@cache
def _of_block(kind: Kind, merges: bool) -> list[Material]:
    return [each if merges else replace(each, merge=False) for each in MATERIALS.get(kind.code, [])]
