"""The layers panel's list: a row for each layer and each sort within it, with its meaning."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache

import pygame

from snagless_game.app import widgets
from snagless_game.app.widgets.scrolling import Scrolling
from snagless_game.formats.maps.building.room import ImportedRoom
from snagless_game.formats.maps.guessing.verdicts import (
    Doubt,
    JudgedLayer,
    Verdict,
    name_within,
    spoken,
)
from snagless_game.formats.maps.names import GROUND, IGNORE
from snagless_game.tiles import KIND, Colour
from snagless_game.view import palette
from snagless_game.view.font import LINE_HEIGHT, draw_text, wrap
from snagless_game.view.surfaces import blank
from snagless_game.view.terrain.map_art_stamps import thumbnail

ROW, PICTURE, BUTTON, INDENT, WORD = 20, 16, 15, 10, 58  # px
MOST_NOTES = 60
ICONS = {  # the meanings that are one click away
    GROUND: "####### ####### ####### ####### ####### ####### #######",
    "platform": "####### ....... ...#... ..###.. .#.#.#. ...#... ...#...",
    "ladder": ".#...#. .#####. .#...#. .#####. .#...#. .#####. .#...#.",
    "lava": "....... .#...#. .#...#. ###.### ###.### ####### #######",
    IGNORE: "#.....# .#...#. ..#.#.. ...#... ..#.#.. .#...#. #.....#",
}
MORE = "more"  # the button that lists every meaning


def colour_of(meaning: str) -> Colour:
    if meaning == IGNORE:
        return palette.DIM
    return KIND[meaning].colour if meaning in KIND else palette.ACCENT


@dataclass(eq=False)
class Row:
    """A layer, or one sort of feature within it. `indices` are those of its features."""

    name: str  # what the side file calls it
    label: str
    judged: JudgedLayer
    indices: list[int]
    children: list["Row"]
    is_child: bool = False

    def clipped(self, width: int) -> str:
        """As much of its label as fits. A tile keeps the end, which has its number."""
        is_tile = self.is_child and self.judged.layer.is_painted
        return widgets.clipped(self.label, width, keep_end=is_tile)

    @cached_property
    def count(self) -> int:
        return self.judged.layer.count(self.indices)

    @cached_property
    def verdicts(self) -> list[Verdict]:
        """The verdicts on its features, the commonest first."""
        counts = Counter[Verdict]()
        for index in self.indices:
            counts[self.judged.verdicts[index]] += self.judged.layer.counts[index]
        return [verdict for verdict, _ in counts.most_common()]

    @cached_property
    def meaning(self) -> str | None:
        """The meaning that all its features have, or None if they differ."""
        meanings = {verdict.meaning for verdict in self.verdicts}
        return meanings.pop() if len(meanings) == 1 else None

    @cached_property
    def has_shapes(self) -> bool:
        """Whether any of its tiles has a collision shape of its own."""
        layer = self.judged.layer
        features = (layer.features[index] for index in self.indices)
        return any(each.outlines if layer.is_grid else each.frame for each in features)

    @property
    def is_whole(self) -> bool:
        """Whether the user has set those shapes aside."""
        return self.judged.whole_tiles.issuperset(self.indices)

    @cached_property
    def picture(self) -> pygame.Surface:
        """The picture of its commonest feature, or else that feature's colour in its editor."""
        layer = self.judged.layer
        feature = layer.features[max(self.indices, key=layer.counts.__getitem__)]
        if picture := feature.picture and thumbnail(feature.picture, PICTURE):
            return picture
        swatch = blank((PICTURE - 4, PICTURE - 4))
        if feature.colour:
            swatch.fill([round(255 * share) for share in feature.colour[:3]])
        pygame.draw.rect(swatch, palette.DIM, swatch.get_rect(), 1)
        return swatch


def rows_of(room: ImportedRoom) -> Iterator[Row]:
    """A row for each layer that holds anything, the frontmost first."""
    for judged in reversed(room.layers):
        layer, sorts = judged.layer, judged.sorts()
        parts = [
            Row(name_within(layer, s), s, judged, found, [], True) for s, found in sorts.items()
        ]
        parts.sort(key=lambda row: -row.count)
        indices = [index for row in parts for index in row.indices]
        if len(parts) == 1 and not judged.layer.is_painted:
            feature = layer.features[indices[0]]
            label = f"{layer.name}: {parts[0].label}" if feature.names else layer.name
            yield Row(parts[0].name, label, judged, indices, [])
        elif parts:
            yield Row(layer.name, layer.name, judged, indices, parts if len(parts) > 1 else [])


