"""What is drawn over a lit scene to show its physics: snags, colliders, seams and contacts."""

from typing import NamedTuple

import pygame
import pymunk

from snagless_game.colliders.pieces import Piece
from snagless_game.controls import TICK_RATE
from snagless_game.sim.world import World
from snagless_game.tiles import TILE, Colour
from snagless_game.view import palette
from snagless_game.view.camera import Camera
from snagless_game.view.font import draw_text
from snagless_game.view.nearby import chunk_corners
from snagless_game.view.overlays import magnifier
from snagless_game.view.overlays.diagram import Lens, coloured, draw_pieces, draw_seams, legend
from snagless_game.view.overlays.space_query import movers_in, seams_among, terrain_in
from snagless_game.view.surfaces import blank

CHUNK = 8 * TILE  # px; terrain is drawn in squares this big, kept while they are in view
APRON = TILE // 2  # px read around a chunk: a seam's mark may reach in from there
FRESH_TICKS = 0.75 * TICK_RATE
LEGEND_PLACE = 5, 21  # px; under the top bar


class Chunk(NamedTuple):
    area: pygame.Rect
    picture: pygame.Surface
    samples: list[tuple[Piece, Colour]]  # one of each style, for the legend


class Overlays:
    def __init__(self) -> None:
        self.colliders = self.seams = False
        self._space: pymunk.Space | None = None
        self._changes_seen = 0
        self._chunks: dict[tuple[int, int], Chunk] = {}
        self._snag_ticks: dict[int, int] = {}  # when each snag, by its id, was first drawn

    def on_action(self, action: str) -> None:
        if action in ("colliders", "seams"):
            self.colliders ^= action == "colliders"
            self.seams ^= action == "seams"
            self._chunks.clear()

    def draw(self, surface: pygame.Surface, world: World, camera: Camera, contacts: bool) -> None:
        self._forget_what_changed(world)
        if self.colliders or self.seams:
            self._draw_terrain(surface, world, camera.view)
        if self.colliders:
            self._draw_movers_and_legend(surface, world, camera.view)
        self._draw_snags(surface, world, camera)
        if contacts:
            magnifier.draw_contacts(surface, world, camera)

    def _forget_what_changed(self, world: World) -> None:
        changes = world.terrain.changes
        if world.space is not self._space:
            self._space, self._chunks = world.space, {}
        for column, row in changes[self._changes_seen :]:
            reach = pygame.Rect(column * TILE, row * TILE, TILE, TILE).inflate(2 * TILE, 2 * TILE)
            for corner in chunk_corners(reach, CHUNK):
                self._chunks.pop(corner, None)
        self._changes_seen = len(changes)

    def _draw_terrain(self, surface: pygame.Surface, world: World, view: pygame.Rect) -> None:
        self._chunks = {
            corner: self._chunks.get(corner) or self._chunk(world, corner)
            for corner in chunk_corners(view, CHUNK)
        }
        for area, picture, _ in self._chunks.values():
            surface.blit(picture, area.move(-view.x, -view.y))

    def _chunk(self, world: World, corner: tuple[int, int]) -> Chunk:
        area, picture = pygame.Rect(corner, (CHUNK, CHUNK)), blank((CHUNK, CHUNK))
        terrain = terrain_in(world, area.inflate(2 * APRON, 2 * APRON))
        pieces, lens = coloured(terrain), _lens_on(area)
        if self.colliders:
            draw_pieces(picture, pieces, lens)
        if self.seams:
            draw_seams(picture, seams_among(terrain), lens)
        samples = {(piece.sensor, colour): (piece, colour) for piece, colour in pieces}
        return Chunk(area, picture, list(samples.values()))

    def _draw_movers_and_legend(
        self, surface: pygame.Surface, world: World, view: pygame.Rect
    ) -> None:
        layer = blank(view.size)
        draw_pieces(layer, movers_in(world, view), _lens_on(view))
        surface.blit(layer, (0, 0))
        samples = (sample for chunk in self._chunks.values() for sample in chunk.samples)
        key = legend(samples, view.width - LEGEND_PLACE[0] - magnifier.SIZE[0] - 8)
        surface.fill(palette.INK, key.get_rect(topleft=LEGEND_PLACE).inflate(4, 2))
        surface.blit(key, LEGEND_PLACE)

    def _draw_snags(self, surface: pygame.Surface, world: World, camera: Camera) -> None:
        self._snag_ticks = {
            mark: min(self._snag_ticks.get(mark, world.tick), world.tick)
            for mark in map(id, world.snag_marks)
        }
        for snag, tick in zip(world.snag_marks, self._snag_ticks.values(), strict=True):
            x, y = camera.to_screen(snag.point)
            for colour, width, arm in ((palette.INK, 5, 3), (palette.BAD, 2, 2)):
                for lean in (arm, -arm):
                    pygame.draw.line(
                        surface, colour, (x - lean, y - arm), (x + lean, y + arm), width
                    )
            age = (world.tick - tick) / FRESH_TICKS
            if age < 1:
                pygame.draw.circle(
                    surface, palette.BAD, (x, y), 17 + 6 * age, 2 if age < 0.5 else 1
                )
            is_latest = world.snags and snag is world.snag_marks[-1]
            if is_latest and (age < 1 or snag.point.get_distance(world.player.position) < TILE):
                draw_text(
                    surface, "SNAG", (x, y - 30 - 6 * min(age, 1)), palette.BAD, align="centre"
                )


def _lens_on(area: pygame.Rect) -> Lens:
    return Lens(TILE, area.left / TILE, area.top / TILE)
