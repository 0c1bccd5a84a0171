"""The side-by-side screen, and its panes."""

from snagless_game.screens.compare.screen import DEMONSTRATION, Compare

__all__ = ["DEMONSTRATION", "Compare"]
