"""The rows of the inspector. Each shows one attribute of an entry, and says what a click means."""

import colorsys
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any

import pygame
from pygame import Rect

from snagless_game.app import widgets
from snagless_game.app.widgets.text_box import TextBox, draw_text_field
from snagless_game.formats.text.reader import LIFT_SPEEDS, LIFT_WIDTHS, LIGHT_RADII
from snagless_game.formats.text.settings_writer import Entry, General
from snagless_game.formats.toml_table import hex_colour
from snagless_game.level import Block, LiftPath, PointLight, Sign
from snagless_game.themes import THEMES
from snagless_game.tiles import KINDS, Colour
from snagless_game.tuning import RANGES
from snagless_game.view import palette
from snagless_game.view.font import LINE_HEIGHT, draw_text
from snagless_game.view.surfaces import black

ROW = 13  # px
CONTROL = 56  # px at the right of a row for its slider


@dataclass(frozen=True)
class Field:
    """With no more to it than this, it is a number that is typed."""

    name: str
    height = ROW

    def typed_area(self, row: Rect) -> Rect:
        """Where a click starts typing."""
        return Rect(row.right - CONTROL - 38, row.y, 56, ROW - 1)

    def text(self, value: Any) -> str:
        return f"{value:.8g}"

    def parsed(self, text: str) -> Any:
        """Raises ValueError, with what is wanted."""
        try:
            return float(text.replace(",", "."))
        except ValueError:
            raise ValueError("a number") from None

    def clicked(self, value: Any, row: Rect, point: tuple[int, int], dragging: bool) -> Any:
        return value

    def draw(self, surface: pygame.Surface, row: Rect, value: Any, box: TextBox | None) -> None:
        draw_text(surface, self.name.replace("_", " "), (row.x, row.y + 2), palette.DIM)
        if area := self.typed_area(row):
            draw_text_field(surface, area, box.text if box else self.text(value), box)


@dataclass(frozen=True)
class Slider(Field):
    low: float
    high: float
    step: float = 0.01

    def typed_area(self, row: Rect) -> Rect:
        return Rect(super().typed_area(row).topleft, (35, ROW - 1))

    def parsed(self, text: str) -> float:
        if not self.low <= (value := super().parsed(text)) <= self.high:
            raise ValueError(f"a number from {self.low:g} to {self.high:g}")
        return float(value)

    def clicked(self, value: float, row: Rect, point: tuple[int, int], dragging: bool) -> float:
        if not dragging and point[0] < row.right - CONTROL - 2:
            return value
        wanted = self.low + (self.high - self.low) * (1 - (row.right - point[0]) / CONTROL)
        return min(max(round(round(wanted / self.step) * self.step, 2), self.low), self.high)

    def draw(self, surface: pygame.Surface, row: Rect, value: float, box: TextBox | None) -> None:
        super().draw(surface, row, value, box)
        bar = Rect(row.right - CONTROL, row.y + 3, CONTROL, 6)
        widgets.gauge(surface, bar, (value - self.low) / (self.high - self.low), palette.ACCENT)


@dataclass(frozen=True)
class Choice(Field):
    options: Mapping[Any, str]

    def typed_area(self, row: Rect) -> Rect:
        return Rect(0, 0, 0, 0)

    def clicked(self, value: Any, row: Rect, point: tuple[int, int], dragging: bool) -> Any:
        options, step = list(self.options), -1 if point[0] < row.right - CONTROL - 24 else 1
        return value if dragging else options[(options.index(value) + step) % len(options)]

    def draw(self, surface: pygame.Surface, row: Rect, value: Any, box: TextBox | None) -> None:
        super().draw(surface, row, value, box)
        left, y = row.right - CONTROL - 38, row.y + 2
        draw_text(surface, "←", (left, y), palette.ACCENT)
        draw_text(surface, self.options[value], ((left + row.right) // 2, y), align="centre")
        draw_text(surface, "→", (row.right, y), palette.ACCENT, align="right")


@dataclass(frozen=True)
class Words(Field):
    lines: int = 1

    @property
    def height(self) -> int:  # type: ignore[override]
        return self.lines * LINE_HEIGHT + 3

    def typed_area(self, row: Rect) -> Rect:
        return Rect(row.x + 30, row.y, row.width - 30, row.height - 2)

    def text(self, value: str) -> str:
        return value

    def parsed(self, text: str) -> str:
        return text


@dataclass(frozen=True)
class Tint(Field):
    """Hue runs across its rainbow, and paleness down."""

    height = ROW + 28

    def text(self, value: Colour) -> str:
        return f"#{bytes(value).hex()}"

    def parsed(self, text: str) -> Colour:
        if not (colour := hex_colour(text)):
            raise ValueError("like #ff8040")
        return colour

    def clicked(self, value: Colour, row: Rect, point: tuple[int, int], dragging: bool) -> Colour:
        area = _below_label(row)
        x, y = Rect(point, (1, 1)).clamp(area).move(-area.x, -area.y).topleft
        red, green, blue, _ = _rainbow(area.size).get_at((x, y))
        return (red, green, blue) if dragging or point[1] >= area.top else value

    def draw(self, surface: pygame.Surface, row: Rect, value: Colour, box: TextBox | None) -> None:
        super().draw(surface, row, value, box)
        surface.fill(value, (row.right - 34, row.y + 1, 34, ROW - 3))
        area = surface.blit(_rainbow(_below_label(row).size), _below_label(row))
        hue, saturation, _ = colorsys.rgb_to_hsv(*value)
        spot = area.x + hue * area.width, area.y + (1 - saturation) * area.height
        pygame.draw.circle(surface, palette.INK, spot, 3, 1)


def fields_of(entry: Entry) -> list[Field]:
    place, yes_or_no = [Field("x"), Field("y")], {True: "yes", False: "no"}
    match entry:
        case General():
            themes = Choice("theme", {name: name for name in THEMES})
            return [Words("name"), themes, Slider("ambient", 0, 1, 0.05)]
        case Sign():
            return [Words("text", lines=5), *place]
        case Block():
            kinds = Choice("kind", {kind: kind.name.replace("_", " ") for kind in KINDS[1:]})
            return [kinds, Choice("merge", yes_or_no), *place, Field("width"), Field("height")]
        case PointLight():
            return [Tint("colour"), Slider("radius", *LIGHT_RADII, 0.5), *place]
        case LiftPath():
            sliders = Slider("width", *LIFT_WIDTHS, 1), Slider("speed", *LIFT_SPEEDS, 0.5)
            return [*sliders, Choice("loop", yes_or_no)]
    return [Slider(name, *limits) for name, limits in RANGES.items()]


def _below_label(row: Rect) -> Rect:
    return Rect(row.x, row.y + ROW + 1, row.width, row.height - ROW - 4)


@cache
def _rainbow(size: tuple[int, int]) -> pygame.Surface:
    corners = black((7, 2))  # the six pure hues and red again, over white
    corners.fill(palette.WHITE)
    for x in range(7):
        corners.set_at((x, 0), [round(255 * n) for n in colorsys.hsv_to_rgb(x / 6 % 1, 1, 1)])
    return pygame.transform.smoothscale(corners, size)
