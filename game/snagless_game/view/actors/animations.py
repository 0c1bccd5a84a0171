"""A prop is a looping animation that stays in one place, on one layer."""

from enum import StrEnum
from typing import NamedTuple

import pygame

from snagless_game.view import assets
from snagless_game.view.sprites import Blit, Frames, exists, sheet
from snagless_game.view.surfaces import Size


class Layer(StrEnum):
    """Each value is the suffix of the file that holds a picture's part on that layer."""

    BEHIND = ""  # under the terrain and all that moves
    FRONT = "_front"  # over the player
    GLOW = "_glow"  # after the lighting, so never in the dark


class Prop(NamedTuple):
    frames: Frames
    box: pygame.Rect  # world px
    rate: float = 0  # frames per second
    phase: int = 0  # frames


_Unpacked = tuple[Frames, int, float, int, int, int]


class Props:
    def __init__(self) -> None:
        # Unpacked beforehand, since hundreds are read in each frame.
        self._layers: dict[Layer, list[_Unpacked]] = {layer: [] for layer in Layer}
        self._boxes: dict[Layer, list[pygame.Rect]] = {layer: [] for layer in Layer}

    def add(
        self,
        name: str,
        centre: tuple[int, int],
        rate: float = 0,
        phase: int = 0,
        row: int = 0,
        size: Size | None = None,
    ) -> None:
        """Every layer of a row of a sheet. Rows wrap round, so any number picks one."""
        for layer, frames, box in _trimmed(name, size, row % len(layers_of(name, size)[0][1])):
            self.place(layer, Prop(frames, box.move(centre), rate, phase))

    def place(self, layer: Layer, prop: Prop) -> None:
        frames, box, rate, phase = prop
        self._layers[layer].append((frames, len(frames), rate, phase, box.x, box.y))
        self._boxes[layer].append(box)

    def blits(self, layer: Layer, view: pygame.Rect, clock: float) -> list[Blit]:
        if not (seen := view.collidelistall(self._boxes[layer])):
            return []
        left, top = view.topleft
        return [
            (frames[(int(clock * rate) + phase) % count if count > 1 else 0], (x - left, y - top))
            for frames, count, rate, phase, x, y in map(self._layers[layer].__getitem__, seen)
        ]


@assets.cached()
def _trimmed(name: str, size: Size | None, row: int) -> list[tuple[Layer, Frames, pygame.Rect]]:
    """Each layer's frames cut down to their ink, which is far quicker to blit, with its place."""
    trimmed = []
    for layer, rows in layers_of(name, size):
        frames = rows[row % len(rows)]
        if all(inks := [frame.get_bounding_rect() for frame in frames]):
            ink, (x, y) = inks[0].unionall(inks), frames[0].get_rect().center
            trimmed.append(
                (layer, [frame.subsurface(ink).copy() for frame in frames], ink.move(-x, -y))
            )
    return trimmed


@assets.cached()
def layers_of(name: str, size: Size | None) -> list[tuple[Layer, list[Frames]]]:
    present = [layer for layer in Layer if exists(name + layer)]
    return [(layer, sheet(name + layer, size)) for layer in present]
