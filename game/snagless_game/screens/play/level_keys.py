"""The keys that restart or leave a level. If that would wipe progress, they take two presses."""

from snagless_game.controls import TICK_RATE
from snagless_game.screens.menus import Game

SHORT_ATTEMPT = 3 * TICK_RATE  # ticks; with no flag or gem, a shorter one is wiped without asking
WARNINGS = {  # by action
    "restart": "{restart} again starts the whole level afresh. {flag} goes back to the last flag.",
    "previous": "{previous} again goes to the previous level, and loses your place in this one.",
    "next": "{next} again goes to the next level, and loses your place in this one.",
}


class LevelKeys:
    def __init__(self, game: Game) -> None:
        self._game = game
        self._last_warned = ""  # an action, until another is pressed

    def on_action(self, action: str) -> None:
        game, app, world = self._game, self._game.app, self._game.opened.world
        is_second_press = action == self._last_warned and bool(app.notice)
        self._last_warned = ""
        if action not in WARNINGS:
            return
        others = [] if action == "restart" else game.opened.neighbours(game.campaign)
        has_progress = world.pickups.checkpoint or world.pickups.taken or world.tick > SHORT_ATTEMPT
        if action != "restart" and not others:
            app.say("There is no other level here. Open a folder to play all of its levels.")
        elif has_progress and not (world.won or is_second_press):
            self._last_warned = action
            app.say(app.preferences.name_keys(WARNINGS[action]))
        elif action == "restart":
            app.say("")
            game.restart()
        else:
            game.open(*others if action == "next" else reversed(others))
