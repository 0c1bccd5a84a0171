"""A Driver that has opened the editor, and works it with the mouse."""

import pygame

from driving import Driver
from snagless_game.editor.document.draft import new_id
from snagless_game.formats.text.grid import rows_of

ROOM = "; a room\n........\n........\n.P......\n########\n"
PAINTED = ROOM.replace(".P......", ".P...#..")


def add_item(draft, item):
    draft.update({new_id(item): item})


class Editing(Driver):
    def __init__(self, path, drawing=None):
        super().__init__(path, drawing)
        self.said = []
        self.app.say = self.said.append
        self.tap("e")
        self.editor = self.app.screens[-1]
        self.state = self.editor.state

    @property
    def rows(self):
        return rows_of(self.state.draft.grid)

    @property
    def level(self):
        return self.state.draft.level()

    def point(self, place):
        """Whole numbers stand for the middle of a cell."""
        x, y = self.state.viewport.point_of([n + 0.5 * isinstance(n, int) for n in place])
        return round(x), round(y)

    def hover(self, place):
        self.send(pygame.MOUSEMOTION, pos=self.point(place))

    def drag_on_screen(self, start, end=None, button=1):
        self.send(pygame.MOUSEBUTTONDOWN, pos=start, button=button)
        self.send(pygame.MOUSEMOTION, pos=end or start)
        self.send(pygame.MOUSEBUTTONUP, pos=end or start, button=button)

    def drag(self, start, end=None, button=1):
        self.drag_on_screen(self.point(start), self.point(end or start), button)

    def brush(self, name):
        self.drag_on_screen(self.editor.bars.slots[name].center)

    def field(self, name):
        return next(row for row in self.editor.panel.rows if row.field.name == name)

    def enter(self, name, text):
        row = self.field(name)
        self.drag_on_screen(row.field.typed_area(row.area).center)
        self.type(text)
        self.tap("return")

    def ctrl(self, *keys):
        self.tap(*keys, mod=pygame.KMOD_CTRL)

    def save(self):
        self.ctrl("s")

    def settle(self):
        """Wait for the trail and the arcs."""
        self.wait(0.15)
        previews = self.editor.previews
        while previews.arcs.is_busy or (previews.shown_trail and previews.trail.is_busy):
            self.wait(0.05)
