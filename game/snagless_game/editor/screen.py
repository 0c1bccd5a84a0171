"""The editor's screen: it takes the input, and deals with the game."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

import pygame
from pygame import Vector2
from pymunk import Vec2d

from snagless_game.app import clipboard
from snagless_game.app.keyboard import key_name
from snagless_game.app.level_file import LevelFile
from snagless_game.app.shell import App, Screen
from snagless_game.editor.document.document import Document
from snagless_game.editor.document.recovery import Edits
from snagless_game.editor.keys import COMMANDS, DIRECTIONS, command_of
from snagless_game.editor.live_level import Game, LiveLevel
from snagless_game.editor.panels import marks, status
from snagless_game.editor.panels.bars import Bars
from snagless_game.editor.panels.inspector import Inspector
from snagless_game.editor.picture import Picture
from snagless_game.editor.previews.previews import Previews
from snagless_game.editor.previews.trail import Run
from snagless_game.editor.tools import commands
from snagless_game.editor.tools.clip import Clip
from snagless_game.editor.tools.drags import Carry
from snagless_game.editor.tools.mouse import MouseTool
from snagless_game.editor.viewport import TOP
from snagless_game.editor.workspace import NOWHERE, Workspace
from snagless_game.formats import is_text
from snagless_game.formats.text.settings_writer import GENERAL
from snagless_game.level import Level, LevelError
from snagless_game.tiles import TILE, Point

BUTTONS = (pygame.BUTTON_LEFT, pygame.BUTTON_MIDDLE, pygame.BUTTON_RIGHT)
PAN_SPEED = 480  # screen px per second


class Editor(Screen):
    """It outlives each visit, so that the edits and their history survive a play test."""

    notice_top = TOP + 18

    def __init__(
        self, app: App, game: Game, on_test: Callable[[Level, Point | None], None]
    ) -> None:
        super().__init__(app)
        self._game, self._on_test = game, on_test
        self.document = app.work("Opening the editor", Document, game.file, game.world.level)
        self.space = space = Workspace(self.document, app.preferences.name_keys)
        self.mouse, self.inspector = MouseTool(space), Inspector(space)
        self.bars, self.previews = Bars(space, app.preferences), Previews(space)
        self.shown = {"colliders", "jumps", "trail"}
        self._live = LiveLevel(app, game)
        self._picture: Picture | None = None
        self._panning: set[str] = set()
        self._helping = False
        self._known = game.world.level  # the game's level, for as long as it has read no other
        if not is_text(game.file.path):
            app.say(f"Saving will make a text copy of this map.{self.document.storage.left_out()}")

    @property
    def unsaved(self) -> bool:
        return self.document.unsaved

    @property
    def typing(self) -> bool:  # type: ignore[override]
        return self.inspector.box is not None

    def open(self, run: Run | None) -> None:
        world, space = self._game.world, self.space
        if world.level is not self._known:
            self._take_up(world.level)
        self.previews.follow(run, world.level)
        self._player = world.player.position / TILE
        self._bounds = space.draft, space.draft.shift, space.draft.area  # as last shown
        self._show()
        space.viewport.look_at(self._player)
        space.point = self.app.mouse or NOWHERE
        self.app.push(self)

    def follow(self, level: Level) -> Level:
        """The file has been saved from outside. Returns the level to play: it, with the edits."""
        is_open = self in self.app.screens
        if not (is_open or self.unsaved):
            return level  # and the next visit takes it up
        if is_open:
            with self._editing():
                self._let_go()
            self._live.give_back()
        self._take_up(level)
        if self.unsaved:
            self._known = self.space.draft.level_to_play()
        return self._known

    def restore(self, edits: Edits) -> None:
        self.app.say(self.app.work("Restoring the edits", self.document.restore, edits))

    def close(self) -> None:
        if report := self.document.close():
            self.app.say(report)

    def on_event(self, event: pygame.event.Event) -> bool:
        if event.type in (pygame.KEYDOWN, pygame.KEYUP):
            self.space.fine = bool(event.mod & pygame.KMOD_SHIFT)
        if self._helping and event.type in (pygame.KEYDOWN, pygame.MOUSEBUTTONDOWN):
            self._helping = False
            return True
        with self._editing():
            if event.type in (pygame.KEYDOWN, pygame.TEXTINPUT):
                return self._on_key(event)
            self._on_mouse(event)
        return event.type == pygame.KEYDOWN  # a key gets here only if its command was refused

    def on_action(self, action: str) -> None:
        if self._helping:
            self._helping = False
        elif action in DIRECTIONS:
            self._panning.add(action)
        else:
            with self._editing():
                self._obey("test" if action == "edit" and self.space.fine else action)

    def update(self, seconds: float) -> None:
        if trouble := self.document.update(seconds):
            self.app.say(trouble)
        if not self.is_top:
            return
        self._panning = set(filter(self.app.devices.is_held, self._panning))
        for direction in self._panning:
            self.space.viewport.pan(Vector2(DIRECTIONS[direction]) * PAN_SPEED * seconds)
        with self._editing():
            self._move(self.space.point)
        self._show()
        if not self._live.is_behind:
            if not self.inspector.covers(self.space.point):
                self.previews.aim(None if self.mouse.drag else self.space.cell, seconds)
            self.previews.update(self._game.world.mode, self.shown)

    def draw(self, surface: pygame.Surface) -> None:
        space, shown, previews = self.space, self.shown, self.previews
        space.viewport.fit(surface.get_rect(), space.draft.area.size)
        if not self._picture or self._picture.scene is not self._game.scene:
            self._picture = Picture(self._game.scene)
        self._picture.draw(surface, space.viewport, "lighting" in shown)
        if "colliders" in shown:
            self._picture.draw_shapes(surface, space.viewport, space.point)
        marks.draw_items(surface, space, self.app.preferences.name_keys)
        previews.draw(surface, shown)
        self.mouse.draw(surface)
        if not self.mouse.drag:
            self.inspector.draw(surface)
        self.bars.draw_top(surface, shown | ({"tune"} if space.selection == GENERAL else set()))
        trail = previews.trail if "trail" in shown else None
        facts = status.of_level(self._game.world, trail, len(previews.problems))
        hints = status.hints(space, self.mouse.drag, self.typing)
        self.bars.draw_foot(surface, (facts, status.of_file(space)), hints)
        if self._helping:
            self.bars.draw_help(surface)

    @contextmanager
    def _editing(self) -> Iterator[None]:
        """Around whatever may change the draft, which may refuse."""
        try:
            yield
        except LevelError as error:
            self.mouse.let_go()
            self.app.say(f"Not done: {error.cause}")

    def _take_up(self, level: Level) -> None:
        self._known = level
        if news := self.app.work("Reading the level", self.document.follow, level):
            self.app.say(news)

    def _show(self, at_once: bool = False) -> None:
        """Bring the view and the terrain up to the draft, which may be resized or another one."""
        space, draft, (old, old_shift, old_area) = self.space, self.space.draft, self._bounds
        self._bounds = draft, draft.shift, draft.area
        if old is not draft or old_area != draft.area:
            space.selection = None
        if old is draft and old_shift != draft.shift:
            way = Vec2d(*draft.shift) - old_shift
            space.viewport.centre += way * TILE
            self._player += way
            self.previews.shift(way * TILE)
        space.viewport.fit(self.app.surface.get_rect(), draft.area.size)
        self._live.show(draft, at_once)

    def _on_key(self, event: pygame.event.Event) -> bool:
        is_press = event.type == pygame.KEYDOWN
        command = command_of(event, self.app.preferences) if is_press else None
        if self.typing and command not in ("save", "undo", "redo"):
            self.inspector.on_typing(event)
        elif command:
            self._obey(command, key_name(event))
        else:
            return False
        return True

    def _on_mouse(self, event: pygame.event.Event) -> None:
        match event.type:
            case pygame.MOUSEMOTION:
                self._move(event.pos)
            case pygame.MOUSEBUTTONDOWN if event.button in BUTTONS:
                self._move(event.pos)
                self._press(event.button, event.pos)
            case pygame.MOUSEBUTTONUP if event.button == self.mouse.button:
                self._move(event.pos)
                self.mouse.release()
                self.inspector.open()
            case pygame.MOUSEBUTTONUP:
                self.inspector.release()
            case pygame.MOUSEWHEEL if event.y:
                self.space.viewport.zoom_at(self.space.point, 1 if event.y > 0 else -1)
            case pygame.WINDOWFOCUSLOST:
                self.space.fine = False
                self.inspector.release()
                if self.mouse.button:
                    self.mouse.let_go()
            case pygame.WINDOWLEAVE if not self.mouse.drag:
                self.space.point = NOWHERE

    def _move(self, point: tuple[int, int]) -> None:
        self.space.point = point
        self.inspector.move(point)
        if self.mouse.drag:
            self.mouse.drag.move()

    def _press(self, button: int, point: tuple[int, int]) -> None:
        if self.mouse.button:
            return
        self.inspector.let_go()
        if command := self.bars.command_at(point):
            self._obey(command)
        elif brush := self.bars.brush_at(point):
            self.mouse.let_go()
            self.space.choose(brush)
        elif self.inspector.covers(point):
            self.inspector.press(point)
        else:
            self.mouse.press(button)

    def _let_go(self) -> None:
        self.mouse.let_go()
        self.inspector.let_go()

    def _obey(self, command: str, key: str = "") -> None:
        space, drag = self.space, self.mouse.drag
        match command:
            case "colliders" | "lighting" | "jumps" | "trail":
                self.shown ^= {command}
            case "zoom in" | "zoom out":
                space.viewport.zoom_at(space.point, 1 if command == "zoom in" else -1)
            case "problem":
                self.app.say(self.previews.visit_next_problem())
            case "mirror" | "flip" if isinstance(drag, Carry) and drag.is_paste:
                drag.clip = drag.clip.mirrored(axis=command == "flip")
            case "menu" if drag or space.has_selection:
                self._let_go()
                space.selection = None
            case _ if command in COMMANDS:
                self._let_go()
                self._obey_at_rest(command, key)

    def _obey_at_rest(self, command: str, key: str) -> None:
        self._show()  # several commands may come in one frame
        match command:
            case "paste":
                self.mouse.paste(Clip.parsed(clipboard.get_text()))
            case "save":
                self._save()
            case "strategy" | "merge" | "guard":
                self._game.switch(command)
            case "edit" | "test":
                cell = self.space.cell if command == "edit" else None
                self._leave(cell and (cell[0] + 0.5, cell[1] + 0.5))
            case "menu" if not self._live.is_edited:
                self._live.give_back()
                self._known = self._game.world.level
                self._return_to_play()
            case "menu":
                (x, y), area = self._player, self.space.draft.area
                self._leave(self._player if 0 <= x < area.width and y < area.height else None)
            case "help":
                self._helping = True
                self.app.say("")  # a notice would cover it
            case _:
                commands.obey(self.space, command, key)

    def _save(self) -> None:
        try:
            self.app.say(self.app.work("Saving", self.document.save))
        except LevelError as error:
            self.app.say(f"Not saved: {error}")
        else:
            self._game.follow(LevelFile(self.document.storage.path))

    def _leave(self, place: Point | None) -> None:
        """Play the draft from a place in tiles, or from its spawn."""
        self._show(at_once=True)
        if error := self._game.world.terrain.overflow:
            self.app.say(f"This level cannot be played: it {error.cause}")
            return
        self.document.copy_for_recovery()
        self._live.hand_over()
        self._return_to_play()
        self._known = self.space.draft.level_to_play()
        self._on_test(self._known, place)

    def _return_to_play(self) -> None:
        self._picture = None  # it would follow play's digging, and could keep an old terrain alive
        self.app.pop()
