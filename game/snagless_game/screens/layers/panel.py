"""The layers panel's screen: its layout, and what each click and key does."""

import math
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import pygame

from snagless_game.app import widgets
from snagless_game.app.actions import CHOOSING, GOING_BACK
from snagless_game.app.keyboard import key_name
from snagless_game.app.shell import App, Screen
from snagless_game.formats.maps.guessing import side_file
from snagless_game.formats.maps.guessing.verdicts import spoken
from snagless_game.formats.maps.names import IGNORE, MEANINGS
from snagless_game.screens.layers.edits import MapEdits
from snagless_game.screens.layers.map_view import MapView
from snagless_game.screens.layers.menu import Choice, MeaningMenu, as_meaning
from snagless_game.screens.layers.rows import ICONS, MORE, ROW, LayerList, Row
from snagless_game.screens.open_level import OpenLevel
from snagless_game.tiles import TILE, Colour, Point
from snagless_game.view import palette
from snagless_game.view.font import LINE_HEIGHT, draw_text, wrap

HEADER, BUTTONS, STATUS = 22, 24, 28  # px high
NARROWEST, WIDEST = 262, 340  # px, of the list
DRAG = 3  # px that the pointer may move in what is still a click
MOST_DOUBT_LINES = 4
HINT = "Point at a row to see it on the map. Click the map to find a row; drag and scroll to move."


class Button(NamedTuple):
    label: str
    job: Callable[[], object]
    colour: Colour


