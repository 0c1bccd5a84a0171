"""Each thing that a drag of the mouse can do."""

from collections.abc import Callable

import numpy as np
import pygame
from pygame import Rect, Vector2

from snagless_game.alignment import Shift
from snagless_game.editor.document.draft import slices
from snagless_game.editor.document.items import moved
from snagless_game.editor.state import EditorState
from snagless_game.editor.tools.brushes import picture_of
from snagless_game.editor.tools.cells import cells_of, line, resized, spanned
from snagless_game.editor.tools.clip import Clip
from snagless_game.formats.text.grid import NAMES
from snagless_game.formats.text.settings_writer import EntryId, LevelItem
from snagless_game.level import LiftPath
from snagless_game.tiles import TILE, Cell, Colour
from snagless_game.view import palette
from snagless_game.view.font import draw_text


class Drag:
    """A drag lasts from a press of a button to its release."""

    def __init__(self, state: EditorState) -> None:
        self.state = state
        self.start = self.cell

    @property
    def cell(self) -> Cell:
        x, y = self.state.place // 1
        return int(y), int(x)

    @property
    def offset(self) -> Shift:
        """How far the mouse has gone since the press, in whole tiles."""
        return self.cell[1] - self.start[1], self.cell[0] - self.start[0]

    def move(self) -> None:
        """Called when the mouse may have moved, or the view under it."""

    def finish(self) -> None:
        """Called when the button is released."""

    def draw(self, surface: pygame.Surface) -> None:
        """Show what finishing would do."""

    def _draw_area(self, surface: pygame.Surface, area: Rect, colour: Colour) -> None:
        viewport = self.state.viewport
        viewport.outline(surface, viewport.on_screen(area), colour)
        x, y = Rect(self.state.point, (60, 22)).clamp(viewport.area).topleft
        draw_text(surface, f"{area.width} × {area.height}", (x + 12, y + 12), colour)  # noqa: RUF001


class Pan(Drag):
    def __init__(self, state: EditorState) -> None:
        super().__init__(state)
        self._last = state.point

    def move(self) -> None:
        self.state.viewport.pan(Vector2(self._last) - self.state.point)
        self._last = self.state.point


class Stroke(Drag):
    def __init__(self, state: EditorState, code: int) -> None:
        super().__init__(state)
        self._code, self._last = code, self.start
        self.state.draft.paint(line(self.start, self.start), code)

    def move(self) -> None:
        was, self._last = self._last, self.cell
        if self._last != was:
            self.state.draft.paint(line(was, self._last), self._code)

    def draw(self, surface: pygame.Surface) -> None:
        viewport, colour = self.state.viewport, palette.WHITE if self._code else palette.BAD
        viewport.outline(surface, viewport.on_screen(spanned(self._last, self._last)), colour)


class Marquee(Drag):
    """Selects cells. A click selects nothing."""

    colour = palette.COOL

    @property
    def area(self) -> Rect:
        return spanned(self.start, self.cell).clip(self.state.draft.area)

    def finish(self) -> None:
        self.state.selection = self.area if self.area and self.cell != self.start else None

    def draw(self, surface: pygame.Surface) -> None:
        self._draw_area(surface, self.area, self.colour)


class Rectangle(Marquee):
    def __init__(self, state: EditorState, code: int) -> None:
        super().__init__(state)
        self._code, self.colour = code, palette.ACCENT if code else palette.BAD

    def finish(self) -> None:
        self.state.draft.paint(cells_of(self.area), self._code)


class Resize(Drag):
    """Moves one or two edges of the level. See `resized` for how they are named."""

    def __init__(self, state: EditorState, edges: tuple[int, int]) -> None:
        super().__init__(state)
        self._edges = edges

    @property
    def area(self) -> Rect:
        return resized(self.state.draft.area, self._edges, self.offset)

    def finish(self) -> None:
        self.state.draft.resize(self.area)

    def draw(self, surface: pygame.Surface) -> None:
        self._draw_area(surface, self.area, palette.ACCENT)


class Reshape(Drag):
    """Changes an item as the mouse goes: by a handle, or by moving all of it."""

    def __init__(
        self, state: EditorState, entry_id: EntryId, dragged: Callable[[float, float], LevelItem]
    ) -> None:
        super().__init__(state)
        self._id, self._dragged, self._from = entry_id, dragged, state.place
        self._offset = Vector2()
        state.selection = entry_id

    def move(self) -> None:
        offset = snapped(self.state, self._dragged(0, 0), self.state.place - self._from)
        if offset != self._offset:
            self._offset = offset
            self.state.draft.update({self._id: self._dragged(*offset)})


class Carry(Drag):
    """A clip that follows the mouse. It was lifted from `source`, or else is being pasted."""

    def __init__(self, state: EditorState, clip: Clip, source: Rect | None = None) -> None:
        super().__init__(state)
        self.clip, self._source, self.is_paste = clip, source, source is None

    @property
    def area(self) -> Rect:
        area = Rect((0, 0), self.clip.size)
        area.center = self.cell[::-1]
        if self._source:
            area = self._source.move(self.offset)
        level = self.state.draft.area  # the clip is kept inside it, if it fits
        return area.clamp(level) if area.w <= level.w and area.h <= level.h else area

    def finish(self) -> None:
        if self.area == self._source:
            return
        draft = self.state.draft
        if self._source:
            self.clip.erase(draft, self._source.topleft)
        self.clip.stamp(draft, self.area.topleft, is_copy=self.is_paste)
        newest = max(draft.settings, key=lambda entry_id: entry_id.number)
        self.state.selection = self.area.clip(draft.area) if self.clip.has_cells else newest

    def draw(self, surface: pygame.Surface) -> None:
        viewport, area = self.state.viewport, self.area
        seen, size = area.clip(viewport.cells), round(viewport.scale)
        box, codes = viewport.on_screen(seen), self.clip.grid[slices(seen.move(-area.x, -area.y))]
        if self.clip.has_cells:
            surface.fill(palette.PANEL, box.clip(viewport.area))
        pictures = [picture_of(name, size) for name in NAMES]
        places = np.argwhere(codes)[:, ::-1] * size + box.topleft
        chosen = map(pictures.__getitem__, codes[codes > 0].tolist())
        surface.blits(list(zip(chosen, places.tolist(), strict=True)), False)
        for item in self.clip.items.values():
            for part in self.state.boxes(moved(item, *area.topleft)):
                viewport.outline(surface, part, palette.DIM)
        viewport.outline(surface, viewport.on_screen(area), palette.COOL)


def snapped(state: EditorState, item: LevelItem, offset: Vector2) -> Vector2:
    """Round a move: to whole tiles for a lift, so that it meets floors, and else to quarters."""
    steps = TILE if state.fine else 1 if isinstance(item, LiftPath) else 4
    return Vector2(round(offset.x * steps) / steps, round(offset.y * steps) / steps)
