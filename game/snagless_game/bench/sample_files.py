"""A mask written out as a level file, in each format that the benchmark reads."""

import json
import zlib
from base64 import b64encode
from collections.abc import Callable

import numpy as np

from snagless.geometry.masks import Mask
from snagless_game.tiles import TILE

SCREEN = 23, 40  # rows and columns
ROOM = ("..........", ".....T....", "....P.....", "#SSSSSSSS#", "##########")
ROOM_CORNER = 6, 6  # row and column; so near the level's corner that every size gives one view
SAND_CELL = ROOM_CORNER[1] + 7, ROOM_CORNER[0] + 3


def as_text(mask: Mask, torches: int = 0) -> str:
    """With a room to stand and dig in, and torches in the open cells of the first screen."""
    glyphs = np.where(mask, "#", ".")
    (top, left), room = ROOM_CORNER, np.array([list(row) for row in ROOM])
    glyphs[top : top + room.shape[0], left : left + room.shape[1]] = room
    if torches:
        spots = np.argwhere(glyphs[: SCREEN[0] - 1, : SCREEN[1]] == ".")
        rows, columns = np.random.default_rng(0).choice(spots, torches - 1, replace=False).T
        glyphs[rows, columns] = "T"
    return "\n".join(map("".join, glyphs.tolist()))


def as_tmx(mask: Mask) -> str:
    size = 'width="{1}" height="{0}"'.format(*mask.shape)
    tile = f'tilewidth="{TILE}" tileheight="{TILE}"'
    data = b64encode(zlib.compress(mask.astype("<u4").tobytes())).decode()
    return (
        f'<map orientation="orthogonal" {size} {tile}><tileset firstgid="1" tilecount="1" {tile}/>'
        f'<layer name="solid" {size}><data encoding="base64" compression="zlib">{data}</data>'
        "</layer></map>"
    )


def as_tiled_json(mask: Mask) -> str:
    size = {"height": mask.shape[0], "width": mask.shape[1]}
    tile = {"tilewidth": TILE, "tileheight": TILE}
    layer = {"type": "tilelayer", "name": "solid", "data": _values(mask), **size}
    tileset = {"firstgid": 1, "tilecount": 1, **tile}
    header = {"type": "map", "orientation": "orthogonal", **size, **tile}
    return json.dumps({**header, "layers": [layer], "tilesets": [tileset]})


def as_ldtk(mask: Mask) -> str:
    height, width = mask.shape
    layer = {"__identifier": "Collisions", "__type": "IntGrid", "layerDefUid": 1}
    layer |= {"__cWid": width, "__cHei": height, "__gridSize": TILE, "intGridCsv": _values(mask)}
    level = {"identifier": "Level", "pxWid": width * TILE, "pxHei": height * TILE}
    definition = {"uid": 1, "intGridValues": [{"value": 1, "identifier": "walls"}]}
    levels = [{**level, "layerInstances": [layer]}]
    return json.dumps({"defs": {"layers": [definition], "tilesets": []}, "levels": levels})


def as_ogmo(mask: Mask) -> str:
    height, width = mask.shape
    layer = {"name": "solid", "gridCellWidth": TILE, "gridCellHeight": TILE}
    layer |= {"gridCellsX": width, "gridCellsY": height, "grid": list(map(str, _values(mask)))}
    size = {"width": width * TILE, "height": height * TILE}
    return json.dumps({"ogmoVersion": "3.4.0", **size, "layers": [layer]})


def _values(mask: Mask) -> list[int]:
    values: list[int] = mask.astype(int).ravel().tolist()
    return values


WRITERS: dict[str, Callable[[Mask], str]] = {  # by the name of the file
    "text.txt": as_text,
    "tmx.tmx": as_tmx,
    "tiled-json.tmj": as_tiled_json,
    "ldtk.ldtk": as_ldtk,
    "ogmo.json": as_ogmo,
}
