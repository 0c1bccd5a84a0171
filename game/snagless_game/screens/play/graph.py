"""The performance graph: a bar for each frame, split by where its time went."""

import gc
from time import perf_counter
from typing import Any

import psutil
import pygame

from snagless_game.app import widgets
from snagless_game.view import palette
from snagless_game.view.font import draw_text
from snagless_game.view.surfaces import black

PARTS = {"physics": palette.GOOD, "lighting": palette.ACCENT, "drawing": palette.COOL}
COLLECTOR_COLOUR = palette.BAD
PLOT = pygame.Rect(9, 26, 240, 72)
PIXELS_PER_SECOND = 3600  # so that a 60 Hz frame is 60 px high
FRAMES_PER_READING = 20  # figures that change faster cannot be read


class Graph:
    def __init__(self) -> None:
        self._plot = black(PLOT.size)
        self._plot.fill(palette.INK)
        self._collecting = self._collection_start = 0.0
        self._recent: list[tuple[float, ...]] = []
        self._readings = [0.0] * (len(PARTS) + 1)
        self._memory = psutil.Process().memory_info().rss
        gc.callbacks.append(self._time_collection)

    def close(self) -> None:
        gc.callbacks.remove(self._time_collection)

    def add_frame(self, *seconds: float) -> None:
        """Take the time spent on each of PARTS. A garbage collection hangs from the top."""
        plot, x, y = self._plot, PLOT.width - 1, float(PLOT.height)
        plot.scroll(-1, 0)
        plot.fill(palette.INK, (x, 0, 1, PLOT.height))
        for colour, spent in zip(PARTS.values(), seconds, strict=True):
            bottom, y = round(y), max(y - spent * PIXELS_PER_SECOND, 0)
            plot.fill(colour, (x, round(y), 1, bottom - round(y)))
        if self._collecting:
            plot.fill(COLLECTOR_COLOUR, (x, 0, 1, 2 + self._collecting * PIXELS_PER_SECOND))
        self._recent.append((*seconds, self._collecting))
        self._collecting = 0.0
        if len(self._recent) == FRAMES_PER_READING:
            *parts, pauses = zip(*self._recent, strict=True)
            self._readings = [*(sum(part) / len(part) for part in parts), max(pauses)]
            self._recent, self._memory = [], psutil.Process().memory_info().rss

    def draw(self, surface: pygame.Surface) -> None:
        widgets.panel(surface, pygame.Rect(PLOT.x - 5, PLOT.y - 5, PLOT.width + 112, PLOT.h + 10))
        surface.blit(self._plot, PLOT)
        budget = PLOT.bottom - PIXELS_PER_SECOND // 60
        surface.fill(palette.DIM, (PLOT.x, budget, PLOT.width, 1))
        draw_text(surface, "60 Hz", (PLOT.x + 2, budget + 3), palette.DIM)
        colours = {**PARTS, "gc pause": COLLECTOR_COLOUR, "memory": palette.TEXT}
        figures = [*(f"{s * 1000:.2f} ms" for s in self._readings), f"{self._memory >> 20} MiB"]
        for row, ((name, colour), figure) in enumerate(zip(colours.items(), figures, strict=True)):
            y = PLOT.y + 4 + row * 14
            draw_text(surface, name, (PLOT.right + 6, y), colour)
            draw_text(surface, figure, (PLOT.right + 102, y), align="right")

    def _time_collection(self, phase: str, _details: dict[str, Any]) -> None:
        if phase == "start":
            self._collection_start = perf_counter()
        else:
            self._collecting += perf_counter() - self._collection_start
