"""The editor's screen, which takes the input and draws each part in turn."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from operator import add

import pygame
from pygame import Rect, Vector2
from pymunk import Vec2d

from snagless_game.app import clipboard
from snagless_game.app.keyboard import key_name
from snagless_game.app.shell import App, Screen
from snagless_game.editor.keys import COMMANDS, DIRECTIONS, command_of
from snagless_game.editor.panels import marks, status
from snagless_game.editor.panels.bars import FOOT, TOP, Bars
from snagless_game.editor.panels.panel import Panel
from snagless_game.editor.previews.picture import Picture
from snagless_game.editor.previews.previews import Previews
from snagless_game.editor.previews.trail import Run
from snagless_game.editor.session import Game, Session
from snagless_game.editor.tools import commands
from snagless_game.editor.tools.brushes import NEW_SIGN
from snagless_game.editor.tools.clip import Clip
from snagless_game.editor.tools.drags import Carry
from snagless_game.editor.tools.mouse import MouseTool
from snagless_game.editor.workspace import NOWHERE, Workspace
from snagless_game.formats.text.settings_writer import GENERAL, MOVEMENT
from snagless_game.level import Level, LevelError, Sign
from snagless_game.sim.reload import moved_position
from snagless_game.tiles import TILE

BUTTONS = pygame.BUTTON_LEFT, pygame.BUTTON_MIDDLE, pygame.BUTTON_RIGHT
PAN_SPEED = 480  # screen px per second


class Editor(Screen):
    notice_top = TOP + 18

    def __init__(self, app: App, game: Game) -> None:
        super().__init__(app)
        self.session = Session(app, game)
        self.space = space = Workspace(self.session.document, app.preferences.name_keys)
        self.mouse, self.panel = MouseTool(space), Panel(space.draft)
        self.bars, self.previews = Bars(space, app.preferences), Previews(space)
        self.picture = Picture(app, space.draft.level())
        self._shown = space.draft, space.draft.shift, space.draft.area
        self._panning: set[str] = set()
        self._panel_is_left = self._helping = False

    @property
    def typing(self) -> bool:  # type: ignore[override]
        return self.panel.box is not None

    @property
    def is_dragging(self) -> bool:
        """An outside save waits until this is false."""
        return bool(self.mouse.button or (self.panel.held and not self.typing))

    def open(self, run: Run | None) -> None:
        world = self.session.game.world
        self.session.catch_up()
        self.space.draft.end_step()
        self._show()
        self.previews.follow(run, world.level)
        self.space.viewport.look_at(world.player.position / TILE)
        self.space.point = self.app.mouse or NOWHERE
        self.app.push(self)

    def follow(self, level: Level) -> Level:
        """The file has been read again. Returns the level to play, which has any unsaved edits."""
        if not (self in self.app.screens or self.session.document.unsaved):
            return level  # the next visit catches up with it
        with self._editing():
            self.panel.let_go()
        return self.session.follow(level)

    def on_event(self, event: pygame.event.Event) -> bool:
        if event.type in (pygame.KEYDOWN, pygame.KEYUP):
            self.space.fine = bool(event.mod & pygame.KMOD_SHIFT)
        if self._helping and event.type in (pygame.KEYDOWN, pygame.MOUSEBUTTONDOWN):
            self._helping = False
            return True
        command = command_of(event, self.app.preferences) if event.type == pygame.KEYDOWN else None
        if self.typing and command not in ("save", "save as", "undo", "redo"):
            command = None
        self._lay_out_panel()
        with self._editing():
            if command:
                self._obey(command, key_name(event))
            elif self.mouse.button or not self.panel.on_event(event):
                self._on_mouse(event)
                return False
        return True

    def on_action(self, action: str) -> None:
        if self._helping:
            self._helping = False
        elif action in DIRECTIONS:
            self._panning.add(action)
        else:
            with self._editing():
                self._obey("test" if action == "edit" and self.space.fine else action)

    def update(self, seconds: float) -> None:
        self._panning = set(filter(self.app.devices.is_held, self._panning))
        for direction in self._panning:
            self.space.viewport.pan(Vector2(DIRECTIONS[direction]) * PAN_SPEED * seconds)
        with self._editing():
            self._move(self.space.point)
        self._show()
        if not self.picture.is_behind:
            if not self.panel.area.collidepoint(self.space.point):
                self.previews.aim(None if self.mouse.drag else self.space.cell, seconds)
            self.previews.update(self.session.game.world.mode)

    def draw(self, surface: pygame.Surface) -> None:
        space, previews, picture = self.space, self.previews, self.picture
        picture.draw(surface, space.viewport, "lighting" in space.shown)
        if "colliders" in space.shown:
            picture.draw_shapes(surface, space.viewport, space.point)
        marks.draw_items(surface, space)
        previews.draw(surface)
        self.mouse.draw(surface)
        self.panel.draw(surface)
        self.bars.draw_top(surface)
        mode, trail = self.session.game.world.mode, previews.shown_trail
        facts = status.of_level(mode, picture.terrain, trail, len(previews.problems))
        hints = status.hints(space, self.mouse.drag, self.typing)
        self.bars.draw_foot(surface, (facts, status.of_file(space)), hints)
        if self._helping:
            self.bars.draw_help(surface)

    @contextmanager
    def _editing(self) -> Iterator[None]:
        """If the draft refuses a change that is made inside this, the user is told why."""
        try:
            yield
        except LevelError as error:
            self.mouse.let_go()
            self.app.say(f"Not done: {error.cause}")

    def _show(self) -> None:
        """Bring all that is shown up to date with the draft."""
        space, screen, level = self.space, self.app.surface.get_rect(), self.space.draft.level()
        if self._shown != (space.draft, space.draft.shift, space.draft.area):
            self._follow_terrain()
        if level.cells.shape != self.picture.terrain.cells.shape:
            self.app.collect_soon()
            self.picture = Picture(self.app, level)
        self.picture.follow(level, self.session.game.world.mode.strategy)
        space.viewport.fit(Rect(0, TOP, screen.w, screen.h - TOP - FOOT), space.draft.area.size)
        self._lay_out_panel()

    def _follow_terrain(self) -> None:
        """A resize or an outside save may have moved it. The view and the trail move with it."""
        space, draft, (old, old_shift, _) = self.space, self.space.draft, self._shown
        self._shown = draft, draft.shift, draft.area
        if draft is old:
            way = (Vec2d(*draft.shift) - old_shift) * TILE
            moved = partial(add, way)
        else:
            moved = partial(moved_position, old.level(), draft.level())
        space.viewport.centre = Vector2(moved(Vec2d(*space.viewport.centre)))
        if self.previews.trail:
            self.previews.trail.move(moved)
        if space.selection != GENERAL:
            entry = old.settings.get(space.selected_id)
            space.selection = next((id_ for id_, it in draft.items().items() if it == entry), None)

    def _lay_out_panel(self) -> None:
        """The panel keeps to its side of the screen until it would cover the selected item."""
        space, panel = self.space, self.panel
        panel.subject, room = space.draft, space.viewport.area.inflate(-8, -8)
        item = space.selected_item
        ids = [space.selected_id] if item else []
        if space.selection == GENERAL:
            ids = [GENERAL, MOVEMENT]
        panel.lay_out(ids, room, self._panel_is_left)
        if item and not (self.mouse.drag or panel.held):
            boxes = space.boxes(item)
            if panel.area.collidelist(boxes) >= 0:
                panel.lay_out(ids, room, not self._panel_is_left)
                self._panel_is_left ^= panel.area.collidelist(boxes) < 0
                panel.lay_out(ids, room, self._panel_is_left)

    def _on_mouse(self, event: pygame.event.Event) -> None:
        match event.type:
            case pygame.MOUSEMOTION:
                self._move(event.pos)
            case pygame.MOUSEBUTTONDOWN if event.button in BUTTONS and not self.mouse.button:
                self._move(event.pos)
                self._press(event.button, event.pos)
            case pygame.MOUSEBUTTONUP if event.button == self.mouse.button:
                self._move(event.pos)
                self.mouse.release()
                self._lay_out_panel()
                item = self.space.selected_item
                if isinstance(item, Sign) and item.text == NEW_SIGN.text:
                    self.panel.type_in(self.panel.rows[0])
            case pygame.MOUSEWHEEL if event.y:
                self.space.viewport.zoom_at(self.space.point, 1 if event.y > 0 else -1)
            case pygame.WINDOWFOCUSLOST:
                self.space.fine = False
                if self.mouse.button:
                    self.mouse.let_go()
            case pygame.WINDOWLEAVE if not self.mouse.drag:
                self.space.point = NOWHERE

    def _move(self, point: tuple[int, int]) -> None:
        self.space.point = point
        if self.mouse.drag:
            self.mouse.drag.move()

    def _press(self, button: int, point: tuple[int, int]) -> None:
        self.panel.let_go()
        if command := self.bars.command_at(point):
            self._obey(command)
        elif brush := self.bars.brush_at(point):
            self.mouse.let_go()
            self.space.choose(brush)
        else:
            self.mouse.press(button)

    def _obey(self, command: str, key: str = "") -> None:
        space, drag = self.space, self.mouse.drag
        match command:
            case "colliders" | "lighting" | "jumps" | "trail":
                space.shown ^= {command}
            case "zoom in" | "zoom out":
                space.viewport.zoom_at(space.point, 1 if command == "zoom in" else -1)
            case "problem":
                self.app.say(self.previews.visit_next_problem())
            case "mirror" | "flip" if isinstance(drag, Carry) and drag.is_paste:
                drag.clip = drag.clip.mirrored(down=command == "flip")
            case "menu" if drag or space.has_selection:
                self._let_go()
                space.selection = None
            case _ if command in COMMANDS:
                self._let_go()
                self._obey_at_rest(command, key)
                self._show()  # another command may come in the same frame

    def _let_go(self) -> None:
        self.mouse.let_go()
        self.panel.let_go()

    def _obey_at_rest(self, command: str, key: str) -> None:
        session, cell = self.session, self.space.cell
        match command:
            case "paste":
                self.mouse.paste(Clip.parsed(clipboard.get_text()))
            case "save":
                session.save()
            case "save as":
                session.save_as()
            case "strategy" | "merge" | "guard":
                session.game.switch(command)
            case "edit" | "test":
                position = cell and (Vec2d(*cell[::-1]) + (0.5, 0.5)) * TILE
                if session.test(position if command == "edit" else None):
                    self.app.pop()
            case "menu":
                if session.resume():
                    self.app.pop()
            case "help":
                self._helping = True
                self.app.say("")  # a notice would cover it
            case _:
                commands.obey(self.space, command, key)
