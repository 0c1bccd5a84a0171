"""The files that a map refers to: finding them, and noting what cannot be used."""

import os
import re
import struct
import textwrap
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path

from snagless_game.formats.maps.decode import reading
from snagless_game.formats.source import Ledger, exists, files_in
from snagless_game.level import LevelError

PROJECT_SEARCH_DEPTH = 5  # folders, counting the map's own
ART_FOLDERS = frozenset(
    ("images", "image", "img", "art", "gfx", "graphics", "sprites", "textures", "tiles", "tilesets")
)
EDITABLE_IMAGES = (".aseprite", ".ase")  # which pygame cannot read
_ABSOLUTE = re.compile(r"[A-Za-z]:/|/")
_PNG_HEADER = re.compile(rb"\x89PNG.{8}IHDR(.{8})", re.DOTALL)


class Sources(Ledger):
    """A Ledger that also finds each file that the map names, and lists what is left out."""

    def __init__(self, path: Path) -> None:
        super().__init__([path])
        self.find, self._listing = cache(self._find), cache(_listing)
        self._left_out = Counter[str]()
        self._missing_images: dict[str, None] = {}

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
        """For a part that the map plays without: if it is faulty, it is left out."""
        try:
            with reading(self.files[0]):
                yield
        except LevelError as error:
            self.leave_out(f"{what}, as {error.cause}")

    def leave_out(self, what: str) -> None:
        self._left_out[what] += 1

    @property
    def left_out(self) -> tuple[str, ...]:
        lines = [what + (f" ({n:,} times)" if n > 1 else "") for what, n in self._left_out.items()]
        if names := ", ".join(self._missing_images):
            lines.append(
                f"images that are missing: {textwrap.shorten(names, 200, placeholder=' ...')}"
            )
        return tuple(f"left out: {line}" for line in lines)

    def _find(self, owner: Path, name: str) -> Path:
        """The file that `owner` names, now listed among the map's. It may not exist."""
        if "\0" in name:
            raise ValueError(f"{name!r:.40} is not a file name")
        name = name.replace("\\", "/")
        path = owner.parent / name.removeprefix("//")  # never a share on another machine
        if not exists(path):
            path = next(filter(os.path.isfile, self._candidates(owner.parent, name)), path)
        self.files.append(path)
        return path

    def _candidates(self, folder: Path, name: str) -> Iterator[Path]:
        """Where a file has got to, if it was named on Windows or the map has been moved."""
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


def _listing(folder: Path) -> dict[str, str]:
    """The names in a folder, by their lower case."""
    with suppress(OSError):
        return {name.lower(): name for name in sorted(os.listdir(folder))}  # noqa: PTH208
    return {}


def project_files(folder: Path, suffix: str) -> Iterator[list[Path]]:
    """The files with that suffix in a map's folder, then those in each folder above."""
    folder = folder.resolve()
    for each in (folder, *folder.parents)[:PROJECT_SEARCH_DEPTH]:
        yield files_in(each, suffix)


def png_size(image: Path, embedded: bytes = b"") -> tuple[int, int] | None:
    """The size of the file, or else of its copy; None for any other sort of image."""
    header = b""
    if os.path.isfile(image):  # noqa: PTH113 (Path.is_file raises on some names)
        with suppress(OSError), image.open("rb") as file:
            header = file.read(24)
    found = _PNG_HEADER.match(header) or _PNG_HEADER.match(embedded)
    return struct.unpack(">II", found[1]) if found else None
