"""The layers panel, which shows what each part of a map was taken for, and mends wrong guesses."""

from snagless_game.screens.layers.panel import Layers

__all__ = ["Layers"]
