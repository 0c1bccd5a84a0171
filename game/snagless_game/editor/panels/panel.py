"""The panel that changes a level's settings or one of its items. Play shows it for the movement."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, NamedTuple

import pygame
from pygame import Rect

from snagless_game.app import widgets
from snagless_game.app.keyboard import has_ctrl, key_name
from snagless_game.app.widgets.text_box import TextBox, draw_text_field
from snagless_game.editor.keys import DIRECTIONS
from snagless_game.editor.panels.fields import (
    ROW,
    ChoiceField,
    Field,
    SliderField,
    TextField,
    fields_of,
)
from snagless_game.formats.text.settings_writer import MOVEMENT, EntryId, LevelSettings
from snagless_game.view import palette
from snagless_game.view.font import draw_text

NARROW, WIDE = 150, 196  # px; the movement's names need the wider panel
PADDING = 6  # px
NOTCHES = 40  # presses of Shift and an arrow, from one end of a slider to the other


class FieldRow(NamedTuple):
    entry_id: EntryId
    field: Field
    area: Rect


class Panel:
    """Rows of fields. Each change goes to `on_change`, and a refused one raises a LevelError."""

    def __init__(self, on_change: Callable[[LevelSettings], None]) -> None:
        self._on_change = on_change
        self._entries: LevelSettings = {}
        self.area, self.rows = Rect(0, 0, 0, 0), list[FieldRow]()
        self.box: TextBox | None = None  # what is being typed
        self.held: FieldRow | None = None  # the row that is being typed in, or dragged
        self._chosen = 0  # among the movement's rows, the one that Shift and the arrows change

    def lay_out(self, entries: LevelSettings, room: Rect, on_left: bool = False) -> None:
        """Show these entries in a top corner of the room. With none, the panel is closed."""
        width = WIDE if MOVEMENT in entries else NARROW
        x, y, self.rows = room.x if on_left else room.right - width, room.y + 4, []
        for entry_id, entry in entries.items():
            y += ROW + 1  # for its heading
            for field in fields_of(entry):
                area = Rect(x + PADDING, y, width - 2 * PADDING, field.height)
                self.rows.append(FieldRow(entry_id, field, area))
                y += field.height
        self.area = Rect(x, room.y, width, y + 4 - room.y if entries else 0)
        self._entries = entries
        if held := self.held:  # an outside save may have renumbered its entry, or deleted it
            self.held = next((row for row in self.rows if row.field == held.field), None)
            self.box = self.box if self.held else None

    def on_event(self, event: pygame.event.Event) -> bool:
        """Returns True if the panel has used the event."""
        if event.type == pygame.MOUSEBUTTONDOWN and event.button == pygame.BUTTON_LEFT:
            self.let_go()
            self._press(event.pos)
        if event.type == pygame.MOUSEBUTTONDOWN:
            return bool(self.area.collidepoint(event.pos))
        if self.held and self.box:
            if is_key := event.type in (pygame.KEYDOWN, pygame.TEXTINPUT):
                self._type(event, self.held, self.box)
            return is_key
        if event.type == pygame.MOUSEMOTION and self.held:
            self._click(self.held, event.pos)
        elif event.type in (pygame.MOUSEBUTTONUP, pygame.WINDOWFOCUSLOST):
            self.let_go()
        elif event.type == pygame.KEYDOWN and event.mod & pygame.KMOD_SHIFT and not has_ctrl(event):
            return self._nudge(key_name(event))
        return False

    def type_in(self, row: FieldRow) -> None:
        self.held, self.box = row, TextBox(row.field.text(self._value(row)))

    def let_go(self) -> None:
        """Finish typing or dragging."""
        row, box = self.held, self.box
        self.held = self.box = None
        if row and box and box.text != row.field.text(self._value(row)):
            self._set(row, row.field.parsed(box.text))

    def draw(self, surface: pygame.Surface) -> None:
        if not self.rows:
            return
        widgets.panel(surface, self.area)
        chosen = self._movement_rows()[self._chosen : self._chosen + 1]
        for before, row in zip([None, *self.rows], self.rows, strict=False):
            (entry_id, field, area), value = row, self._value(row)
            if not before or before.entry_id != entry_id:
                heading = (entry_id.table or "level").title()
                draw_text(surface, heading, (area.x, area.y - ROW + 1), palette.ACCENT)
            colour = palette.TEXT if row in chosen else palette.DIM
            draw_text(surface, field.name.replace("_", " "), (area.x, area.y + 2), colour)
            if self.box and row == self.held:
                self.box.draw(surface, field.typed_area(area))
            elif field.typed_area(area):
                draw_text_field(surface, field.typed_area(area), field.text(value))
            field.draw(surface, field.control(area), value)

    def _press(self, point: tuple[int, int]) -> None:
        for row in self.rows:
            if row.field.typed_area(row.area).collidepoint(point):
                self.type_in(row)
            elif row.field.control(row.area).collidepoint(point):
                self.held = row
                self._click(row, point)
                if isinstance(row.field, ChoiceField):  # one click is one step along its options
                    self.let_go()
            if row.entry_id == MOVEMENT and row.area.collidepoint(point):
                self._chosen = self._movement_rows().index(row)

    def _click(self, row: FieldRow, point: tuple[int, int]) -> None:
        self._set(row, row.field.clicked(self._value(row), row.field.control(row.area), point))

    def _nudge(self, key: str) -> bool:
        """Shift with up or down chooses a movement value, and with left or right changes it."""
        if not (rows := self._movement_rows()) or key not in DIRECTIONS:
            return False
        across, down = DIRECTIONS[key]
        self._chosen = (self._chosen + down) % len(rows)
        row = rows[self._chosen]
        if across and isinstance(row.field, SliderField):
            slider = row.field.slider
            steps = across * (slider.high - slider.low) / NOTCHES / slider.step
            self._set(row, slider.nudged(self._value(row), steps))
        return True

    def _type(self, event: pygame.event.Event, row: FieldRow, box: TextBox) -> None:
        """Words show in the level as they are typed. A number or a colour waits to be finished."""
        key = key_name(event) if event.type == pygame.KEYDOWN else ""
        if key in ("return", "enter") and event.mod & pygame.KMOD_SHIFT:
            if isinstance(row.field, TextField) and row.field.lines > 1:
                box.insert("\n")
        elif key in ("return", "enter", "escape"):
            self.let_go()
        elif key == "tab":
            self.let_go()
            rows = [each for each in self.rows if each.field.typed_area(each.area)]
            self.type_in(rows[(rows.index(row) + 1) % len(rows)])
        else:
            box.on_event(event)
        if isinstance(row.field, TextField):
            self._set(row, box.text)

    def _movement_rows(self) -> list[FieldRow]:
        return [row for row in self.rows if row.entry_id == MOVEMENT]

    def _value(self, row: FieldRow) -> Any:
        return getattr(self._entries[row.entry_id], row.field.name)

    def _set(self, row: FieldRow, value: Any) -> None:
        self._on_change(
            {row.entry_id: replace(self._entries[row.entry_id], **{row.field.name: value})}
        )
