"""The mouse on the level: which drag a press begins, and what the cursor shows."""

from dataclasses import replace
from functools import partial

import pygame
from pygame import Rect

from snagless_game.editor.document import items
from snagless_game.editor.document.draft import slices
from snagless_game.editor.tools import drags
from snagless_game.editor.tools.brushes import ITEMS, picture_of
from snagless_game.editor.tools.cells import flood, spanned
from snagless_game.editor.tools.clip import Clip
from snagless_game.editor.workspace import Workspace
from snagless_game.formats.text.writer import NAMES
from snagless_game.level import Block, LiftPath, PointLight
from snagless_game.tiles import EMPTY, KINDS
from snagless_game.view import palette

GHOST_OPACITY = 150  # of 255
GRIP = 9  # screen px outside the level's edge in which a drag resizes it


class MouseTool:
    def __init__(self, space: Workspace) -> None:
        self._space = space
        self.drag: drags.Drag | None = None
        self.button: int | None = None  # the one that is down; a paste moves with none down

    def press(self, button: int) -> None:
        if self.button or not self._space.viewport.area.collidepoint(self._space.point):
            return
        self.button = button
        self._space.draft.end_step()
        if not (self.drag and button == pygame.BUTTON_LEFT):
            self.drag = self._begin(button)

    def release(self) -> None:
        if self.drag:
            self.drag.finish()
        self.let_go()

    def let_go(self) -> None:
        """End the drag without finishing it: a rectangle or a move is dropped."""
        self.button = self.drag = None
        self._space.draft.end_step()

    def paste(self, clip: Clip) -> None:
        self._space.use("select")
        self._space.selection, self.drag = None, drags.Carry(self._space, clip)

    def draw(self, surface: pygame.Surface) -> None:
        space, viewport = self._space, self._space.viewport
        self._draw_frame(surface)
        if isinstance(space.selection, Rect):
            viewport.outline(surface, viewport.on_screen(space.selection), palette.COOL)
        if self.drag:
            self.drag.draw(surface)
        elif space.grabs_items and (space.item_under_mouse() or space.handle_under_mouse()):
            return
        elif (cell := space.cell) and space.tool != "select":
            box = viewport.on_screen(spanned(cell, cell))
            if space.brush in ITEMS and space.tool == "paint":
                box.center = space.point
            else:
                colour = palette.BAD if space.tool == "erase" else palette.WHITE
                viewport.outline(surface, box, colour)
            if space.tool not in ("erase", "pick"):
                ghost = picture_of(space.brush, box.width).copy()
                ghost.set_alpha(GHOST_OPACITY)
                surface.blit(ghost, box)

    def _begin(self, button: int) -> drags.Drag | None:
        space, draft = self._space, self._space.draft
        erasing = button == pygame.BUTTON_RIGHT or space.tool == "erase"
        handle, item_id, cell = space.handle_under_mouse(), space.item_under_mouse(), space.cell
        area = space.selection if isinstance(space.selection, Rect) else Rect(0, 0, 0, 0)
        if button == pygame.BUTTON_MIDDLE:
            return drags.Pan(space)
        if erasing and handle and handle.removed:
            draft.set(space.selected_id, handle.removed)
        elif erasing and item_id and (space.grabs_items or not (cell and draft.grid[cell])):
            draft.set(item_id, None)
        elif handle and not erasing:
            draft.set(space.selected_id, handle.dragged(0, 0))
            return drags.Reshape(space, space.selected_id, handle.dragged)
        elif cell and area.collidepoint(cell[::-1]) and not erasing:
            return drags.Carry(space, Clip.copied(draft, area), area)
        elif item_id and space.grabs_items:
            return drags.Reshape(space, item_id, partial(items.moved, draft.items()[item_id]))
        elif any(edges := self._edges_gripped()):
            return drags.Resize(space, edges)
        elif erasing:
            return self._paint(EMPTY.code)
        elif space.tool == "select":
            return self._select()
        elif space.tool == "pick":
            space.sample()
        elif space.brush in ITEMS:
            return self._place_item()
        else:
            return self._paint(NAMES.index(space.brush))
        return None

    def _select(self) -> drags.Drag:
        """A press on a thing picks it up. Anywhere else it begins a selection."""
        space, cell = self._space, self._space.cell
        if cell and space.draft.grid[cell] >= len(KINDS):
            space.selection = area = spanned(cell, cell)
            return drags.Carry(space, Clip(space.draft.grid[slices(area)].copy(), {}), area)
        space.selection = None
        return drags.Marquee(space)

    def _paint(self, code: int) -> drags.Drag | None:
        space = self._space
        if space.tool == "rectangle":
            return drags.Rectangle(space, code)
        if space.tool != "fill":
            return drags.Stroke(space, code)
        if cell := space.cell:
            space.draft.paint(flood(space.draft.grid, cell), code)
        return None

    def _place_item(self) -> drags.Drag:
        """Add the brush's item. A drag draws out a block or a lift's path, and moves the others."""
        space, item = self._space, ITEMS[self._space.brush]
        place = space.place - (0.5, 0.5) if isinstance(item, LiftPath) else space.place
        item = items.moved(item, *drags.snapped(space, item, place))
        item_id = space.draft.add(item)
        if isinstance(item, Block):
            item = replace(item, width=0, height=0)
        elif isinstance(item, LiftPath):
            item = replace(item, path=item.path[:1] * 2)
        else:
            if isinstance(item, PointLight):
                space.shown.add("lighting")
            return drags.Reshape(space, item_id, partial(items.moved, item))
        return drags.Reshape(space, item_id, items.handles(item)[0].dragged)

    def _draw_frame(self, surface: pygame.Surface) -> None:
        """Draw the level's edge, with a grip in the middle of what shows of each side."""
        viewport = self._space.viewport
        frame = viewport.on_screen(self._space.draft.area)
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
        frame, (x, y) = self._space.viewport.on_screen(self._space.draft.area), self._space.point
        if not frame.inflate(2 * GRIP, 2 * GRIP).collidepoint(x, y):
            return 0, 0
        return (x >= frame.right) - (x < frame.left), (y >= frame.bottom) - (y < frame.top)
