"""Another editor's file and the levels in it: each by itself, or joined into its world.

Nothing is kept from one MapFile to the next, so a reload always equals a fresh load.
"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from snagless_game.formats.maps.building import world
from snagless_game.formats.maps.building.room import FromOtherRooms, ImportedRoom, build
from snagless_game.formats.maps.guessing.by_name import propose
from snagless_game.formats.maps.guessing.corrections import SIDE_SUFFIX, Corrections, Hints
from snagless_game.formats.maps.guessing.solids import MainSolid, Solids
from snagless_game.formats.maps.guessing.start import CHECKPOINT, level_rank, starts
from snagless_game.formats.maps.raw_map import RawMap
from snagless_game.formats.maps.readers import tiled_world
from snagless_game.formats.maps.readers.contents import contents
from snagless_game.formats.maps.readers.decode import reading
from snagless_game.formats.source import exists
from snagless_game.level import Level, LevelError
from snagless_game.tiles import Box


class MapFile:
    """A level is decoded when it is first needed. A damaged one is left out, with a note."""

    def __init__(self, path: Path, hints: Hints) -> None:
        self._path = path
        self._index, self._entries = contents(path)
        self.ids = list(self._entries)
        # If a Tiled world was opened through one of its maps, only that map is the file's own.
        self._own_ids = self.ids if self._index == path else [path.stem]
        self._raw_maps, self._damaged = dict[str, RawMap](), dict[str, LevelError]()
        shared = path if _has_side_file(path) else self._index
        self._group = _Group(self, self.ids, Corrections(shared, hints))
        is_tiled_world = self._index.suffix.lower() == tiled_world.SUFFIX
        self._apart = {  # the maps of a Tiled world that have side files of their own
            key: _Group(self, [key], Corrections(entry.file, hints))
            for key, entry in self._entries.items()
            if is_tiled_world and entry.file != shared and _has_side_file(entry.file)
        }

    @property
    def opening(self) -> str:
        """The id of the level that opens when none is asked for."""
        return self._own_ids[0] if len(self._own_ids) == 1 else self._group.opening

    def corrections(self, level_id: str) -> Corrections:
        return self._apart.get(level_id, self._group).user

    def correct(self, level_id: str, user: Corrections) -> None:
        """Use these corrections for the level, and for all that share its side file."""
        if level_id in self._apart:
            self._apart[level_id] = _Group(self, [level_id], user)
        else:
            self._group = _Group(self, self.ids, user)

    def raw_map(self, level_id: str) -> RawMap:
        if level_id not in self._raw_maps and level_id not in self._damaged:
            try:
                with reading(self._entries[level_id].file):
                    self._raw_maps[level_id] = self._entries[level_id].read()
            except LevelError as error:
                self._damaged[level_id] = error
        if level_id not in self._raw_maps:
            raise self._damaged[level_id]
        return self._raw_maps[level_id]

    def imported(self, level_id: str) -> ImportedRoom:
        """The level by itself, with what each of its layers was taken for."""
        raw, group = self.raw_map(level_id), self._apart.get(level_id, self._group)
        if len(self.ids) == 1 and not any(any(layer.counts) for layer in raw.layers):
            raise LevelError(raw.files[0], "it has no tiles and no objects")
        main = None if level_id == group.opening else group.main
        around = FromOtherRooms(main, self._has_room_below(level_id), group.warnings)
        return build(level_id, raw, group.user, around)

    def room(self, level_id: str) -> Level:
        """The level by itself."""
        return self._finished([self._asked_for(level_id).level], {})[0]

    def rooms(self) -> list[Level]:
        """Each level that can be read, by itself."""
        refused: dict[str, LevelError] = {}
        rooms = [room for key in self._own_ids if (room := self._if_readable(key, refused))]
        rooms = rooms or [self._asked_for(self._own_ids[0])]
        return self._finished([room.level for room in rooms], refused)

    def playable(self, level_id: str) -> Level:
        """The level, joined with every room that it leads to."""
        first, refused = self._asked_for(level_id), dict[str, LevelError]()
        boxes = self._boxes_beside(level_id)
        level = world.join(first, self._entries, boxes, lambda key: self._if_readable(key, refused))
        return self._finished([level], refused)[0]

    def _asked_for(self, level_id: str) -> ImportedRoom:
        """As `imported`, but an error in a project of several levels says which one it is in."""
        try:
            return self.imported(level_id)
        except LevelError as error:
            if error.source != self._path or len(self._own_ids) == 1:
                raise
            raise LevelError(self._path, f"level '{level_id}': {error.cause}") from error

    def _if_readable(self, level_id: str, refused: dict[str, LevelError]) -> ImportedRoom | None:
        try:
            return self.imported(level_id)
        except LevelError as error:
            refused[level_id] = error
            return None

    @cached_property
    def _boxes(self) -> dict[tuple[str, int], dict[str, Box]]:
        """The pixels that each level covers, by its world and depth."""
        found: dict[tuple[str, int], dict[str, Box]] = {}
        for key, (_, _, place, size) in self._entries.items():
            with suppress(LevelError):
                if place:
                    x, y = (0.0, 0.0) if size else self.raw_map(key).origin
                    width, height = size or self.raw_map(key).size
                    box = place.x + x, place.y + y, place.x + x + width, place.y + y + height
                    found.setdefault((place.world, place.depth), {})[key] = box
        return found

    def _boxes_beside(self, level_id: str) -> dict[str, Box]:
        place = self._entries[level_id].place
        return self._boxes[place.world, place.depth] if place else {}

    def _has_room_below(self, level_id: str) -> bool:
        if not (boxes := self._boxes_beside(level_id)):
            return False
        left, _, right, bottom = boxes[level_id]
        return any(box[1] == bottom and box[0] < right and left < box[2] for box in boxes.values())

    def _finished(self, levels: list[Level], refused: dict[str, LevelError]) -> list[Level]:
        """Add a note on each damaged level, and every file whose saving could change these."""
        damaged = self._damaged | refused
        notes = [f"level '{key}' is left out: {error.cause}" for key, error in damaged.items()]
        files = [self._index, *dict.fromkeys(entry.file for entry in self._entries.values())]
        files += [Path(error.source) for error in damaged.values()]
        finished = []
        for level in levels:
            watched = tuple(dict.fromkeys((self._path, *level.files, *files)))
            finished.append(replace(level, guesses=(*notes, *level.guesses), files=watched))
        return finished


class _Group:
    """The levels that share one side file, and what is decided once for them all."""

    def __init__(self, file: MapFile, ids: list[str], user: Corrections) -> None:
        self._file, self._ids, self.user = file, sorted(ids, key=level_rank), user

    @cached_property
    def opening(self) -> str:
        """The level where the user last put the start, or else the first with the best spawn."""
        chosen = [level_id for level_id in self.user.starts if level_id in self._ids]
        if chosen or len(self._ids) == 1:
            return (chosen or self._ids)[-1]
        ranks: dict[str, tuple[bool, int, bool]] = {}
        for level_id, raw in self._readable():
            best = min(
                (start.rank for start in starts(propose(raw, self.user))), default=CHECKPOINT
            )
            is_empty = not any(any(layer.counts) for layer in raw.layers if layer.is_grid)
            rank = max(best, 0) + is_empty + (level_rank(level_id) > 1)
            ranks[level_id] = best == CHECKPOINT, rank, is_empty
            if not any(ranks[level_id]):  # none can be better
                break
        return min(ranks, key=ranks.__getitem__, default=self._ids[0])

    @cached_property
    def main(self) -> MainSolid | None:
        """The main solid of the level that opens, or else of the first that has one."""
        for _, raw in self._readable(self.opening):
            if main := Solids(propose(raw, self.user), None, not self.user.solid).main:
                return main
        return None

    @cached_property
    def warnings(self) -> tuple[str, ...]:
        return self.user.warnings(raw for _, raw in self._readable())

    def _readable(self, *first: str) -> Iterator[tuple[str, RawMap]]:
        for level_id in dict.fromkeys([*first, *self._ids]):
            with suppress(LevelError):
                yield level_id, self._file.raw_map(level_id)


def _has_side_file(path: Path) -> bool:
    return exists(path.with_suffix(SIDE_SUFFIX))
