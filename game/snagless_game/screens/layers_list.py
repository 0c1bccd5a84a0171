"""The layers panel's list: a row for each layer and each sort of item, with its meaning."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache

import pygame

from snagless_game.app import widgets
from snagless_game.formats.maps.assemble import ImportedRoom
from snagless_game.formats.maps.classification import ClassifiedLayer, Verdict, spoken
from snagless_game.formats.maps.names import GROUND, IGNORE, MEANINGS
from snagless_game.formats.maps.overrides import name_within
from snagless_game.tiles import KIND, Colour
from snagless_game.view import palette
from snagless_game.view.font import LINE_HEIGHT, draw_text, text_width, wrap
from snagless_game.view.surfaces import blank
from snagless_game.view.terrain.map_art import thumbnail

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
    name: str  # what the side file calls it
    label: str
    source: ClassifiedLayer
    indices: list[int]
    children: list["Row"]
    is_child: bool = False

    @cached_property
    def count(self) -> int:
        return self.source.count(self.indices)

    @cached_property
    def verdicts(self) -> list[Verdict]:
        """Those of its items, the commonest first."""
        counts = Counter[Verdict]()
        for index in self.indices:
            counts[self.source.items[index]] += self.source.counts[index]
        return [verdict for verdict, _ in counts.most_common()]

    @cached_property
    def meaning(self) -> str | None:
        """None if its items differ."""
        meanings = {verdict.meaning for verdict in self.verdicts}
        return meanings.pop() if len(meanings) == 1 else None

    @cached_property
    def picture(self) -> pygame.Surface:
        """Of its commonest item; or else that item's colour in the editor, or an empty frame."""
        item = self.source.layer.items[max(self.indices, key=self.source.counts.__getitem__)]
        if picture := item.picture and thumbnail(item.picture, PICTURE):
            return picture
        swatch = blank((PICTURE - 4, PICTURE - 4))
        if item.colour:
            swatch.fill([round(255 * share) for share in item.colour[:3]])
        pygame.draw.rect(swatch, palette.DIM, swatch.get_rect(), 1)
        return swatch


def rows_of(room: ImportedRoom) -> Iterator[Row]:
    """A row for each layer that holds anything, the frontmost first."""
    for source in reversed(room.layers):
        layer, sorts = source.layer, source.sorts()
        parts = [
            Row(name_within(layer, s), s, source, found, [], True) for s, found in sorts.items()
        ]
        parts.sort(key=lambda row: -row.count)
        indices = [index for row in parts for index in row.indices]
        if len(parts) == 1 and not source.is_painted:
            item = layer.items[indices[0]]
            label = f"{layer.name}: {parts[0].label}" if item.names else layer.name
            yield Row(parts[0].name, label, source, indices, [])
        elif parts:
            yield Row(layer.name, layer.name, source, indices, parts * (len(parts) > 1))


