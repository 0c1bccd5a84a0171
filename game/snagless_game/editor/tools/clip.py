"""A clip: a rectangle of a level, to be moved, mirrored, or carried on the clipboard."""

from dataclasses import dataclass, replace

import numpy as np
from pygame import Rect

from snagless_game.alignment import Shift
from snagless_game.editor.document import items
from snagless_game.editor.document.draft import Draft, new_id, slices
from snagless_game.editor.tools.cells import cells_of
from snagless_game.formats.text.grid import NAMES, SPAWN, grid_of, rows_of
from snagless_game.formats.text.reader import parse, split
from snagless_game.formats.text.settings_writer import EntryId, LevelItem, settings_of
from snagless_game.formats.text.writer import rewrite
from snagless_game.level import Block, LevelError, LiftPath
from snagless_game.tiles import EMPTY, KINDS, Cells, mirrored


@dataclass(frozen=True, eq=False)
class Clip:
    grid: Cells
    items: dict[EntryId, LevelItem]  # measured from the clip's corner
    has_cells: bool = True  # if not, the grid only gives its size

    @classmethod
    def copied(cls, draft: Draft, area: Rect) -> "Clip":
        """The area's cells, and the items whose centres are in it."""
        inside = {
            entry_id: items.moved(item, -area.x, -area.y)
            for entry_id, item in draft.version.items().items()
            if area.collidepoint(np.floor(items.centre(item)).tolist())
        }
        return cls(draft.grid[slices(area)].copy(), inside)

    @classmethod
    def of_item(cls, entry_id: EntryId, item: LevelItem) -> tuple["Clip", Shift]:
        """One item without the cells under it, and where its corner was."""
        box = items.bounds(item)
        low, high = np.floor(box[:2]).astype(int), np.ceil(box[2:]).astype(int)
        (x, y), grid = low.tolist(), np.zeros(np.maximum(high - low, 1)[::-1], np.uint8)
        return cls(grid, {entry_id: items.moved(item, -x, -y)}, has_cells=False), (x, y)

    @classmethod
    def parsed(cls, text: str) -> "Clip":
        """Read any text that would load as a level. If it has only items, it pastes no cells."""
        try:
            settings, grid = settings_of(parse(text)), grid_of(split(text).rows)
        except LevelError as error:
            raise LevelError("", f"the clipboard holds no level text: {error.cause}") from error
        found = {id_: item for id_, item in settings.items() if isinstance(item, LevelItem)}
        return cls(grid, found, has_cells=bool(grid.any() or not found))

    @property
    def size(self) -> tuple[int, int]:
        return self.grid.shape[1], self.grid.shape[0]

    def text(self) -> str:
        return rewrite("\n".join([*rows_of(self.grid), ""]), self.grid, (0, 0), {}, self.items)

    def mirrored(self, down: bool) -> "Clip":
        """Swap left and right or, with `down`, top and bottom. Slopes, belts and spikes turn."""
        turned = [mirrored(kind, not down, down).code for kind in KINDS]
        codes = np.array([*turned, *range(len(KINDS), len(NAMES))], np.uint8)
        return Clip(
            codes[self.grid[::-1] if down else self.grid[:, ::-1]],
            {id_: _mirrored_item(item, down, self.size[down]) for id_, item in self.items.items()},
            self.has_cells,
        )

    def erase(self, draft: Draft, corner: Shift) -> None:
        """Take it out of the draft that it was copied from."""
        if self.has_cells:
            draft.paint(cells_of(Rect(corner, self.size)), EMPTY.code)
        draft.update(dict.fromkeys(self.items))

    def stamp(self, draft: Draft, corner: Shift, is_copy: bool) -> None:
        """Put it down. A copy adds new items, and leaves the level's spawn where it is."""
        codes = self.grid.flatten()
        if is_copy and draft.has_spawn:
            codes[codes == SPAWN] = EMPTY.code
        if self.has_cells:
            draft.paint(cells_of(Rect(corner, self.size)), codes)
        placed = [(id_, items.moved(item, *corner)) for id_, item in sorted(self.items.items())]
        draft.update({new_id(item) if is_copy else id_: item for id_, item in placed})


def _mirrored_item(item: LevelItem, down: bool, size: int) -> LevelItem:
    axis = int(down)
    if isinstance(item, LiftPath):  # upside down, its deck keeps to the top of a row
        path = np.array(item.path, float)
        path[:, axis] = size - (1 if down else item.width) - path[:, axis]
        return replace(item, path=tuple(map(tuple, path.round(10).tolist())))
    if isinstance(item, Block):
        item = replace(item, kind=mirrored(item.kind, not down, down))
    offset = size - 2 * items.centre(item)[axis]
    return items.moved(item, 0, offset) if down else items.moved(item, offset, 0)
