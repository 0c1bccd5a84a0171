"""What people call things in their maps. docs/other-editors.md lists the English words."""

import re
import unicodedata
from collections.abc import Iterable, Set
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
    """A name's hint about being solid, strongest first. `guessing.solids` makes the choice."""

    COLLISION = auto()
    TERRAIN = auto()
    LEDGE = auto()
    MATERIAL = auto()
    FOREGROUND = auto()
    PROP = auto()


UNDECIDED = frozenset({UNKNOWN, *Clue})

# Each meaning that the user may give, and the kind of tile or the thing that it stands for.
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

ENEMY_WORDS = {"enemy", "mob", "monster", "boss", "npc"}

# A name takes the meaning of the first row that has one of its words, or two of them run together.
VOCABULARY = (
    (IGNORE, "background bg backdrop back behind deco decor decoration decorative decal detail"),
    (IGNORE, "shadow parallax scenery sky nocollide nocollision nonsolid fake tutorial hint"),
    ("lift", "movingplatform lift elevator"),
    ("platform", "oneway onesided jumpthru jumpthrough passthrough dropthrough fallthrough"),
    ("platform", "semisolid unisolid semicollision passableplatform"),
    ("ladder", "ladder climb climbable"),
    ("spikes", "spike thorn"),
    ("lava", "lava saw lethal danger dangerous death deadly die dead kill killing killer hazard"),
    ("lava", "acid poison harmful hurt damage damaging bomb trap donttouch pit abyss"),
    (IGNORE, "water air empty hole void passable camera trigger sensor path"),
    (IGNORE, " ".join(ENEMY_WORDS)),
    ("conveyor_left", "conveyorleft"),
    ("conveyor_right", "conveyorright"),
    ("slope_up", "slopeup"),
    ("slope_down", "slopedown"),
    ("ice", "ice icy slippery"),
    ("rock", "breakable destructible destructable diggable smashable"),
    (Clue.COLLISION, "collision collide collider collidable colliding solid blocked blocking"),
    (Clue.COLLISION, "blocker impassable hitbox physics"),
    (Clue.LEDGE, "platform ledge bridge"),
    (Clue.TERRAIN, "terrain ground land wall floor ceiling main block level world slope ramp"),
    (Clue.TERRAIN, "obstacle obstruction barrier midground middleground geometry walkable"),
    (Clue.TERRAIN, "border boundary surface"),
    (Clue.FOREGROUND, "foreground fg"),
    (Clue.MATERIAL, "dirt stone rock brick grass sand earth metal wood pipe"),
    *((name, thing.aliases) for name, thing in THINGS.items() if thing.aliases),
    (Clue.PROP, "prop item pickup key door exit end portal teleporter flag sign text button lever"),
    (Clue.PROP, "switch chest tree bush plant flower flora foliage vine chain rope cloud overlay"),
    (Clue.PROP, "zone region label transition"),
)

# The commonest, in Spanish, Portuguese, French, Italian, German, Dutch, Russian and Chinese.
TRANSLATIONS = {
    "background": "fondo fundo fond arriere sfondo hintergrund achtergrond фон 背景",
    "decoration": "decoracion decoracao decoracoes decorado decorazioni deko dekoration декор 装饰",
    "ladder": "escalera escada echelle leiter leitern лестница 梯子",
    "spike": "pincho espinho pique stachel stacheln шипы",
    "death": "muerte morte mort tod",
    "water": "agua eau acqua wasser вода",
    "enemy": "enemigo inimigo ennemi nemici gegner враги 敌人",
    "collision": "colision colisiona colisionable colisao colisoes collisioni kollision коллизия",
    "solid": "solido solide 碰撞",
    "platform": "plataforma plateforme platforme piattaforme plattform plattformen платформы 平台",
    "ground": "suelo piso chao terreno tierra sol boden grond земля 地面",
    "wall": "pared parede muro mur wande muur стены 墙壁",
    "block": "bloque bloco bloc",
    "coin": "moneda moeda munze munzen монеты 金币",
    "player": "jugador jogador joueur giocatore spieler speler игрок 玩家",
    "character": "avatar protagonist personaje personagem personnage personaggio",
    "start": "begin beginning inicio debut depart partenza старт 起点 出生点",
}

# The name of a start holds only these words (likeliest first) and filler. "EnemySpawn" is no start.
_SPAWN = "player hero spawn start starting character entrance entry respawn spawner"
_FILLER = (
    "point pos position location marker main level entity object area zone tile layer map is "
    "obj init game info actor prefab sprite initial first default one"
)
SPAWN_WORDS, FILLER = _SPAWN.split(), set(_FILLER.split())
# These do not count as a name's last word: "WallGrid" is a wall, though "WallSwitch" is not.
_QUALIFIERS = "grid int auto box shape left right top bottom front has can"
QUALIFIERS = {*_QUALIFIERS.split(), *FILLER}
_RANKS = {
    word: (rank, clue) for rank, (clue, words) in enumerate(VOCABULARY) for word in words.split()
}
_WEAKEST = len(VOCABULARY)
_NEGATIONS = {"no", "non", "not", "ignore"}
_ENGLISH = {word: word for word in (*_RANKS, *SPAWN_WORDS, *QUALIFIERS, *_NEGATIONS)} | {
    word: english for english, words in TRANSLATIONS.items() for word in words.split()
}
_LONGEST_WORD = max(map(len, _ENGLISH))
_CAMEL_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])")
_WHOLES = {"level", "world"}  # "LevelEnd" and "WorldBounds" say nothing of terrain
_TYPE_PROPERTIES = {"type", "class", "kind", "material", "collision", "collisiontype", "bodytype"}
_BODY_TYPES = {"static": Clue.COLLISION, "dynamic": "crate"}


