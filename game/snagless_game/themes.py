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


# fmt: off
THEMES = {theme.name: theme for theme in (
    Theme("cave"),
    Theme("frost", (1.3, 0.82, 0.6), (44, 14, 0)),
    Theme("ruins", (0.92, 1.05, 1.05), (10, 6, 6)),
    Theme("grove", (1.15, 0.8, 0.85), (30, 4, 6)),
    Theme("geode", (1.0, 1.3, 0.8), (16, 16, 0), rim=0.0, lantern=64),
    Theme("furnace", (0.72, 1.05, 1.05), (4, 8, 8)),
    Theme("works", (1.1, 0.85, 0.78), (34, 6, 4)),
    Theme("summit", (1.0, 1.1, 0.9), (14, 8, 0), sky=True),
)}
# fmt: on
DEFAULT_THEME = "cave"
