"""The player's contacts: their normals, and a close-up in which a tenth of a pixel can be seen."""

import pygame
from pymunk import Vec2d

from snagless_game.sim.mover import Contact
from snagless_game.sim.world import World
from snagless_game.tiles import TILE, Colour, Point
from snagless_game.view import palette
from snagless_game.view.camera import Camera
from snagless_game.view.font import LINE_HEIGHT, draw_text, wrap
from snagless_game.view.overlays.diagram import Lens, coloured, draw_pieces
from snagless_game.view.overlays.space_query import colliders_of, movers_in, terrain_shapes
from snagless_game.view.surfaces import black, blank

SIZE = 148, 88  # px on screen; it fits a pane of the side-by-side
ZOOM = 20  # a resting box is 0.1 px deep, and a landing one up to 3 px
PLACE = 4, 20  # px in from the side, and down from the top
SAME_SPOT = TILE / 4  # px between a contact and the snag that the meter blamed on it
EXPLANATION = "That was a snag. The player sinks a little, so the next tile's side is a wall to it."


def ghost_contact(world: World) -> Contact | None:
    """The contact that the meter last counted as a snag, if it still lasts."""
    if world.snag_marks:
        point, normal = world.snag_marks[-1]
        for contact in world.player.contacts:
            if contact.normal.dot(normal) > 0.999 and abs(contact.point - point) < SAME_SPOT:
                return contact
    return None


def draw_contacts(surface: pygame.Surface, world: World, camera: Camera) -> None:
    ghost = ghost_contact(world)
    for contact in world.player.contacts:
        colour = palette.BAD if contact is ghost else palette.COOL
        _draw_arrow(surface, camera.to_screen(contact.point), contact.normal * 26, colour)
    draw_inset(surface, close_up(world), world, camera)


def draw_inset(
    surface: pygame.Surface, picture: pygame.Surface, world: World, camera: Camera
) -> None:
    """In a top corner that the player is not under."""
    inset = picture.get_rect(topleft=PLACE)
    if camera.to_screen(world.player.position)[0] < surface.get_width() - 1.2 * inset.width:
        inset.right = surface.get_width() - PLACE[0]
    surface.blit(picture, inset)


def explained(world: World) -> pygame.Surface:
    """The close-up of a snag, over a few words on what it shows."""
    lines = wrap(EXPLANATION, SIZE[0] - 8)
    picture = black((SIZE[0], SIZE[1] + len(lines) * LINE_HEIGHT + 6))
    picture.fill(palette.PANEL)
    picture.blit(close_up(world), (0, 0))
    for number, line in enumerate(lines):
        draw_text(picture, line, (4, SIZE[1] + 4 + number * LINE_HEIGHT))
    pygame.draw.rect(picture, palette.BAD, picture.get_rect(), 1)
    return picture


def close_up(world: World) -> pygame.Surface:
    player, ghost = world.player, ghost_contact(world)
    focus = _leading_corner(world) - player.sunk / 2
    if ghost:
        focus = player.shape.bb.clamp_vect(world.snag_marks[-1].point)
    lens = Lens(ZOOM * TILE, *(focus - Vec2d(*SIZE) / 2 / ZOOM) / TILE)
    around = pygame.Rect(focus, (0, 0)).inflate(TILE, TILE)
    picture = black(SIZE)
    picture.fill(palette.INK)
    terrain = colliders_of(world.terrain, terrain_shapes(world.terrain, around))
    for pieces in (coloured(terrain), movers_in(world.terrain, around)):
        layer = blank(SIZE)  # one each, so that where they overlap is brighter
        draw_pieces(layer, pieces, lens)
        picture.blit(layer, (0, 0))
    real = [contact for contact in player.contacts if contact is not ghost]
    inside = focus + (player.position - focus).scale_to_length(2)
    for contact in real:
        # A flat contact acts all along the side that touches, so show it where we are looking.
        start = inside + (contact.point - inside).projection(contact.normal)
        _draw_arrow(picture, lens(*start / TILE), contact.normal * 20, palette.COOL)
    depths = [f"sunk {max(contact.depth for contact in real):.2f}"] if real else []
    if ghost:
        _draw_arrow(picture, lens(*focus / TILE), ghost.normal * 44, palette.BAD, bold=True)
        depths.append(f"past seam {ghost.depth:.2f}")

    colour = palette.BAD if ghost else palette.DIM
    draw_text(picture, "ghost contact" if ghost else "close-up", (4, 4), colour)
    draw_text(picture, f"{ZOOM}x", (SIZE[0] - 4, 4), palette.DIM, align="right")
    draw_text(picture, f"{', '.join(depths)} px" if depths else "no contact", (4, SIZE[1] - 12))
    pygame.draw.rect(picture, colour, picture.get_rect(), 1)
    return picture


def _leading_corner(world: World) -> Vec2d:
    """The point of the player that will be the first to reach a seam."""
    player = world.player
    if player.shape.radius:
        pressed = -player.contacts[0].normal if player.contacts else Vec2d(0, 1)
        return player.position + pressed.scale_to_length(player.shape.radius)
    rising = not player.floors and player.velocity.y < 0
    overhead = any(contact.normal.y > 0.5 for contact in player.contacts)
    down = -1 if rising or overhead else 1
    return player.position + Vec2d(player.facing * player.width, down * player.height) / 2


def _draw_arrow(
    surface: pygame.Surface, start: Point, reach: Vec2d, colour: Colour, bold: bool = False
) -> None:
    tip, barb = reach + start, reach.scale_to_length(11 if bold else 6)
    pygame.draw.line(surface, colour, start, tip - barb / 2, 3 if bold else 1)
    pygame.draw.polygon(surface, colour, [tip, tip - barb.rotated(0.5), tip - barb.rotated(-0.5)])
