"""A level as it was read from its file. Play never changes one. Positions are in tiles, y down."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from snagless_game.artwork import Artwork
from snagless_game.themes import DEFAULT_THEME
from snagless_game.tiles import Cells, Colour, Kind, Point, where
from snagless_game.tuning import Tuning

DEFAULT_AMBIENT = 0.3
LIFT_SPEED = 4.0  # tiles per second, on average


class LevelError(Exception):
    """Input that cannot be used. Its text names the file, the place and the cause."""

    def __init__(
        self, source: Path | str, cause: str, line: int | None = None, column: int | None = None
    ) -> None:
        place = "".join(f":{number}" for number in (line, column) if number is not None)
        super().__init__(f"{source}{place}: {cause}")
        self.source, self.cause, self.line, self.column = source, cause, line, column


class Thing(NamedTuple):
    """A gem, a torch or anything else in THINGS. Its position is its centre."""

    name: str
    x: float
    y: float


@dataclass(frozen=True)
class Block:
    """A rectangle of terrain that need not fit the grid."""

    kind: Kind
    x: float
    y: float
    width: float
    height: float
    merge: bool = True


@dataclass(frozen=True)
class Polygon:
    """Free-form terrain, convex or not. An open one is a line."""

    kind: Kind
    points: tuple[Point, ...]
    closed: bool = True


@dataclass(frozen=True)
class Sign:
    """Words shown in the level, centred on a point."""

    x: float
    y: float
    text: str


@dataclass(frozen=True)
class LiftPath:
    """A moving one-way platform, which goes along its path and back."""

    path: tuple[Point, ...]  # of its top left corner; with one point it stands still
    width: float = 3.0
    speed: float = LIFT_SPEED
    start: float = 0.0  # tiles along the path at which it begins
    loop: bool = False  # from the last point it goes on to the first, instead of turning back


@dataclass(frozen=True)
class PointLight:
    """A light that has no lamp or torch to show for it."""

    x: float
    y: float
    radius: float = 6.0
    colour: Colour = (255, 224, 176)


@dataclass(frozen=True)
class Room:
    """The cells of a world that came from one level or map."""

    id: str
    name: str
    x: int
    y: int
    width: int
    height: int
    spawn: Point  # where play starts when this room is chosen

    def holds(self, x: float, y: float) -> bool:
        return 0 <= x - self.x < self.width and 0 <= y - self.y < self.height


@dataclass(frozen=True, eq=False)
class Level:
    id: str  # what `--level` calls it
    name: str
    cells: Cells
    spawn: Point
    things: tuple[Thing, ...] = ()  # all but the spawn
    blocks: tuple[Block, ...] = ()
    polygons: tuple[Polygon, ...] = ()
    signs: tuple[Sign, ...] = ()
    lifts: tuple[LiftPath, ...] = ()  # besides those drawn with lift and rail cells
    lights: tuple[PointLight, ...] = ()
    rooms: tuple[Room, ...] = ()  # of a world, with the one where play starts first
    theme: str = DEFAULT_THEME
    ambient: float = DEFAULT_AMBIENT  # 0 is pitch dark, 1 needs no light
    tuning: Tuning = field(default_factory=Tuning)
    part_tiles: int = 0  # a map's partly solid cells, which are in `blocks` or `polygons`
    artwork: Artwork | None = None
    guesses: tuple[str, ...] = ()  # a sentence for each thing that the reader assumed or ignored
    doubts: tuple[str, ...] = ()  # the guesses that were too weak to trust without asking
    files: tuple[Path, ...] = ()  # everything it was read from, its own file first

    def __post_init__(self) -> None:
        self.cells.flags.writeable = False

    @property
    def width(self) -> int:
        return int(self.cells.shape[1])

    @property
    def height(self) -> int:
        return int(self.cells.shape[0])

    @property
    def areas(self) -> list[tuple[slice, slice]]:
        """The slices of `cells` for each room, so that loops can skip the space between rooms."""
        boxes = [(room.x, room.y, room.width, room.height) for room in self.rooms]
        return [
            (slice(y, y + height), slice(x, x + width))
            for x, y, width, height in boxes or [(0, 0, self.width, self.height)]
        ]

    @property
    def source(self) -> Path | str:
        """What an error about this level should name."""
        return self.files[0] if self.files else self.id

    @property
    def solid_cells(self) -> int:
        solids = (where(self.cells[area], lambda kind: kind.solid) for area in self.areas)
        return sum(int(mask.sum()) for mask in solids) + self.part_tiles

    def holds(self, x: float, y: float) -> bool:
        """Whether a point is in the level, and not between its rooms."""
        if self.rooms:
            return any(room.holds(x, y) for room in self.rooms)
        return 0 <= x < self.width and 0 <= y < self.height

    def places(self, thing_name: str) -> list[Point]:
        """The centre of each thing of that name."""
        return [(thing.x, thing.y) for thing in self.things if thing.name == thing_name]
