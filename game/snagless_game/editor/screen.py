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
from snagless_game.editor.document.draft import shift_between
from snagless_game.editor.document.merge import pair_entries
from snagless_game.editor.keys import COMMANDS, DIRECTIONS, command_of
from snagless_game.editor.panels import marks, status
from snagless_game.editor.panels.bars import FOOT, TOP, Bars
from snagless_game.editor.panels.panel import Panel
from snagless_game.editor.previews.picture import DraftPicture
from snagless_game.editor.previews.previews import Previews
from snagless_game.editor.previews.trail import Run
from snagless_game.editor.session import RunningGame, Session
from snagless_game.editor.state import NOWHERE, EditorState
from snagless_game.editor.tools import commands
from snagless_game.editor.tools.brushes import NEW_SIGN
from snagless_game.editor.tools.clip import Clip
from snagless_game.editor.tools.drags import Carry
from snagless_game.editor.tools.mouse import MouseTool
from snagless_game.formats.text.settings_writer import GENERAL, MOVEMENT, EntryId, LevelSettings
from snagless_game.level import Level, LevelError, Sign
from snagless_game.sim.reload import moved_position
from snagless_game.tiles import TILE

BUTTONS = pygame.BUTTON_LEFT, pygame.BUTTON_MIDDLE, pygame.BUTTON_RIGHT
PAN_SPEED = 480  # screen px per second


