"""What surrounds the level: the toolbar, the palette, the status line, the hints and the help."""

from collections.abc import Iterable
from typing import NamedTuple

import pygame
from pygame import Rect

from snagless_game.app import widgets
from snagless_game.app.preferences import Preferences
from snagless_game.editor.keys import COMMANDS, GROUPS, TOOLS
from snagless_game.editor.previews.arcs import RUNNING, STANDING
from snagless_game.editor.previews.trace import MARKS
from snagless_game.editor.state import EditorState
from snagless_game.editor.tools import brushes
from snagless_game.formats.text.settings_writer import GENERAL
from snagless_game.tiles import Colour
from snagless_game.view import palette
from snagless_game.view.font import draw_text, text_width

SWITCHES = ("colliders", "lighting", "jumps", "trail", "tune")
HELP_COLUMNS = (("Tools", "Selection"), ("Show", "Level"), ("Play",))
LEGEND = (
    ("Lines", palette.ACCENT),
    ("a standing jump", STANDING),
    ("a running jump", RUNNING),
    ("the last run, played again", palette.COOL),
    ("× where it snags", MARKS["snag"]),  # noqa: RUF001
    ("× in a ring, where it dies", MARKS["die"]),  # noqa: RUF001
)
TOP, FOOT = 38, 30  # px that the bars take
GAP = 6  # px between groups of the palette


class Remark(NamedTuple):
    """Words at the foot of the screen. If a command is given, they are a button for it."""

    text: str
    colour: Colour = palette.DIM
    command: str = ""


class Bars:
    def __init__(self, state: EditorState, keys: Preferences) -> None:
        self._state, self._keys = state, keys
        self.buttons: dict[str, Rect] = {}  # by command, as last drawn
        self.slots: dict[str, Rect] = {}  # by brush

    def command_at(self, point: tuple[int, int]) -> str | None:
        return _name_at(self.buttons, point)

    def brush_at(self, point: tuple[int, int]) -> str | None:
        return _name_at(self.slots, point)

    def draw_top(self, surface: pygame.Surface) -> None:
        state, area = self._state, self._state.viewport.area
        self.buttons = {}
        surface.fill(palette.PANEL, (0, 0, area.width, area.top))
        surface.fill(palette.EDGE, (0, area.top - 1, area.width, 1))
        x = 3
        for tool in TOOLS:
            chosen = tool == state.tool and not (tool == "paint" and state.brush in brushes.ITEMS)
            x = self._draw_button(surface, tool, x, 1, chosen).right + 1
        x = area.right - 2 - sum(self._button_width(name) + 1 for name in SWITCHES)
        for name in SWITCHES:
            is_on = state.selection == GENERAL if name == "tune" else name in state.shown
            x = self._draw_button(surface, name, x, 1, is_on).right + 1
        x, width = 3, min((area.width - 6 - 2 * GAP) // len(brushes.BRUSHES), 24)
        for group in brushes.GROUPS:
            for brush in group:
                self.slots[brush] = slot = Rect(x, 17, width, 20)
                self._draw_frame(surface, slot, brush == state.brush)
                picture = brushes.picture_of(brush)
                surface.blit(picture, picture.get_rect(center=slot.center))
                x = slot.right
            x += GAP
        if hovered := self.brush_at(state.point):
            draw_tip(surface, *brushes.described(hovered), self.slots[hovered].midbottom)

    def draw_foot(
        self,
        surface: pygame.Surface,
        status: tuple[Iterable[Remark], Iterable[Remark]],
        hints: Iterable[Remark],
    ) -> None:
        """Draw the status line, which has a left half and a right half, and the hints below it."""
        area = self._state.viewport.area
        surface.fill(palette.PANEL, (0, area.bottom, area.width, surface.get_height()))
        surface.fill(palette.EDGE, (0, area.bottom, area.width, 1))
        for remarks, y in (status[0], area.bottom + 1), (hints, area.bottom + 15):
            x = 3
            for text, colour, command in remarks:
                if command:
                    x = self._draw_button(surface, command, x, y, False, text, colour).right + 2
                elif remarks is hints:
                    draw_text(surface, text, (area.right - 5, y + 4), colour, align="right")
                else:
                    x = draw_text(surface, text, (x + 3, y + 4), colour).right + 7
        x = area.right - 5
        for text, colour, _ in status[1]:
            x = draw_text(surface, text, (x, area.bottom + 5), colour, align="right").left - 10

    def draw_help(self, surface: pygame.Surface) -> None:
        box = widgets.dialog(surface, (628, 292))
        for column, groups in enumerate(HELP_COLUMNS):
            rows = {
                group: [widgets.KeyRow([key.label(self._keys)], key.help) for key in GROUPS[group]]
                for group in groups
            }
            corner = box.x + 12 + (0, 214, 438)[column], box.y + 12
            widgets.key_list(surface, rows, corner, indent=(42, 72, 48)[column], row_height=14)
        for row, (text, colour) in enumerate(LEGEND):
            draw_text(surface, text, (box.x + 450, box.y + 147 + 14 * row), colour)

    def _button_width(self, name: str, text: str = "") -> int:
        command = COMMANDS[name]
        return (
            text_width(command.label(self._keys)) + text_width(text or command.short or name) + 14
        )

    def _draw_button(
        self,
        surface: pygame.Surface,
        name: str,
        x: int,
        y: int,
        chosen: bool,
        text: str = "",
        colour: Colour = palette.TEXT,
    ) -> Rect:
        command = COMMANDS[name]
        self.buttons[name] = button = Rect(x, y, self._button_width(name, text), 15)
        self._draw_frame(surface, button, chosen)
        x = widgets.keycap(surface, command.label(self._keys), x + 2, y + 4)
        colour = palette.ACCENT if chosen else colour
        draw_text(surface, text or command.short or name, (x + 3, y + 4), colour)
        return button

    def _draw_frame(self, surface: pygame.Surface, box: Rect, chosen: bool) -> None:
        if chosen or box.collidepoint(self._state.point):
            pygame.draw.rect(surface, palette.INK, box, border_radius=2)
            edge = palette.ACCENT if chosen else palette.EDGE
            pygame.draw.rect(surface, edge, box, 1, border_radius=2)


def draw_tip(surface: pygame.Surface, name: str, remark: str, top: tuple[int, int]) -> None:
    tip = Rect(0, 0, text_width(f"{name}  {remark}".strip()) + 10, 14)
    tip.midtop = top
    tip.clamp_ip(surface.get_rect())
    widgets.panel(surface, tip)
    draw_text(surface, name, (tip.x + 5, tip.y + 3), palette.ACCENT)
    draw_text(surface, remark, (tip.right - 5, tip.y + 3), palette.DIM, align="right")


def _name_at(boxes: dict[str, Rect], point: tuple[int, int]) -> str | None:
    return next((name for name, box in boxes.items() if box.collidepoint(point)), None)
