"""The screen on which a level is played, and the panels that are drawn over it."""

from snagless_game.screens.play.screen import Play

__all__ = ["Play"]