class LayerList:
    """Under the rows come the notes: the start, and whatever is left out of the map."""

    def __init__(self) -> None:
        self.area = pygame.Rect(0, 0, 0, 0)
        self.rows: list[Row] = []  # those that are not folded away
        self._layers: list[Row] = []
        self._notes: list[str] = []
        self._toggled: set[str] = set()  # tiles start folded away, and values and objects do not
        self._scrolled = 0  # px

    def show(self, room: ImportedRoom, notes: list[str]) -> None:
        self._layers, self._notes = list(rows_of(room)), notes[:MOST_NOTES]
        self._unfold()

    def toggle(self, row: Row) -> None:
        self._toggled ^= {row.name}
        self._unfold()

    def reveal(self, source: ClassifiedLayer, index: int) -> Row:
        """The row for that item, unfolded and scrolled into view."""
        row = next(row for row in self._layers if row.source is source)
        if row.children and not self._is_open(row):
            self.toggle(row)
        row = next((child for child in row.children if index in child.indices), row)
        self.scroll_to(row)
        return row

    def named_in(self, doubt: str) -> Row | None:
        """The row of the tile, value, object or layer that a doubt is about."""
        for row in self._layers:
            where = f"layer '{row.source.layer.name}'"
            for child in row.children:
                if f"'{child.label}' in {where}" in doubt or f" {child.label} was " in doubt:
                    return self.reveal(row.source, child.indices[0])
        return next((r for r in self._layers if f"layer '{r.source.layer.name}'" in doubt), None)

    def scroll_to(self, row: Row) -> None:
        top = self.rows.index(row) * ROW
        self._scrolled = min(max(self._scrolled, top + ROW - self.area.height), top)

    def scroll(self, pixels: int) -> None:
        self._scrolled = max(min(self._scrolled + pixels, self._height - self.area.height), 0)

    def at(self, pixel: tuple[int, int] | None) -> tuple[Row | None, str]:
        """The row under a pixel of the screen, and the meaning or MORE if it is on a button."""
        if not pixel or not self.area.collidepoint(pixel):
            return None, ""
        index = (pixel[1] - self.area.y + self._scrolled) // ROW
        if index >= len(self.rows):
            return None, ""
        under = (name for name, box in self.buttons(index).items() if box.collidepoint(pixel))
        return self.rows[index], next(under, "")

    def buttons(self, index: int) -> dict[str, pygame.Rect]:
        top = self.area.y + index * ROW - self._scrolled
        left = self.area.right - 6 - len(ICONS) * BUTTON
        boxes = {m: pygame.Rect(left + n * BUTTON, top, BUTTON, ROW) for n, m in enumerate(ICONS)}
        return {**boxes, MORE: pygame.Rect(left - WORD - 2, top, WORD, ROW)}

    def draw(self, surface: pygame.Surface, current: Row | None, button: str) -> None:
        """`button` is the one that the pointer is on, in the current row."""
        area = self.area
        self.scroll(0)
        surface.set_clip(area)
        first = self._scrolled // ROW
        for index, row in enumerate(self.rows[first : first + area.height // ROW + 2], first):
            self._draw_row(surface, index, row is current, button)
        y = area.y + len(self.rows) * ROW - self._scrolled + 8
        for number, line in enumerate(self._note_lines):
            if area.top - LINE_HEIGHT < y < area.bottom:
                draw_text(surface, line, (area.x + 6, y), palette.DIM if number else palette.ACCENT)
            y += LINE_HEIGHT
        surface.set_clip(None)
        if self._height > area.height:
            track = pygame.Rect(area.right - 3, area.y, 2, area.height)
            widgets.scroll_bar(surface, track, self._scrolled / self._height, area.h / self._height)

    @property
    def _note_lines(self) -> tuple[str, ...]:
        return _wrapped(tuple(self._notes), self.area.width - 20)

    @property
    def _height(self) -> int:
        return len(self.rows) * ROW + len(self._note_lines) * LINE_HEIGHT + 10

    def _is_open(self, row: Row) -> bool:
        return row.source.is_painted == (row.name in self._toggled)

    def _unfold(self) -> None:
        self.rows = [
            shown for row in self._layers for shown in (row, *row.children * self._is_open(row))
        ]

    def _draw_row(self, surface: pygame.Surface, index: int, is_current: bool, button: str) -> None:
        row, buttons = self.rows[index], self.buttons(index)
        top, x = buttons[MORE].top, self.area.x + 12 + INDENT * self.rows[index].is_child
        if is_current:
            surface.fill(palette.PANEL, (self.area.x, top, self.area.width, ROW))
        if not row.is_child:
            surface.fill(palette.PANEL, (self.area.x, top, self.area.width, 1))
        if row.children:
            corners = ((0, 1), (6, 1), (3, 4)) if self._is_open(row) else ((2, -1), (2, 5), (5, 2))
            pygame.draw.polygon(
                surface, palette.DIM, [(x - 9 + a, top + 8 + b) for a, b in corners]
            )
        surface.blit(row.picture, row.picture.get_rect(center=(x + PICTURE // 2, top + ROW // 2)))
        x += PICTURE + 4
        colour = palette.DIM if row.meaning == IGNORE and not is_current else palette.TEXT
        draw_text(
            surface, widgets.clipped(row.label, buttons[MORE].x - x - 2), (x, top + 7), colour
        )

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


class MeaningMenu:
    """Every meaning, as a table of words beside a row."""

    GUESS = "guess"
    WORDS = (*dict.fromkeys(map(spoken, MEANINGS.values())), GUESS)
    COLUMNS, HEIGHT = 3, 14

    def __init__(self, row: Row, near: pygame.Rect, within: pygame.Rect) -> None:
        self.row = row
        width, rows = max(map(text_width, self.WORDS)) + 8, -(-len(self.WORDS) // self.COLUMNS)
        self.box = pygame.Rect(0, near.bottom, self.COLUMNS * width + 8, rows * self.HEIGHT + 8)
        self.box.right = within.right - 4
        self.box.clamp_ip(within)
        self.words = {
            word: pygame.Rect(n // rows * width, n % rows * self.HEIGHT, width, self.HEIGHT).move(
                self.box.x + 4, self.box.y + 4
            )
            for n, word in enumerate(self.WORDS)
        }

    def at(self, pixel: tuple[int, int] | None) -> str:
        return next((w for w, box in self.words.items() if pixel and box.collidepoint(pixel)), "")

    def draw(self, surface: pygame.Surface, pointer: tuple[int, int] | None) -> None:
        surface.fill(palette.INK, self.box)
        widgets.panel(surface, self.box, palette.DIM)
        for word, box in self.words.items():
            meaning = MEANINGS.get(word)
            if word == self.at(pointer) or (meaning and meaning == self.row.meaning):
                pygame.draw.rect(surface, palette.EDGE, box, border_radius=2)
            colour = colour_of(meaning) if meaning else palette.TEXT
            draw_text(surface, word.replace("_", " "), (box.x + 4, box.y + 3), colour)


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
