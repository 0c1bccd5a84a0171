"""The changes made in the layers panel: each is tried on the map, played at once, and saved."""

from collections.abc import Callable, Iterator

from snagless_game import formats
from snagless_game.app.shell import App
from snagless_game.formats.maps.building.room import ImportedRoom
from snagless_game.formats.maps.guessing.corrections import Corrections
from snagless_game.formats.maps.raw_map import RawMap
from snagless_game.level import Level, LevelError
from snagless_game.saving import write_atomically
from snagless_game.screens.open_level import OpenLevel
from snagless_game.tiles import TILE, Point


class MapEdits:
    """A change is applied to one room in each frame, so that a large world does not stall."""

    room: ImportedRoom  # the one that the player is in
    corner: Point  # of that room, in the world's tiles
    _playing: Level
    _played: ImportedRoom  # as it is in play; `room` has a change sooner
    _on_disk: str  # the side file's text, as last read or written

    def __init__(self, app: App, opened: OpenLevel) -> None:
        self._app, self._opened = app, opened
        world = opened.world
        self.room_id = world.room.id if world.room else world.level.id
        self._work: Iterator[None] | None = None
        self._read()

    @property
    def user(self) -> Corrections:
        return self.file.corrections(self.room_id)

    @property
    def raw_map(self) -> RawMap:
        return self.file.raw_map(self.room_id)

    @property
    def can_undo(self) -> bool:
        return len(self._texts) > 1

    def change(self, edit: Callable[[str], str]) -> None:
        """Edit the side file's text."""
        try:
            if (on_disk := self._side_text()) != self._on_disk:  # saved from outside just now
                self._texts, self._on_disk = [on_disk], on_disk
            text = edit(self._texts[-1]).encode().decode()  # a name may hold half a surrogate pair
        except (LevelError, ValueError) as error:
            self._app.say(f"That cannot be saved: {error}")
            return
        if text != self._texts[-1]:
            self._texts.append(text)
            self._work = self._apply(text)

    def undo(self) -> None:
        if self.can_undo:
            self._texts.pop()
            self._work = self._apply(self._texts[-1])

    def finish(self) -> None:
        while self.step():
            pass

    def step(self) -> bool:
        """Do a little of what is left to do. False if there was nothing."""
        try:
            if self._opened.world.level is not self._playing:  # a file was saved from outside
                self._read()
            elif not self._work:
                return False
            elif next(self._work, False) is False:
                self._work = None
        except LevelError as error:
            self._app.say(error.cause)
            self._playing, self.room, self._work = self._opened.world.level, self._played, None
            del self._texts[max(len(self._texts) - 1, 1) :]
        return True

    def _read(self) -> None:
        file = self._opened.file
        self.file = self._app.work("Reading", formats.open_map, file.path, file.hints)
        if self.room_id not in self.file.ids:
            self.room_id = self._opened.world.level.id
        self._texts, self._work = [self.user.text], None  # each state of the side file, for undo
        self._on_disk = self.user.text
        self._look()

    def _look(self) -> None:
        """Take note of the level that is now being played."""
        self._playing = level = self._opened.world.level
        self.room = self._played = self.file.imported(self.room_id)
        x, y = next((room.spawn for room in level.rooms if room.id == self.room_id), level.spawn)
        own_x, own_y = self.room.level.spawn
        self.corner = (round(x - own_x), round(y - own_y)) if level.rooms else (0, 0)

    def _apply(self, text: str) -> Iterator[None]:
        world, hints = self._opened.world, self._opened.file.hints
        self.file.correct(self.room_id, Corrections(self.user.path, hints, text))
        yield
        self.room = self.file.imported(self.room_id)  # first, so that its rows answer at once
        for other in world.level.rooms:
            yield
            self.file.imported(other.id)
        yield
        level = self.file.playable(self.room_id)
        yield
        # The side file is written first, so that `adopt` takes it as seen and does not reload.
        self._save(text)
        old_spawn = self._played.level.spawn
        self._opened.adopt(level)
        self._look()
        if self.room.level.spawn != old_spawn:
            world.place(world.player, (level.spawn[0] * TILE, level.spawn[1] * TILE))

    def _side_text(self) -> str:
        return Corrections(self.user.path, self._opened.file.hints).text

    def _save(self, text: str) -> None:
        user = self.user
        if self._side_text() != self._on_disk:
            raise LevelError(user.side_file, f"{user.side_file.name} has just changed; try again")
        try:
            write_atomically(user.side_file, text)
            self._on_disk = text
        except LevelError as error:
            self._app.say(f"{user.side_file.name}: {error.cause}. The change is not saved")
