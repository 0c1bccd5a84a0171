"""A level as its file gives it. Play never changes one. Positions are in tiles, y down."""

from dataclasses import dataclass, field
from pathlib import Path

from snagless.artwork import Artwork
from snagless.tiles import Cells, Kind, Point, where
from snagless.tuning import Tuning

MAX_CELLS = 2048 * 2048
MAX_SHAPES = 250_000
MAX_THINGS = 50_000  # lights among them
MAX_MOVING_THINGS = 500  # crates, beetles and lift cells, which cost time in every tick

DEFAULT_AMBIENT = 0.3


class LevelError(Exception):
    """Input that cannot be used. Its text names the file, the place and the cause."""

    def __init__(
        self, source: Path | str, cause: str, line: int | None = None, column: int | None = None
    ) -> None:
        place = "".join(f":{number}" for number in (line, column) if number is not None)
        super().__init__(f"{source}{place}: {cause}")
        self.source, self.cause, self.line, self.column = source, cause, line, column


@dataclass(frozen=True)
class Thing:
    """Something named in THING_GLYPHS, by its centre."""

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
    ambient: float = DEFAULT_AMBIENT  # 0 is pitch dark, 1 needs no light
    tuning: Tuning = field(default_factory=Tuning)
    part_tiles: int = 0  # solid cells that stand in `blocks` or `polygons`, not in `cells`
    artwork: Artwork | None = None
    guesses: tuple[str, ...] = ()  # what was taken for what, and what was ignored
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
    def source(self) -> Path | str:
        """What an error about this level should name."""
        return self.files[0] if self.files else self.id

    @property
    def solid_cells(self) -> int:
        return int(where(self.cells, lambda kind: kind.solid).sum()) + self.part_tiles

    def places(self, thing_name: str) -> list[Point]:
        return [(thing.x, thing.y) for thing in self.things if thing.name == thing_name]
