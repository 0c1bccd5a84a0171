"""LDtk projects for tests, with their rooms drawn as text."""

import json

import pygame

CELL = 8
VALUES = {"#": "wall", "H": "ladder", "^": "spikes", "R": "breakable"}
ENTITIES = {"P": "Player", "*": "Coin", "C": "Crate"}
COLOURS = [(200, 0, 0), (0, 200, 0), (0, 0, 200), (200, 200, 0)]  # of the sheet's tiles


def write_sheet(path, colours=COLOURS, side=CELL):
    """A row of plain tiles."""
    sheet = pygame.Surface((side * len(colours), side), pygame.SRCALPHA)
    for index, colour in enumerate(colours):
        sheet.fill(colour, (index * side, 0, side, side))
    path.parent.mkdir(parents=True, exist_ok=True)
    pygame.image.save(sheet, path)


def cells_of(drawing):
    rows = drawing.split()
    return [(x, y, glyph) for y, row in enumerate(rows) for x, glyph in enumerate(row)]


def entity(name, column, row, width=1, height=1, fields=(), **more):
    said = [{"__identifier": key, "__type": kind, "__value": value} for key, kind, value in fields]
    where = {"px": [column * CELL, row * CELL], "__grid": [column, row], "__pivot": [0, 0]}
    size = {"width": width * CELL, "height": height * CELL}
    return {"__identifier": name, **where, **size, "fieldInstances": said, **more}


def tile(column, row, number, flips=0):
    return {"px": [column * CELL, row * CELL], "src": [number * CELL, 0], "t": number, "f": flips}


def tiles(drawing):
    """A digit is a tile of the sheet."""
    return [tile(x, y, int(glyph)) for x, y, glyph in cells_of(drawing) if glyph != "."]


def room(name, drawing, x=0, y=0, entities=(), art=(), **more):
    """At x and y in cells."""
    cells, rows = cells_of(drawing), drawing.split()
    size = {"__gridSize": CELL, "__cWid": len(rows[0]), "__cHei": len(rows)}
    marked = [entity(ENTITIES[glyph], x, y) for x, y, glyph in cells if glyph in ENTITIES]
    values = ["".join(VALUES).find(glyph) + 1 for _, _, glyph in cells]
    sheet = {"__tilesetDefUid": 9, "__tilesetRelPath": "sheet.png"}
    layers = [
        {"__identifier": "Entities", "__type": "Entities", "entityInstances": [*marked, *entities]},
        {"__identifier": "Map", "__type": "IntGrid", "layerDefUid": 1, "intGridCsv": values},
        {"__identifier": "Art", "__type": "Tiles", "layerDefUid": 2, "gridTiles": art, **sheet},
    ]
    return {
        "identifier": name,
        "worldX": x * CELL,
        "worldY": y * CELL,
        "pxWid": len(rows[0]) * CELL,
        "pxHei": len(rows) * CELL,
        "layerInstances": [layer | size for layer in layers],
        **more,
    }


def write_project(folder, *rooms, layout="Free", tileset=(), art_layer=(), entities=()):
    values = [{"value": n, "identifier": name} for n, name in enumerate(VALUES.values(), 1)]
    sheet = {"uid": 9, "identifier": "Sheet", "relPath": "sheet.png", "tileGridSize": CELL}
    definitions = {
        "layers": [{"uid": 1, "intGridValues": values}, {"uid": 2, **dict(art_layer)}],
        "tilesets": [sheet | dict(tileset)],
        "entities": entities,
    }
    project = {"defaultGridSize": CELL, "worldLayout": layout, "defs": definitions, "levels": rooms}
    if not (folder / "sheet.png").exists():
        write_sheet(folder / "sheet.png")
    (folder / "game.ldtk").write_text(json.dumps(project))
    return folder / "game.ldtk"
