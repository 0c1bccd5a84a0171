"""A rectangle lifted out of a level, to be moved, mirrored, or carried on the clipboard."""

from dataclasses import dataclass, replace

import numpy as np
from pygame import Rect

from snagless_game.artwork import Flips
from snagless_game.editor.document import items
from snagless_game.editor.document.draft import SPAWN, Draft, slices
from snagless_game.editor.tools import cells as tools
from snagless_game.formats.maps.collision_shapes import mirrored
from snagless_game.formats.text.reader import parse
from snagless_game.formats.text.settings_writer import EntryId, LevelItem, settings_of
from snagless_game.formats.text.writer import NAMES, grid_of, rewrite, rows_of
from snagless_game.level import Block, LevelError, LiftPath
from snagless_game.sim.grid import Cell
from snagless_game.tiles import EMPTY, KINDS, Cells, Kind


@dataclass(frozen=True, eq=False)
class Clip:
    grid: Cells
    items: dict[EntryId, LevelItem]  # measured from the clip's corner
    has_cells: bool = True  # if not, the grid only gives its size

    @classmethod
    def copied(cls, draft: Draft, area: Rect) -> "Clip":
        """The area's cells, and the items whose centres are in it."""
        inside = {
            key: items.moved(item, -area.x, -area.y)
            for key, item in draft.items().items()
            if area.collidepoint(np.floor(items.centre(item)).tolist())
        }
        return cls(draft.grid[slices(area)].copy(), inside)

    @classmethod
    def of_items(cls, chosen: dict[EntryId, LevelItem]) -> tuple["Clip", Cell]:
        """The items alone, and the corner that they had."""
        boxes = np.array([items.bounds(item) for item in chosen.values()])
        low, high = np.floor(boxes[:, :2].min(axis=0)), np.ceil(boxes[:, 2:].max(axis=0))
        (x, y), size = low.astype(int).tolist(), np.maximum(high - low, 1).astype(int)
        shifted = {key: items.moved(item, -x, -y) for key, item in chosen.items()}
        return cls(np.zeros(size[::-1], np.uint8), shifted, has_cells=False), (x, y)

    @classmethod
    def parsed(cls, text: str) -> "Clip":
        """From any text that would load as a level. Items over an empty grid come alone."""
        try:
            settings, grid = settings_of(parse(text)), grid_of(text)
        except LevelError as error:
            raise LevelError("", f"the clipboard holds no level text: {error.cause}") from error
        found = {key: item for key, item in settings.items() if isinstance(item, LevelItem)}
        return cls(grid, found, has_cells=bool(grid.any() or not found))

    @property
    def size(self) -> tuple[int, int]:
        return self.grid.shape[1], self.grid.shape[0]

    def text(self) -> str:
        return rewrite("\n".join([*rows_of(self.grid), ""]), self.grid, (0, 0), {}, self.items)

    def mirrored(self, axis: int) -> "Clip":
        """Left for right along axis 0, upside down along 1. Slopes, belts and spikes turn round."""
        turned = [_mirrored_kind(kind, axis).code for kind in KINDS]
        codes = np.array([*turned, *range(len(KINDS), len(NAMES))], np.uint8)
        return Clip(
            codes[np.flip(self.grid, 1 - axis)],
            {key: _mirrored_item(item, axis, self.size[axis]) for key, item in self.items.items()},
            self.has_cells,
        )

    def erase(self, draft: Draft, corner: Cell) -> None:
        """Take it out of the draft that it was copied from."""
        if self.has_cells:
            draft.paint(tools.cells_of(Rect(corner, self.size)), EMPTY.code)
        for key in self.items:
            draft.set(key, None)

    def stamp(self, draft: Draft, corner: Cell, is_copy: bool) -> None:
        """A copy's items are new ones, and it does not take the level's spawn away."""
        codes = self.grid.T.flatten()
        if is_copy and draft.has_spawn:
            codes[codes == SPAWN] = EMPTY.code
        if self.has_cells:
            draft.paint(tools.cells_of(Rect(corner, self.size)), codes)
        for key, item in sorted(self.items.items()):
            placed = items.moved(item, *corner)
            draft.add(placed) if is_copy else draft.set(key, placed)


def _mirrored_kind(kind: Kind, axis: int) -> Kind:
    """There are no ceiling slopes, so upside down a slope only leans the other way."""
    return mirrored(kind, Flips.VERTICAL if axis and not kind.rise else Flips.HORIZONTAL)


def _mirrored_item(item: LevelItem, axis: int, size: int) -> LevelItem:
    if isinstance(item, LiftPath):  # upside down, its deck keeps to the top of a row
        path = np.array(item.path, float)
        path[:, axis] = size - (1 if axis else item.width) - path[:, axis]
        return replace(item, path=tuple(map(tuple, path.round(10).tolist())))
    if isinstance(item, Block):
        item = replace(item, kind=_mirrored_kind(item.kind, axis))
    way = size - 2 * items.centre(item)[axis]
    return items.moved(item, way * (1 - axis), way * axis)
