"""The looks that a level can choose with its `theme` setting: one row each.

A theme's own pictures are in `assets/themes/NAME/`, and replace those of the same name.
"""

from dataclasses import dataclass


@dataclass(frozen=True)
class Theme:
    name: str
    # Unlit red, green and blue are the level's ambient to these powers: the least power shows most.
    shade: tuple[float, float, float] = (1.2, 1.17, 0.85)
    dust: tuple[int, int, int] = (40, 20, 0)  # without it, orange light on blue rock turns green
    rim: float = 1.0  # how well ledges and hazards show where no light falls
    lantern: int = 112  # px that the player's own light reaches, with no flame in hand
    sky: bool = False  # above the ground's surface it is day


THEMES = {theme.name: theme for theme in (Theme("cave"),)}
DEFAULT_THEME = "cave"
