"""The looks that a level can choose with its `theme` setting."""

DEFAULT_THEME = "cave"
THEMES = (DEFAULT_THEME,)
