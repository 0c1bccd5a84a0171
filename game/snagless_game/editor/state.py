"""The state that the editor's parts share: the document, view, tool, brush and selection."""

from pygame import Rect, Surface, Vector2

from snagless_game.app.viewport import Viewport
from snagless_game.editor.document import items
from snagless_game.editor.document.document import Document
from snagless_game.editor.document.draft import Draft
from snagless_game.editor.tools.brushes import BRUSHES, ITEMS
from snagless_game.formats.text.grid import NAMES
from snagless_game.formats.text.settings_writer import EntryId, LevelItem
from snagless_game.level import LiftPath, PointLight, Sign
from snagless_game.tiles import TILE, Cell
from snagless_game.view.actors.signs import WIDTH, NameKeys, sign_picture
from snagless_game.view.areas import Nearby, area_of

ZOOMS = 0.25, 0.5, 1, 2
NOWHERE = -99, -99
GRAB = 5  # screen px from a handle or a light within which a press takes hold of it


class EditorState:
    def __init__(self, document: Document, name_keys: NameKeys) -> None:
        self.document, self.viewport, self.name_keys = document, Viewport(ZOOMS), name_keys
        self.tool, self.brush = "paint", "ground"
        self.shown = {"colliders", "jumps", "trail"}  # and perhaps "lighting"
        self.point = NOWHERE  # the mouse, on the screen
        self.fine = False  # Shift is held, so items snap to pixels
        self.selection: Rect | EntryId | None = None  # cells, or one entry of the settings
        self._index, self._items = Nearby(_reach), list[tuple[EntryId, LevelItem]]()
        self._listed: object = None  # the settings that `_items` was made from

    @property
    def draft(self) -> Draft:
        return self.document.draft

    @property
    def cell(self) -> Cell | None:
        """The level's cell under the mouse, if there is one."""
        row, column = self.viewport.cell_at(self.point)
        is_in_view = self.viewport.area.collidepoint(self.point)
        return (row, column) if is_in_view and self.draft.area.collidepoint(column, row) else None

    @property
    def place(self) -> Vector2:
        """Where the mouse is in tiles, or the nearest place that is in view."""
        return self.viewport.place_at(Rect(self.point, (1, 1)).clamp(self.viewport.area).topleft)

    @property
    def selected_id(self) -> EntryId:
        return self.selection if isinstance(self.selection, EntryId) else EntryId("nothing")

    @property
    def selected_item(self) -> LevelItem | None:
        entry = self.draft.settings.get(self.selected_id)
        return entry if isinstance(entry, LevelItem) else None

    @property
    def has_selection(self) -> bool:
        return isinstance(self.selection, Rect) or self.selection in self.draft.settings

    @property
    def grabs_items(self) -> bool:
        """Whether a press on a sign, block, light or lift takes hold of it, and does not paint."""
        return self.tool == "select" or (self.brush in ITEMS and self.tool != "erase")

    def use(self, tool: str) -> None:
        self.tool = tool
        if tool != "select":
            self.selection = None
        if tool in ("rectangle", "fill", "paint") and self.brush in ITEMS:
            self.brush = "ground"

    def choose(self, brush: str) -> None:
        if brush in ITEMS or self.tool in ("erase", "pick", "select"):
            self.use("paint")
        self.brush, self.selection = brush, None

    def step_brush(self, step: int) -> None:
        self.choose(BRUSHES[(BRUSHES.index(self.brush) + step) % len(BRUSHES)])

    def sample(self) -> None:
        """Take what is under the mouse as the brush."""
        if cell := self.cell:
            self.choose(NAMES[self.draft.grid[cell]])

    def items_in_view(self) -> list[tuple[EntryId, LevelItem]]:
        if self._listed is not self.draft.settings:
            self._listed, self._items = self.draft.settings, [*self.draft.version.items().items()]
        return self._index.within(self._items, self.viewport.view)

    def picture_of(self, sign: Sign) -> Surface:
        is_legible = self.viewport.zoom >= 1 and sign.text.strip()
        return sign_picture(sign.text if is_legible else "sign", self.name_keys)

    def boxes(self, item: LevelItem) -> list[Rect]:
        """Where an item is on the screen. A lift has a box at each point of its path."""
        box = self.viewport.on_screen(items.bounds(item))
        match item:
            case Sign():
                return [self.picture_of(item).get_rect(center=box.topleft)]
            case PointLight():
                return [box.inflate(2 * GRAB, 2 * GRAB)]
            case LiftPath():
                decks = ((x, y, x + item.width, y + items.DECK) for x, y in item.path)
                return [self.viewport.on_screen(deck) for deck in decks]
        return [box]

    def item_under_mouse(self) -> EntryId | None:
        """Of several, the smallest is taken, so that none can hide another."""
        hits = [
            (box.width * box.height, entry_id)
            for entry_id, item in self.items_in_view()
            for box in self.boxes(item)
            if box.inflate(4, 4).collidepoint(self.point)
        ]
        return min(hits)[1] if hits and self.viewport.area.collidepoint(self.point) else None

    def handle_under_mouse(self) -> items.Handle | None:
        item, point_of = self.selected_item, self.viewport.point_of
        handles = items.handles(item) if item else []
        return next((h for h in handles if point_of(h.place).distance_to(self.point) <= GRAB), None)


def _reach(pair: tuple[EntryId, LevelItem]) -> Rect:
    box = items.bounds(pair[1])
    return area_of([box[:2], box[2:]], WIDTH if isinstance(pair[1], Sign) else 2 * TILE)
