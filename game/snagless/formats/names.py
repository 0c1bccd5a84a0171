"""What people call things in their maps. Each word here is listed in docs/other-editors.md."""

import re
from functools import lru_cache
from itertools import pairwise

from snagless.formats.sketch import Properties
from snagless.tiles import EMPTY, KINDS, THING_GLYPHS

IGNORE = "ignore"
GROUND = "ground"

# Clues to solidity. Which of them win depends on what else the map has.
COLLISION = "collision"
TERRAIN = "terrain"
LEDGE = "ledge"
MATERIAL = "material"
FOREGROUND = "foreground"
SOLID_CLUES = (COLLISION, TERRAIN, LEDGE, MATERIAL, FOREGROUND)

# What the user may say, and the kind or thing that it stands for.
MEANINGS = {
    "solid": GROUND,
    "one-way": "platform",
    "hazard": "lava",
    "breakable": "rock",
    "light": "lamp",
    IGNORE: IGNORE,
    **{kind.name: kind.name for kind in KINDS if kind is not EMPTY},
    **{name: name for name in THING_GLYPHS},
}

# A name means the first entry that has one of its words, or two of them run together.
VOCABULARY = (
    (IGNORE, "background bg backdrop back deco decor decoration decorative decal detail shadow"),
    (IGNORE, "parallax scenery sky nocollide nocollision nonsolid"),
    ("platform", "oneway jumpthru jumpthrough passthrough dropthrough semisolid movingplatform"),
    ("ladder", "ladder climbable"),
    ("lava", "lava spike saw lethal danger dangerous death deadly kill killzone hazard acid"),
    ("lava", "harmful hurt bomb donttouch"),
    (IGNORE, "water air empty passable enemy npc camera trigger sensor path"),
    ("conveyor_left", "conveyorleft"),
    ("conveyor_right", "conveyorright"),
    ("slope_up", "slopeup"),
    ("slope_down", "slopedown"),
    ("ice", "ice icy slippery"),
    ("rock", "breakable destructible destructable diggable"),
    (COLLISION, "collision collide collider collidable colliding solid blocked obstacle"),
    (COLLISION, "impassable"),
    (FOREGROUND, "foreground fg"),
    (LEDGE, "platform ledge"),
    (TERRAIN, "terrain ground wall floor main block level world slope ramp"),
    (MATERIAL, "dirt stone rock brick grass sand earth metal wood"),
    ("checkpoint", "checkpoint savepoint"),
    ("goal", "goal finish"),
    ("gem", "coin gem diamond collectible collectable"),
    ("crate", "crate pushable"),
    ("torch", "torch"),
    ("lamp", "lamp light lantern spotlight"),
)
_RANKS = {
    word: (rank, clue) for rank, (clue, words) in enumerate(VOCABULARY) for word in words.split()
}

# A spawn's name has one of these, best first, and otherwise only filler: "EnemySpawn" is not one.
_SPAWN = "player playerstart playerspawn hero spawnpoint spawn start starting character"
_FILLER = "point pos position location marker main level entity object area zone tile"
SPAWN_WORDS, FILLER = _SPAWN.split(), _FILLER.split()
_KNOWN = {*_RANKS, *SPAWN_WORDS, *FILLER}
_NEGATIONS = {"no", "non", "not", "ignore"}
_TYPE_PROPERTIES = {"type", "class", "kind", "material", "collision", "collisiontype", "bodytype"}
_BODY_TYPES = {"static": COLLISION, "dynamic": "crate"}


@lru_cache(maxsize=4096)
def words(name: str) -> tuple[str, ...]:
    """In lower case and without a plural's ending.

    >>> words("nez:isOneWayPlatforms"), words("Don't_TOUCH 2")
    (('nez', 'is', 'one', 'way', 'platform'), ('dont', 'touch'))
    """
    found = re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", name.replace("'", ""))
    forms = (
        (word, word.removesuffix("s"), word.removesuffix("es"), word.replace("ies", "y"))
        for word in map(str.lower, found)
    )
    return tuple(next((form for form in each if form in _KNOWN), each[0]) for each in forms)


def spawn_rank(name: str) -> int | None:
    """Lower for a name that more surely marks the player's start; None if it does not."""
    said = [word for word in words(name) if word not in FILLER]
    if said and all(word in SPAWN_WORDS for word in said):
        return min(map(SPAWN_WORDS.index, said))
    return None


@lru_cache(maxsize=4096)
def _ranked_clue(name: str, noun: bool) -> tuple[int, str] | None:
    if spawn_rank(name) is not None:
        return len(VOCABULARY), "spawn"
    said = words(name)
    last = next((word for word in reversed(said) if word not in FILLER), "")
    found = [_RANKS[a + b] for a, b in pairwise(said) if a + b in _RANKS]
    for before, word in pairwise(("", *said)):
        if word in _RANKS:
            rank, clue = _RANKS[word]
            if before in _NEGATIONS:
                found += [(0, IGNORE)] if clue == COLLISION else []
            elif not noun or clue not in SOLID_CLUES or word == last:
                found.append((rank, clue))
    return min(found, default=None)


def name_clue(name: str, noun: bool = False) -> str | None:
    """A meaning or one of SOLID_CLUES. As a `noun`, "StoneWall" is a wall and "WallSwitch" not."""
    ranked = _ranked_clue(name, noun)
    return ranked[1] if ranked else None


def is_on(value: object) -> bool:
    """A property with no value is a tag, and counts as on."""
    return str(value).lower() in ("true", "1", "yes", "")


def property_clue(properties: Properties) -> tuple[str, str] | None:
    """The strongest clue among the properties, and the name of the one that gave it."""
    found = []
    for key, value in properties.items():
        ranked, plain_key = _ranked_clue(key, True), "".join(words(key))
        if is_on(value):
            found += [(*ranked, key)] if ranked else []
        elif str(value).lower() in ("false", "0", "no"):
            found += [(len(VOCABULARY), IGNORE, key)] if ranked and ranked[1] == COLLISION else []
        elif plain_key in _TYPE_PROPERTIES and isinstance(value, str):
            body = _BODY_TYPES.get(value.lower()) if plain_key == "bodytype" else None
            ranked = (len(VOCABULARY), body) if body else _ranked_clue(value, True)
            found += [(*ranked, key)] if ranked else []
    return min(found)[1:] if found else None
