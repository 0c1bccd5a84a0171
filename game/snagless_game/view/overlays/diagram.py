"""Colliders and their seams as line drawings, for the overlays and for pictures of whole levels."""

from collections.abc import Iterable, Sequence
from math import cos, dist, floor, sin, tau
from typing import NamedTuple

import pygame

from snagless_game.colliders.pieces import Collider, ColliderShape
from snagless_game.colliders.seams import PROBE, exposed_seams
from snagless_game.level import Level
from snagless_game.tiles import KIND, KINDS, TILE, Colour, Point
from snagless_game.view import palette
from snagless_game.view.font import LINE_HEIGHT, draw_text, text_width
from snagless_game.view.surfaces import black, blank

LONGEST_SIDE = 3072  # px of a level's picture, less its margins
NARROWEST = 420  # px of a level's picture, so that its heading fits
MARGIN = 12  # px
FILL, EDGE = 50, 190  # opacities, of 255
DASH = 6  # px from one dash of a sensor's edge to the next
CIRCLE = [(cos(tau * side / 48), sin(tau * side / 48)) for side in range(48)]
SEAM_COLOUR = palette.WHITE


class Style(NamedTuple):
    """How one kind of collider is drawn."""

    colour: Colour
    sensor: bool


class Lens(NamedTuple):
    """Turns a place in tiles into a pixel of a surface."""

    scale: float  # px to a tile
    left: float = 0  # the tile at the surface's origin
    top: float = 0

    def __call__(self, x: float, y: float) -> Point:
        return round((x - self.left) * self.scale), round((y - self.top) * self.scale)


def draw_shapes(
    layer: pygame.Surface, shapes: Iterable[tuple[ColliderShape, Colour]], lens: Lens
) -> None:
    """Draw solid shapes tinted and edged, and sensors in dashes. The layer must be transparent."""
    bounds = layer.get_rect().inflate(4, 4)
    outlines = [
        (outline, colour, shape)
        for shape, colour in shapes
        if (outline := _clipped([lens(*point) for point in _surface_of(shape)], bounds))
    ]
    for outline, colour, shape in outlines:
        if not shape.sensor and len(outline) > 2:
            pygame.draw.polygon(layer, (*colour, FILL), outline)
    for outline, colour, shape in outlines:
        if shape.sensor:
            _draw_dashes(layer, outline, colour)
        elif shape.capsule or not shape.traced:  # the boxes that fill a chain would hide it
            pygame.draw.lines(layer, (*colour, EDGE), True, outline)


def draw_seams(
    surface: pygame.Surface, seams: Iterable[Sequence[float]], lens: Lens, size: int = 4
) -> None:
    """Draw a small arrowhead in the open air, pointing at each seam."""
    for x, y, *normal in seams:
        tip, out = pygame.Vector2(lens(x, y)), pygame.Vector2(normal) * size
        aside = out.rotate(90) / 2
        pygame.draw.polygon(surface, SEAM_COLOUR, (tip, tip + out + aside, tip + out - aside))


def legend(styles: set[Style], width: int) -> pygame.Surface:
    """Draw the key to the colours of colliders, wrapped to a width in px."""
    names = {kind.colour: kind.name.replace("_", " ") for kind in KINDS}
    # Slopes share one colour whichever way they face, and so do spikes.
    names |= {KIND["slope_up"].colour: "slope", KIND["spikes"].colour: "spikes"}
    key, x, y = blank((width, len(names) * 2 * LINE_HEIGHT)), 1, 1
    for colour, name in names.items():
        for sensor in (False, True):
            if (colour, sensor) in styles:
                label = f"{name} sensor" if sensor else name
                if x + 12 + text_width(label) > width:
                    x, y = 1, y + LINE_HEIGHT
                swatch = ColliderShape(((x, y), (x + 8, y), (x + 8, y + 7), (x, y + 7)), sensor)
                draw_shapes(key, [(swatch, colour)], Lens(1))
                x = draw_text(key, label, (x + 12, y), colour).right + 9
    return key.subsurface((0, 0), key.get_bounding_rect().bottomright)