class Editor(Screen):
    notice_top = TOP + 18

    def __init__(self, app: App, game: RunningGame) -> None:
        super().__init__(app)
        self.session = Session(app, game)
        self.state = state = EditorState(self.session.document, app.preferences.name_keys)
        self.mouse, self.panel = MouseTool(state), Panel(state.draft.update)
        self.bars, self.previews = Bars(state, app.preferences), Previews(state)
        self.picture = DraftPicture(app, state.draft.level())
        self._shown = state.draft.version
        self._panning: set[str] = set()
        self._panel_is_left = self._helping = False

    @property
    def typing(self) -> bool:  # type: ignore[override]
        return self.panel.box is not None

    @property
    def is_dragging(self) -> bool:
        """An outside save waits for the drag to end, so that it does not cut it short."""
        return bool(self.mouse.button or (self.panel.held and not self.typing))

    def open(self, run: Run | None) -> None:
        world = self.session.game.world
        self.session.catch_up()
        self.state.document.end_step()
        self._show()
        self.previews.follow(run, world.level)
        self.state.viewport.look_at(world.player.position / TILE)
        self.state.point = self.app.mouse or NOWHERE
        self.app.push(self)

    def follow(self, level: Level) -> Level:
        """Merge an outside save, which gave this level. Returns the level for the game to play."""
        is_open, document = self in self.app.screens, self.session.document
        if not (is_open or document.unsaved):
            return level  # the editor catches up when it is next opened
        level = self.session.follow(level)
        return self.session.hold_back() if is_open and document.unsaved else level

    def on_event(self, event: pygame.event.Event) -> bool:
        if event.type in (pygame.KEYDOWN, pygame.KEYUP):
            self.state.fine = bool(event.mod & pygame.KMOD_SHIFT)
        if self._helping and event.type in (pygame.KEYDOWN, pygame.MOUSEBUTTONDOWN):
            self._helping = False
            return True
        command = command_of(event, self.app.preferences) if event.type == pygame.KEYDOWN else None
        if self.typing and command not in ("save", "save as", "undo", "redo"):
            command = None
        if event.type != pygame.MOUSEMOTION:
            self._show()  # an earlier event in this frame may have changed the level
        if event.type == pygame.MOUSEBUTTONDOWN:
            with self._editing():
                self.panel.let_go()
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
                self._obey("test" if action == "edit" and self.state.fine else action)

    def update(self, seconds: float) -> None:
        self._panning = set(filter(self.app.devices.is_held, self._panning))
        for direction in self._panning:
            self.state.viewport.pan(Vector2(DIRECTIONS[direction]) * PAN_SPEED * seconds)
        with self._editing():
            self._move(self.state.point)
        self._show()
        if not self.panel.area.collidepoint(self.state.point):
            self.previews.aim(None if self.mouse.drag else self.state.cell, seconds)
        self.previews.update(self.session.game.world.mode, seconds)

    def draw(self, surface: pygame.Surface) -> None:
        state, previews, picture = self.state, self.previews, self.picture
        picture.draw(surface, state.viewport, "lighting" in state.shown)
        if "colliders" in state.shown:
            picture.draw_shapes(surface, state.viewport, state.point)
        marks.draw_items(surface, state)
        previews.draw(surface)
        self.mouse.draw(surface)
        self.panel.draw(surface)
        self.bars.draw_top(surface)
        mode, trail = self.session.game.world.mode, previews.shown_trail
        facts = status.of_level(mode, picture.terrain, trail, len(previews.problems))
        hints = status.hints(state, self.mouse.drag, self.typing)
        self.bars.draw_foot(surface, (facts, status.of_file(state)), hints)
        if self._helping:
            self.bars.draw_help(surface)

    @contextmanager
    def _editing(self) -> Iterator[None]:
        """Make edits inside this. If one is refused, all are taken back and the user is told why.

        A step of the undo history lasts for as long as a button is down or a field is being typed.
        """
        document, before = self.state.document, self.state.draft.version
        try:
            yield
        except LevelError as error:
            document.draft.restore(before)
            self.mouse.let_go()
            self.app.say(f"Not done: {error.cause}")
        if not (self.mouse.button or self.panel.held):
            document.end_step()

    def _show(self) -> None:
        """Bring all that is shown up to date with the draft."""
        state, screen, level = self.state, self.app.surface.get_rect(), self.state.draft.level()
        self._follow_terrain()
        if not self.picture.terrain.can_adopt(level):
            self.app.collect_soon()
            self.picture = DraftPicture(self.app, level)
        self.picture.follow(level, self.session.game.world.mode.strategy)
        state.viewport.fit(Rect(0, TOP, screen.w, screen.h - TOP - FOOT), state.draft.area.size)
        self._lay_out_panel()

    def _follow_terrain(self) -> None:
        """If a resize or an outside save has moved the terrain, move what is shown on it too."""
        state, old, new = self.state, self._shown, self.state.draft.version
        self._shown = new
        if new.original is not old.original:
            moved = partial(moved_position, self.picture.terrain.level, state.draft.level())
            if isinstance(state.selection, EntryId):
                state.selection = dict(pair_entries(old.settings, new.settings)).get(
                    state.selection
                )
        elif (new.shift, new.area) != (old.shift, old.area):
            moved = partial(add, Vec2d(*shift_between(old, new)) * TILE)
        else:
            return
        state.viewport.centre = Vector2(moved(Vec2d(*state.viewport.centre)))
        if isinstance(area := state.selection, Rect):
            corner = moved(Vec2d(*area.topleft) * TILE) // TILE
            state.selection = Rect(corner, area.size).clip(state.draft.area) or None
        if self.previews.trail:
            self.previews.trail.move(moved)

    def _lay_out_panel(self) -> None:
        """The panel keeps to its side of the screen until it would cover the selected item."""
        state, panel = self.state, self.panel
        room, item = state.viewport.area.inflate(-8, -8), state.selected_item
        entries: LevelSettings = {state.selected_id: item} if item else {}
        if state.selection == GENERAL:
            entries = {id_: state.draft.settings[id_] for id_ in (GENERAL, MOVEMENT)}
        panel.lay_out(entries, room, self._panel_is_left)
        if item and not (self.mouse.drag or panel.held):
            boxes = state.boxes(item)
            other_side = panel.area.move(room.left + room.right - 2 * panel.area.centerx, 0)
            if panel.area.collidelist(boxes) >= 0 and other_side.collidelist(boxes) < 0:
                self._panel_is_left = not self._panel_is_left
                panel.lay_out(entries, room, self._panel_is_left)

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
                item = self.state.selected_item
                if isinstance(item, Sign) and item.text == NEW_SIGN.text:
                    self.panel.type_in(self.panel.rows[0])
            case pygame.MOUSEWHEEL if event.y:
                self.state.viewport.zoom_at(self.state.point, 1 if event.y > 0 else -1)
            case pygame.WINDOWFOCUSLOST:
                self.state.fine = False
                if self.mouse.button:
                    self.mouse.let_go()
            case pygame.WINDOWLEAVE if not self.mouse.drag:
                self.state.point = NOWHERE

    def _move(self, point: tuple[int, int]) -> None:
        self.state.point = point
        if self.mouse.drag:
            self.mouse.drag.move()

    def _press(self, button: int, point: tuple[int, int]) -> None:
        if command := self.bars.command_at(point):
            self._obey(command)
        elif brush := self.bars.brush_at(point):
            self.mouse.let_go()
            self.state.choose(brush)
        else:
            self.mouse.press(button)

    def _obey(self, command: str, key: str = "") -> None:
        """Carry out a command. Those that only change the view leave a drag going."""
        state, drag = self.state, self.mouse.drag
        match command:
            case "colliders" | "lighting" | "jumps" | "trail":
                state.shown ^= {command}
            case "zoom in" | "zoom out":
                state.viewport.zoom_at(state.point, 1 if command == "zoom in" else -1)
            case "problem":
                self.app.say(self.previews.visit_next_problem())
            case "mirror" | "flip" if isinstance(drag, Carry) and drag.is_paste:
                drag.clip = drag.clip.mirrored(down=command == "flip")
            case "menu" if drag or state.has_selection:
                self._let_go()
                state.selection = None
            case _ if command in COMMANDS:
                self._let_go()
                self._obey_without_drag(command, key)

    def _let_go(self) -> None:
        self.mouse.let_go()
        self.panel.let_go()
        self.state.document.end_step()

    def _obey_without_drag(self, command: str, key: str) -> None:
        session, cell = self.session, self.state.cell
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
                commands.obey(self.state, command, key)
