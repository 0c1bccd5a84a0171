"""What the editor draws over the level: signs, the items' outlines and handles, and problems."""

import pygame
from pygame import Rect, Vector2

from snagless_game.app.viewport import Viewport
from snagless_game.editor.document import items
from snagless_game.editor.panels.bars import draw_tip
from snagless_game.editor.state import EditorState
from snagless_game.formats.text.settings_writer import LevelItem
from snagless_game.level import Block, LiftPath, PointLight, Sign
from snagless_game.problems import Problem
from snagless_game.tiles import Colour
from snagless_game.view import palette


def draw_items(surface: pygame.Surface, state: EditorState) -> None:
    hovered = state.item_under_mouse() if state.grabs_items else None
    for entry_id, item in state.items_in_view():
        if isinstance(item, Sign):
            surface.blit(state.picture_of(item), state.boxes(item)[0])
        elif isinstance(item, PointLight):
            centre = state.viewport.point_of((item.x, item.y))
            for radius, colour in (5, palette.INK), (4, item.colour), (1, palette.WHITE):
                pygame.draw.circle(surface, colour, centre, radius)
        if entry_id == hovered or (state.grabs_items and isinstance(item, Block | LiftPath)):
            _outline(surface, state, item, palette.WHITE if entry_id == hovered else palette.DIM)
    if selected := state.selected_item:
        _draw_selected(surface, state, selected)


def draw_problems(
    surface: pygame.Surface, viewport: Viewport, problems: list[Problem], mouse: tuple[int, int]
) -> None:
    """Draw a warning sign for each, and the words of the one that the mouse is near."""
    near = None
    for problem in problems:
        x, y = point = viewport.point_of(problem[:2]) + (5, -5)
        corners = [(x - 5, y + 4), (x + 5, y + 4), (x, y - 6)]
        pygame.draw.polygon(surface, palette.EMBER, corners)
        pygame.draw.polygon(surface, palette.INK, corners, 1)
        surface.fill(palette.INK, (x, y - 2, 1, 3))
        surface.fill(palette.INK, (x, y + 2, 1, 1))
        if (point + (-5, 5)).distance_to(mouse) < max(viewport.scale * 0.7, 8):
            near = problem.text, (round(x), round(y) + 16)
    if near:
        draw_tip(surface, near[0], "", near[1])


def _outline(surface: pygame.Surface, state: EditorState, item: LevelItem, colour: Colour) -> None:
    for box in state.boxes(item):
        state.viewport.outline(surface, box, colour)


def _draw_selected(surface: pygame.Surface, state: EditorState, item: LevelItem) -> None:
    viewport, grabbed = state.viewport, state.handle_under_mouse()
    if isinstance(item, PointLight):
        centre = viewport.point_of((item.x, item.y))
        pygame.draw.circle(surface, item.colour, centre, item.radius * viewport.scale, 1)
    elif isinstance(item, LiftPath) and len(item.path) > 1:
        middles = [Vector2(box.center) for box in state.boxes(item)]
        pygame.draw.lines(surface, palette.COOL, item.loop, middles)
    _outline(surface, state, item, palette.COOL)
    for handle in reversed(items.handles(item)):
        box = Rect(viewport.point_of(handle.place), (0, 0)).inflate(7, 7)
        colour = palette.ACCENT if grabbed and grabbed.place == handle.place else palette.COOL
        if handle.adds:
            pygame.draw.rect(surface, colour, box.inflate(2, 2), border_radius=3)
            surface.fill(palette.INK, box.inflate(-2, -6))
            surface.fill(palette.INK, box.inflate(-6, -2))
        else:
            surface.fill(palette.INK, box)
            surface.fill(colour, box.inflate(-2, -2))
