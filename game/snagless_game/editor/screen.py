"""The editor's screen: it takes the input, and deals with the game."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

import pygame
from pygame import Rect, Vector2
from pymunk import Vec2d

from snagless_game.app import clipboard
from snagless_game.app.keyboard import key_name
from snagless_game.app.level_file import LevelFile
from snagless_game.app.shell import App, Screen
from snagless_game.editor import marks, selection, status
from snagless_game.editor.bars import Bars
from snagless_game.editor.clip import Clip
from snagless_game.editor.document import Document
from snagless_game.editor.drags import Carry
from snagless_game.editor.inspector import Inspector
from snagless_game.editor.keys import TOOLS, command_of
from snagless_game.editor.live_level import Game, LiveLevel
from snagless_game.editor.mouse_tool import MouseTool
from snagless_game.editor.picture import Picture
from snagless_game.editor.previews import Previews
from snagless_game.editor.recovery import Edits
from snagless_game.editor.tools import resized
from snagless_game.editor.trail import Run
from snagless_game.editor.viewport import TOP
from snagless_game.editor.workspace import NOWHERE, Workspace
from snagless_game.formats import is_text
from snagless_game.formats.text.settings_writer import GENERAL
from snagless_game.level import Level, LevelError, Sign
from snagless_game.tiles import TILE, Point

DIRECTIONS = {"left": (-1, 0), "right": (1, 0), "up": (0, -1), "down": (0, 1)}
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
        self._picture = Picture(game)
        self._panning: set[str] = set()
        self._helping = self._file_is_newer = False
        self._problem = -1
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
        if self._file_is_newer:
            self._file_is_newer = False
            self.app.work("Opening the editor", self.document.follow, world.level)
        self.previews.follow(run, world.level)
        self._live, self._player = LiveLevel(self.app, self._game), world.player.position / TILE
        self._found: object = world.terrain, space.draft, space.draft.revision
        self._frame = space.draft, space.draft.shift
        self._show()
        space.viewport.look_at(self._player)
        space.point = self.app.mouse or NOWHERE
        self.app.push(self)

    def follow(self, level: Level) -> Level:
        """The file has been saved from outside. Returns the level to play: it, with the edits."""
        is_open = self in self.app.screens
        if not (is_open or self.unsaved):
            self._file_is_newer = True
            return level
        if is_open:
            with self._editing():
                self._let_go()
            self._live.give_back()
            self._found = None
        if news := self.app.work("Merging the edits", self.document.follow, level):
            self.app.say(news)
        return self.space.draft.level() if self.unsaved else level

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
            busy = bool(self.mouse.drag or self.inspector.covers(self.space.point))
            self.previews.update(seconds, self._game.world.mode, self.shown, busy)

    def draw(self, surface: pygame.Surface) -> None:
        space, shown, previews = self.space, self.shown, self.previews
        space.viewport.fit(surface.get_rect(), space.draft.area.size)
        self._picture.draw(surface, space.viewport, "lighting" in shown, "colliders" in shown)
        marks.draw_items(surface, space, self.app.preferences.name_keys)
        previews.draw(surface, shown)
        self.mouse.draw(surface)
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

    def _show(self, at_once: bool = False) -> None:
        """Bring the view and the terrain up to the draft, which may be resized or another one."""
        space, draft = self.space, self.space.draft
        way = Vec2d(*draft.shift) - (self._frame[1] if self._frame[0] is draft else (0, 0))
        if (
            way != (0, 0)
            or self._frame[0] is not draft
            or space.viewport.level_size != draft.area.size
        ):
            space.selection = None
            space.viewport.centre += way * TILE
            self._player += way
            if way != (0, 0):
                self.previews.shift(way * TILE)
        self._frame = draft, draft.shift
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
                if isinstance(self.space.selected_item, Sign) and self._is_new_sign():
                    self.inspector.type_in(self.inspector.layout()[1][0])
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

    def _is_new_sign(self) -> bool:
        return getattr(self.space.selected_item, "text", "") == "Sign"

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
        space, draft, drag = self.space, self.space.draft, self.mouse.drag
        if command in ("mirror", "flip") and isinstance(drag, Carry) and drag.is_paste:
            drag.clip = drag.clip.mirrored(command == "flip")
            return
        self._let_go()
        match command:
            case _ if command in TOOLS:
                space.use(command)
            case "sample":
                space.sample()
            case "previous" | "next":
                space.step_brush(1 if command == "next" else -1)
            case "all":
                space.tool, space.selection = "select", draft.area
            case "copy" | "cut" | "delete":
                if command != "delete":
                    selection.copy(space)
                if command != "copy":
                    selection.delete(space)
            case "paste":
                self.mouse.paste(Clip.parsed(clipboard.get_text()))
            case "mirror" | "flip":
                selection.mirror(space, axis=command == "flip")
            case "colliders" | "lighting" | "jumps" | "trail":
                self.shown ^= {command}
            case "problem" if found := self.previews.problems:
                self._problem = (self._problem + 1) % len(found)
                space.viewport.look_at(found[self._problem][:2])
                self.app.say("At {:.0f}, {:.0f}: {}".format(*found[self._problem]))
            case "zoom in" | "zoom out":
                space.viewport.zoom_at(space.point, 1 if command == "zoom in" else -1)
            case "tune":
                space.selection = None if space.selection == GENERAL else GENERAL
            case "undo":
                draft.undo()
            case "redo":
                draft.redo()
            case "save":
                self._save()
            case "grow" | "shrink":
                x, y = DIRECTIONS[key]
                with draft.step():
                    draft.resize(
                        resized(draft.area, (x, y), (x, y) if command == "grow" else (-x, -y))
                    )
            case "strategy" | "merge" | "guard":
                self._game.switch(command)
            case "edit" | "test":
                cell = space.cell if command == "edit" else None
                self._leave(cell and (cell[0] + 0.5, cell[1] + 0.5))
            case "menu" if (
                drag or space.selected_key in draft.settings or isinstance(space.selection, Rect)
            ):
                space.selection = None
            case "menu" if self._found == (self._game.world.terrain, draft, draft.revision):
                self._live.give_back()
                self.app.pop()
            case "menu":
                place = self._player
                is_inside = 0 <= place.x < draft.area.width and place.y < draft.area.height
                self._leave(place if is_inside else None)
            case "help":
                self._helping = True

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
        self.app.pop()
        self._on_test(self.space.draft.level(), place)