@lru_cache(maxsize=4096)
def words(name: str) -> tuple[str, ...]:
    """A name's words, in lower case, English and the singular.

    >>> words("isOneWayPlatforms"), words("Don't_TOUCH 2"), words("killzones"), words("Chão")
    (('is', 'one', 'way', 'platform'), ('dont', 'touch'), ('kill', 'zone'), ('ground',))
    """
    plain = re.sub("['\u0300-\u036f]", "", unicodedata.normalize("NFKD", name))
    found = re.findall(r"[^\W\d_]+", _CAMEL_HUMP.sub(" ", plain).lower())
    return tuple(part for word in found for part in _parts(word))


def has_word(names: Iterable[str], wanted: Set[str]) -> bool:
    return any(not wanted.isdisjoint(words(name)) for name in names)


def _parts(word: str) -> tuple[str, ...]:
    """Split a run of letters into one or two known words. An unknown one is left as it is."""
    forms = word, word.removesuffix("s"), word.removesuffix("es"), word.replace("ies", "y")
    for form in forms:
        if form in _ENGLISH:
            return (_ENGLISH[form],)
    for cut in range(2, min(len(word), _LONGEST_WORD + 1)):
        for form in forms if word[:cut] in _ENGLISH else ():
            if form[cut:] in _ENGLISH:
                return _ENGLISH[word[:cut]], _ENGLISH[form[cut:]]
    return (word,)


def spawn_rank(name: str) -> int | None:
    """Lower for a name that more surely marks the player's start; None if it does not."""
    said = [word for word in words(name) if word not in FILLER]
    if said and all(word in SPAWN_WORDS for word in said):
        return min(map(SPAWN_WORDS.index, said))
    return None


@lru_cache(maxsize=4096)
def _ranked_clue(name: str, noun: bool) -> tuple[int, str] | None:
    """The number and meaning of the first row of VOCABULARY that has a word of the name."""
    if spawn_rank(name) is not None:
        return _WEAKEST, "spawn"
    said = words(name)
    last = next((word for word in reversed(said) if word not in QUALIFIERS), "")
    found = [_RANKS[a + b] for a, b in pairwise(said) if a + b in _RANKS]
    for before, word in pairwise(("", *said)):
        if word not in _RANKS or (before and before + word in _RANKS):  # as in "ForeGround"
            continue
        rank, clue = _RANKS[word]
        if before in _NEGATIONS:
            found += [(0, IGNORE)] if clue == Clue.COLLISION else []
        elif not isinstance(clue, Clue) or clue == Clue.PROP or last in (word, ""):
            found.append((rank, clue))
        elif not noun and word not in _WHOLES:  # "TerrainColor" says less than "Terrain"
            found.append((rank, Clue.MATERIAL if clue == Clue.TERRAIN else clue))
    return min(found, default=None)


def name_clue(names: tuple[str, ...], noun: bool = False) -> str:
    """The first meaning among the names, or else the strongest Clue, or UNKNOWN.

    An object's name is read as a `noun`, in which only the last word can say that it is solid:
    "StoneWall" is a wall, and "WallSwitch" is not.
    """
    found = [ranked for name in names if (ranked := _ranked_clue(name, noun))]
    meanings = [clue for _, clue in found if clue not in UNDECIDED]
    return meanings[0] if meanings else min(found, default=(0, UNKNOWN))[1]


def is_on(value: object) -> bool:
    """Whether a property's value is true. One with no value is a tag, and counts as true."""
    is_reference = isinstance(value, int) and type(value) not in (int, bool)  # 1 is then an id
    return str(value).lower() in ("true", "1", "yes", "") and not is_reference


def tags(properties: Properties) -> list[str]:
    """The names of the properties that are true."""
    return [key for key, value in properties.items() if is_on(value)]


def type_of(properties: Properties) -> str:
    """The text of a property such as `type`, which is as good as a name."""
    given = (value for key, value in properties.items() if key.lower() in _TYPE_PROPERTIES)
    return next((value for value in given if isinstance(value, str) and not is_on(value)), "")


def property_clue(properties: Properties) -> tuple[str, str] | None:
    """The strongest clue among the properties, and the name of the one that gave it."""
    found = [(*clue, key) for key, value in properties.items() if (clue := _clue_in(key, value))]
    return min(found)[1:] if found else None


def _clue_in(key: str, value: object) -> tuple[int, str] | None:
    """What one property says, with its rank."""
    ranked, plain_key, text = _ranked_clue(key, True), "".join(words(key)), str(value).lower()
    if ranked and "obstacle" in words(key):  # vague as a name, but definite as a property
        ranked = ranked[0], Clue.COLLISION
    is_collision = ranked is not None and ranked[1] == Clue.COLLISION
    if text in ("false", "0", "no"):
        return (_WEAKEST, IGNORE) if is_collision else None
    if is_on(value):
        is_vague = ranked and ranked[1] in UNDECIDED and not is_collision
        return None if text == "1" and (is_vague or plain_key == "damage") else ranked  # an amount
    if plain_key == "bodytype" and text in _BODY_TYPES:
        return _WEAKEST, _BODY_TYPES[text]
    return _ranked_clue(str(value), True) if plain_key in _TYPE_PROPERTIES else None
