"""The library's TileMap, with the game's kinds of tile, its blocks and its polygons."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from functools import cache, partial

import pymunk
from numpy.typing import ArrayLike

from snagless import Material, TileMap
from snagless.geometry.layers import Outline, Tiles
from snagless.geometry.masks import Integers
from snagless.geometry.strategies import Strategy, strategy_named
from snagless.physics.tile_bodies import BodyPerPiece, BodyPerTile, SharedBody
from snagless.physics.tile_shapes import Shapes, make_shapes
from snagless_game.colliders.layers import TooManyShapesError
from snagless_game.colliders.level_grid import LONE, POLYGONS, Key, LevelGrid, kind_of
from snagless_game.colliders.pieces import Collider, Piece
from snagless_game.colliders.plan import level_grid
from snagless_game.level import Level
from snagless_game.sim.roles import Role, filter_of
from snagless_game.tiles import TILE, Cells, Kind

Progress = Callable[[float], None]  # told the share that is built, now and then

FRICTION = 0.6  # between a crate and firm ground; the player has none
PIECES_PER_REPORT = 1000


class LevelMap(TileMap):
    """It reads `cells` live: after changing some, call `follow`.

    Making one raises TooManyShapesError. An edit does not: the shapes then stay as they were, and
    `overflows` is true until another edit brings them within the limit.
    """

    _grid: LevelGrid
    _wakes_on_adding = False  # crates watch the terrain themselves

    def __init__(
        self, level: Level, cells: Cells, strategy: str, progress: Progress | None
    ) -> None:
        self.overflows = False
        self._level, self._cells, self._progress = level, cells, progress
        self._strategy = strategy_named(strategy)
        self.space = pymunk.Space()
        super().__init__(self.space, cells, TILE, strategy=strategy)
        self._progress = None

    @property
    def kinds(self) -> Mapping[pymunk.Shape, Kind]:
        return self._site.owners

    @property
    def body_count(self) -> int:
        return sum(bodies.body_count for bodies in self._bodies.values())

    def colliders_in(self, area: tuple[float, float, float, float]) -> list[Collider]:
        return [] if self.overflows else self._grid.colliders(area)

    def follow(self, level: Level, rows: Integers, columns: Integers) -> bool:
        """Catch up with these cells, and the level's blocks. True if any shape came or went."""
        is_new, self._level = level is not self._level, level
        try:
            if self.overflows:
                raise TooManyShapesError
            self._grid.assign(rows, columns, self._cells[rows, columns])
            if is_new:
                self._grid.adopt(level)
            changes = self._grid.take_changes()
        except TooManyShapesError:  # perhaps only half way through the edit
            self._start_again()
            return True
        self._swap(changes)
        return bool(changes)

    def _start_again(self) -> None:
        try:
            _, self._grid = self._merge(self._cells, self._strategy)
            changes = self._grid.take_changes()
        except TooManyShapesError:
            self.overflows = True
            return
        self.overflows = False
        for number, bodies in self._bodies.items():
            changes[number] = changes.get(number, set()) ^ bodies.shapes.keys()
        self._swap(changes)

    def _swap(self, changes: Mapping[int, Collection[Key]]) -> None:
        if self._progress is None:
            super()._swap(changes)
            return
        done, total = 0, sum(map(len, changes.values()))
        for number, changed in changes.items():
            keys = list(changed)
            for start in range(0, len(keys), PIECES_PER_REPORT):
                self._progress((done + start) / total)
                super()._swap({number: keys[start : start + PIECES_PER_REPORT]})
            done += len(keys)

    def _merge(self, cells: ArrayLike, strategy: Strategy) -> tuple[Cells, LevelGrid]:
        return self._cells, level_grid(self._level, strategy, self._cells)

    def _bodies_for(self, number: int) -> BodyPerPiece:
        if self._grid.shares_a_body(number):
            bodies: type[BodyPerPiece] = SharedBody
        else:
            is_tiled = number < LONE and isinstance(self._grid.layers[number], Tiles)
            bodies = BodyPerTile if is_tiled else BodyPerPiece
        return bodies(self._site, partial(self._make, number), kind_of(number))

    def _make(
        self, number: int, bodies: Iterable[pymunk.Body], keys: Sequence[Key]
    ) -> list[Shapes]:
        kind = kind_of(number)
        material = _material(kind)
        if kind.solid and number < POLYGONS and (kind.rise or not kind.polygon):
            layer = Outline() if self._grid.is_outline(number) else Tiles()
            return make_shapes(layer, material, self._site.scale, bodies, keys)
        made = []
        blocking, sensing = list[pymunk.Shape](), list[pymunk.Shape]()
        for body, pieces in zip(bodies, self._grid.pieces_of(number, keys), strict=False):
            made.append(shapes := tuple(_shape(body, piece) for piece in pieces))
            for piece, shape in zip(pieces, shapes, strict=True):
                (sensing if piece.sensor else blocking).append(shape)
        material.apply(blocking)
        _material(kind, sensor=True).apply(sensing)
        return made


@cache
def _material(kind: Kind, sensor: bool = False) -> Material:
    role = Role.SENSOR if sensor else Role.ONE_WAY if kind.one_way else Role.SOLID
    return Material(
        friction=FRICTION * kind.grip,
        collision_type=int(role),
        filter=filter_of(role),
        surface_velocity=(kind.belt * TILE, 0),
        sensor=sensor,
        one_way=role is Role.ONE_WAY,
        slope=kind.rise,
    )


def _shape(body: pymunk.Body, piece: Piece) -> pymunk.Shape:
    points = [(x * TILE, y * TILE) for x, y in piece.points]
    if len(points) == 2:
        return pymunk.Segment(body, points[0], points[1], 0)
    return pymunk.Poly(body, points)