class Layers(Screen):
    """The map at the left, and its layers at the right. Opening it may raise a LevelError."""

    notice_top = 6

    def __init__(self, app: App, opened: OpenLevel) -> None:
        super().__init__(app)
        self._opened, self._edits = opened, MapEdits(app, opened)
        self.list = LayerList()
        self.menu: MeaningMenu | None = None
        self._chosen: str | None = None  # the name of the row picked on the map or by the keys
        self._placing = False  # the next click on the map sets the start
        self._pressed_at: tuple[int, int] | None = None  # on the map, until it becomes a drag
        self._dragging = False
        self.map = self._new_view()
        self._show()
        self._arrange()
        subjects = map(self.list.subject_of, self._edits.room.doubts)
        self._choose(next(filter(None, subjects), None))
        app.say("")

    def on_event(self, event: pygame.event.Event) -> bool:
        pointer = self.app.mouse
        if event.type == pygame.MOUSEWHEEL and pointer and not self.menu:
            if self.map.viewport.area.collidepoint(pointer):
                self.map.viewport.zoom_at(pointer, event.y)
            else:
                self.list.scrolling.by(-2 * ROW * event.y)
        elif event.type == pygame.MOUSEBUTTONDOWN and event.button == pygame.BUTTON_LEFT:
            self._press(event.pos)
        elif event.type == pygame.MOUSEMOTION and self._pressed_at:
            self._dragging |= math.dist(event.pos, self._pressed_at) > DRAG
            if self._dragging:
                (x, y), (from_x, from_y) = event.pos, self._pressed_at
                self.map.viewport.pan((from_x - x, from_y - y))
                self._pressed_at = event.pos
        elif event.type == pygame.MOUSEBUTTONUP and event.button == pygame.BUTTON_LEFT:
            if self._pressed_at and not self._dragging:
                self._click_map(event.pos)
            self._pressed_at, self._dragging = None, False
        elif event.type == pygame.KEYDOWN and event.mod & (pygame.KMOD_CTRL | pygame.KMOD_GUI):
            if key_name(event) == "z":
                self._edits.undo()
            return True
        return False

    def on_action(self, action: str) -> None:
        self.update(0)  # so that this key sees what the last one did
        row, rows = self._current, self.list.rows
        if action in (*GOING_BACK, "layers"):
            if action != "layers" and (self.menu or self._placing):
                self.menu, self._placing = None, False
            else:
                self.app.pop()
        elif action in ("up", "down") and rows:
            index = rows.index(row) + (1 if action == "down" else -1) if row else 0
            self._choose(rows[index % len(rows)])
            self.app.mouse = self.menu = None  # the keys choose the row until the pointer moves
        elif action in ("left", "right") and row:
            quick, step = list(ICONS), 1 if action == "right" else -1
            index = quick.index(row.meaning) + step if row.meaning in quick else 0
            self._apply(row, as_meaning(row, quick[index % len(quick)]))
        elif action in CHOOSING:
            if row and row.children:
                self.list.toggle(row)
            else:
                self._accept()

    def update(self, seconds: float) -> None:
        self._edits.follow_reload()
        if self._edits.room is not self.map.room:
            if self.map.fits(self._edits.raw_map, self._edits.room):
                self.map.room = self._edits.room
            else:
                self.map = self._new_view()
            self._show()

    def draw(self, surface: pygame.Surface) -> None:
        side, map_area = self._areas()
        self._arrange()
        row, pointer = self._current, self.app.mouse
        lit = (row.judged.layer, row.indices) if row and not self._placing else None
        self.map.draw(surface, self._opened.world.terrain, self._edits.corner, lit)
        if self._placing and pointer and map_area.collidepoint(pointer):
            self.map.draw_start(surface, self._centre_of_cell(pointer), "here")
        self._draw_messages(surface, row)

        surface.fill(palette.INK, side)
        surface.fill(palette.EDGE, (side.x, 0, 1, side.height))
        x = draw_text(surface, "Layers", (side.x + 8, 8), palette.ACCENT).right + 6
        name = widgets.clipped(self._edits.room_id, side.right - x - 6)
        draw_text(surface, name, (x, 8), palette.DIM)
        self.list.draw(surface, row, "" if self.menu else self.list.at(pointer)[1])
        surface.fill(palette.EDGE, (side.x, side.bottom - BUTTONS, side.width, 1))
        for (label, _, colour), box in self.buttons().items():
            pygame.draw.rect(surface, palette.PANEL, box, border_radius=3)
            edge = palette.TEXT if pointer and box.collidepoint(pointer) else palette.EDGE
            pygame.draw.rect(surface, edge, box, 1, border_radius=3)
            draw_text(surface, label, (box.centerx, box.y + 5), colour, align="centre")
        if self.menu:
            self.menu.draw(surface, pointer)

    def buttons(self) -> dict[Button, pygame.Rect]:
        side, edits = self._areas()[0], self._edits
        placing = palette.ACCENT if self._placing else palette.TEXT
        buttons = (
            Button("Start here", self._toggle_placing, placing),
            Button("Undo", edits.undo, palette.TEXT if edits.can_undo else palette.EDGE),
            Button("Looks right" if edits.room.doubts else "Play", self._accept, palette.ACCENT),
        )
        width = (side.width - 4) // len(buttons)
        first = pygame.Rect(side.x + 4, side.bottom - 20, width - 3, 17)
        return {button: first.move(n * width, 0) for n, button in enumerate(buttons)}

    @property
    def _current(self) -> Row | None:
        """The row with the menu, or else the one under the pointer, or else the chosen one."""
        if self.menu:
            return self.menu.row
        chosen = (row for row in self.list.rows if row.name == self._chosen)
        return self.list.at(self.app.mouse)[0] or next(chosen, None)

    def _areas(self) -> tuple[pygame.Rect, pygame.Rect]:
        """The side with the list, and the map."""
        width, height = self.app.surface.get_size()
        side = min(max(NARROWEST, width // 3), WIDEST)
        map_area = pygame.Rect(0, 0, width - side, height - STATUS)
        return pygame.Rect(width - side, 0, side, height), map_area

    def _arrange(self) -> None:
        """Fit the map and the list to the window, which may have been resized."""
        (side, map_area), viewport = self._areas(), self.map.viewport
        if map_area != viewport.area:
            viewport.area, self.menu = map_area, None
            viewport.pan((0, 0))
        self.list.place(pygame.Rect(side.x + 1, HEADER, side.w - 1, side.h - HEADER - BUTTONS))

    def _new_view(self) -> MapView:
        edits = self._edits
        player = self._opened.world.player.position / TILE - edits.corner
        return MapView(self._areas()[1], edits.raw_map, edits.room, player)

    def _show(self) -> None:
        """Fill the list with the room's rows, and with whatever notes the rows do not cover."""
        room, level = self._edits.room, self._opened.world.level
        in_rows = {line for layer in room.layers for line in layer.account(MEANINGS.values())}
        of_world = level.guesses if level.id == room.level.id else ()
        notes = dict.fromkeys((*self._opened.scene.notices, *room.level.guesses, *of_world))
        self.list.show(room, [note for note in notes if note not in in_rows])
        self.menu = None

    def _press(self, pixel: tuple[int, int]) -> None:
        row, button = self.list.at(pixel)
        if menu := self.menu:
            self.menu = None
            if choice := menu.at(pixel):
                self._apply(menu.row, choice)
        elif self.map.viewport.area.collidepoint(pixel):
            self._pressed_at = pixel
        elif row and button == MORE:
            near = self.list.buttons(self.list.rows.index(row))[MORE]
            self.menu = MeaningMenu(row, near, self.app.surface.get_rect())
        elif row and button:
            if button != row.meaning:
                self._apply(row, as_meaning(row, button))
        elif row and row.children:
            self.list.toggle(row)
        else:
            for (_, job, _), box in self.buttons().items():
                if box.collidepoint(pixel):
                    job()

    def _click_map(self, pixel: tuple[int, int]) -> None:
        if self._placing:
            place = self.map.in_map_pixels(self._centre_of_cell(pixel))
            self._edit(partial(side_file.with_start, level_id=self._edits.room_id, place=place))
            self._placing = False
        else:
            found = self.map.feature_at(pixel)
            row = found and self.list.row_of(*found)
            self._choose(row if row and row.name != self._chosen else None)

    def _centre_of_cell(self, pixel: tuple[int, int]) -> Point:
        row, column = self.map.viewport.cell_at(pixel)
        return column + 0.5, row + 0.5

    def _choose(self, row: Row | None) -> None:
        self._chosen = row.name if row else None
        if row:
            self.list.scrolling.reveal(self.list.rows.index(row))

    def _toggle_placing(self) -> None:
        self._placing = not self._placing

    def _apply(self, row: Row, choice: Choice) -> None:
        if self.app.mouse:
            self._chosen = None  # so that the spotlight goes with the pointer, to show the result
        if flag := next((v for v in row.verdicts if v.by_flag), None):
            self.app.say(f"This is set {flag.reason}, which may outrank what is saved")
        self._edit(choice.edit)

    def _edit(self, edit: Callable[[str], str]) -> None:
        self.app.sound.effect("menu_select")
        self._edits.change(edit)

    def _accept(self) -> None:
        """Play; and if there were doubts, do not ask about them again."""
        if self._edits.room.level.doubts:
            self._edit(side_file.as_checked)
        self.app.pop()

    def _draw_messages(self, surface: pygame.Surface, row: Row | None) -> None:
        """Draw the doubts over the map, and the status line under it."""
        area = self.map.viewport.area
        doubts = [f"Unsure: {doubt}." for doubt in self._edits.room.level.doubts]
        lines = [line for doubt in doubts for line in wrap(doubt[:400], area.width - 24)]
        if lines := lines[:MOST_DOUBT_LINES]:
            box = pygame.Rect(4, 4, area.width - 8, len(lines) * LINE_HEIGHT + 8)
            widgets.panel(surface, box, palette.ACCENT)
            for number, line in enumerate(lines):
                draw_text(surface, line, (12, 10 + number * LINE_HEIGHT), palette.ACCENT)

        strip = pygame.Rect(0, area.bottom, area.width, STATUS)
        surface.fill(palette.PANEL, strip)
        status = self._status(row)
        for number, line in enumerate(wrap(status[:400], strip.width - 12)[:2]):
            colour = palette.TEXT if row or self._placing else palette.DIM
            draw_text(surface, line, (6, strip.y + 5 + number * LINE_HEIGHT), colour)

    def _status(self, row: Row | None) -> str:
        button = "" if self.menu else self.list.at(self.app.mouse)[1]
        if self._placing:
            return "Click where the player should start."
        if not row:
            is_saved = self._edits.can_undo
            return f"Your choices go in {self._edits.user.side_file.name}." if is_saved else HINT
        what = f"{row.clipped(150)}: {row.judged.amount(row.count)}"
        if button == MORE:
            return f"{what}. Click for every meaning."
        if button and button != row.meaning:
            return f"{what}. Click to {'' if button == IGNORE else 'take as '}{spoken(button)}."
        status = f"{what}, {'' if len(row.verdicts) == 1 else 'mostly '}{row.verdicts[0]}."
        if row.has_shapes and row.meaning != IGNORE:
            status += " Whole tiles are used." if row.is_whole else " Tiles' own shapes are used."
        return status
