"""Trials as bar charts: a row for each strategy, and a panel for each figure."""

from collections.abc import Callable
from typing import NamedTuple

import pygame

from snagless_game.study.trial import PLAYERS, Trial
from snagless_game.tiles import Colour
from snagless_game.view import palette
from snagless_game.view.font import draw_text, text_width
from snagless_game.view.surfaces import black

WIDTH, MARGIN, LABELS, ROW = 640, 12, 50, 15  # px, before the picture is doubled


class Figure(NamedTuple):
    heading: str
    of: Callable[[Trial], float]
    decimals: int = 0
    colour: Colour = palette.COOL

    def text(self, trial: Trial) -> str:
        return f"{self.of(trial):,.{self.decimals}f}"


def _snag_rate(player: str, colour: Colour) -> Figure:
    return Figure(player, lambda trial: trial.tallies[player].snags_per_thousand, 0, colour)


SNAG_RATES = tuple(
    map(_snag_rate, PLAYERS, (palette.BAD, palette.EMBER, palette.GOOD, palette.GOOD))
)
COSTS = (
    Figure("shapes", lambda trial: trial.shapes),
    Figure("bodies", lambda trial: trial.bodies),
    Figure("exposed seams", lambda trial: trial.exposed_seams),
    Figure("build, ms", lambda trial: trial.build_seconds * 1e3, 1),
    Figure("memory, MB", lambda trial: trial.memory_bytes / 1e6, 2),
)


def chart(title: str, trials: dict[str, Trial]) -> pygame.Surface:
    band = (len(trials) + 3) * ROW
    picture = black((WIDTH, 2 * band + 3 * MARGIN + 4))
    picture.fill(palette.INK)
    draw_text(picture, title, (MARGIN, MARGIN), scale=2)
    worst = max((rate.of(trial) for rate in SNAG_RATES for trial in trials.values()), default=0)
    top = 3 * MARGIN + 4
    _draw_band(picture, top, "Snags per 1,000 seams met", SNAG_RATES, trials, worst)
    _draw_band(picture, top + band, "What it costs", COSTS, trials, None)
    return pygame.transform.scale_by(picture, 2)


def _draw_band(
    picture: pygame.Surface,
    top: int,
    heading: str,
    figures: tuple[Figure, ...],
    trials: dict[str, Trial],
    shared_scale: float | None,
) -> None:
    draw_text(picture, heading, (MARGIN, top), palette.ACCENT)
    rows = [top + (index + 2) * ROW for index in range(len(trials))]
    for strategy, y in zip(trials, rows, strict=True):
        draw_text(picture, strategy, (MARGIN, y))
    pitch = (WIDTH - MARGIN - LABELS) // len(figures)
    for index, figure in enumerate(figures):
        x = MARGIN + LABELS + index * pitch
        draw_text(picture, figure.heading, (x, top + ROW), palette.DIM)
        longest = shared_scale or max(map(figure.of, trials.values()), default=0) or 1
        for trial, y in zip(trials.values(), rows, strict=True):
            track = pygame.Rect(x, y - 2, pitch - MARGIN, ROW - 4)
            length = round((track.width - text_width("000,000") - 6) * figure.of(trial) / longest)
            picture.fill(palette.PANEL, track)
            picture.fill(figure.colour, (track.topleft, (length + 1, track.height)))
            draw_text(picture, figure.text(trial), (x + length + 5, y))
