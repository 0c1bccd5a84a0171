"""What winning a level leads to: a best time, the results, and at last the ending."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import pygame

from snagless_game.app import widgets
from snagless_game.app.level_file import LevelFile, campaign
from snagless_game.app.shell import App
from snagless_game.screens.main_menu import OpenLevel, Pause
from snagless_game.screens.menu import ROW_HEIGHT, Item
from snagless_game.screens.open_level import Sitting
from snagless_game.sim.world import World
from snagless_game.view import palette
from snagless_game.view.font import draw_text

CELEBRATION = 0.7  # seconds between reaching the goal and the results
DEAF_TIME = 0.4  # seconds in which the results ignore a player who is still jumping about


class Score(NamedTuple):
    ticks: int
    gems: int
    gem_count: int
    deaths: int
    snags: int


class Results(Pause):
    """The end of a level, or of the whole game."""

    def __init__(
        self, app: App, open_level: OpenLevel, *leading: Item, heading: str, note: str, score: Score
    ) -> None:
        super().__init__(app, open_level, *leading)
        self.heading, self._note, self._score = heading, note, score
        self._age = 0.0

    def update(self, seconds: float) -> None:
        self._age += seconds

    def on_action(self, action: str) -> None:
        if self._age > DEAF_TIME:
            super().on_action(action)

    def draw(self, surface: pygame.Surface) -> None:
        if not self.is_top:
            return
        box = widgets.dialog(surface, (340, 118 + len(self.items()) * ROW_HEIGHT))
        centred = partial(draw_text, surface, align="centre")
        centred(self.heading, (box.centerx, box.y + 12), palette.ACCENT, scale=2)
        centred(self._note, (box.centerx, box.y + 36), palette.DIM)
        score = self._score
        figures = {
            "time": widgets.clock_text(score.ticks),
            "gems": f"{score.gems}/{score.gem_count}",
            "deaths": str(score.deaths),
            "snags": str(score.snags),
        }
        for column, (label, figure) in enumerate(figures.items()):
            x = box.x + 56 + column * 78
            centred(figure, (x, box.y + 60), palette.TEXT, scale=2)
            centred(label, (x, box.y + 82), palette.DIM)
        self.draw_items(surface, box.centerx - 70, box.y + 106, 140)


class Scores:
    def __init__(self, app: App, open_level: OpenLevel, restart: Callable[[], None]) -> None:
        self._app, self._open_level, self._restart = app, open_level, restart
        self._won: dict[LevelFile, Score] = {}
        self._due: Results | None = None
        self._due_in = 0.0  # seconds

    def record(self, sitting: Sitting) -> None:
        """The goal has just been reached."""
        world, pickups = sitting.world, sitting.world.pickups
        score = Score(world.tick, len(pickups.taken), pickups.gem_count, world.deaths, world.snags)
        self._won[sitting.file] = score
        note = self._keep_time(sitting)
        is_last = sitting.file == campaign()[-1]
        self._due = self._ending() if is_last else self._results(sitting, note, score)
        self._due_in = CELEBRATION

    def update(self, seconds: float, world: World) -> None:
        """Show the results when they are due, unless play has started afresh since."""
        self._due_in -= seconds
        if self._due and self._due_in <= 0:
            if world.won:
                self._app.push(self._due)
            self._due = None

    def _keep_time(self, sitting: Sitting) -> str:
        """Save it if it is a best time. Returns the line that the results show about it."""
        if not sitting.is_fair_run or sitting.file not in campaign():
            return "Complete"
        times, name = self._app.preferences.best_ticks, sitting.file.path.stem
        if name in times and times[name] <= sitting.world.tick:
            return f"Complete. Your best is {widgets.clock_text(times[name])}"
        times[name] = sitting.world.tick
        self._app.keep_preferences()
        return "Complete, in your best time"

    def _results(self, sitting: Sitting, note: str, score: Score) -> Results:
        levels, choices = campaign(), [Item("Again", self._restart), Item("Stay here")]
        if sitting.file in levels:
            following = levels[levels.index(sitting.file) + 1]
            choices.insert(0, Item("Next level", partial(self._open_level, following)))
        name = sitting.world.level.name[:28]
        return Results(self._app, self._open_level, *choices, heading=name, note=note, score=score)

    def _ending(self) -> Results:
        levels = campaign()
        scores = [self._won[level] for level in levels if level in self._won]
        total = Score(*map(sum, zip(*scores, strict=True)))
        note = "Daylight at last. Thank you for playing."
        if len(scores) < len(levels):
            note = f"Daylight at last. These totals cover {len(scores)} of {len(levels)} caves."
        again = Item("From the top", partial(self._open_level, levels[0]))
        return Results(
            self._app, self._open_level, again, heading="The End", note=note, score=total
        )
