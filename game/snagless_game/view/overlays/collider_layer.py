"""The terrain's colliders as a see-through layer, for play, the editor and the layers panel."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import product
from math import dist
from weakref import ref

import pygame

from snagless_game.colliders.pieces import ColliderShape
from snagless_game.colliders.seams import exposed_seams
from snagless_game.sim.terrain import Terrain
from snagless_game.tiles import Colour, Point
from snagless_game.view import palette
from snagless_game.view.overlays.diagram import Lens, Style, coloured, draw_seams, draw_shapes
from snagless_game.view.surfaces import blank

SIDE = 96  # px; the layer is drawn and kept in squares of this size
MARGIN = 0.5  # tiles read round a square, because a seam's mark may reach in from there
VEIL = 50  # opacity, of 255, of the shade that makes pale edges show on pale tiles
# A frame may do only so much work, counted in shapes looked up. Other squares wait for the next.
WORK_TO_FILL = 8_000  # while some square is still missing
WORK_TO_UPDATE = 400  # once all are there
WORK_TO_DRAW_A_SHAPE = 3


@dataclass
class _Square:
    revision: int  # of the terrain, when the square was last known to be right
    shapes: set[tuple[ColliderShape, Colour]]
    picture: pygame.Surface
    styles: set[Style]


class ColliderLayer:
    """Keeps the squares that are in view, and redraws one only when its shapes have changed."""

    def __init__(self, colliders: bool = True, seams: bool = False) -> None:
        self.colliders, self.seams = colliders, seams
        self._terrain: Callable[[], Terrain | None] = lambda: None
        self._scale = 0.0
        self._squares: dict[tuple[int, int], _Square] = {}  # by their corners, in zoomed px

    @property
    def styles(self) -> set[Style]:
        """The colours that are in view, for a legend."""
        return {style for square in self._squares.values() for style in square.styles}

    def draw(
        self, surface: pygame.Surface, terrain: Terrain, lens: Lens, focus: Point | None = None
    ) -> None:
        """Draw over the whole surface. Squares near `focus`, a pixel on it, are updated first."""
        if terrain is not self._terrain() or lens.scale != self._scale:
            self._terrain, self._scale, self._squares = ref(terrain), lens.scale, {}
        left, top = round(lens.left * lens.scale), round(lens.top * lens.scale)
        view = surface.get_clip().move(left, top)
        xs = range(view.left - view.left % SIDE, view.right, SIDE)
        corners = list(product(xs, range(view.top - view.top % SIDE, view.bottom, SIDE)))
        self._squares = {at: self._squares[at] for at in corners if at in self._squares}

        x, y = (focus[0] + left, focus[1] + top) if focus else view.center
        work = WORK_TO_UPDATE if len(self._squares) == len(corners) else WORK_TO_FILL
        for corner in sorted(corners, key=lambda at: dist(at, (x - SIDE / 2, y - SIDE / 2))):
            if work > 0:
                work -= self._update(terrain, corner)
        for (x, y), square in self._squares.items():
            surface.blit(square.picture, (x - left, y - top))

    def _update(self, terrain: Terrain, corner: tuple[int, int]) -> int:
        """Bring one square up to date, and return the work that this took."""
        old = self._squares.get(corner)
        if old and old.revision == terrain.revision:
            return 0
        # A merged shape can change far from the cell that was edited, so every square is checked.
        lens = Lens(self._scale, corner[0] / self._scale, corner[1] / self._scale)
        left, top, side = lens.left - MARGIN, lens.top - MARGIN, SIDE / lens.scale + 2 * MARGIN
        colliders = terrain.colliders_in(left, top, left + side, top + side)
        shapes = coloured(colliders)
        if old and old.shapes == set(shapes):
            old.revision = terrain.revision
            return 1 + len(shapes)

        picture = blank((SIDE, SIDE))
        if self.colliders:
            picture.fill((*palette.INK, VEIL))
            draw_shapes(picture, shapes, lens)
        if self.seams:
            draw_seams(picture, exposed_seams(colliders).tolist(), lens)
        styles = {Style(colour, shape.sensor) for shape, colour in shapes}
        self._squares[corner] = _Square(terrain.revision, set(shapes), picture, styles)
        return WORK_TO_DRAW_A_SHAPE * (1 + len(shapes))