class LayerList:
    """The rows, and under them notes on the start and on whatever is left out of the map."""

    def __init__(self) -> None:
        self.scrolling = Scrolling(ROW)
        self.rows: list[Row] = []  # those that are not folded away
        self._layers: list[Row] = []
        self._notes: list[str] = []
        self._toggled: set[str] = set()  # layers that the user has folded or unfolded

    def show(self, room: ImportedRoom, notes: list[str]) -> None:
        self._layers, self._notes = list(rows_of(room)), notes[:MOST_NOTES]
        self._unfold()

    def toggle(self, row: Row) -> None:
        self._toggled ^= {row.name}
        self._unfold()

    def row_of(self, judged: JudgedLayer, index: int) -> Row:
        """The row for one feature, which is unfolded if need be."""
        row = next(row for row in self._layers if row.judged is judged)
        if row.children and not self._is_open(row):
            self.toggle(row)
        return next((child for child in row.children if index in child.indices), row)

    def subject_of(self, doubt: Doubt) -> Row | None:
        row = next((row for row in self._layers if row.judged.layer.name == doubt.layer), None)
        for child in row.children if row else ():
            if child.label == doubt.sort:
                return self.row_of(child.judged, child.indices[0])
        return row

    def place(self, area: pygame.Rect) -> None:
        self.scrolling.area = area
        self.scrolling.height = len(self.rows) * ROW + len(self._note_lines) * LINE_HEIGHT + 10

    def at(self, pixel: tuple[int, int] | None) -> tuple[Row | None, str]:
        """The row under a pixel of the screen, and the meaning or MORE if it is on a button."""
        index = self.scrolling.index_at(pixel)
        if not pixel or index is None or index >= len(self.rows):
            return None, ""
        under = (name for name, box in self.buttons(index).items() if box.collidepoint(pixel))
        return self.rows[index], next(under, "")

    def buttons(self, index: int) -> dict[str, pygame.Rect]:
        top = self.scrolling.row(index).top
        left = self.scrolling.area.right - 6 - len(ICONS) * BUTTON
        boxes = {m: pygame.Rect(left + n * BUTTON, top, BUTTON, ROW) for n, m in enumerate(ICONS)}
        return {**boxes, MORE: pygame.Rect(left - WORD - 2, top, WORD, ROW)}

    def draw(self, surface: pygame.Surface, current: Row | None, button: str) -> None:
        """`button` is the one that the pointer is on, in the current row."""
        area = self.scrolling.area
        surface.set_clip(area)
        for index in self.scrolling.visible(len(self.rows)):
            self._draw_row(surface, index, self.rows[index] is current, button)
        y = self.scrolling.row(len(self.rows)).top + 8
        for number, line in enumerate(self._note_lines):
            if area.top - LINE_HEIGHT < y < area.bottom:
                draw_text(surface, line, (area.x + 6, y), palette.DIM if number else palette.ACCENT)
            y += LINE_HEIGHT
        surface.set_clip(None)
        self.scrolling.draw_bar(surface)

    @property
    def _note_lines(self) -> tuple[str, ...]:
        return _wrapped(tuple(self._notes), self.scrolling.area.width - 20)

    def _is_open(self, row: Row) -> bool:
        """A layer of tiles starts folded, and one of values or objects starts open."""
        return row.judged.layer.is_painted == (row.name in self._toggled)

    def _unfold(self) -> None:
        self.rows = []
        for row in self._layers:
            self.rows += [row, *row.children] if self._is_open(row) else [row]
        self.place(self.scrolling.area)

    def _draw_row(self, surface: pygame.Surface, index: int, is_current: bool, button: str) -> None:
        row, buttons = self.rows[index], self.buttons(index)
        area = self.scrolling.row(index)
        top, x = area.top, area.x + 12 + INDENT * row.is_child
        if is_current:
            surface.fill(palette.PANEL, area)
        if not row.is_child:
            surface.fill(palette.PANEL, (area.topleft, (area.width, 1)))
        if row.children:
            corners = ((0, 1), (6, 1), (3, 4)) if self._is_open(row) else ((2, -1), (2, 5), (5, 2))
            arrow = [(x - 9 + across, top + 8 + down) for across, down in corners]
            pygame.draw.polygon(surface, palette.DIM, arrow)
        surface.blit(row.picture, row.picture.get_rect(center=(x + PICTURE // 2, top + ROW // 2)))
        x += PICTURE + 4
        colour = palette.DIM if row.meaning == IGNORE and not is_current else palette.TEXT
        draw_text(surface, row.clipped(buttons[MORE].x - x - 2), (x, top + 7), colour)

        for name, box in buttons.items():
            box, is_under = box.inflate(-2, -6), is_current and name == button
            is_on = name == row.meaning
            if is_on or is_current:
                fill = colour_of(name) if is_on and name != IGNORE else palette.EDGE
                pygame.draw.rect(surface, fill if is_on else palette.INK, box, border_radius=2)
            if is_under:
                pygame.draw.rect(surface, palette.TEXT, box, 1, border_radius=2)
            if name == MORE:
                meaning = button if is_current and button in ICONS else row.meaning  # a preview
                word = spoken(meaning).replace("_", " ") if meaning else "mixed"
                tint = colour_of(meaning) if meaning else palette.TEXT
                word = widgets.clipped(word, box.width - 4)
                draw_text(surface, word, (box.centerx, top + 7), tint, align="centre")
                continue
            tint = colour_of(name) if is_current else palette.EDGE
            tint = (palette.TEXT if name == IGNORE else palette.INK) if is_on else tint
            surface.blit(icon := _icon(name, tint), icon.get_rect(center=box.center))


@lru_cache(maxsize=4)
def _wrapped(notes: tuple[str, ...], width: int) -> tuple[str, ...]:
    lines = [
        ("  " if number else "· ") + line
        for note in notes
        for number, line in enumerate(wrap(note[:400], width))
    ]
    return ("Notes, and what is left out", *lines)


@cache
def _icon(meaning: str, colour: Colour) -> pygame.Surface:
    rows = ICONS[meaning].split()
    icon = blank((len(rows), len(rows)))
    for y, row in enumerate(rows):
        for x in (x for x, glyph in enumerate(row) if glyph == "#"):
            icon.set_at((x, y), colour)
    return icon
