"""A prop is a looping animation that stays in one place, at one depth."""

from enum import StrEnum
from typing import NamedTuple

import pygame

from snagless_game.view import assets
from snagless_game.view.sprites import Blit, Frames, exists, sheet
from snagless_game.view.surfaces import Size


class Depth(StrEnum):
    """A picture may have a part at each depth. The value ends the name of that part's file."""

    BEHIND = ""  # under the terrain and all that moves
    FRONT = "_front"  # over the player
    GLOW = "_glow"  # after the lighting, so never in the dark


class Prop(NamedTuple):
    frames: Frames
    box: pygame.Rect  # world px
    rate: float = 0  # frames per second
    phase: int = 0  # frames


class Props:
    def __init__(self) -> None:
        self._props: dict[Depth, list[Prop]] = {depth: [] for depth in Depth}
        self._boxes: dict[Depth, list[pygame.Rect]] = {depth: [] for depth in Depth}

    def add(
        self,
        name: str,
        centre: tuple[int, int],
        rate: float = 0,
        phase: int = 0,
        row: int = 0,
        size: Size | None = None,
    ) -> None:
        """Add one row of a sheet, with its part at each depth. `row` wraps round."""
        for depth, rows in _trimmed(name, size):
            frames, box = rows[row % len(rows)]
            if box:
                self.place(depth, Prop(frames, box.move(centre), rate, phase))

    def place(self, depth: Depth, prop: Prop) -> None:
        self._props[depth].append(prop)
        self._boxes[depth].append(prop.box)

    def blits(self, depth: Depth, view: pygame.Rect, clock: float) -> list[Blit]:
        seen = map(self._props[depth].__getitem__, view.collidelistall(self._boxes[depth]))
        left, top = view.topleft
        return [
            (frames[(int(clock * rate) + phase) % len(frames)], (box.x - left, box.y - top))
            for frames, box, rate, phase in seen
        ]


def parts_of(name: str, size: Size | None) -> list[tuple[Depth, list[Frames]]]:
    """The rows of a picture's sheet at each depth that has one."""
    return [(depth, sheet(name + depth, size)) for depth in Depth if exists(name + depth)]


@assets.cached()
def _trimmed(name: str, size: Size | None) -> list[tuple[Depth, list[tuple[Frames, pygame.Rect]]]]:
    return [(depth, list(map(trim, rows))) for depth, rows in parts_of(name, size)]


def trim(frames: Frames) -> tuple[Frames, pygame.Rect]:
    """Cut frames down to their ink, which is quicker to blit. The box is from their centre."""
    inks = [frame.get_bounding_rect() for frame in frames]
    ink, (x, y) = inks[0].unionall(inks), frames[0].get_rect().center
    return [frame.subsurface(ink).copy() for frame in frames], ink.move(-x, -y)
