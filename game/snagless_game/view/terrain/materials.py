"""Paints solid terrain by the pixel, so that tiles, slopes, blocks and polygons join up.

A material's texture has six panels: its outline, the lip just inside that, and four ever darker
depths. Each pixel's distance from the edge of its material picks the panel that it is copied from.
Depth is measured at the centre of the pixel's stone, so that each stone darkens as a whole.
"""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
import pygame
from numpy.typing import NDArray

from snagless_game.level import Polygon
from snagless_game.themes import DEFAULT_THEME
from snagless_game.tiles import EMPTY, KIND, KINDS, TILE, Cells, Kind, Mask
from snagless_game.view import assets, palette
from snagless_game.view.actors.animations import parts_of
from snagless_game.view.sprites import image, load
from snagless_game.view.surfaces import blank
from snagless_game.view.terrain import raster

PERIOD = 128  # px after which a texture repeats
LARGEST = 256  # px; the side of the largest area that can be painted at once
GRAIN = 4  # px between measurements of depth
STONE_REACH = 12  # px from any pixel to the centre of its stone, at most
OUTLINE, LIP, PANELS = 0, 1, 6
PANEL_AT_DEPTH = np.array([2, 2, 3, 4, 4, 5], np.uint8)
MARGIN = 2  # tiles round an area that bear on it: the greatest depth plus a stone's reach
OVERHANG = 3  # px by which a strip of moss or frost stands above the surface
SPAN = PERIOD + LARGEST + 2 * MARGIN * TILE  # px; holds any area with its margin, at any phase

# A tile of one of these kinds is a sprite. Only a polygon of one is painted here.
SPRITE_KINDS = [kind for kind in KINDS[1:] if kind.belt or not kind.solid]
TEXTURED = [kind for kind in KINDS[1:] if kind not in SPRITE_KINDS and not kind.polygon]
AIR, COVER = 0, 1  # both invisible, but no moss grows under a cover: lava, spikes, a belt

Pixels = NDArray[np.uint32]


class _Atlas(NamedTuple):
    panels: Pixels  # [material, panel, y, x]
    tops: Pixels  # [material, x, row]
    shaded: Mask  # [material]: whether it darkens with depth


def texture(kind: Kind) -> Pixels:
    """The brightest face of a kind's texture."""
    return _panels(KINDS[_material(kind) - COVER], DEFAULT_THEME)[LIP + 1]


