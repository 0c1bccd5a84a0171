"""Finds each picture and sound: a campaign's own, if it has one that fits, or else ours.

A file is named by its path within `assets/`, such as "sprites/crate.png". One that is asked for
under "themes/THEME/" comes from outside that folder if the theme has no version of its own.
"""

import re
from collections.abc import Callable
from functools import lru_cache
from importlib.resources import files
from io import BytesIO
from pathlib import Path
from typing import TypeVar, cast

import pygame

from snagless_game.view.surfaces import decode

Function = TypeVar("Function", bound=Callable[..., object])

BACKDROP_SIDES = range(64, 2049)  # px; a backdrop is tiled, so it need not be the size of ours
MEDIA = re.compile(r"(_glow|_front)?\.(png|jpe?g|gif|bmp|wav|ogg|mp3)$")  # how such names end


def _media_under(folder: Path) -> dict[str, Path]:
    paths = {path.relative_to(folder).as_posix().lower(): path for path in folder.rglob("[!.]*")}
    return {name: paths[name] for name in sorted(paths) if MEDIA.search(name)}


OURS = _media_under(Path(str(files("snagless_game.assets"))))
revision = 0  # goes up whenever the assets in use change
_own: dict[str, bytes] = {}  # held in memory, so that no later save can break a running game
_cache_clearers: list[Callable[[], None]] = []


def exists(name: str) -> bool:
    return _without_theme(name) in OURS


def read(name: str) -> bytes:
    plain = _without_theme(name)
    return _own.get(name) or _own.get(plain) or OURS.get(name, OURS[plain]).read_bytes()


def cached(most: int | None = None) -> Callable[[Function], Function]:
    """Like `lru_cache`, for whatever is made from assets. It is emptied when they change."""

    def decorate(function: Function) -> Function:
        cache = lru_cache(most)(function)
        _cache_clearers.append(cache.cache_clear)
        return cast(Function, cache)

    return decorate


def use(campaign: Path | None) -> list[str]:
    """Prefer the files in this folder's `assets/`. Returns a message for each that is refused."""
    global _own, revision
    own, messages = _read_own(campaign) if campaign else ({}, [])
    if own != _own:
        _own, revision = own, revision + 1
        for clear in _cache_clearers:
            clear()
    return messages


def _read_own(campaign: Path) -> tuple[dict[str, bytes], list[str]]:
    own, messages, by_stem = {}, [], {MEDIA.sub("", name): name for name in OURS}
    for name, path in _media_under(campaign / "assets").items():
        plain, shown = _without_theme(name), path.relative_to(campaign).as_posix()
        if plain in OURS:
            try:
                data = path.read_bytes()
                if data != _own.get(name):
                    _check(data, plain)
                own[name] = data
            except (pygame.error, OSError):
                messages.append(f"{shown} cannot be read, so ours is used")
            except ValueError as fault:
                messages.append(f"{shown} {fault}, so ours is used")
        elif meant := by_stem.get(MEDIA.sub("", plain)):  # any other may be a map's tileset
            messages.append(f"{shown} is not used: the game looks for {Path(meant).name}")
    return own, messages


def _check(data: bytes, name: str) -> None:
    """Raise an error if a file cannot stand in for ours of this name."""
    if name.endswith(".wav"):
        if pygame.mixer and pygame.mixer.get_init():
            pygame.mixer.Sound(BytesIO(data))
        return
    width, height = decode(data).get_size()
    if name.startswith("backdrop/"):
        fits = width in BACKDROP_SIDES and height in BACKDROP_SIDES
        wanted = f"from {BACKDROP_SIDES[0]} to {BACKDROP_SIDES[-1]} px each way"
    else:
        size = pygame.image.load(OURS[name]).get_size()
        fits, wanted = (width, height) == size, "{}x{}".format(*size)
    if not fits:
        raise ValueError(f"is {width}x{height} and must be {wanted}")


def _without_theme(name: str) -> str:
    return re.sub(r"^themes/\w+/", "", name)
