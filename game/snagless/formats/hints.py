"""The user's corrections to what a map's names are taken to mean."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Hints:
    solid: tuple[str, ...] = ()  # --solid NAME
    treat: tuple[str, ...] = ()  # --treat NAME=MEANING, as typed
