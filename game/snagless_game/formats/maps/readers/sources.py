"""What a reader keeps track of: the files that a map refers to, its size, and what is left out."""

import os
import re
import struct
import textwrap
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from snagless_game import limits
from snagless_game.artwork import Pair, Rgba
from snagless_game.formats.maps.raw_map import Feature, MapLayer, Properties, RawMap
from snagless_game.formats.maps.readers.decode import reading
from snagless_game.formats.source import check_count, check_size, exists, files_in
from snagless_game.level import LevelError

PROJECT_SEARCH_DEPTH = 5  # folders, counting the map's own
ART_FOLDERS = frozenset(
    ("images", "image", "img", "art", "gfx", "graphics", "sprites", "textures", "tiles", "tilesets")
)
EDITABLE_IMAGES = (".aseprite", ".ase")  # which pygame cannot read
_ABSOLUTE = re.compile(r"[A-Za-z]:/|/")
_PNG_HEADER = re.compile(rb"\x89PNG.{8}IHDR(.{8})", re.DOTALL)


class Tally:
    """Running counts of what one map holds, each refused once it passes its limit."""

    def __init__(self, source: Path) -> None:
        self._source, self._counts = source, Counter[str]()

    def add(self, count: int, limit: int, what: str) -> None:
        self._counts[what] += count
        check_count(self._source, self._counts[what], limit, what)


class Sources:
    """Finds each file that one map names, and refuses the map if it passes a limit."""

    def __init__(self, path: Path) -> None:
        self.files, self.tally = [path], Tally(path)
        self.find, self._listing = cache(self._find), cache(_names_in)
        self._left_out = Counter[str]()
        self._missing_images: dict[str, None] = {}

    def add_layer(self) -> None:
        self.tally.add(1, limits.MAX_LAYERS, "layers")

    def add_objects(self, count: int) -> None:
        self.tally.add(count, limits.MAX_THINGS, "objects")

    def add_corners(self, count: int) -> None:
        self.tally.add(count, limits.MAX_CORNERS_READ, "polygon points")

    def add_grid(self, width: int, height: int) -> None:
        check_size(self.files[0], width, height)
        self.tally.add(width * height, limits.MAX_LAYER_CELLS, "cells over all layers")

    def with_grid(
        self, layer: MapLayer, values: NDArray[np.integer], feature_of: Callable[[int], Feature]
    ) -> MapLayer:
        """The layer with a grid, and a feature for each different value. Zero is an empty cell.

        Stacked tiles come as several grids, the top one first.
        """
        if values.min() < 0 or values.max() >= limits.MAX_TILE_NUMBER:
            raise ValueError("its data has a tile or value number that is out of range")
        indices = np.zeros(int(values.max()) + 1, np.uint16)
        indices[values] = 1
        indices[0] = 0
        used = np.flatnonzero(indices)
        if len(used) > limits.MAX_TILES_IN_LAYER:
            raise ValueError(f"it uses more than {limits.MAX_TILES_IN_LAYER:,} different tiles")
        self.tally.add(len(used), limits.MAX_TILES, "sorts of tile over all layers")
        indices[used] = np.arange(1, len(used) + 1)
        features = Feature("nothing"), *map(feature_of, used.tolist())
        grid, *beneath = indices.take(values).reshape(-1, *values.shape[-2:])
        return replace(layer, features=features, grid=grid, beneath=tuple(beneath))

    def raw_map(
        self,
        size: Pair,
        cell: Pair,
        layers: Sequence[MapLayer],
        properties: Properties,
        background: Rgba | None,
    ) -> RawMap:
        lines = [what + (f" ({n:,} times)" if n > 1 else "") for what, n in self._left_out.items()]
        if names := textwrap.shorten(", ".join(self._missing_images), 200, placeholder=" ..."):
            lines.append(f"images that are missing: {names}")
        left_out = tuple(f"left out: {line}" for line in lines)
        return RawMap(
            size, cell, tuple(layers), tuple(self.files), left_out, properties, background
        )

    def projects(self, suffix: str) -> Iterator[list[Path]]:
        """The files with that suffix in the map's folder, then those in each folder above."""
        folder = self.files[0].parent.resolve()
        for each in (folder, *folder.parents)[:PROJECT_SEARCH_DEPTH]:
            yield files_in(each, suffix)

    def image(self, owner: Path, name: str) -> Path:
        path = self.find(owner, name)
        if path.suffix.lower() in EDITABLE_IMAGES:
            path = self.find(owner, f"{name[: -len(path.suffix)]}.png")
            if not exists(path):
                self._left_out[f"{Path(name).name}, until it is exported as {path.name}"] = 1
        elif not exists(path):
            self._missing_images[path.name] = None
        return path

    @contextmanager
    def optional(self, what: str) -> Iterator[None]:
        """Read a part that the map can be played without. If it is faulty, it is left out."""
        try:
            with reading(self.files[0]):
                yield
        except LevelError as error:
            self.leave_out(f"{what}, as {error.cause}")

    def leave_out(self, what: str) -> None:
        self._left_out[what] += 1

    def _find(self, owner: Path, name: str) -> Path:
        """The file that `owner` names, which may not exist. It is added to `files`."""
        if "\0" in name:
            raise ValueError(f"{name!r:.40} is not a file name")
        name = name.replace("\\", "/")
        path = owner.parent / name.removeprefix("//")  # never a share on another machine
        if not exists(path):
            self.files.append(path)  # in case it turns up there
            path = next(filter(os.path.isfile, self._candidates(owner.parent, name)), path)
        self.files.append(path)
        return path

    def _candidates(self, folder: Path, name: str) -> Iterator[Path]:
        """Where a file may be, if it was named on Windows or the map has been moved."""
        parts = [part for part in name.split("/") if part not in ("", ".")]
        if not _ABSOLUTE.match(name):
            yield self._in_any_case(folder, parts)
        near = [folder, folder / ".."]
        near += [
            base / entry
            for base in near
            for lower, entry in self._listing(base).items()
            if lower in ART_FOLDERS
        ]
        names = parts[max((n + 1 for n, part in enumerate(parts) if part == ".."), default=0) :]
        for first in range(max(len(names) - PROJECT_SEARCH_DEPTH, 0), len(names)):
            yield from (self._in_any_case(base, names[first:]) for base in near)

    def _in_any_case(self, path: Path, parts: Sequence[str]) -> Path:
        for part in parts:
            path /= self._listing(path).get(part.lower(), part)
        return path


def _names_in(folder: Path) -> dict[str, str]:
    """The names of the files and folders in a folder, by their lower case."""
    with suppress(OSError):
        return {name.lower(): name for name in sorted(path.name for path in folder.iterdir())}
    return {}


def png_size(image: Path, embedded: bytes = b"") -> tuple[int, int] | None:
    """The size of a PNG file, or else of its embedded copy; None for any other image."""
    header = b""
    if os.path.isfile(image):  # noqa: PTH113 (Path.is_file raises on some names)
        with suppress(OSError), image.open("rb") as file:
            header = file.read(24)
    found = _PNG_HEADER.match(header) or _PNG_HEADER.match(embedded)
    return struct.unpack(">II", found[1]) if found else None
