"""Each thing that a drag of the mouse can do."""

from collections.abc import Callable

import numpy as np
import pygame
from pygame import Rect, Vector2

from snagless_game.editor.document.draft import Shift, slices
from snagless_game.editor.document.items import moved
from snagless_game.editor.tools.brushes import picture_of
from snagless_game.editor.tools.cells import Cell, cells_of, line, resized, spanned
from snagless_game.editor.tools.clip import Clip
from snagless_game.editor.workspace import Workspace
from snagless_game.formats.text.settings_writer import EntryId, LevelItem
from snagless_game.formats.text.writer import NAMES
from snagless_game.level import LiftPath
from snagless_game.tiles import TILE, Colour
from snagless_game.view import palette
from snagless_game.view.font import draw_text


class Drag:
    """A drag lasts from a press of a button to its release."""

    def __init__(self, space: Workspace) -> None:
        self.space = space
        self.start = self.cell

    @property
    def cell(self) -> Cell:
        x, y = self.space.place // 1
        return int(y), int(x)

    @property
    def way(self) -> Shift:
        return self.cell[1] - self.start[1], self.cell[0] - self.start[0]

    def move(self) -> None:
        """The mouse may have moved, or the view under it."""

    def finish(self) -> None:
        """The button has come up."""

    def draw(self, surface: pygame.Surface) -> None:
        """Show what finishing would do."""

    def _draw_area(self, surface: pygame.Surface, area: Rect, colour: Colour) -> None:
        viewport = self.space.viewport
        viewport.outline(surface, viewport.on_screen(area), colour)
        x, y = Rect(self.space.point, (60, 22)).clamp(viewport.area).topleft
        draw_text(surface, f"{area.width} × {area.height}", (x + 12, y + 12), colour)  # noqa: RUF001


class Pan(Drag):
    def __init__(self, space: Workspace) -> None:
        super().__init__(space)
        self._last = space.point

    def move(self) -> None:
        self.space.viewport.pan(Vector2(self._last) - self.space.point)
        self._last = self.space.point


class Stroke(Drag):
    def __init__(self, space: Workspace, code: int) -> None:
        super().__init__(space)
        self._code, self._last = code, self.start
        self.space.draft.paint(line(self.start, self.start), code)

    def move(self) -> None:
        was, self._last = self._last, self.cell
        if self._last != was:
            self.space.draft.paint(line(was, self._last), self._code)

    def draw(self, surface: pygame.Surface) -> None:
        viewport, colour = self.space.viewport, palette.WHITE if self._code else palette.BAD
        viewport.outline(surface, viewport.on_screen(spanned(self._last, self._last)), colour)


class Marquee(Drag):
    """Selects cells. A click selects nothing."""

    colour = palette.COOL

    @property
    def area(self) -> Rect:
        return spanned(self.start, self.cell).clip(self.space.draft.area)

    def finish(self) -> None:
        self.space.selection = self.area if self.area and self.cell != self.start else None

    def draw(self, surface: pygame.Surface) -> None:
        self._draw_area(surface, self.area, self.colour)


class Rectangle(Marquee):
    def __init__(self, space: Workspace, code: int) -> None:
        super().__init__(space)
        self._code, self.colour = code, palette.ACCENT if code else palette.BAD

    def finish(self) -> None:
        self.space.draft.paint(cells_of(self.area), self._code)


class Resize(Drag):
    """Moves edges of the level, which are given as `resized` takes them."""

    def __init__(self, space: Workspace, edges: tuple[int, int]) -> None:
        super().__init__(space)
        self._edges = edges

    @property
    def area(self) -> Rect:
        return resized(self.space.draft.area, self._edges, self.way)

    def finish(self) -> None:
        with self.space.draft.step():
            self.space.draft.resize(self.area)

    def draw(self, surface: pygame.Surface) -> None:
        self._draw_area(surface, self.area, palette.ACCENT)


class Reshape(Drag):
    """Changes an item as the mouse goes: by a handle, or by moving all of it."""

    def __init__(
        self, space: Workspace, entry_id: EntryId, dragged: Callable[[float, float], LevelItem]
    ) -> None:
        super().__init__(space)
        self._id, self._dragged, self._from = entry_id, dragged, space.place
        self._way = Vector2()
        space.selection = entry_id

    def move(self) -> None:
        way = snapped(self.space, self._dragged(0, 0), self.space.place - self._from)
        if way != self._way:
            self._way = way
            self.space.draft.set(self._id, self._dragged(*way))


class Carry(Drag):
    """A clip that follows the mouse. It was lifted from `source`, or else is being pasted."""

    def __init__(self, space: Workspace, clip: Clip, source: Rect | None = None) -> None:
        super().__init__(space)
        self.clip, self._source, self.is_paste = clip, source, source is None

    @property
    def area(self) -> Rect:
        area = Rect((0, 0), self.clip.size)
        area.center = self.cell[::-1]
        if self._source:
            area = self._source.move(self.way)
        level = self.space.draft.area  # the clip is kept inside it, if it fits
        return area.clamp(level) if area.w <= level.w and area.h <= level.h else area

    def finish(self) -> None:
        if self.area == self._source:
            return
        with self.space.draft.step():
            if self._source:
                self.clip.erase(self.space.draft, self._source.topleft)
            self.clip.stamp(self.space.draft, self.area.topleft, is_copy=self.is_paste)
        newest = max(self.space.draft.settings, key=lambda entry_id: entry_id.number)
        self.space.selection = (
            self.area.clip(self.space.draft.area) if self.clip.has_cells else newest
        )

    def draw(self, surface: pygame.Surface) -> None:
        viewport, area = self.space.viewport, self.area
        seen, size = area.clip(viewport.cells), round(viewport.scale)
        box, codes = viewport.on_screen(seen), self.clip.grid[slices(seen.move(-area.x, -area.y))]
        if self.clip.has_cells:
            surface.fill(palette.PANEL, box.clip(viewport.area))
        pictures = [picture_of(name, size) for name in NAMES]
        places = np.argwhere(codes)[:, ::-1] * size + box.topleft
        chosen = map(pictures.__getitem__, codes[codes > 0].tolist())
        surface.blits(list(zip(chosen, places.tolist(), strict=True)), False)
        for item in self.clip.items.values():
            for part in self.space.boxes(moved(item, *area.topleft)):
                viewport.outline(surface, part, palette.DIM)
        viewport.outline(surface, viewport.on_screen(area), palette.COOL)


def snapped(space: Workspace, item: LevelItem, way: Vector2) -> Vector2:
    """Round a move: to whole tiles for a lift, so that it meets floors, and else to quarters."""
    steps = TILE if space.fine else 1 if isinstance(item, LiftPath) else 4
    return Vector2(round(way.x * steps) / steps, round(way.y * steps) / steps)
