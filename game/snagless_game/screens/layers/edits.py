"""The changes made in the layers panel: each is tried on the map, played at once, and saved."""

from collections.abc import Callable

from snagless_game import formats
from snagless_game.app.shell import App
from snagless_game.formats.maps.guessing.corrections import Corrections
from snagless_game.formats.maps.raw_map import RawMap
from snagless_game.level import Level, LevelError
from snagless_game.saving import write_atomically
from snagless_game.screens.open_level import OpenLevel
from snagless_game.tiles import TILE


class MapEdits:
    """Each change is an edit to the text of the map's side file."""

    _playing: Level

    def __init__(self, app: App, opened: OpenLevel) -> None:
        self._app, self._opened = app, opened
        world = opened.world
        self.room_id = world.room.id if world.room else world.level.id
        self._read()

    @property
    def user(self) -> Corrections:
        return self._file.corrections(self.room_id)

    @property
    def raw_map(self) -> RawMap:
        return self._file.raw_map(self.room_id)

    @property
    def can_undo(self) -> bool:
        return len(self._texts) > 1

    def change(self, edit: Callable[[str], str]) -> None:
        self._apply(lambda texts: [*texts, edit(texts[-1])])

    def undo(self) -> None:
        self._apply(lambda texts: texts[:-1] or texts)

    def follow_reload(self) -> None:
        """Read the map again, if the game has reloaded it after a save from outside."""
        if self._opened.world.level is not self._playing:
            try:
                self._read()
            except LevelError as error:
                self._app.say(error.cause)
                self._playing = self._opened.world.level

    def _read(self) -> None:
        file = self._opened.file
        self._file = self._app.work("Reading", formats.open_map, file.path, file.hints)
        if self.room_id not in self._file.ids:
            self.room_id = self._opened.world.level.id
        self._texts = [self.user.text]  # each state of the side file, for undo
        self._on_disk = self.user.text
        self._note_level()

    def _note_level(self) -> None:
        """Find the room, and its corner in the world's tiles, in the level that is being played."""
        self._playing = self._opened.world.level
        self.room = self._file.imported(self.room_id)
        starts = (room.spawn for room in self._playing.rooms if room.id == self.room_id)
        (x, y), (own_x, own_y) = next(starts, self.room.level.spawn), self.room.level.spawn
        self.corner = round(x - own_x), round(y - own_y)

    def _apply(self, next_texts: Callable[[list[str]], list[str]]) -> None:
        """Play the last of the new texts. If the map is refused with it, nothing changes."""
        user, hints, old_start = self.user, self._opened.file.hints, self.room.level.spawn
        try:
            if (on_disk := Corrections(user.path, hints).text) != self._on_disk:
                self._texts, self._on_disk = [on_disk], on_disk  # saved from outside just now
            texts = next_texts(self._texts)
            if texts[-1].encode() == self._texts[-1].encode():  # a file's name may not be Unicode
                return
            self._file.correct(self.room_id, Corrections(user.path, hints, texts[-1]))
            level = self._app.work("Building", self._file.playable, self.room_id)
            self._save(texts[-1])  # before `adopt`, or the game would take it for an outside save
            self._opened.adopt(level)
        except (LevelError, ValueError) as error:
            self._app.say(f"That was not changed: {getattr(error, 'cause', error)}")
            self._file.correct(self.room_id, user)
            return
        self._texts = texts
        self._note_level()
        if self.room.level.spawn != old_start:
            world = self._opened.world
            world.place(world.player, (level.spawn[0] * TILE, level.spawn[1] * TILE))

    def _save(self, text: str) -> None:
        try:
            write_atomically(self.user.side_file, text)
            self._on_disk = text
        except LevelError as error:
            self._app.say(f"{self.user.side_file.name}: {error.cause}. The change is not saved")