def coloured(colliders: Iterable[Collider]) -> list[tuple[ColliderShape, Colour]]:
    return [(shape, each.kind.colour) for each in colliders for shape in each.shapes]


def seams_inside(level: Level, colliders: Iterable[Collider]) -> list[list[float]]:
    """Return the exposed seams, less those on the outside of the level's border."""
    seams = exposed_seams(colliders)
    air = seams[:, :2] + seams[:, 2:] * PROBE
    return list(seams[((air > 0) & (air < (level.width, level.height))).all(axis=1)].tolist())


def collider_picture(level: Level, colliders: Sequence[Collider]) -> pygame.Surface:
    """Draw a whole level's shapes and exposed seams, under a heading that counts them."""
    fit = LONGEST_SIDE / max(level.width, level.height)
    lens = Lens(min(TILE, floor(fit) or fit))
    shapes, seams = coloured(colliders), seams_inside(level, colliders)
    right, bottom = lens(level.width, level.height)
    plan = blank((int(right) + 1, int(bottom) + 1))
    draw_shapes(plan, shapes, lens)
    draw_seams(plan, seams, lens, size=round(lens.scale / 4))

    width = max(plan.get_width(), NARROWEST)
    key = legend({Style(colour, shape.sensor) for shape, colour in shapes}, width)
    top = MARGIN + 4 * LINE_HEIGHT
    height = top + key.get_height() + plan.get_height() + 2 * MARGIN
    picture = black((width + 2 * MARGIN, height))
    picture.fill(palette.INK)
    draw_text(picture, level.name, (MARGIN, MARGIN), scale=2)
    counts = f"shapes {len(shapes):,} · bodies {len(colliders):,} · exposed seams {len(seams):,}"
    x = draw_text(picture, counts, (MARGIN, top - 18)).right
    draw_seams(picture, [(x + 8, top - 12, 0, -1)], Lens(1))
    picture.blit(key, (MARGIN, top))
    picture.blit(plan, (MARGIN, top + key.get_height() + MARGIN))
    return picture


def rounded(corners: Sequence[Point], radius: float) -> Sequence[Point]:
    """Return the outline that lies `radius` outside a point, a segment or a convex polygon."""
    if not radius:
        return corners
    outline: list[Point] = []
    for (dx, dy), (next_dx, next_dy) in zip(CIRCLE, CIRCLE[1:] + CIRCLE[:1], strict=True):
        x, y = max(corners, key=lambda at: at[0] * (dx + next_dx) + at[1] * (dy + next_dy))
        outline += (x + radius * dx, y + radius * dy), (x + radius * next_dx, y + radius * next_dy)
    return list(dict.fromkeys(outline))


def _surface_of(shape: ColliderShape) -> Sequence[Point]:
    capsule = shape.capsule
    return rounded([capsule.start, capsule.end], capsule.radius) if capsule else shape.points


def _clipped(outline: list[Point], bounds: pygame.Rect) -> list[Point]:
    """Clip an outline by Sutherland-Hodgman. pygame visits every row of a shape, seen or not."""
    if all(map(bounds.collidepoint, outline)):
        return outline
    sides = (0, bounds.left, 1), (0, bounds.right, -1), (1, bounds.top, 1), (1, bounds.bottom, -1)
    for axis, limit, inward in sides:
        edges, outline = zip(outline[-1:] + outline[:-1], outline, strict=True), []
        for a, b in edges:
            a_depth, b_depth = (a[axis] - limit) * inward, (b[axis] - limit) * inward
            if (a_depth < 0) != (b_depth < 0):
                share = a_depth / (a_depth - b_depth)
                outline.append((a[0] + (b[0] - a[0]) * share, a[1] + (b[1] - a[1]) * share))
            if b_depth >= 0:
                outline.append(b)
    return outline


def _draw_dashes(layer: pygame.Surface, outline: list[Point], colour: Colour) -> None:
    for start, end in zip(outline, outline[1:] + outline[:1], strict=True):
        for along in range(0, round(dist(start, end)), DASH):
            dash = pygame.Vector2(start).move_towards(end, along)
            pygame.draw.line(layer, colour, dash, dash.move_towards(end, DASH / 2 - 1))
