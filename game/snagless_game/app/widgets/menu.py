"""A list of choices, worked by keys, gamepad or mouse."""

from collections.abc import Callable
from typing import NamedTuple

import pygame

from snagless_game.app import widgets
from snagless_game.app.actions import CHOOSING, GOING_BACK
from snagless_game.app.shell import KEY_REPEAT, App, Screen
from snagless_game.app.widgets.scrolling import BAR_WIDTH, Scrolling
from snagless_game.view import palette
from snagless_game.view.font import draw_text, text_width

ROW_HEIGHT = 15
MARGIN = 120  # px of the screen's height that rows may not take: the heading, and room for notices
STEPS = {"up": -1, "down": 1}
WHEEL_ROWS = 3


class MenuItem(NamedTuple):
    """One row: its label at the left, and its value at the right."""

    label: str
    choose: Callable[[], object] | None = None
    value: str = ""
    adjust: Callable[[int], object] | None = None  # given -1 for left, 1 for right


class Menu(Screen):
    covers_all = False
    heading = footnote = ""
    width = 220

    def __init__(self, app: App) -> None:
        super().__init__(app)
        self.index = 0
        self.scrolling = Scrolling(ROW_HEIGHT)
        self._repeating, self._repeat_in = "", 0.0  # a held direction; seconds until it repeats

    def items(self) -> list[MenuItem]:
        raise NotImplementedError

    def back(self) -> None:
        self.app.pop()

    def on_action(self, action: str) -> None:
        items = self.items()
        item, sound = items[self.index], self.app.sound
        if action in STEPS:
            self.index = (self.index + STEPS[action]) % len(items)
            self._repeating, self._repeat_in = action, KEY_REPEAT[0] / 1000
            sound.effect("menu_move")
        elif action in ("previous", "next"):
            self._move(self._most_rows * (1 if action == "next" else -1))
        elif action in ("left", "right") and item.adjust:
            item.adjust(1 if action == "right" else -1)
            sound.effect("menu_move")
        elif action in CHOOSING and item.choose:
            sound.effect("menu_select")
            item.choose()
        elif action in GOING_BACK:
            self.back()

    def on_event(self, event: pygame.event.Event) -> bool:
        clicked = event.type == pygame.MOUSEBUTTONDOWN and event.button == pygame.BUTTON_LEFT
        if event.type == pygame.MOUSEWHEEL:
            self.scrolling.by(-WHEEL_ROWS * ROW_HEIGHT * event.y)
            self._move(-WHEEL_ROWS * event.y)
        elif clicked or event.type == pygame.MOUSEMOTION:
            index = self.scrolling.index_at(event.pos)
            if index is not None and index < len(self.items()):
                self.index = index
                if clicked:
                    self.on_action("confirm")
        return False

    def update(self, seconds: float) -> None:
        if not (self.is_top and self.app.devices.is_held(self._repeating)):
            self._repeating = ""
            return
        self._repeat_in -= seconds
        if self._repeat_in <= 0:
            self._repeat_in = KEY_REPEAT[1] / 1000
            self._move(STEPS[self._repeating])

    def draw(self, surface: pygame.Surface) -> None:
        if not self.is_top:
            return
        rows = min(len(self.items()), self._most_rows) + bool(self.footnote)
        box = widgets.dialog(surface, (self.width, rows * ROW_HEIGHT + 46))
        centre = box.centerx, box.y + 11
        heading = widgets.clipped(self.heading, box.width // 2 - 8)
        draw_text(surface, heading, centre, palette.ACCENT, align="centre", scale=2)
        self.draw_items(surface, box.x + 8, box.y + 38, box.width - 16)
        footnote = widgets.clipped(self.footnote, box.width - 16, keep_end=True)
        draw_text(surface, footnote, (box.centerx, box.bottom - 16), palette.COOL, align="centre")

    def draw_items(self, surface: pygame.Surface, x: int, y: int, width: int) -> None:
        items, scrolling = self.items(), self.scrolling
        self.index = min(self.index, len(items) - 1)  # a list of files may have shrunk
        scrolling.area = pygame.Rect(x, y, width, min(len(items), self._most_rows) * ROW_HEIGHT)
        scrolling.height = len(items) * ROW_HEIGHT
        scrolling.reveal(self.index)
        scrolling.draw_bar(surface)
        for index in scrolling.visible(len(items)):
            row = scrolling.row(index)
            if scrolling.overflows:
                row.width -= BAR_WIDTH + 4
            _draw_item(surface, items[index], row, index == self.index)

    @property
    def _most_rows(self) -> int:
        return (self.app.surface.get_height() - MARGIN) // ROW_HEIGHT - bool(self.footnote)

    def _move(self, rows: int) -> None:
        self.index = min(max(self.index + rows, 0), len(self.items()) - 1)


def _draw_item(surface: pygame.Surface, item: MenuItem, row: pygame.Rect, is_chosen: bool) -> None:
    colour = palette.ACCENT if is_chosen else palette.TEXT
    if is_chosen:
        pygame.draw.rect(surface, palette.PANEL, row, border_radius=2)
        surface.fill(palette.ACCENT, (row.x, row.y + 1, 2, row.height - 2))
    label = widgets.clipped(item.label, row.width - 14 - min(text_width(item.value), row.w // 3))
    room = row.right - draw_text(surface, label, (row.x + 8, row.y + 4), colour).right - 14
    value = f"← {item.value} →" if is_chosen and item.adjust else item.value
    value, shade = widgets.clipped(value, room, keep_end=True), colour if is_chosen else palette.DIM
    draw_text(surface, value, (row.right - 6, row.y + 4), shade, align="right")