def paint(
    picture: pygame.Surface,
    cells: Cells,
    polygons: Iterable[Polygon],
    theme: str,
    area: pygame.Rect,
) -> None:
    """Fill a picture with an area of whole tiles. `cells` covers it and MARGIN all round."""
    atlas, (texel, stone), edge = _atlas(theme), _lookups(), MARGIN * TILE
    around, materials = area.inflate(2 * edge, 2 * edge), raster.of_cells(_TILE_MATERIALS, cells)
    raster.draw_polygons(materials, around, polygons, _material)
    x, y = around.left % PERIOD, around.top % PERIOD
    inner = np.s_[edge:-edge, edge:-edge]
    phase = np.s_[y + edge : y + edge + area.height, x + edge : x + edge + area.width]

    depths = np.zeros((SPAN // GRAIN,) * 2, np.uint8)
    measured = _depth_panels(materials[GRAIN // 2 :: GRAIN, GRAIN // 2 :: GRAIN], atlas.shaded)
    depths[y // GRAIN :, x // GRAIN :][: len(measured), : measured.shape[1]] = measured
    panel = depths.take(stone[phase])
    outline = _borders(materials)
    panel[_spread(outline)[inner]] = LIP
    panel[outline[inner]] = OUTLINE
    panel += materials[inner] * np.uint8(PANELS)
    pixels = atlas.panels.take((panel.astype(np.intp) * PERIOD**2) + texel[phase])

    # An outline may be notched against the air, but a notch between two solids would be a hole.
    buried = (outline & ~_spread(materials == AIR) & (materials > COVER))[inner]
    pixels[buried & (pixels == 0)] = picture.map_rgb(palette.INK) % 2**32
    _lay_tops(pixels, materials, atlas.tops, area.left)
    pygame.surfarray.pixels2d(picture).T[:] = pixels


def _material(kind: Kind) -> int:
    return COVER + (KIND["ground"] if kind.polygon else kind).code


def _borders(materials: Cells) -> Mask:
    """The pixels with a neighbour of another material. Rows wrap, which spoils only the margin."""
    flat, border = materials.ravel(), np.zeros(materials.size, bool)
    for step in (1, materials.shape[1]):
        differs = flat[step:] != flat[:-step]
        border[step:] |= differs
        border[:-step] |= differs
    return border.reshape(materials.shape)


def _spread(mask: Mask) -> Mask:
    """A mask grown by one pixel."""
    flat, wider = mask.ravel(), mask.flatten()
    for step in (1, mask.shape[1]):
        wider[step:] |= flat[:-step]
        wider[:-step] |= flat[step:]
    return wider.reshape(mask.shape)


def _depth_panels(materials: Cells, shaded: Mask) -> Cells:
    shallow = _borders(materials) | ~shaded.take(materials)
    depth = np.zeros(materials.shape, np.uint8)
    for _ in PANEL_AT_DEPTH[1:]:
        shallow[:, 0] = shallow[:, -1] = False  # or it would spread round to the other side
        depth += ~shallow
        shallow = _spread(shallow)
    return PANEL_AT_DEPTH.take(depth)


def _lay_tops(pixels: Pixels, materials: Cells, tops: Pixels, left: int) -> None:
    """Lay each material's top strip (moss, frost) along its surfaces that face the sky."""
    edge, (height, width) = MARGIN * TILE, pixels.shape
    band = materials[:, edge:-edge].ravel()
    surface = np.flatnonzero((band[width:] > COVER) & (band[:-width] == AIR)) + width
    surface = surface[(surface >= TILE * width) & (surface < (edge + height + OVERHANG) * width)]
    material = band[surface]
    colours = tops[material, (surface % width + left) % PERIOD]
    below = np.arange(tops.shape[2]) - OVERHANG
    places = surface[:, None] + below * width
    shown = (colours != 0) & (band[places] == material[:, None] * (below >= 0))
    places -= edge * width
    shown &= (places >= 0) & (places < pixels.size)
    pixels.put(places[shown], colours[shown])


def _pixels(picture: pygame.Surface) -> Pixels:
    opaque = pygame.surfarray.array_alpha(picture) > 0
    return (pygame.surfarray.array2d(picture.premul_alpha()).astype(np.uint32) * opaque).T


def _sprite_panels(kind: Kind) -> list[Pixels]:
    """Panels for a polygon of a sprite kind: an outline in one colour, and its tile repeated."""
    tile = blank((TILE, TILE))
    for _, rows in parts_of(f"tiles/{kind.name}", (TILE, TILE)):
        tile.blit(rows[-1][0], (0, 0))
    inked = tile.get_bounding_rect()
    face = np.resize(
        np.tile(_pixels(tile)[inked.top : inked.bottom], PERIOD // TILE), (PERIOD,) * 2
    )
    return [np.full_like(face, face.max()), face]


def _panels(kind: Kind, theme: str) -> list[Pixels]:
    if kind in SPRITE_KINDS:
        painted = _sprite_panels(kind)
    else:
        sheet = _pixels(load(f"themes/{theme}/terrain/{kind.name}"))
        painted = np.hsplit(sheet, sheet.shape[1] // PERIOD)
    return painted + painted[-1:] * (PANELS - len(painted))


@assets.cached(2)  # 7 MB each
def _atlas(theme: str) -> _Atlas:
    count = COVER + len(KINDS)
    panels = np.zeros((count, PANELS, PERIOD, PERIOD), np.uint32)
    tops = np.zeros((count, *image("terrain/ground_top").get_size()), np.uint32)
    for kind in TEXTURED + SPRITE_KINDS:
        panels[_material(kind)] = _panels(kind, theme)
    for kind in TEXTURED:
        tops[_material(kind)] = _pixels(load(f"themes/{theme}/terrain/{kind.name}_top")).T
    shaded = (panels[:, LIP + 1] != panels[:, -1]).any(axis=(1, 2))
    return _Atlas(panels, tops, shaded)


@assets.cached()
def _lookups() -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """For each pixel: its index within a panel, and its stone's index in the grid of depths."""
    y, x = np.indices((SPAN, SPAN))
    to_centre = pygame.surfarray.array3d(image("terrain/stones"))[x % PERIOD, y % PERIOD]
    dx, dy, _ = (to_centre.astype(np.intp) - 128).clip(-STONE_REACH, STONE_REACH).transpose(2, 0, 1)
    stone = (y + dy) // GRAIN * (SPAN // GRAIN) + (x + dx) // GRAIN
    return y % PERIOD * PERIOD + x % PERIOD, stone


def _tile_materials(kind: Kind) -> np.ndarray:
    """The material of each pixel in a tile."""
    if kind in SPRITE_KINDS or kind is EMPTY:
        return np.full((TILE, TILE), COVER if kind.solid or kind.harmful or kind.impales else AIR)
    return np.where(raster.silhouette(kind), _material(kind), AIR)


_TILE_MATERIALS = np.array(list(map(_tile_materials, KINDS)), np.uint8)  # [kind, y, x]
