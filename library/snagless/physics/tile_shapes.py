"""Pieces as pymunk shapes, and the static bodies that carry them."""

import gc
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import chain, repeat
from typing import Any

import numpy as np
from pymunk import Body, Poly, Segment, Shape, Space

from snagless.geometry.chains import capsules
from snagless.geometry.layers import Piece
from snagless.physics.shapes import Point

Shapes = tuple[Shape, ...]  # those of one piece
Maker = Callable[[Iterable[Body], Sequence[Piece]], list[Shapes]]


@contextmanager
def collector_paused() -> Iterator[None]:
    """Building makes many objects and no garbage. Scanning them as they pile up is not linear."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


def boxes(bodies: Iterable[Body], pieces: Sequence[Piece], scale: Point) -> list[Shape]:
    box: Callable[[Body, Any], Poly] = Poly.create_box_bb  # a tuple is quicker to make than a BB
    sx, sy = scale
    low, high = (1, 3) if sy > 0 else (3, 1)
    return [
        box(body, (piece[0] * sx, piece[low] * sy, piece[2] * sx, piece[high] * sy))
        for body, piece in zip(bodies, pieces, strict=False)
    ]


def triangles(
    bodies: Iterable[Body], pieces: Sequence[Piece], scale: Point, rise: int
) -> list[Shape]:
    shapes: list[Shape] = []
    for body, (left, top, right, bottom, *_) in zip(bodies, pieces, strict=False):
        corners = (left, bottom), (right if rise > 0 else left, top), (right, bottom)
        shapes.append(Poly(body, [(x * scale[0], y * scale[1]) for x, y in corners]))
    return shapes


def segments(bodies: Iterable[Body], pieces: Sequence[Piece], scale: Point) -> list[Shape]:
    rows, size = np.array(pieces).reshape(-1, 9), np.abs(scale)
    radii = rows[:, 8:] * size.min()
    columns = [(points * scale).tolist() for points in capsules(rows, radii / size)]
    shapes: list[Shape] = []
    for body, before, start, end, after, [radius] in zip(
        bodies, *columns, radii.tolist(), strict=False
    ):
        shapes.append(segment := Segment(body, start, end, radius))
        segment.set_neighbors(before, after)
    return shapes


@dataclass
class Site:
    """What all the layers of one map share."""

    space: Space
    origin: Point  # the top left corner of row 0
    scale: Point  # from tiles to the space's units; negative in y if y points up
    owners: dict[Shape, Any] = field(default_factory=dict)  # the label of each shape's layer


class Placement:
    """The shapes of one layer in a space, each piece on a body of its own."""

    def __init__(self, site: Site, make: Maker, label: object) -> None:
        self.shapes: dict[Piece, Shapes] = {}
        self._site, self._make, self._label = site, make, label

    @property
    def body_count(self) -> int:
        return len(self.shapes)

    def update(self, changed: Collection[Piece]) -> list[Shape]:
        """Remove each piece that is here, and add each that is not. Returns the shapes added.

        The engine never rebalances its tree of shapes, and pieces in reading order would grow it
        into a list. A set's order is as good as a shuffle, and is the same in every run.
        """
        new, old = list(changed), []
        if self.shapes:
            new = [piece for piece in changed if piece not in self.shapes]
            old = [self.shapes.pop(piece) for piece in changed if piece in self.shapes]
        # The game may have removed one itself, as it would a coin.
        self._site.space.remove(*[shape for shape in chain(*old) if shape.space])
        made = self._replace(old, new)
        self.shapes.update(zip(new, made, strict=True))
        added = list(chain.from_iterable(made))
        self._site.owners.update(zip(added, repeat(self._label)))
        self._site.space.add(*added)
        return added

    def _replace(self, old: list[Shapes], new: list[Piece]) -> list[Shapes]:
        self._discard(old)
        return self._make([self._new_body(self._site.origin) for _ in new], new)

    def _discard(self, old: list[Shapes]) -> None:
        bodies = [shapes[0].body for shapes in old]
        self._site.space.remove(*[body for body in bodies if body and body.space])
        for shape in chain(*old):
            del self._site.owners[shape]

    def _new_body(self, position: Point) -> Body:
        body = Body(body_type=Body.STATIC)
        body.position = position
        self._site.space.add(body)
        return body


class SharedBody(Placement):
    """All of a layer's shapes on one body, which is in the space only while it has any."""

    _body: Body | None = None

    @property
    def body_count(self) -> int:
        return int(self._body is not None)

    def _replace(self, old: list[Shapes], new: list[Piece]) -> list[Shapes]:
        for shape in chain(*old):
            shape.body = None  # or else the body would keep it for ever
            del self._site.owners[shape]
        body = self._body = self._body or self._new_body(self._site.origin)
        if not (new or self.shapes):
            self._site.space.remove(body)
            self._body = None
        return self._make(repeat(body), new) if new else []


class BodyPerTile(Placement):
    """A body at the centre of each tile. A tile that goes hands its body to one that comes."""

    def _replace(self, old: list[Shapes], new: list[Piece]) -> list[Shapes]:
        (x, y), (sx, sy) = self._site.origin, self._site.scale
        centres = [(x + (piece[0] + 0.5) * sx, y + (piece[1] + 0.5) * sy) for piece in new]
        reused = []
        while old and len(reused) < len(new) and (body := old[-1][0].body) and body.space:
            body.position = centres[len(reused)]
            reused.append(old.pop())
        self._discard(old)
        bodies = list(map(self._new_body, centres[len(reused) :]))
        return reused + self._make(bodies, [(-0.5, -0.5, 0.5, 0.5)] * len(bodies))
