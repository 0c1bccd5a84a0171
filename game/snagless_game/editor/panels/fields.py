"""The rows of a panel. Each shows one attribute of an entry, and says what a click on it means."""

import colorsys
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any

import pygame
from pygame import Rect

from snagless_game.app.widgets.slider import Slider
from snagless_game.formats.text.reader import LIFT_SPEEDS, LIFT_WIDTHS, LIGHT_RADII
from snagless_game.formats.text.settings_writer import General, LevelEntry, colour_text
from snagless_game.formats.toml_table import hex_colour
from snagless_game.level import Block, LevelError, LiftPath, PointLight, Sign
from snagless_game.themes import THEMES
from snagless_game.tiles import KINDS, Colour
from snagless_game.tuning import RANGES
from snagless_game.view import palette
from snagless_game.view.font import LINE_HEIGHT, draw_text
from snagless_game.view.surfaces import black

ROW = 13  # px
BAR = 56  # px, for a slider at the right of a row
VALUE = BAR + 38  # px from the right of a row to where its value begins


@dataclass(frozen=True)
class Field:
    """A number that is typed. The other kinds of field build on this one."""

    name: str
    height = ROW

    def typed_area(self, row: Rect) -> Rect:
        """Where a click starts typing."""
        return Rect(row.right - VALUE, row.y, BAR, ROW - 1)

    def control(self, row: Rect) -> Rect:
        """Where a click or a drag changes the value."""
        return Rect(0, 0, 0, 0)

    def text(self, value: Any) -> str:
        return f"{value:.8g}"

    def parsed(self, text: str) -> Any:
        """Turn typed text into a value, or raise a LevelError that says what is wanted."""
        try:
            return float(text.replace(",", "."))
        except ValueError:
            raise LevelError("", f"'{self.name}' must be a number") from None

    def clicked(self, value: Any, control: Rect, point: tuple[int, int]) -> Any:
        return value

    def draw(self, surface: pygame.Surface, control: Rect, value: Any) -> None:
        """Draw the control."""


@dataclass(frozen=True)
class SliderField(Field):
    """A number with a slider."""

    slider: Slider

    def typed_area(self, row: Rect) -> Rect:
        return Rect(row.right - VALUE, row.y, VALUE - BAR - 3, ROW - 1)

    def control(self, row: Rect) -> Rect:
        return Rect(row.right - BAR, row.y, BAR, ROW)

    def parsed(self, text: str) -> float:
        low, high, _ = self.slider
        if not low <= (value := super().parsed(text)) <= high:
            raise LevelError("", f"'{self.name}' must be a number from {low:g} to {high:g}")
        return float(value)

    def clicked(self, value: float, control: Rect, point: tuple[int, int]) -> float:
        return self.slider.value_at(control, point[0])

    def draw(self, surface: pygame.Surface, control: Rect, value: float) -> None:
        self.slider.draw(surface, control.inflate(0, -7), value)


@dataclass(frozen=True)
class ChoiceField(Field):
    """One of several options, with an arrow at each side."""

    options: Mapping[Any, str]  # the label of each value

    def typed_area(self, row: Rect) -> Rect:
        return Rect(0, 0, 0, 0)

    def control(self, row: Rect) -> Rect:
        return Rect(row.right - VALUE, row.y, VALUE, ROW)

    def clicked(self, value: Any, control: Rect, point: tuple[int, int]) -> Any:
        options, step = list(self.options), -1 if point[0] < control.left + 14 else 1
        return options[(options.index(value) + step) % len(options)]

    def draw(self, surface: pygame.Surface, control: Rect, value: Any) -> None:
        y = control.y + 2
        draw_text(surface, "←", (control.left, y), palette.ACCENT)
        draw_text(surface, self.options[value], (control.centerx, y), align="centre")
        draw_text(surface, "→", (control.right, y), palette.ACCENT, align="right")


@dataclass(frozen=True)
class TextField(Field):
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
class ColourField(Field):
    """A colour, picked from a rainbow that grows paler downwards."""

    height = ROW + 28

    def control(self, row: Rect) -> Rect:
        return Rect(row.x, row.y + ROW + 1, row.width, row.height - ROW - 4)

    def text(self, value: Colour) -> str:
        return colour_text(value)

    def parsed(self, text: str) -> Colour:
        if not (colour := hex_colour(text)):
            raise LevelError("", f"'{self.name}' must be like #ff8040")
        return colour

    def clicked(self, value: Colour, control: Rect, point: tuple[int, int]) -> Colour:
        spot = Rect(point, (1, 1)).clamp(control).move(-control.x, -control.y)
        red, green, blue, _ = _rainbow(control.size).get_at(spot.topleft)
        return red, green, blue

    def draw(self, surface: pygame.Surface, control: Rect, value: Colour) -> None:
        surface.fill(value, (control.right - 34, control.y - ROW, 34, ROW - 3))
        surface.blit(_rainbow(control.size), control)
        hue, saturation, _ = colorsys.rgb_to_hsv(*value)
        spot = control.x + hue * control.width, control.y + (1 - saturation) * control.height
        pygame.draw.circle(surface, palette.INK, spot, 3, 1)


def fields_of(entry: LevelEntry) -> list[Field]:
    place, yes_or_no = [Field("x"), Field("y")], {True: "yes", False: "no"}
    match entry:
        case General():
            themes = ChoiceField("theme", {name: name for name in THEMES})
            return [TextField("name"), themes, SliderField("ambient", Slider(0, 1, 0.05))]
        case Sign():
            return [TextField("text", lines=5), *place]
        case Block():
            kinds = ChoiceField("kind", {kind: kind.name.replace("_", " ") for kind in KINDS[1:]})
            return [kinds, ChoiceField("merge", yes_or_no), *place, Field("width"), Field("height")]
        case PointLight():
            return [ColourField("colour"), SliderField("radius", Slider(*LIGHT_RADII, 0.5)), *place]
        case LiftPath():
            width, speed = Slider(*LIFT_WIDTHS, 1), Slider(*LIFT_SPEEDS, 0.5)
            return [
                SliderField("width", width),
                SliderField("speed", speed),
                ChoiceField("loop", yes_or_no),
            ]
    return [SliderField(name, Slider(*limits)) for name, limits in RANGES.items()]


@cache
def _rainbow(size: tuple[int, int]) -> pygame.Surface:
    corners = black((7, 2))  # the six pure hues and red again, over white
    corners.fill(palette.WHITE)
    for x in range(7):
        corners.set_at((x, 0), [round(255 * n) for n in colorsys.hsv_to_rgb(x / 6 % 1, 1, 1)])
    return pygame.transform.smoothscale(corners, size)
