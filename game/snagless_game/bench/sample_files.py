"""The level files that the benchmark opens: a mask in each format, and levels at the limits."""

import json
import zlib
from base64 import b64encode

import numpy as np

from snagless_game.bench.masks import mask_of
from snagless_game.limits import MAX_MOVING_THINGS as MOST
from snagless_game.tiles import TILE, Mask

ROOM = ("..........", ".....T....", "....P.....", "#SSSSSSSS#", "##########")
ROOM_AT = np.s_[6:11, 6:16]  # so near the level's corner that every size gives the same view
SAND_CELL = 9, 13
TILE_SIZE = {"tilewidth": TILE, "tileheight": TILE}


def as_text(mask: Mask, torches: int = 1) -> str:
    """A text level, with a torchlit room to stand and dig in. More torches go in open cells."""
    glyphs = np.where(mask, "#", ".")
    glyphs[ROOM_AT] = list(map(list, ROOM))
    if torches > 1:
        spots = np.random.default_rng(0).choice(np.argwhere(glyphs[:-1] == "."), torches - 1, False)
        glyphs[tuple(spots.T)] = "T"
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
    layer = {"type": "tilelayer", "name": "solid", "data": (1 * mask).ravel().tolist(), **size}
    tileset = {"firstgid": 1, "tilecount": 1, **TILE_SIZE}
    header = {"type": "map", "orientation": "orthogonal", **size, **TILE_SIZE}
    return json.dumps({**header, "layers": [layer], "tilesets": [tileset]})


def as_ldtk(mask: Mask) -> str:
    (height, width), values = mask.shape, (1 * mask).ravel().tolist()
    layer = {"__identifier": "Collisions", "__type": "IntGrid", "layerDefUid": 1}
    layer |= {"__cWid": width, "__cHei": height, "__gridSize": TILE, "intGridCsv": values}
    level = {"identifier": "Level", "pxWid": width * TILE, "pxHei": height * TILE}
    definition = {"uid": 1, "intGridValues": [{"value": 1, "identifier": "walls"}]}
    levels = [{**level, "layerInstances": [layer]}]
    return json.dumps({"defs": {"layers": [definition], "tilesets": []}, "levels": levels})


def as_ogmo(mask: Mask) -> str:
    (height, width), values = mask.shape, np.where(mask, "1", "0").ravel().tolist()
    layer = {"name": "solid", "gridCellWidth": TILE, "gridCellHeight": TILE}
    layer |= {"gridCellsX": width, "gridCellsY": height, "grid": values}
    size = {"width": width * TILE, "height": height * TILE}
    return json.dumps({"ogmoVersion": "3.4.0", **size, "layers": [layer]})


WRITERS = {  # by the name of the file
    "text.txt": as_text,
    "tmx.tmx": as_tmx,
    "tiled-json.tmj": as_tiled_json,
    "ldtk.ldtk": as_ldtk,
    "ogmo.json": as_ogmo,
}

_AIR, _TORCH_ROW, _LEDGES = f"#{'.' * 38}#", f"#...{'T.' * 16}...#", "###....." * 4 + "###....#"
_HALL = ["#" * 40, *[_AIR, _AIR, _TORCH_ROW, _AIR, _LEDGES] * 4, "#" * 40]
_HALL[-2] = _LEDGES[:20] + "P" + _LEDGES[21:]
TORCHES = {
    "in a hall with ledges": "\n".join(_HALL),
    "in a cave": as_text(mask_of("cave", 0), torches=64),
}

_BEETLES = ["#" * 40, "#" + "E." * 12 + "E" * 13 + ".#"] * (MOST // 50)
_SAND = [".." + "S" * 200] * 200 + [".." + "W" * 200, ".." + "F." * 100]  # on a burning shelf
_WOOD = ["..." + "W" * 200, "..." + "WWFWW" * 40] * 50
HEAVY_LEVELS = {  # the rows of each
    "500 crates, piled": [*[f"#..{'C' * 20}..#"] * (MOST // 20), f"#P{'.' * 22}#", "#" * 26],
    "500 crates, resting": ["P" + ".C" * MOST, "#" * (2 * MOST + 1)],
    "500 beetles": [*_BEETLES, "#" * 40, f"#P{'.' * 37}#", *_BEETLES, "#" * 40],
    "40,000 tiles of sand, collapsing": [*_SAND, *[""] * 4, "P", "#", *[""] * 30, "#" * 202],
    "a wildfire of 36,000 tiles": [*_WOOD, "P" + _WOOD[0][1:], "#" + _WOOD[1][1:], *_WOOD[2:]],
}
