"""What winning a level leads to: a best time, the results, and at last the ending."""

from collections.abc import Callable
from functools import partial

from snagless.app import widgets
from snagless.app.front import OpenLevel, Results, Score
from snagless.app.level_file import LevelFile, campaign
from snagless.app.menu import Item
from snagless.app.shell import App
from snagless.app.sitting import Sitting


class Scores:
    def __init__(self, app: App) -> None:
        self._app = app
        self._won: dict[LevelFile, Score] = {}
        self._note = ""

    def record(self, sitting: Sitting) -> None:
        world, pickups = sitting.world, sitting.world.pickups
        score = Score(world.tick, len(pickups.taken), pickups.gem_count, world.deaths, world.snags)
        self._won[sitting.file], self._note = score, "Complete"
        if not sitting.is_fair_run or sitting.file not in campaign():
            return
        times, name = self._app.preferences.best_ticks, sitting.file.path.stem
        if world.tick < times.get(name, world.tick + 1):
            times[name], self._note = world.tick, "Complete, in your best time"
            self._app.keep_preferences()
        else:
            self._note = f"Complete. Your best is {widgets.clock_text(times[name])}"

    def results(
        self, sitting: Sitting, open_level: OpenLevel, restart: Callable[[], None]
    ) -> Results:
        levels, file = campaign(), sitting.file
        screen = partial(Results, self._app, open_level)
        if [file] == levels[-1:]:
            scores = [self._won[level] for level in levels if level in self._won]
            total = Score(*map(sum, zip(*scores, strict=True)))
            note = "Daylight at last. Thank you for playing."
            if len(scores) < len(levels):
                note = f"Daylight at last. These totals cover {len(scores)} of {len(levels)} caves."
            again = Item("From the top", partial(open_level, levels[0]))
            return screen(again, heading="The End", note=note, score=total)
        choices = [Item("Again", restart), Item("Stay here")]
        if file in levels:
            following = levels[levels.index(file) + 1]
            choices.insert(0, Item("Next level", partial(open_level, following)))
        name = sitting.world.level.name[:28]
        return screen(*choices, heading=name, note=self._note, score=self._won[file])
