"""Maps for tests: Tiled's JSON from drawings, the fixtures, and a level drawn back as text."""

import json
import shutil
from pathlib import Path

from snagless_game import formats
from snagless_game.tiles import KINDS

FIXTURES = Path(__file__).parent / "formats" / "fixtures"
CELL = 10


def copy_of_fixtures(folder):
    return Path(shutil.copytree(FIXTURES, folder / "fixtures"))


def drawn(level):
    """The rows of glyphs, with spaces between them."""
    return " ".join("".join(KINDS[code].glyph for code in row) for row in level.cells)


def boxes(level):
    return [(b.kind.name, b.x, b.y, b.width, b.height) for b in level.blocks]


def said(**values):
    return [{"name": name, "value": value} for name, value in values.items()]


def tiles(name, drawing, **more):
    """A tile layer. The drawing's rows have spaces between them; a digit is a global tile id."""
    rows = drawing.split()
    data = [0 if glyph == "." else int(glyph) for row in rows for glyph in row]
    size = {"width": len(rows[0]), "height": len(rows)}
    return {"type": "tilelayer", "name": name, "data": data, **size, **more}


def objects(name, *entries, **more):
    return {"type": "objectgroup", "name": name, "objects": list(entries), **more}


def rectangle(x, y, width, height, **more):
    """An object, measured in cells."""
    return {"x": x * CELL, "y": y * CELL, "width": width * CELL, "height": height * CELL, **more}


def write_map(folder, *layers, described=(), tileset=(), **more):
    """`described` says something of the tiles with ids 1, 2 and so on."""
    sized = next((layer for layer in layers if "width" in layer), {"width": 4, "height": 3})
    cell = {"tilewidth": CELL, "tileheight": CELL}
    entries = [{"id": index, **tile} for index, tile in enumerate(described)]
    document = {
        "width": sized["width"],
        "height": sized["height"],
        **cell,
        "tilesets": [{"firstgid": 1, "name": "set", **cell, "tiles": entries, **dict(tileset)}],
        "layers": layers,
        **more,
    }
    path = folder / "map.tmj"
    path.write_text(json.dumps(document))
    return path


def load_map(folder, *layers, hints=formats.NO_HINTS, **more):
    return formats.load(write_map(folder, *layers, **more), hints=hints)


def ldtk(folder, *levels, names=()):
    """Each level is its layers, by name: a drawing for an IntGrid, or a list of entities."""

    def layer(name, content):
        common = {"__identifier": name, "__gridSize": CELL}
        if isinstance(content, list):
            entities = [
                {"__identifier": sort, "px": [x * CELL, y * CELL], "width": CELL, "height": CELL}
                for sort, x, y in content
            ]
            return {**common, "__type": "Entities", "entityInstances": entities}
        grid = tiles(name, content)
        size = {"__cWid": grid["width"], "__cHei": grid["height"]}
        return {**common, "__type": "IntGrid", "intGridCsv": grid["data"], **size}

    entries = [
        {
            "identifier": names[number] if names else f"Room{number}",
            "pxWid": 8 * CELL,
            "pxHei": 5 * CELL,
            "layerInstances": [layer(*each) for each in layers.items()],
        }
        for number, layers in enumerate(levels)
    ]
    (path := folder / "game.ldtk").write_text(json.dumps({"defs": {}, "levels": entries}))
    return formats.open_map(path)
