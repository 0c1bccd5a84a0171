"""A close-up of the player's contacts, large enough to show a tenth of a pixel, and its caption."""

from math import cos, radians

import pygame
from pymunk import Vec2d

from snagless_game.sim.world import World
from snagless_game.tiles import TILE, Colour, Point
from snagless_game.view import palette
from snagless_game.view.camera import Camera
from snagless_game.view.font import LINE_HEIGHT, draw_text, wrap
from snagless_game.view.overlays.contacts import Contact, Ghost, contacts
from snagless_game.view.overlays.diagram import Lens, coloured, draw_shapes
from snagless_game.view.overlays.movers import movers_in
from snagless_game.view.surfaces import black, blank

SIZE = 228, 94  # px of the whole card; it fits a pane of the side-by-side
PICTURE = 104, SIZE[1]
ZOOM = 16  # a resting box is 0.1 px deep, and a landing one up to 3 px
ARROW = 38  # px; the length of a ghost normal's arrow

STOPPED = "The player has sunk in a little, so the buried side of the next tile is a wall to it."
STOPPED_ANYWAY = "It has sunk deeper than its corner is cut, so the next tile is a wall after all."
DEFLECTED = "It strikes the buried corner of the next tile, and is knocked off the surface."
NUDGED = "It grazes the buried corner of the next tile, but so lightly that you hardly feel it."
TURNED = "The guard turns the next tile's false push (red) to face out of the real surface (green)."
TOUCHING = "Each arrow is the normal of a contact: the way in which it pushes the player."


def draw_normals(
    surface: pygame.Surface, world: World, camera: Camera, ghost: Ghost | None
) -> None:
    for contact in contacts(world):
        is_snag = ghost and not ghost.turned_to and contact.shape is ghost.found.shape
        colour = palette.BAD if is_snag else palette.COOL
        _draw_arrow(surface, camera.to_screen(contact.point), contact.normal * 26, colour)


def card(world: World, ghost: Ghost | None) -> pygame.Surface:
    """Draw the close-up beside one sentence, which explains the ghost contact if there is one."""
    real = [each for each in contacts(world) if not ghost or each.shape is not ghost.found.shape]
    if not ghost:
        heading, colour, sentence = f"Close-up, {ZOOM}x", palette.DIM, TOUCHING
    elif ghost.turned_to:
        heading, colour, sentence = "Ghost contact, cured", palette.GOOD, TURNED
    else:
        heading, colour, sentence = "Ghost contact", palette.BAD, _explain(world, ghost, real)
    picture, left = black(SIZE), PICTURE[0] + 6
    picture.fill(palette.PANEL)
    picture.blit(_close_up(world, real, ghost), (0, 0))
    draw_text(picture, heading, (left, 6), colour)
    for number, line in enumerate(wrap(sentence, SIZE[0] - left - 4)):
        draw_text(picture, line, (left, 21 + number * LINE_HEIGHT))
    depth = f"sunk {max(each.depth for each in real):.2f} px" if real else "no contact"
    draw_text(picture, depth, (left, SIZE[1] - 13), palette.DIM)
    pygame.draw.rect(picture, colour if ghost else palette.EDGE, picture.get_rect(), 1)
    return picture


def _explain(world: World, ghost: Ghost, real: list[Contact]) -> str:
    """Choose a sentence by how far the ghost's normal leans from that of the real surface."""
    agreement = max((ghost.found.normal.dot(each.normal) for each in real), default=0)
    if agreement > cos(radians(15)):
        return NUDGED
    if agreement > cos(radians(80)):
        return DEFLECTED
    return STOPPED if world.mode.player == "box" else STOPPED_ANYWAY


def _close_up(world: World, real: list[Contact], ghost: Ghost | None) -> pygame.Surface:
    focus = ghost.found.point if ghost else _leading_corner(world, real)
    inward = (world.player.position - focus).normalized()
    lens = Lens(ZOOM * TILE, *(focus + inward * 0.6 - Vec2d(*PICTURE) / 2 / ZOOM) / TILE)
    around = pygame.Rect(focus, (0, 0)).inflate(TILE, TILE)
    terrain = world.terrain.colliders_in(*(focus / TILE - (0.5, 0.5)), *(focus / TILE + (0.5, 0.5)))
    picture = black(PICTURE)
    picture.fill(palette.INK)
    for shapes in coloured(terrain), movers_in(world.terrain, around):
        layer = blank(PICTURE)  # separate layers make their overlap brighter
        draw_shapes(layer, shapes, lens)
        picture.blit(layer, (0, 0))

    if ghost:
        _draw_ghost(picture, Vec2d(*lens(*focus / TILE)), ghost)
    else:
        inside = focus + inward * 2
        for contact in real:
            # A flat contact acts all along the side that touches, so show it where we are looking.
            start = inside + (contact.point - inside).projection(contact.normal)
            _draw_arrow(picture, lens(*start / TILE), contact.normal * 20, palette.COOL)
    _label_corner(picture, "player", inward)
    if ghost:
        _label_corner(picture, "next tile", -inward)
    return picture


def _label_corner(picture: pygame.Surface, label: str, towards: Vec2d) -> None:
    y = 5 if towards.y < 0 else PICTURE[1] - 13
    if towards.x < 0:
        draw_text(picture, label, (4, y), palette.DIM)
    else:
        draw_text(picture, label, (PICTURE[0] - 4, y), palette.DIM, align="right")


def _draw_ghost(picture: pygame.Surface, start: Vec2d, ghost: Ghost) -> None:
    found = ghost.found.normal
    _draw_arrow(picture, start, found * ARROW, palette.BAD, bold=True)
    if ghost.turned_to:
        turn = found.get_angle_between(ghost.turned_to)
        arc = [start + found.rotated(turn * step / 20) * ARROW * 0.9 for step in range(3, 18)]
        pygame.draw.lines(picture, palette.WHITE, False, arc)
        _draw_arrow(picture, arc[-4], arc[-1] - arc[-4], palette.WHITE)
        _draw_arrow(picture, start, ghost.turned_to * ARROW, palette.GOOD, bold=True)


def _leading_corner(world: World, touching: list[Contact]) -> Vec2d:
    """Return the point of the player that will be the first to reach a seam."""
    player = world.player
    is_upward = player.velocity.y < 0 and not player.floors
    down = -1 if is_upward or any(contact.normal.y > 0.5 for contact in touching) else 1
    far_off = player.position + Vec2d(player.facing, 3 * down) * 100
    return player.shape.point_query(far_off).point


def _draw_arrow(
    surface: pygame.Surface, start: Point, reach: Vec2d, colour: Colour, bold: bool = False
) -> None:
    tip, barb = reach + start, reach.scale_to_length(10 if bold else 6)
    pygame.draw.line(surface, colour, start, tip - barb / 2, 3 if bold else 1)
    pygame.draw.polygon(surface, colour, [tip, tip - barb.rotated(0.5), tip - barb.rotated(-0.5)])
