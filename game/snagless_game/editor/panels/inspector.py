"""The panel that changes the selected item, or the settings of the whole level."""

from dataclasses import replace
from typing import NamedTuple

import pygame
from pygame import Rect

from snagless_game.app import widgets
from snagless_game.app.keyboard import key_name
from snagless_game.app.widgets.text_box import TextBox
from snagless_game.editor.panels.fields import CONTROL, ROW, Field, Words, fields_of
from snagless_game.editor.tools.brushes import NEW_SIGN
from snagless_game.editor.workspace import Workspace
from snagless_game.formats.text.settings_writer import GENERAL, MOVEMENT, EntryId
from snagless_game.level import LevelError, Sign
from snagless_game.tiles import TILE
from snagless_game.view import palette
from snagless_game.view.font import draw_text

WIDTHS = 150, 196  # px: for an item, and for the level
PADDING = 6  # px


class Row(NamedTuple):
    key: EntryId
    field: Field
    area: Rect


class Inspector:
    def __init__(self, space: Workspace) -> None:
        self._space = space
        self.box: TextBox | None = None  # what is being typed
        self._held: Row | None = None  # being typed in, or dragged
        self._side_for: tuple[EntryId, bool] | None = (
            None  # whether that key's panel is on the left
        )

    def layout(self) -> tuple[Rect, list[Row]]:
        """The panel, which keeps clear of the item that it opens for, and its rows."""
        space, key = self._space, self._space.selected_key
        if key not in space.draft.settings:
            return Rect(0, 0, 0, 0), []
        room = space.viewport.area.inflate(-8, -8)
        panel = Rect(0, room.y, width := WIDTHS[key == GENERAL], 0)
        if not self._side_for or self._side_for[0] != key:
            boxes = space.boxes(item) if (item := space.selected_item) else [Rect(0, 0, 0, 0)]
            box = boxes[0].unionall(boxes)
            self._side_for = key, room.right - box.right < min(box.left, width + TILE)
        panel.x = room.x if self._side_for[1] else room.right - width
        rows, y = [], panel.y + 4
        for each in (GENERAL, MOVEMENT) if key == GENERAL else (key,):
            y += ROW + 1  # for its heading
            for field in fields_of(space.draft.settings[each]):
                rows.append(
                    Row(each, field, Rect(panel.x + PADDING, y, width - 2 * PADDING, field.height))
                )
                y += field.height
        panel.height = y + 4 - panel.y
        return panel, rows

    def open(self) -> None:
        """The item has been put down: keep clear of it afresh, and ask a new sign for its words."""
        self._side_for = None
        if isinstance(item := self._space.selected_item, Sign) and item.text == NEW_SIGN.text:
            self._type_in(self.layout()[1][0])

    def covers(self, point: tuple[int, int]) -> bool:
        return self.layout()[0].collidepoint(point)

    def press(self, point: tuple[int, int]) -> None:
        for row in self.layout()[1]:
            if row.field.typed_area(row.area).collidepoint(point):
                self._type_in(row)
            elif row.area.collidepoint(point):
                value = row.field.clicked(self._value(row), row.area, point, False)
                is_on_control = value != self._value(row) or point[0] > row.area.right - CONTROL
                self._held = row if is_on_control else None
                self._set(row, value)

    def move(self, point: tuple[int, int]) -> None:
        if (row := self._held) and not self.box:
            self._set(row, row.field.clicked(self._value(row), row.area, point, True))

    def release(self) -> None:
        if self._held and not self.box:
            self.let_go()

    def _type_in(self, row: Row) -> None:
        self._held, self.box = row, TextBox(row.field.text(self._value(row)))

    def on_typing(self, event: pygame.event.Event) -> None:
        """Words show in the level as they are typed; a number or a colour once it is finished."""
        row = self._held
        assert row and self.box
        key = key_name(event) if event.type == pygame.KEYDOWN else ""
        if key in ("return", "enter") and event.mod & pygame.KMOD_SHIFT:
            self.box.insert("\n" * (row.area.height > 2 * ROW))
        elif key in ("return", "enter", "escape", "tab"):
            self.let_go()
            if key == "tab":
                rows = [each for each in self.layout()[1] if each.field.typed_area(each.area)]
                self._type_in(rows[(rows.index(row) + 1) % len(rows)])
            return
        else:
            self.box.on_event(event)
        if isinstance(row.field, Words):
            self._set(row, self.box.text)

    def let_go(self) -> None:
        """Finish with the field, as one step of the history."""
        (row, box), self._held, self.box = (self._held, self.box), None, None
        if not row:
            return
        try:
            if box and box.text != row.field.text(self._value(row)):
                self._set(row, row.field.parsed(box.text))
        except ValueError as wanted:
            raise LevelError("", f"'{row.field.name}' must be {wanted}") from wanted
        finally:
            self._space.draft.end_step()

    def draw(self, surface: pygame.Surface) -> None:
        panel, rows = self.layout()
        if not rows:
            return
        widgets.panel(surface, panel)
        for before, row in zip([None, *rows], rows, strict=False):
            if not before or before.key != row.key:
                heading = (row.key.table or "level").title()
                draw_text(surface, heading, (row.area.x, row.area.y - ROW + 1), palette.ACCENT)
            box = self.box if self._held and self._held[:2] == row[:2] else None
            row.field.draw(surface, row.area, self._value(row), box)

    def _value(self, row: Row) -> object:
        return getattr(self._space.draft.settings[row.key], row.field.name)

    def _set(self, row: Row, value: object) -> None:
        draft = self._space.draft
        draft.set(row.key, replace(draft.settings[row.key], **{row.field.name: value}))  # type: ignore[arg-type]
