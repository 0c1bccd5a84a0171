"""The scrolling of a list: which rows are in view, and where each is drawn."""

import pygame

from snagless_game.view import palette

BAR_WIDTH = 3  # px


class Scrolling:
    """Set `area` and `height` before each use. The list's owner draws the rows."""

    def __init__(self, row_height: int) -> None:
        self.row_height = row_height
        self.area = pygame.Rect(0, 0, 0, 0)  # where the list is on the screen
        self.height = 0  # px, of the whole list
        self._offset = 0

    @property
    def offset(self) -> int:
        """How many pixels of the list are above the area."""
        return max(min(self._offset, self.height - self.area.height), 0)

    @property
    def overflows(self) -> bool:
        return self.height > self.area.height

    def by(self, pixels: int) -> None:
        self._offset = self.offset + pixels

    def reveal(self, index: int) -> None:
        """Scroll just far enough to show the whole of a row."""
        top = index * self.row_height
        self._offset = min(max(self.offset, top + self.row_height - self.area.height), top)

    def visible(self, count: int) -> range:
        """Return the indices in view, out of `count` rows."""
        last = (self.offset + self.area.height - 1) // self.row_height
        return range(self.offset // self.row_height, min(last + 1, count))

    def row(self, index: int) -> pygame.Rect:
        top = self.area.y + index * self.row_height - self.offset
        return pygame.Rect(self.area.x, top, self.area.width, self.row_height)

    def index_at(self, point: tuple[int, int] | None) -> int | None:
        """Return the index under a point of the screen. It may be past the last row."""
        if not point or not self.area.collidepoint(point):
            return None
        return (point[1] - self.area.y + self.offset) // self.row_height

    def draw_bar(self, surface: pygame.Surface) -> None:
        """Draw the scroll bar at the right of the area, unless the whole list fits."""
        if self.overflows:
            area = self.area
            track = pygame.Rect(area.right - BAR_WIDTH, area.y, BAR_WIDTH, area.height)
            share = area.height / self.height
            thumb = (track.x, track.y + share * self.offset, BAR_WIDTH, max(6, share * track.h + 1))
            surface.fill(palette.EDGE, track)
            surface.fill(palette.ACCENT, pygame.Rect(thumb).clamp(track))
