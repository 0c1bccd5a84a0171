"""The static bodies that carry a map's shapes, and swapping shapes on them."""

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, field
from itertools import chain, repeat
from typing import Any

from pymunk import Body, Shape, Space

from snagless.geometry.layers import Piece
from snagless.physics.shapes import Point
from snagless.physics.tile_shapes import Shapes

Maker = Callable[[Iterable[Body], Sequence[Piece]], list[Shapes]]


@dataclass
class Site:
    """What all the layers of one map share."""

    space: Space
    origin: Point  # the top left corner of row 0
    scale: Point  # from tiles to the space's units; negative in y if y points up
    owners: dict[Shape, Any] = field(default_factory=dict)  # the label of each shape's layer


class BodyPerPiece:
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


class SharedBody(BodyPerPiece):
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


class BodyPerTile(BodyPerPiece):
    """A body at the centre of each tile. A tile that goes hands its body to one that comes."""

    def _replace(self, old: list[Shapes], new: list[Piece]) -> list[Shapes]:
        (x, y), (sx, sy) = self._site.origin, self._site.scale
        centres = [(x + (piece[0] + 0.5) * sx, y + (piece[1] + 0.5) * sy) for piece in new]
        reused: list[Shapes] = []
        while old and len(reused) < len(new) and (body := old[-1][0].body) and body.space:
            body.position = centres[len(reused)]
            reused.append(old.pop())
        self._discard(old)
        bodies = list(map(self._new_body, centres[len(reused) :]))
        return reused + self._make(bodies, [(-0.5, -0.5, 0.5, 0.5)] * len(bodies))
