"""What the mouse does on the canvas: the tool and brush that it holds, and the drag under way."""

import pygame
from pygame import Rect, Vector2

from snagless_game.editor import tools
from snagless_game.editor.canvas import AREA, Canvas
from snagless_game.editor.draft import Draft
from snagless_game.formats.text.writer import NAMES
from snagless_game.sim.grid import Cell
from snagless_game.tiles import EMPTY, KIND, Colour
from snagless_game.view import palette
from snagless_game.view.actors.scenery import icon
from snagless_game.view.font import draw_text

GRIP = 9  # screen px outside the level's edge in which a drag resizes it
NOWHERE = (-1, -1)
GHOST_OPACITY = 150  # of 255


class Hand:
    def __init__(self, draft: Draft, canvas: Canvas) -> None:
        self.draft, self._canvas = draft, canvas
        self.tool, self.brush = "paint", KIND["ground"].code
        self.point = NOWHERE  # on the screen
        self.button: int | None = None  # the one being dragged with
        self._doing, self._code = "", EMPTY.code
        self._start = self._last = (0, 0)
        self._edges = (0, 0)  # being dragged, along x and y: -1 the near one, 1 the far one

    @property
    def cell(self) -> Cell | None:
        """The level's cell under the pointer, if there is one."""
        cell = self._canvas.cell_at(self.point)
        return (
            cell if AREA.collidepoint(self.point) and self.draft.area.collidepoint(cell) else None
        )

    def choose(self, brush: int) -> None:
        self.brush = brush % len(NAMES)
        if self.tool in ("erase", "pick"):
            self.tool = "paint"

    def sample(self) -> None:
        if cell := self.cell:
            self.choose(int(self.draft.grid[cell[1], cell[0]]))

    def press(self, button: int) -> None:
        if self.button or not AREA.collidepoint(self.point):
            return
        erasing = button == pygame.BUTTON_RIGHT or self.tool == "erase"
        self.button, self._code = button, EMPTY.code if erasing else self.brush
        self._start = self._last = self._canvas.cell_at(self.point)
        self._edges = self._edges_gripped()
        if button == pygame.BUTTON_MIDDLE:
            self._doing = "pan"
        elif any(self._edges):
            self._doing = "resize"
        elif self.tool == "pick" and not erasing:
            self.sample()
        elif self.tool == "rectangle":
            self._doing = "rectangle"
        elif self.tool != "fill":
            self._doing = "stroke"
            self.draft.paint(tools.line(self._start, self._start), self._code)
        elif self.cell:
            self.draft.paint(tools.flood(self.draft.grid, self._start), self._code)

    def move(self, point: tuple[int, int]) -> None:
        """Call it also when the view has moved under a still pointer."""
        if self._doing == "pan":
            self._canvas.pan(Vector2(self.point) - point)
        self.point, was = point, self._last
        self._last = self._canvas.cell_at(Rect(point, (1, 1)).clamp(AREA).topleft)
        if self._doing == "stroke" and self._last != was:
            self.draft.paint(tools.line(was, self._last), self._code)

    def release(self) -> None:
        doing, area = self._doing, self._dragged_area()
        self.let_go()
        if doing == "rectangle":
            self.draft.paint(tools.cells_of(area), self._code)
            self.draft.end_step()
        elif doing == "resize":
            self.draft.resize(area)

    def let_go(self) -> None:
        """End the drag. A rectangle or resize that was still only an outline is dropped."""
        self.button, self._doing = None, ""
        self.draft.end_step()

    def draw(self, surface: pygame.Surface) -> None:
        canvas = self._canvas
        self._draw_frame(surface)
        if self._doing in ("rectangle", "resize"):
            area = self._dragged_area()
            colour = (
                palette.BAD if self._doing == "rectangle" and not self._code else palette.ACCENT
            )
            _outline(surface, canvas.on_screen(area), colour)
            x, y = Rect(self.point, (60, 22)).clamp(AREA).topleft
            draw_text(surface, f"{area.width} × {area.height}", (x + 12, y + 12), colour)  # noqa: RUF001
        elif cell := self.cell:
            box = canvas.on_screen(Rect(cell, (1, 1)))
            code = self._code if self._doing == "stroke" else self.brush
            if self.tool not in ("erase", "pick"):
                ghost = pygame.transform.scale(picture_of(code), box.size)
                ghost.set_alpha(GHOST_OPACITY)
                surface.blit(ghost, box)
            _outline(surface, box, palette.BAD if self.tool == "erase" else palette.WHITE)

    def _draw_frame(self, surface: pygame.Surface) -> None:
        """The level's edge, with a grip in the middle of what shows of each side."""
        frame = self._canvas.on_screen(self.draft.area)
        _outline(surface, frame, palette.EDGE)
        frame, gripped = frame.inflate(GRIP + 1, GRIP + 1), self._edges_gripped()
        x, y = frame.clip(AREA).center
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
        frame, (x, y) = self._canvas.on_screen(self.draft.area), self.point
        if not frame.inflate(2 * GRIP, 2 * GRIP).collidepoint(x, y):
            return 0, 0
        return (x >= frame.right) - (x < frame.left), (y >= frame.bottom) - (y < frame.top)

    def _dragged_area(self) -> Rect:
        if self._doing != "resize":
            return tools.spanned(self._start, self._last).clip(self.draft.area)
        moves = (self._last[0] - self._start[0], self._last[1] - self._start[1])
        return resized(self.draft.area, self._edges, moves)


def resized(area: Rect, edges: tuple[int, int], moves: tuple[int, int]) -> Rect:
    """The area with those edges moved that far, but never to less than one cell."""
    corner, size = [0, 0], list(area.size)
    for axis in (0, 1):
        size[axis] = max(1, size[axis] + edges[axis] * moves[axis])
        corner[axis] = area.size[axis] - size[axis] if edges[axis] < 0 else 0
    return Rect(corner, size)


def picture_of(code: int) -> pygame.Surface:
    return icon(KIND.get(NAMES[code], NAMES[code]))


def _outline(surface: pygame.Surface, box: Rect, colour: Colour) -> None:
    pygame.draw.rect(surface, colour, box.inflate(2, 2).clip(AREA.inflate(4, 4)), 1)
