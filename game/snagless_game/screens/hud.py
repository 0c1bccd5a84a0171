"""The bars above and below the game: both switches, what they cost, and the score."""

import pygame

from snagless_game.app import widgets
from snagless_game.app.preferences import Preferences
from snagless_game.sim.world import World
from snagless_game.tiles import Colour
from snagless_game.view import palette
from snagless_game.view.font import draw_text
from snagless_game.wording import counted

TOP_BAR, BOTTOM_BAR = 17, 15  # px high
HINTS = {"compare": "compare", "colliders": "colliders", "edit": "edit", "help": "help"}
CANVAS_CAPTION = (
    "The light canvas holds darkness, so white here is dark in the game.\n"
    "Each light is subtracted from it, which is why an orange torch leaves blue.\n"
    "What is left then darkens the scene."
)


def draw(surface: pygame.Surface, world: World, keys: Preferences, status: str) -> None:
    width, height = surface.get_size()
    mode, terrain = world.mode, world.terrain
    widgets.dim(surface, pygame.Rect(0, 0, width, TOP_BAR))
    widgets.dim(surface, pygame.Rect(0, height - BOTTOM_BAR, width, BOTTOM_BAR))

    y = 5
    merging = f"on · {mode.strategy}" if mode.merged else "off · per-tile"
    guarding = "on" if mode.guarded else "off"
    if mode.player != "box":
        guarding += f" · {mode.player}"
    x = widgets.keycap(surface, keys.label("merge"), 4, y)
    x = _pair(surface, "merge", merging, x + 3, y, _verdict(mode.merged))
    x = widgets.keycap(surface, keys.label("guard"), max(x, 124), y)
    x = _pair(surface, "guard", guarding, x + 3, y, _verdict(mode.guarded))
    x = _pair(surface, "bodies", f"{terrain.body_count:,}", max(x, 214), y)
    x = _pair(surface, "shapes", f"{terrain.shape_count:,}", x, y)
    x = _pair(surface, "built in", f"{terrain.build_seconds * 1000:,.1f} ms", x, y)
    x = draw_text(surface, seams_text(world), (width - 5, y), palette.DIM, align="right").left
    draw_text(surface, snags_text(world), (x - 4, y), _verdict(not world.snags), align="right")

    y = height - BOTTOM_BAR + 4
    x = widgets.key_hints(surface, [(keys.label(a), hint) for a, hint in HINTS.items()], 4, y)
    left = draw_text(surface, status, (x + 4, y), palette.ACCENT).right
    pickups = world.pickups
    x = draw_text(surface, widgets.clock_text(world.tick), (width - 5, y), align="right").left
    if pickups.gem_count:
        gems = f"gems {len(pickups.taken)}/{pickups.gem_count}"
        x = draw_text(surface, gems, (x - 12, y), palette.COOL, align="right").left
    name = widgets.clipped((world.room or world.level).name, x - 16 - left)
    draw_text(surface, name, (x - 12, y), palette.DIM, align="right")


def draw_canvas_caption(surface: pygame.Surface, top: int) -> None:
    widgets.notice(surface, CANVAS_CAPTION, top=top)


def snags_text(world: World) -> str:
    return counted(world.snags, "snag")


def seams_text(world: World) -> str:
    return f"in {counted(world.seams, 'seam')} met"


def _verdict(good: bool) -> Colour:
    return palette.GOOD if good else palette.BAD


def _pair(
    surface: pygame.Surface, label: str, value: str, x: int, y: int, colour: Colour = palette.TEXT
) -> int:
    x = draw_text(surface, label, (x, y), palette.DIM).right
    return draw_text(surface, value, (x + 4, y), colour).right + 12
