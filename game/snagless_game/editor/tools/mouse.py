"""The mouse on the level: which drag a press begins, and what the cursor shows."""

from dataclasses import replace
from functools import partial

import pygame
from pygame import Rect

from snagless_game.editor.document import items
from snagless_game.editor.document.draft import new_id, slices
from snagless_game.editor.state import EditorState
from snagless_game.editor.tools import drags
from snagless_game.editor.tools.brushes import ITEMS, picture_of
from snagless_game.editor.tools.cells import flood, spanned
from snagless_game.editor.tools.clip import Clip
from snagless_game.formats.text.grid import NAMES
from snagless_game.level import Block, LiftPath, PointLight
from snagless_game.tiles import EMPTY, KINDS
from snagless_game.view import palette

GHOST_OPACITY = 150  # of 255
GRIP = 9  # screen px outside the level's edge in which a drag resizes it


class MouseTool:
    def __init__(self, state: EditorState) -> None:
        self._state = state
        self.drag: drags.Drag | None = None
        self.button: int | None = None  # the one that is down; a paste moves with none down

    def press(self, button: int) -> None:
        if self.button or not self._state.viewport.area.collidepoint(self._state.point):
            return
        self.button = button
        if not (self.drag and button == pygame.BUTTON_LEFT):
            self.drag = self._begin(button)

    def release(self) -> None:
        if self.drag:
            self.drag.finish()
        self.let_go()

    def let_go(self) -> None:
        """End the drag without finishing it: a rectangle or a move is dropped."""
        self.button = self.drag = None

    def paste(self, clip: Clip) -> None:
        self._state.use("select")
        self._state.selection, self.drag = None, drags.Carry(self._state, clip)

    def draw(self, surface: pygame.Surface) -> None:
        state, viewport = self._state, self._state.viewport
        self._draw_frame(surface)
        if isinstance(state.selection, Rect):
            viewport.outline(surface, viewport.on_screen(state.selection), palette.COOL)
        if self.drag:
            self.drag.draw(surface)
        elif state.grabs_items and (state.item_under_mouse() or state.handle_under_mouse()):
            return
        elif (cell := state.cell) and state.tool != "select":
            box = viewport.on_screen(spanned(cell, cell))
            if state.brush in ITEMS and state.tool == "paint":
                box.center = state.point
            else:
                colour = palette.BAD if state.tool == "erase" else palette.WHITE
                viewport.outline(surface, box, colour)
            if state.tool not in ("erase", "pick"):
                ghost = picture_of(state.brush, box.width).copy()
                ghost.set_alpha(GHOST_OPACITY)
                surface.blit(ghost, box)

    def _begin(self, button: int) -> drags.Drag | None:
        state, draft = self._state, self._state.draft
        erasing = button == pygame.BUTTON_RIGHT or state.tool == "erase"
        handle, item_id, cell = state.handle_under_mouse(), state.item_under_mouse(), state.cell
        area = state.selection if isinstance(state.selection, Rect) else Rect(0, 0, 0, 0)
        if button == pygame.BUTTON_MIDDLE:
            return drags.Pan(state)
        if erasing and handle and handle.removed:
            draft.update({state.selected_id: handle.removed})
        elif erasing and item_id and (state.grabs_items or not (cell and draft.grid[cell])):
            draft.update({item_id: None})
        elif handle and not erasing:
            draft.update({state.selected_id: handle.dragged(0, 0)})
            return drags.Reshape(state, state.selected_id, handle.dragged)
        elif cell and area.collidepoint(cell[::-1]) and not erasing:
            return drags.Carry(state, Clip.copied(draft, area), area)
        elif item_id and state.grabs_items:
            item = draft.version.items()[item_id]
            return drags.Reshape(state, item_id, partial(items.moved, item))
        elif any(edges := self._edges_gripped()):
            return drags.Resize(state, edges)
        elif erasing:
            return self._paint(EMPTY.code)
        elif state.tool == "select":
            return self._select()
        elif state.tool == "pick":
            state.sample()
        elif state.brush in ITEMS:
            return self._place_item()
        else:
            return self._paint(NAMES.index(state.brush))
        return None

    def _select(self) -> drags.Drag:
        """A press on a thing picks it up. Anywhere else it begins a selection."""
        state, cell = self._state, self._state.cell
        if cell and state.draft.grid[cell] >= len(KINDS):
            state.selection = area = spanned(cell, cell)
            return drags.Carry(state, Clip(state.draft.grid[slices(area)].copy(), {}), area)
        state.selection = None
        return drags.Marquee(state)

    def _paint(self, code: int) -> drags.Drag | None:
        state = self._state
        if state.tool == "rectangle":
            return drags.Rectangle(state, code)
        if state.tool != "fill":
            return drags.Stroke(state, code)
        if cell := state.cell:
            state.draft.paint(flood(state.draft.grid, cell), code)
        return None

    def _place_item(self) -> drags.Drag:
        """Add the brush's item. A drag draws out a block or a lift's path, and moves the others."""
        state, item = self._state, ITEMS[self._state.brush]
        place = state.place - (0.5, 0.5) if isinstance(item, LiftPath) else state.place
        item = items.moved(item, *drags.snapped(state, item, place))
        item_id = new_id(item)
        state.draft.update({item_id: item})
        if isinstance(item, Block):
            item = replace(item, width=0, height=0)
        elif isinstance(item, LiftPath):
            item = replace(item, path=item.path[:1] * 2)
        else:
            if isinstance(item, PointLight):
                state.shown.add("lighting")
            return drags.Reshape(state, item_id, partial(items.moved, item))
        return drags.Reshape(state, item_id, items.handles(item)[0].dragged)

    def _draw_frame(self, surface: pygame.Surface) -> None:
        """Draw the level's edge, with a grip in the middle of what shows of each side."""
        viewport = self._state.viewport
        frame = viewport.on_screen(self._state.draft.area)
        viewport.outline(surface, frame, palette.EDGE)
        frame, gripped = frame.inflate(GRIP + 1, GRIP + 1), self._edges_gripped()
        x, y = frame.clip(viewport.area).center
        for axis, side, centre in (
            (0, -1, (frame.left, y)),
            (0, 1, (frame.right, y)),
            (1, -1, (x, frame.top)),
            (1, 1, (x, frame.bottom)),
        ):
            grip = Rect((0, 0), (28, 4) if axis else (4, 28))
            grip.center = centre
            colour = palette.ACCENT if gripped[axis] == side else palette.DIM
            pygame.draw.rect(surface, colour, grip, border_radius=1)

    def _edges_gripped(self) -> tuple[int, int]:
        frame, (x, y) = self._state.viewport.on_screen(self._state.draft.area), self._state.point
        if not frame.inflate(2 * GRIP, 2 * GRIP).collidepoint(x, y):
            return 0, 0
        return (x >= frame.right) - (x < frame.left), (y >= frame.bottom) - (y < frame.top)
