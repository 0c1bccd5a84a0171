"""The editor's screen: it takes the input, and deals with the game and the file."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace

import pygame
from pygame import Vector2

from snagless_game.app.level_file import LevelFile
from snagless_game.app.shell import App, Screen
from snagless_game.app.switches import switched
from snagless_game.colliders.plan import count_shapes
from snagless_game.editor import bars
from snagless_game.editor.canvas import AREA, Canvas
from snagless_game.editor.draft import Draft
from snagless_game.editor.keys import command_of
from snagless_game.editor.mouse_tool import NOWHERE, Hand, resized
from snagless_game.editor.storage import Storage
from snagless_game.formats import is_text
from snagless_game.level import Level, LevelError
from snagless_game.sim.mode import Mode
from snagless_game.tiles import Point

DIRECTIONS = {"left": (-1, 0), "right": (1, 0), "up": (0, -1), "down": (0, 1)}
BUTTONS = (pygame.BUTTON_LEFT, pygame.BUTTON_MIDDLE, pygame.BUTTON_RIGHT)
PAN_SPEED = 480  # screen px per second
REST = 0.6  # seconds without input after which estimated counts are made exact


class Editor(Screen):
    """It outlives each visit, so that the edits and their history survive a play test."""

    def __init__(
        self,
        app: App,
        file: LevelFile,
        level: Level,
        on_test: Callable[[Level, Point | None], None],
        on_saved: Callable[[LevelFile], None],
    ) -> None:
        super().__init__(app)
        self._on_test, self._on_saved = on_test, on_saved
        self._mode, self._player = Mode(), Vector2()  # where it stood, in the file's coordinates
        self._playing: object = None  # the version of the draft that the game has
        self._panning: set[str] = set()
        self._rested, self._helping, self._shift_held = 0.0, False, False
        app.work("Opening the editor", self._load, Storage(file.path, level), level)
        self.canvas = app.work("Opening the editor", Canvas, self.draft, self._mode.strategy)
        self.hand = Hand(self.draft, self.canvas)
        if not is_text(file.path):
            app.say(f"Saving will make a text copy of this map.{self._storage.left_out()}")

    @property
    def unsaved(self) -> bool:
        return self.draft.version is not self._saved

    def open_at(self, place: Point, mode: Mode) -> None:
        self._mode, self._player = mode, Vector2(*place) - self.draft.shift
        self._show(mode.strategy)
        self.canvas.look_at(place)
        self.hand.point = pygame.mouse.get_pos() if pygame.mouse.get_focused() else NOWHERE
        self.app.push(self)

    def follow(self, level: Level) -> None:
        """The game has read the file again, and is now playing this."""
        name = self._storage.path.name
        self._playing = None if self.unsaved else self._saved
        if self.unsaved:
            self.app.say(f"Reloaded {name}. The editor still has your edits; saving keeps both.")
        elif self._storage.changed_on_disk():
            self.hand.let_go()
            self._player += self.draft.shift
            label, strategy = f"Reloading {name}", self.canvas.survey.strategy.name
            self.app.work(label, self._load, Storage(self._storage.path, level), level)
            self.hand.draft = self.draft
            self.app.work(label, self.canvas.show, self.draft, strategy)

    def close(self) -> None:
        if not self.unsaved:
            return
        self.draft.end_step()
        self._saved, text = self.draft.version, self.draft.text()
        try:
            path = self._storage.write_copy(text, "-unsaved")
            report = f"Your unsaved edits are kept in {path}{self._storage.left_out()}"
        except LevelError as error:
            print(text, file=sys.stderr)
            report = f"{error}\nSo your unsaved edits are printed in the terminal"
        print(report, file=sys.stderr)
        self.app.say(report)

    def on_event(self, event: pygame.event.Event) -> bool:
        self._rested = 0
        if self._helping and event.type in (pygame.KEYDOWN, pygame.MOUSEBUTTONDOWN):
            self._helping = False
            return True
        with self._editing():
            if event.type == pygame.KEYDOWN:
                self._shift_held = bool(event.mod & pygame.KMOD_SHIFT)
                if command := command_of(event):
                    self._obey(command, pygame.key.name(event.key))
                return bool(command)
            self._on_mouse(event)
        return event.type == pygame.KEYDOWN  # a key gets here only if its command was refused

    def on_action(self, action: str) -> None:
        match action:
            case _ if self._helping:
                self._helping = False
            case "help":
                self._helping = True
            case "edit":
                cell = None if self._shift_held else self.hand.cell
                self._leave(cell and (cell[0] + 0.5, cell[1] + 0.5), restart=True)
            case "menu" if self.hand.button:
                self.hand.let_go()
            case "menu":
                x, y = self._player + self.draft.shift
                inside = 0 <= x < self.draft.area.width and y < self.draft.area.height
                self._leave((x, y) if inside else None, restart=False)
            case "previous" | "next":
                self.hand.choose(self.hand.brush + (1 if action == "next" else -1))
            case "strategy":
                shown = replace(self._mode, strategy=self.canvas.survey.strategy.name)
                self._show(switched(shown, action, shown.strategy).strategy)
            case "colliders":
                self.canvas.shows_shapes ^= True
            case _ if action in DIRECTIONS:
                self._panning.add(action)

    def update(self, seconds: float) -> None:
        if not self.is_top:
            return
        self._panning = set(filter(self.app.devices.is_held, self._panning))
        for direction in self._panning:
            self.canvas.pan(Vector2(DIRECTIONS[direction]) * PAN_SPEED * seconds)
        with self._editing():
            self.hand.move(self.hand.point)
        self.canvas.follow_paint()
        self._rested = 0 if self.hand.button or self._panning else self._rested + seconds
        if self._rested > REST and not self.canvas.survey.exact:
            self.app.work("Counting the shapes", self.canvas.survey.recount)

    def draw(self, surface: pygame.Surface) -> None:
        keys = self.app.preferences
        self.canvas.draw(surface, keys.name_keys)
        self.hand.draw(surface)
        bars.draw_top(surface, self.hand, self.canvas.survey, keys)
        bars.draw_foot(surface, self.hand, keys, self._storage.path.name, self.unsaved)
        if self._helping:
            bars.draw_help(surface, keys)

    def _load(self, storage: Storage, level: Level) -> None:
        self._storage, self._loaded = storage, level
        self.draft = Draft(storage.text, storage.path, level.polygons)
        self._saved = self.draft.version
        self._playing = self._saved

    @contextmanager
    def _editing(self) -> Iterator[None]:
        """Around whatever may change the draft, which may refuse, or come out another size."""
        try:
            yield
        except LevelError as error:
            self.hand.let_go()
            self.app.say(f"Not done: {error.cause}")
        if self.canvas.is_outgrown:
            self.app.work("Resizing", self.canvas.follow_resize)

    def _on_mouse(self, event: pygame.event.Event) -> None:
        hand = self.hand
        match event.type:
            case pygame.MOUSEMOTION:
                hand.move(event.pos)
            case pygame.MOUSEBUTTONDOWN if event.button in BUTTONS:
                hand.move(event.pos)
                bars.click(hand)
                hand.press(event.button)
            case pygame.MOUSEBUTTONUP if event.button == hand.button:
                hand.move(event.pos)
                hand.release()
            case pygame.MOUSEWHEEL if event.y:
                self._zoom(1 if event.y > 0 else -1)
            case pygame.WINDOWFOCUSLOST:
                hand.let_go()
            case pygame.WINDOWLEAVE if not hand.button:
                hand.point = NOWHERE

    def _obey(self, command: str, key: str) -> None:
        self.hand.let_go()
        match command:
            case "undo":
                self.draft.undo()
            case "redo":
                self.draft.redo()
            case "save":
                self._save()
            case "sample":
                self.hand.sample()
            case "zoom in" | "zoom out":
                self._zoom(1 if command == "zoom in" else -1)
            case "grow" | "shrink":
                x, y = DIRECTIONS[key]
                moves = (x, y) if command == "grow" else (-x, -y)
                self.draft.resize(resized(self.draft.area, (x, y), moves))
            case tool:
                self.hand.tool = tool

    def _zoom(self, steps: int) -> None:
        point = self.hand.point
        self.canvas.zoom_at(point if AREA.collidepoint(point) else AREA.center, steps)

    def _show(self, strategy: str) -> None:
        if strategy != self.canvas.survey.strategy.name:
            self.app.work(f"Merging with {strategy}", self.canvas.show, self.draft, strategy)

    def _save(self) -> None:
        try:
            self.app.say(self._storage.save(self.draft.text()))
        except LevelError as error:
            self.app.say(f"Not saved: {error}")
            return
        self._saved, self.draft.source = self.draft.version, self._storage.path
        self._on_saved(LevelFile(self._storage.path))

    def _leave(self, place: Point | None, restart: bool) -> None:
        """Unless it must `restart`, a game that has this version already just carries on."""
        self.hand.let_go()
        if not restart and self._playing is self.draft.version:
            self.app.pop()
            return
        try:
            level = self.app.work("Checking the level", self._playable_level)
        except LevelError as error:
            self.app.say(f"This level cannot be played: it {error.cause}")
            return
        self._playing = self.draft.version
        self.app.pop()
        self._on_test(level, place)

    def _playable_level(self) -> Level:
        level = self.draft.level() if self.draft.is_edited else self._loaded
        count_shapes(level, self._mode.strategy)  # refuses too many shapes
        return level
