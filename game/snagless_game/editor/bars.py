"""All round the canvas: the toolbar, the palette, the status line and the help."""

import pygame
from pygame import Rect

from snagless_game.app import widgets
from snagless_game.app.preferences import Preferences
from snagless_game.editor.canvas import AREA
from snagless_game.editor.collider_preview import Survey
from snagless_game.editor.keys import GROUPS, HINTS, KEYS
from snagless_game.editor.mouse_tool import Hand, picture_of
from snagless_game.formats.text.writer import GLYPHS, NAMES
from snagless_game.tiles import EMPTY, KINDS, Colour
from snagless_game.view import palette
from snagless_game.view.font import draw_text, text_width

TOOL_BUTTONS = {
    key.name: Rect(4 + index * 62, 1, 61, 15) for index, key in enumerate(GROUPS["Tools"])
}
SLOT_WIDTH = (AREA.width - 16) // len(NAMES)  # the rest is margins, and a gap before the things
SLOTS = [
    Rect(4 + code * SLOT_WIDTH + 8 * (code >= len(KINDS)), 17, SLOT_WIDTH, 30)
    for code in range(len(NAMES))
]
HELP_COLUMNS = (("Tools", "Brush", "Play"), ("View", "Level"))


def click(hand: Hand) -> None:
    for tool, button in TOOL_BUTTONS.items():
        if button.collidepoint(hand.point):
            hand.tool = tool
    for code, slot in enumerate(SLOTS):
        if slot.collidepoint(hand.point):
            hand.choose(code)


def draw_top(surface: pygame.Surface, hand: Hand, survey: Survey, keys: Preferences) -> None:
    surface.fill(palette.PANEL, (0, 0, AREA.width, AREA.top))
    surface.fill(palette.EDGE, (0, AREA.top - 1, AREA.width, 1))
    for tool, button in TOOL_BUTTONS.items():
        colour = _draw_button(surface, button, hand, chosen=tool == hand.tool)
        label = draw_text(surface, KEYS[tool].label(keys), (button.x + 4, 5), palette.DIM)
        draw_text(surface, tool, (label.right + 4, 5), colour)
    for code, slot in enumerate(SLOTS):
        colour = _draw_button(surface, slot, hand, chosen=code == hand.brush)
        picture = picture_of(code)
        box = surface.blit(picture, picture.get_rect(midtop=(slot.centerx, slot.y + 2)))
        if code == EMPTY.code:
            pygame.draw.rect(surface, palette.EDGE, box, 1)
        draw_text(surface, GLYPHS[NAMES[code]], (slot.centerx, slot.y + 20), colour, align="centre")
    hovered = Rect(hand.point, (1, 1)).collidelist(SLOTS)
    _draw_name(surface, hand.brush if hovered < 0 else hovered, hand.brush)

    x = widgets.keycap(surface, keys.label("strategy"), 330, 5)
    x = draw_text(surface, "merge", (x + 3, 5), palette.DIM).right
    draw_text(surface, survey.strategy.name, (x + 4, 5), palette.GOOD)
    x = AREA.right - 5
    if survey.trouble:
        draw_text(surface, "too many shapes to play", (x, 5), palette.BAD, align="right")
        return
    for noun, count in zip(("shapes", "bodies"), reversed(survey.counts), strict=True):
        figure = f"{count:,}" if survey.exact else f"~{max(count, 0):,}"
        x = draw_text(surface, figure, (x, 5), align="right").left - 4
        x = draw_text(surface, noun, (x, 5), palette.DIM, align="right").left - 12


def draw_foot(
    surface: pygame.Surface, hand: Hand, keys: Preferences, file_name: str, unsaved: bool
) -> None:
    surface.fill(palette.PANEL, (0, AREA.bottom, AREA.width, surface.get_height()))
    surface.fill(palette.EDGE, (0, AREA.bottom, AREA.width, 1))
    x, y = AREA.right - 5, AREA.bottom + 5
    widgets.key_hints(surface, [(KEYS[name].label(keys), KEYS[name].help) for name in HINTS], 4, y)
    name = file_name if len(file_name) <= 22 else f"…{file_name[-21:]}"
    for text, colour in (
        (name + " *" * unsaved, palette.ACCENT if unsaved else palette.TEXT),
        ("{} × {}".format(*hand.draft.area.size), palette.DIM),  # noqa: RUF001
        ("{}, {}".format(*hand.cell) if hand.cell else "", palette.TEXT),
    ):
        x = draw_text(surface, text, (x, y), colour, align="right").left - 10


def draw_help(surface: pygame.Surface, keys: Preferences) -> None:
    box = AREA.inflate(-60, -24)
    widgets.panel(surface, box)
    for column, groups in enumerate(HELP_COLUMNS):
        rows = {
            group: [widgets.KeyRow([key.label(keys)], key.help) for key in GROUPS[group]]
            for group in groups
        }
        corner = box.x + 18 + column * 265, box.y + 14
        widgets.key_list(surface, rows, corner, indent=76 + 16 * column, row_height=14)


def _draw_button(surface: pygame.Surface, button: Rect, hand: Hand, chosen: bool) -> Colour:
    """Returns the colour for its label."""
    if chosen or button.collidepoint(hand.point):
        pygame.draw.rect(surface, palette.INK, button, border_radius=2)
        edge = palette.ACCENT if chosen else palette.EDGE
        pygame.draw.rect(surface, edge, button, 1, border_radius=2)
    return palette.ACCENT if chosen else palette.TEXT


def _draw_name(surface: pygame.Surface, code: int, brush: int) -> None:
    """A tab that hangs from a slot."""
    name = NAMES[code].replace("_", " ")
    tab = Rect(0, 0, text_width(name) + 10, 14)
    tab.midtop = SLOTS[code].centerx, AREA.top - 1
    tab.clamp_ip(surface.get_rect())
    widgets.panel(surface, tab)
    colour = palette.ACCENT if code == brush else palette.TEXT
    draw_text(surface, name, (tab.x + 5, tab.y + 3), colour)
