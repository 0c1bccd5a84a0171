"""A map's shapes in a space, and the static bodies that carry them."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable
from itertools import repeat

from pymunk import BB, Body, Shape, ShapeFilter, Space

from snagless.geometry.layers import Merging
from snagless.geometry.pieces import Capsule, Changes, Piece, Point, grown
from snagless.physics.engine import free_before_its_body
from snagless.physics.material import MaterialTable, apply
from snagless.physics.tile_shapes import make_shape, reshape

Progress = Callable[[int, int], object]  # told how many shapes are made, and how many there will be

EVERYTHING = ShapeFilter()
BATCH = 1000  # shapes between two reports of progress
TOUCHING = 1 / 64  # tiles; a mover this near to a shape may have a contact with it


class TileBodies:
    """Keeps one shape in the space for each piece, and makes and removes their bodies."""

    def __init__(self, space: Space, origin: Point, scale: Point, table: MaterialTable) -> None:
        """`origin` is the top left corner of row 0, and `scale` is negative in y if y points up."""
        self.space, self.origin, self.scale, self._table = space, origin, scale, table
        self.numbers: dict[Shape, int] = {}  # the number of each shape's layer
        self.pieces: dict[Shape, Piece] = {}
        self.body_count = 0
        self._shapes: defaultdict[int, dict[Piece, Shape]] = defaultdict(dict)
        # For bodies that may carry several shapes: each by its key, the reverse, and its shapes.
        self._shared: dict[Hashable, Body] = {}
        self._keys: dict[Body, Hashable] = {}
        self._shape_counts = Counter[Body]()
        self._spare: list[Body] = []  # a tile that goes hands its body to one that comes
        self._unadded: list[Body] = []  # adding many at once is quicker

    def update(self, changes: Changes, progress: Progress | None = None) -> bool:
        """Remove each piece that is here, and add each that is not. True if any was reshaped.

        The engine never rebalances its tree of shapes, and pieces in reading order would grow it
        into a list. A set's order is as good as a shuffle, and is the same in every run.
        """
        old, new = dict[int, list[Shape]](), dict[int, list[Piece]]()
        for number, pieces in changes.items():
            if held := self._shapes[number]:
                new[number] = [piece for piece in pieces if piece not in held]
                old[number] = [held.pop(piece) for piece in pieces if piece in held]
            else:
                new[number] = list(pieces)
        gone = [shape for number in old for shape in self._reshape(number, old[number], new)]
        self._remove(gone)
        made, total = 0, sum(map(len, new.values()))
        for number, coming in new.items():
            for start in range(0, len(coming), BATCH):
                if progress:
                    progress(made + start, total)
                self._add(number, coming[start : start + BATCH])
            made += len(coming)
        spare, self._spare = self._spare, []
        self.space.remove(*spare)
        self.body_count -= len(spare)
        return len(gone) < sum(map(len, old.values()))

    def clear(self) -> None:
        """Take every shape and body out of the space."""
        shapes, ours = list(self.pieces), {shape.body for shape in self.pieces}
        self.numbers, self.pieces, self._shapes = {}, {}, defaultdict(dict)
        self._shared, self._keys, self._shape_counts = {}, {}, Counter()
        self.body_count = 0
        self.space.remove(*[shape for shape in shapes if shape.space])
        for shape in shapes:
            free_before_its_body(shape)
        # The engine looks for a body from the front of its list, and fills the gap from the back.
        bodies = [body for body in self.space.bodies if body in ours]
        self.space.remove(*bodies[:1], *bodies[:0:-1])

    def to_space(self, box: Piece) -> BB:
        """Convert a box from tiles to the space's units. `to_tiles` does the reverse."""
        (x, y), (sx, sy) = self.origin, self.scale
        low, high = sorted((y + box[1] * sy, y + box[3] * sy))
        return BB(x + box[0] * sx, low, x + box[2] * sx, high)

    def to_tiles(self, bb: BB) -> Piece:
        (x, y), (sx, sy) = self.origin, self.scale
        top, bottom = sorted(((bb[1] - y) / sy, (bb[3] - y) / sy))
        return (bb[0] - x) / sx, top, (bb[2] - x) / sx, bottom

    def movers_near(self, box: Piece) -> list[Shape]:
        """Return the shapes that touch a box, in tiles, and are not static."""
        near = self.space.bb_query(self.to_space(grown(box, TOUCHING)), EVERYTHING)
        others = (shape for shape in near if shape not in self.pieces)
        return [shape for shape in others if shape.body and shape.body.body_type != Body.STATIC]

    def _reshape(self, number: int, old: list[Shape], new: dict[int, list[Piece]]) -> list[Shape]:
        """Turn a layer's old shapes that movers touch into new pieces, and return the others.

        Removing a shape would end its contacts, and a player would be off the ground for a step.
        """
        layer, layers = self._table.layers[number], self._table.layers
        alike = {n: new[n] for n in new if new[n] and layers[n].substance == layer.substance}
        if not alike or (layer.merging is Merging.BODY_EACH and not layer.island):
            return old
        others = []
        for shape in old:
            if found := self._successor(shape, alike):
                new_number, piece = found
                new[new_number].remove(piece)
                self._shapes[new_number][piece] = shape
                self.numbers[shape], self.pieces[shape] = new_number, piece
                reshape(shape, piece, self.scale, _centre(layers[new_number].owner_of(piece)))
                self.space.reindex_shape(shape)
            else:
                others.append(shape)
        return others

    def _successor(self, shape: Shape, new: dict[int, list[Piece]]) -> tuple[int, Piece] | None:
        """Return the new piece that best takes a shape's place under its movers, with its layer."""
        old, layers = self.pieces[shape], self._table.layers
        owner = layers[self.numbers[shape]].owner_of(old)
        if not shape.space or (owner and not isinstance(old, Capsule)):
            return None
        movers = self.movers_near(old)
        spots = [_overlap(old, grown(self.to_tiles(each.bb), TOUCHING)) for each in movers]
        scores = {
            (number, piece): score
            for number in (new if movers else ())
            for piece in new[number]
            if isinstance(piece, Capsule) == isinstance(old, Capsule)
            and layers[number].owner_of(piece) == owner
            and (score := sum(_size(_overlap(spot, piece)) for spot in spots))
        }
        return max(scores, key=scores.__getitem__, default=None)

    def _remove(self, shapes: list[Shape]) -> None:
        """Remove shapes, and put aside each body that is left with none."""
        # The game may have removed one itself, as it would a coin.
        self.space.remove(*[shape for shape in shapes if shape.space])
        for shape in shapes:
            del self.numbers[shape], self.pieces[shape]
            body, shape.body = shape.body, None  # or else the body would keep it for ever
            if body in self._keys:
                self._shape_counts[body] -= 1
                if self._shape_counts[body]:
                    continue
                del self._shared[self._keys.pop(body)], self._shape_counts[body]
            if body and body.space:
                self._spare.append(body)
            else:
                self.body_count -= 1

    def _add(self, number: int, pieces: list[Piece]) -> None:
        """Make the shapes for some pieces of one layer, and any bodies that they need."""
        layer, material = self._table.layers[number], self._table.materials[number]
        scale, common = self.scale, material.name or layer.substance
        by_strips = isinstance(material.merge, str) and not layer.island
        if not all(len(piece) == 4 for piece in pieces) or by_strips:
            shapes = []
            for piece in pieces:
                at = _centre(owner := layer.owner_of(piece))
                is_alone = by_strips and not owner
                body = self._new_body(at) if is_alone else self._body_for(owner or common, at)
                shapes.append(make_shape(body, piece, scale, at))
        elif layer.merging is Merging.BODY_EACH:  # the two commonest cases, made quickly
            places = [(piece[0] + 0.5, piece[1] + 0.5) for piece in pieces]
            tile = -0.5, -0.5, 0.5, 0.5
            shapes = [make_shape(self._new_body(at), tile, scale) for at in places]
        else:
            body = self._body_for(common, (0, 0), len(pieces))
            shapes = [make_shape(body, piece, scale) for piece in pieces]
        apply(material, shapes, y_up=scale[1] < 0)
        self._shapes[number].update(zip(pieces, shapes, strict=True))
        self.pieces.update(zip(shapes, pieces, strict=True))
        self.numbers.update(zip(shapes, repeat(number)))
        self.space.add(*self._unadded, *shapes)
        self._unadded.clear()

    def _body_for(self, key: Hashable, at: Point, shapes: int = 1) -> Body:
        """Return the body that has this key, and note that it carries some more shapes."""
        if (body := self._shared.get(key)) is None:
            body = self._shared[key] = self._new_body(at)
            self._keys[body] = key
        self._shape_counts[body] += shapes
        return body

    def _new_body(self, at: Point) -> Body:
        if self._spare:
            body = self._spare.pop()
        else:
            self._unadded.append(body := Body(body_type=Body.STATIC))
            self.body_count += 1
        body.position = (
            self.origin[0] + at[0] * self.scale[0],
            self.origin[1] + at[1] * self.scale[1],
        )
        return body


def _centre(owner: tuple[float, ...]) -> Point:
    """Return where an owner's body stands: at its tile's centre, or else at the map's corner."""
    return (owner[1] + 0.5, owner[0] + 0.5) if len(owner) == 2 else (0, 0)


def _overlap(a: Piece, b: Piece) -> Piece:
    return max(a[0], b[0]), max(a[1], b[1]), min(a[2], b[2]), min(a[3], b[3])


def _size(box: Piece) -> float:
    """Score an overlap: more for a larger one, and 0 for a mere point or none."""
    width, height = box[2] - box[0], box[3] - box[1]
    return float(width + height + width * height) if min(width, height) >= 0 else 0
