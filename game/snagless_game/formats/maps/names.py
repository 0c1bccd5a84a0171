"""What people call things in their maps. Each word here is listed in docs/other-editors.md."""

import re
from enum import StrEnum, auto
from functools import lru_cache
from itertools import pairwise

from snagless_game.formats.maps.raw_map import Properties
from snagless_game.things import THINGS
from snagless_game.tiles import EMPTY, KINDS

IGNORE = "ignore"
GROUND = "ground"
UNKNOWN = ""


class Clue(StrEnum):
    """A hint of solidity. Which of them win depends on what else the map has."""

    COLLISION = auto()
    TERRAIN = auto()
    LEDGE = auto()
    MATERIAL = auto()
    FOREGROUND = auto()


# What the user may say, and the kind or thing that it stands for.
MEANINGS = {
    "solid": GROUND,
    "one-way": "platform",
    "hazard": "lava",
    "breakable": "rock",
    "light": "lamp",
    IGNORE: IGNORE,
    **{kind.name: kind.name for kind in KINDS if kind is not EMPTY},
    **{name: name for name in THINGS},
}

# A name means the first entry that has one of its words, or two of them run together.
VOCABULARY = (
    (IGNORE, "background bg backdrop back deco decor decoration decorative decal detail shadow"),
    (IGNORE, "parallax scenery sky nocollide nocollision nonsolid"),
    ("platform", "oneway jumpthru jumpthrough passthrough dropthrough semisolid semicollision"),
    ("platform", "movingplatform"),
    ("ladder", "ladder climb climbable"),
    ("lava", "lava spike saw lethal danger dangerous death deadly kill hazard acid"),
    ("lava", "harmful hurt bomb trap donttouch"),
    (IGNORE, "water air empty passable enemy npc camera trigger sensor path"),
    ("conveyor_left", "conveyorleft"),
    ("conveyor_right", "conveyorright"),
    ("slope_up", "slopeup"),
    ("slope_down", "slopedown"),
    ("ice", "ice icy slippery"),
    ("rock", "breakable destructible destructable diggable smashable"),
    (Clue.COLLISION, "collision collide collider collidable colliding solid blocked blocking"),
    (Clue.COLLISION, "impassable hitbox"),
    (Clue.FOREGROUND, "foreground fg"),
    (Clue.LEDGE, "platform ledge"),
    (Clue.TERRAIN, "terrain ground wall floor ceiling main block level world slope ramp"),
    (Clue.TERRAIN, "obstacle obstruction barrier"),
    (Clue.MATERIAL, "dirt stone rock brick grass sand earth metal wood pipe"),
    ("checkpoint", "checkpoint savepoint"),
    ("goal", "goal finish"),
    ("gem", "coin gem diamond collectible collectable fruit treasure"),
    ("crate", "crate pushable"),
    ("torch", "torch"),
    ("lamp", "lamp light lantern spotlight"),
)
_WEAKEST = len(VOCABULARY)
_RANKS = {
    word: (rank, clue) for rank, (clue, words) in enumerate(VOCABULARY) for word in words.split()
}

# A spawn's name has one of these, best first, and otherwise only filler: "EnemySpawn" is not one.
_SPAWN = "player hero spawn start starting character"
_FILLER = "point pos position location marker main level entity object area zone tile layer map"
SPAWN_WORDS, FILLER = _SPAWN.split(), _FILLER.split()
_WORDS = (*_RANKS, *SPAWN_WORDS, *FILLER)
_KNOWN = {a + b: (a, b) for a in _WORDS for b in _WORDS} | {word: (word,) for word in _WORDS}
_NEGATIONS = {"no", "non", "not", "ignore"}
_TYPE_PROPERTIES = {"type", "class", "kind", "material", "collision", "collisiontype", "bodytype"}
_BODY_TYPES = {"static": Clue.COLLISION, "dynamic": "crate"}


@lru_cache(maxsize=4096)
def words(name: str) -> tuple[str, ...]:
    """In lower case, without a plural's ending, and parted where two known words run together.

    >>> words("nez:isOneWayPlatforms"), words("Don't_TOUCH 2"), words("killzones")
    (('nez', 'is', 'one', 'way', 'platform'), ('dont', 'touch'), ('kill', 'zone'))
    """
    found = re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", name.replace("'", ""))
    return tuple(part for word in found for part in _parts(word.lower()))


def _parts(word: str) -> tuple[str, ...]:
    forms = word, word.removesuffix("s"), word.removesuffix("es"), word.replace("ies", "y")
    return next((_KNOWN[form] for form in forms if form in _KNOWN), (word,))


def spawn_rank(name: str) -> int | None:
    """Lower for a name that more surely marks the player's start; None if it does not."""
    said = [word for word in words(name) if word not in FILLER]
    if said and all(word in SPAWN_WORDS for word in said):
        return min(map(SPAWN_WORDS.index, said))
    return None


@lru_cache(maxsize=4096)
def _ranked_clue(name: str, noun: bool) -> tuple[int, str] | None:
    if spawn_rank(name) is not None:
        return _WEAKEST, "spawn"
    said = words(name)
    last = next((word for word in reversed(said) if word not in FILLER), "")
    found = [_RANKS[a + b] for a, b in pairwise(said) if a + b in _RANKS]
    for before, word in pairwise(("", *said)):
        if word in _RANKS:
            rank, clue = _RANKS[word]
            if before in _NEGATIONS:
                found += [(0, IGNORE)] if clue == Clue.COLLISION else []
            elif not noun or not isinstance(clue, Clue) or word == last:
                found.append((rank, clue))
    return min(found, default=None)


def name_clue(name: str, noun: bool = False) -> str:
    """A meaning, a Clue or UNKNOWN. As a `noun`, "StoneWall" is a wall and "WallSwitch" is not."""
    ranked = _ranked_clue(name, noun)
    return ranked[1] if ranked else UNKNOWN


def is_on(value: object) -> bool:
    """A property with no value is a tag, and counts as on."""
    return str(value).lower() in ("true", "1", "yes", "")


def property_clue(properties: Properties) -> tuple[str, str] | None:
    """The strongest clue among the properties, and the name of the one that gave it."""
    found = [(*said, key) for key, value in properties.items() if (said := _said(key, value))]
    return min(found)[1:] if found else None


def _said(key: str, value: object) -> tuple[int, str] | None:
    ranked, plain_key, text = _ranked_clue(key, True), "".join(words(key)), str(value).lower()
    if is_on(value):
        if not ranked or ranked[1] not in (Clue.TERRAIN, Clue.MATERIAL, Clue.FOREGROUND):
            return ranked
        if "obstacle" in words(key):  # a layer of obstacles is one of several; this is a mark
            return ranked[0], Clue.COLLISION
        return None if text == "1" else ranked  # a door with "floor = 1" is no floor
    if text in ("false", "0", "no"):
        return (_WEAKEST, IGNORE) if ranked and ranked[1] == Clue.COLLISION else None
    if plain_key == "bodytype" and text in _BODY_TYPES:
        return _WEAKEST, _BODY_TYPES[text]
    return _ranked_clue(str(value), True) if plain_key in _TYPE_PROPERTIES else None
