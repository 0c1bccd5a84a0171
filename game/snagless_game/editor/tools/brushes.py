"""What the palette offers: each tile and thing, then the items that stand off the grid."""

import pygame

from snagless_game.formats.text.grid import GLYPHS, NAMES
from snagless_game.formats.text.settings_writer import LevelItem
from snagless_game.level import Block, LiftPath, PointLight, Sign
from snagless_game.tiles import EMPTY, KIND, KINDS, TILE
from snagless_game.view import assets, palette
from snagless_game.view.stage import icon
from snagless_game.view.surfaces import blank

NEW_SIGN = Sign(0, 0, "Sign")
ITEMS: dict[str, LevelItem] = {  # as each is first placed, at the origin
    "sign": NEW_SIGN,
    "block": Block(KIND["ground"], 0, 0, 1, 1),
    "light": PointLight(0, 0),
    "lift path": LiftPath(((-1, 0), (3, 0))),
}
USES = {
    "sign": "click, then type",
    "block": "drag out a rectangle that need not fit the grid",
    "light": "click; any colour, and no lamp",
    "lift path": "drag from its start to its end, then bend it",
}
_TILES = [kind.name for kind in sorted(KINDS, key=lambda kind: (bool(kind.polygon), kind.impales))]
GROUPS = _TILES, NAMES[len(KINDS) :], tuple(ITEMS)
BRUSHES = [brush for group in GROUPS for brush in group]


def described(brush: str) -> tuple[str, str]:
    """The brush's name, and a remark on it."""
    return brush.replace("_", " "), USES.get(brush) or f"saved as {GLYPHS[brush]}"


@assets.cached()
def picture_of(brush: str, size: int = TILE) -> pygame.Surface:
    if size != TILE:
        return pygame.transform.scale(picture_of(brush), (size, size))
    if brush not in ITEMS and brush != EMPTY.name:
        return icon(KIND.get(brush, brush))
    picture, draw = blank((TILE, TILE)), pygame.draw
    match brush:
        case "sign":
            draw.rect(picture, palette.EDGE, (0, 3, 16, 10), border_radius=2)
            picture.fill(palette.TEXT, (3, 6, 10, 1))
            picture.fill(palette.TEXT, (3, 9, 7, 1))
        case "block":
            picture.blit(picture_of("ground"), (2, 5), (0, 0, 12, 8))
            draw.rect(picture, palette.DIM, (1, 4, 14, 10), 1)
        case "light":
            for radius, colour in (7, (*palette.GEM, 70)), (5, palette.GEM), (2, palette.WHITE):
                draw.circle(picture, colour, (8, 8), radius)
        case "lift path":
            draw.lines(picture, palette.COOL, False, [(4, 12), (12, 12), (12, 1)])
            picture.fill(palette.ACCENT, (0, 11, 8, 3))
        case _:
            draw.rect(picture, palette.EDGE, picture.get_rect(), 1)
    return picture
