"""All that ties the guard to pymunk, and every private name of pymunk's that it uses.

    body.position_func     sweeps the mover, and notices a new space or collision type
    begin, pre_solve       correct contacts, in front of the game's callbacks in the same slots
    space.on_collision     is wrapped, to stay in front of callbacks that are set later
    shape.collision_type   if 0, is another during a step, so that loose bodies get no callbacks
    shape.unsafe_set_*     are wrapped, to notice a mover that crouches
    segment.set_neighbors  is undone on a segment whose contact the engine has dropped for it

pymunk has no public way to read a callback (`Space._handlers`, `Body._position_func`), or to give
a contact two different points. So its C functions are called directly, which also spares making
Python objects for every mover and contact in every step. Two fields are reached in the engine's
own memory: a shape's type, whose setter would keep the body awake, and a body's transform.
"""

from collections.abc import Callable, Iterable
from functools import cache, partial
from itertools import permutations, product
from math import atan2, copysign
from struct import Struct, pack
from typing import Any, TypeGuard
from weakref import WeakSet, ref

from pymunk import Arbiter, Body, Circle, Segment, Shape, Space, version
from pymunk._chipmunk_cffi import ffi, lib

from snagless.physics.guard.minkowski import PARALLEL
from snagless.physics.guard.mover import Mover
from snagless.physics.guard.push import Push, contact_points
from snagless.physics.guard.spatial_hash import allow_spatial_hash, refuse_spatial_hash
from snagless.physics.guard.sweep import SUDDEN
from snagless.physics.guard.whole_body import NOTHING, catch_up, is_teleport, keep_together
from snagless.physics.post_step import after_step
from snagless.physics.shapes import Solid, body_of

Callback = Callable[[Arbiter, Space, Any], None]
Stops = tuple[tuple["Attached", Shape, bool], ...]  # a mover, what stopped it, if they had touched
PositionFunc = Callable[[Body, float], None]

# Callbacks go by collision type, and most shapes have type 0. So that loose bodies pay nothing, a
# mover of that type is lent this one during a step, with a copy of the game's callbacks for 0.
LENT_TYPE = 0x5EA3_6A2D
PHASES = "begin", "pre_solve", "post_solve", "separate"
UNKNOWN: Any = (None,) * 4  # of a body that is a copy
TILTED = 0.95  # the cosine of 18 degrees: more than a side that lies flat is ever tilted
RESHAPERS = [f"unsafe_set_{part}" for part in ("vertices", "radius", "offset", "endpoints")]

# Called for every mover or contact in every step, where even finding them takes time.
_user_data, _from_handle = lib.cpShapeGetUserData, ffi.from_handle
_update_position, _set_position = lib.cpBodyUpdatePosition, lib.cpBodySetPosition
_is_processed: Any = getattr(lib, "cpArbiterGetProcessCollision", None)  # not in pymunk 6
_CONTACT_POINT_SET = ffi.typeof("cpContactPointSet *")
_read_transform = Struct("2d16x2d").unpack_from
_pack_contacts = Struct("i12d").pack  # the count, the normal, and twice two points and a distance


def require_pymunk_7(what: str) -> None:
    if not hasattr(Space, "on_collision"):
        raise RuntimeError(f"{what} needs pymunk 7 or later, and this is pymunk {version}.")


def add_mover(space: Space, mover: Shape | Body, solid: Solid | None) -> None:
    """A copy or pickle keeps only `seam_guard`, and remakes the rest from it."""
    body = _forget(mover)
    refuse_spatial_hash(space)
    vars(mover)["seam_guard"] = (solid,)
    _hook_body(body)
    for each in vars(body)["_movers"]:
        if each.space() is None:
            _hooks_of(space).admit(space, each)


def remove_mover(mover: Shape | Body) -> None:
    if isinstance(mover, Body) or mover.body:
        _hook_body(_forget(mover))


def _forget(mover: Shape | Body) -> Body:
    body, shapes = (mover, mover.shapes) if isinstance(mover, Body) else (body_of(mover), [mover])
    vars(mover).pop("seam_guard", None)
    for shape in shapes:
        for name in "seam_guard", *RESHAPERS:
            vars(shape).pop(name, None)
        if (attached := vars(shape).pop("_mover", None)) and (space := attached.space()):
            _hooks_of(space).release(space, attached)
    return body


class Attached(Mover):
    """A mover, with what the engine's callbacks need to know of it."""

    def __init__(self, shape: Shape, solid: Solid | None) -> None:
        super().__init__(shape, solid)
        self.space: Callable[[], Space | None] = lambda: None
        self.hooks = Hooks()  # of that space
        self.arbiters: dict[Shape, Any] = {}  # of this step's contacts
        self.kind = _memory(shape._shape)[_offsets()[0] :].cast("P")  # first, its collision type


@cache
def _offsets() -> tuple[int, int]:
    """Where the engine keeps a shape's type and a body's transform, found by setting them."""
    shape = Circle(body := Body(), 1)
    shape.collision_type, body.angle = LENT_TYPE, 1
    cos, sin = body.rotation_vector
    kind, transform = pack("P", LENT_TYPE), pack("4d", cos, sin, -sin, cos)
    return bytes(_memory(shape._shape)).index(kind), bytes(_memory(body._body)).index(transform)


def _memory(raw: Any) -> memoryview:
    return memoryview(ffi.buffer(raw, 200))  # both structs are longer, and have those within this


# The body


def _hook_body(body: Body) -> None:
    """Wrap the body's position_func while it has guarded shapes, and unwrap it after."""
    movers = vars(body)["_movers"] = []
    whole, sensors = vars(body).get("seam_guard"), list[Shape]()  # which may yet turn solid
    transform = _memory(body._body)[_offsets()[1] :]
    vars(body)["_known"] = dict(body._shapes), sensors, transform, movers
    for shape in body.shapes:
        if settings := vars(shape).get("seam_guard") or (shape.area > 0 and whole):
            if "_mover" not in vars(shape):
                if shape.sensor:
                    sensors.append(shape)
                    continue
                vars(shape)["_mover"] = Attached(shape, *settings)
                for name in RESHAPERS:
                    if hasattr(type(shape), name):
                        vars(shape)[name] = partial(_reshape, shape, name)
            movers.append(vars(shape)["_mover"])

    watch, current = vars(body).pop("_hook", None), body._position_func
    # If the game has wrapped ours in turn, that is still called.
    hook = current if _is_ours(current, _move) else watch and watch()
    if movers or whole:
        if not hook:
            body.position_func = hook = partial(_move, current)
        vars(body)["_hook"] = ref(hook, partial(_hook_dropped, ref(body)))
    elif _is_ours(current, _move):
        del watch
        body._position_func = None  # which pymunk 7.0.0 would leave as it is
        body.position_func = current.args[0] or Body.update_position


def _reshape(shape: Shape, name: str, *args: Any, **kwargs: Any) -> None:
    getattr(type(shape), name)(shape, *args, **kwargs)
    if mover := vars(shape).get("_mover"):
        mover.reshape()


def _hook_dropped(body_ref: Callable[[], Body | None], _: object) -> None:
    """The game is setting a position_func. Wrap that now or, if it is the default, once it has."""
    if (body := body_ref()) and body._position_func:
        _hook_body(body)
    elif body:
        for space in {body.space, *(mover.space() for mover in vars(body)["_movers"])}:
            if space:
                after_step(space, partial(_hook_body, body))


def _move(theirs: PositionFunc | None, body: Body, dt: float) -> None:
    state = body.__dict__
    shapes, sensors, transform, movers = state.get("_known", UNKNOWN)
    if shapes != state["_shapes"] or (sensors and not all(each.sensor for each in sensors)):
        _hook_body(body)
        _, _, transform, movers = state["_known"]
    cos0, sin0, x0, y0 = _read_transform(transform)
    if theirs:
        usual = body.velocity * dt
        theirs(body, dt)
        if movers and is_teleport(body.position - (x0, y0), usual, movers[0].size):
            cos0, sin0, x0, y0 = _read_transform(transform)
    else:
        _update_position(state["_body"], dt)

    owed = NOTHING
    if "_delay" in state:
        behind, position, last_stops = state.pop("_delay")
        if position == (x0, y0) and _were_needless(last_stops, body):
            owed = catch_up(body, position, behind)

    stops: Stops = ()
    for mover in movers:
        cos, sin, x, y = _read_transform(transform)
        start, goal = (x0, y0), (x, y)
        if mover.is_offset:
            u, v = mover.centroid
            start = cos0 * u - sin0 * v + x0, sin0 * u + cos0 * v + y0
            goal = cos * u - sin * v + x, sin * u + cos * v + y
        touched, mover.arbiters = mover.arbiters, {}
        mover.passable, mover.angle = (), atan2(sin, cos)
        if mover.shape._space is not mover.space and mover.shape.space is not mover.space():
            touched, mover.centre = {}, start
            if not _follow(mover):
                continue
        hooks = mover.hooks
        if mover.kind[0] not in hooks.mover_types:
            hooks.listen_to(mover)
        if hooks.has_handlers and not all(map(_is_processed, touched.values())):
            used = {shape: each for shape, each in touched.items() if _is_processed(each)}
            touched, mover.passable = used, touched.keys() - used
        if by := mover.move(start, goal, touched):
            shift = mover.centre[0] - goal[0], mover.centre[1] - goal[1]
            _set_position(state["_body"], (x + shift[0], y + shift[1]))
            stops, owed = (*stops, (mover, by, by in touched)), owed - shift
    if stops and len(movers) > 1:
        owed += keep_together(body, movers, (x0, y0), atan2(sin0, cos0))
    if owed is not NOTHING:
        state["_delay"] = owed, _read_transform(transform)[2:], stops


def _were_needless(stops: Stops, body: Body) -> bool:
    """Has no contact stood with the shapes at which the last step was stopped?"""
    for mover, shape, had_touched in stops:
        raw = mover.arbiters.get(shape)
        # With no contact now, one that it had touched is a real wall that it has slid off.
        if mover.space() is not body.space or (_is_processed(raw) if raw else had_touched):
            return False
        if not raw and isinstance(shape, Segment):
            obstacle = mover.obstacle(shape)
            x, y, _ = obstacle.nearest_faces(mover.before)[0]
            others = (push for each, push in mover.pushes.items() if each in mover.arbiters)
            if any(push.x * x + push.y * y > SUDDEN for push in others):
                return False  # its neighbour has taken over, as neighbours should
            if obstacle.depth(mover.centre) > 0:
                shape.set_neighbors(shape.a, shape.b)  # they made the engine drop a real contact
    return True


def _follow(mover: Attached) -> Space | None:
    """Into the space that it is now in, if any."""
    if space := mover.shape.space:
        if "use_spatial_hash" in vars(space):
            _admit(space, mover)
        else:  # looking for a spatial hash must wait for the step's end
            space.add_post_step_callback(_admit, mover)
    return space


def _admit(space: Space, mover: Attached) -> None:
    if vars(mover.shape).get("_mover") is mover:
        _hooks_of(space).admit(space, mover)


# The contacts


def _begin(arbiter: Arbiter, space: Space, _data: Any) -> None:
    _pre_solve(arbiter, space, None, True)


def _pre_solve(arbiter: Arbiter, space: Space, _data: Any, is_new: bool = False) -> None:
    raw = arbiter._arbiter
    shape, second = _from_handle(_user_data(raw.a)), _from_handle(_user_data(raw.b))
    mover, sign = second.__dict__.get("_mover"), 1.0  # the normal points from a to b
    if mover is None:
        mover, shape, sign = shape.__dict__.get("_mover"), second, -1.0
    if mover is None or shape in mover.arbiters:  # what a handler has set since then stands
        return
    if is_new:
        if shape.body.body_type == Body.DYNAMIC or shape.sensor or mover.space() is not space:
            return
        mover.hooks.meet(space, shape.collision_type)
    mover.arbiters[shape] = raw

    normal, push = raw.n, mover.pushes.get(shape)
    # The engine also cuts a tilted side short at a seam, and so props the mover up on nothing.
    is_cut = mover.turns and len(mover.pushes) > 1 and raw.count == 2
    if push and push.lasting and not is_new:
        cosine = sign * (normal.x * push.x + normal.y * push.y)
        if cosine > PARALLEL:
            if not is_cut or mover.lies_flat(push):
                return
        elif is_cut and cosine > TILTED and mover.is_sharp and mover.lies_flat(push):
            belt = raw.surface_vr
            if not (belt.x or belt.y):  # the points are right, and the normal is the mover's own
                normal.x, normal.y = sign * push.x, sign * push.y
                return
    nx, ny = sign * normal.x, sign * normal.y
    if mover.space() is not space or not (push := mover.push_from(space, shape, (nx, ny), is_new)):
        return
    is_wrong = nx * push.x + ny * push.y <= PARALLEL
    is_cut = mover.turns and len(mover.pushes) > 1 and raw.count == 2  # there may be more by now
    if is_wrong or is_cut:
        _set_points(raw, mover, push, sign)
    if is_wrong:
        _set_belt(raw, push)
    if is_new and mover.turns:
        _mend_cuts(mover, push)


def _watched(theirs: Callback, arbiter: Arbiter, space: Space, data: Any) -> None:
    """Call the game. If it turns down what we took for terrain, aim the earlier contacts again."""
    theirs(arbiter, space, data)
    if _is_processed(arbiter._arbiter):
        return
    for own, shape in permutations(arbiter.shapes):
        if (mover := vars(own).get("_mover")) and shape in (old := mover.pushes):
            mover.plan_without(space, shape)
            for other, raw in mover.arbiters.items():
                push, was = mover.pushes.get(other), old.get(other)
                if push and was and not push.is_parallel(was) and _is_processed(raw):
                    _set_points(raw, mover, push, 1 if raw.a == other._shape else -1)
                    _set_belt(raw, push)


def _mend_cuts(mover: Attached, new: Push) -> None:
    """Contacts that came earlier in this step took the seam before a new shape for a real end."""
    for shape, raw in mover.arbiters.items():
        push = mover.pushes.get(shape, new)
        if push is not new and raw.count == 2 and push.is_parallel(new):
            cosine = raw.n.x * push.x + raw.n.y * push.y
            a, b = raw.contacts[0].r1, raw.contacts[1].r1
            if abs(cosine) > PARALLEL and (a.x, a.y) != (b.x, b.y):  # a handler's points coincide
                _set_points(raw, mover, push, copysign(1, cosine))


def _set_points(raw: Any, mover: Attached, push: Push, sign: float) -> None:
    """`sign` is 1 if the mover is the arbiter's shape b, and -1 if it is a."""
    points = contact_points(mover, push, mover.pushes.values())
    nx, ny, sign = push.x, push.y, -sign if raw.swapped else sign
    (ax, ay, a), (bx, by, b) = points[0], points[-1]  # on the mover, and how deep
    if sign < 0:
        ends = ax, ay, ax + nx * a, ay + ny * a, 0, bx, by, bx + nx * b, by + ny * b, 0
    else:
        ends = ax + nx * a, ay + ny * a, ax, ay, 0, bx + nx * b, by + ny * b, bx, by, 0
    contacts = _pack_contacts(raw.count, sign * nx, sign * ny, *ends)
    lib.cpArbiterSetContactPointSet(raw, ffi.from_buffer(_CONTACT_POINT_SET, contacts))


def _set_belt(raw: Any, push: Push) -> None:
    """The engine has kept only the part of a belt's speed that lies along the wrong surface."""
    a, b = lib.cpShapeGetSurfaceVelocity(raw.a), lib.cpShapeGetSurfaceVelocity(raw.b)
    speed = (b.y - a.y) * push.x - (b.x - a.x) * push.y
    belt = raw.surface_vr
    belt.x, belt.y = -push.y * speed, push.x * speed


# The space


def share_pre_solve(space: Space, collision_type: int, callback: Callback | None) -> None:
    """Run a callback on each contact of this type, ahead of the game's own. None takes it out."""
    shared = vars(space).setdefault("shared_pre_solves", {})
    shared[collision_type] = callback
    if callback is None:
        del shared[collision_type]
    _hooks_of(space).go_first(space)


class Hooks:
    """Which callback slots of one space the guard is in: only those that it needs."""

    def __init__(self) -> None:
        self.movers: WeakSet[Attached] = WeakSet()
        self.mover_types: set[int] = set()
        self._terrain_types: set[int] = set()
        self.has_handlers = True  # which may turn contacts down
        self._may_lend = True
        self.lent: dict[Any, Any] = {}  # from the engine's shape to its type, during a step

    def admit(self, space: Space, mover: Attached) -> None:
        refuse_spatial_hash(space)
        if (left := mover.space()) and left is not space:
            _hooks_of(left).release(left, mover)
        mover.space, mover.hooks = ref(space), self
        self.movers.add(mover)
        for shape in mover.near(space, mover.centre, mover.centre):  # these may never `begin`
            if body_of(shape).body_type != Body.DYNAMIC:
                self.meet(space, shape.collision_type)

    def release(self, space: Space, mover: Attached) -> None:
        self.movers.discard(mover)
        if not self.movers:
            allow_spatial_hash(space)
            self.mover_types.clear()
            self.go_first(space)

    def meet(self, space: Space, terrain_type: int) -> None:
        if terrain_type not in self._terrain_types:
            self._terrain_types.add(terrain_type)
            self.go_first(space)

    def listen_to(self, mover: Attached) -> None:
        if (space := mover.space()) is None or space is not mover.shape.space:
            return
        if not (kind := mover.kind[0]) and self._may_lend:
            if not self.lent:
                space.add_post_step_callback(self._take_back_types, self)
            self.lent[mover.shape._shape] = mover.kind
            kind = mover.kind[0] = LENT_TYPE
        if kind not in self.mover_types:
            self.mover_types.add(kind)
            self.go_first(space)

    def _take_back_types(self, *_: object) -> None:
        _swap_types(self.lent.values(), LENT_TYPE, 0)
        self.lent.clear()

    def go_first(self, space: Space) -> None:
        """The engine calls the slots (a, b), (b, a), (a, None), (b, None) and (None, None).

        It may take either shape as a. Listening to pairs of types spares mover against mover,
        and `begin` against anything tells which types the terrain has.
        """
        kinds, shared = self.mover_types, vars(space).get("shared_pre_solves", {})
        pairs = {(kind, other) for kind in kinds for other in self._terrain_types}
        for slot in pairs | {(kind, None) for kind in (*kinds, *shared)}:
            Space.on_collision(space, *slot)  # makes the slot if there is none
        is_lending = LENT_TYPE in kinds
        if is_lending:
            _copy_handlers_of_type_0(space)
        self.has_handlers = bool(shared)
        for (a, b), handler in space._handlers.items():
            theirs = [_theirs(getattr(handler, phase)) for phase in PHASES]
            self.has_handlers |= any(theirs[:2])
            if (a, b) == (0, None):
                self._may_lend = not any(theirs) or _calls_wildcard_for_both_shapes()
            if is_lending and (b is None or LENT_TYPE in (a, b)):
                theirs = [each and partial(_as_type_0, each) for each in theirs]
            begin, pre_solve, handler.post_solve, handler.separate = theirs

            may_be_movers = kinds and (b is None or kinds & {a, b})
            if may_be_movers:
                begin, pre_solve = (each and partial(_watched, each) for each in (begin, pre_solve))
            if (a in kinds and b is None) or (begin and may_be_movers):
                begin = _in_front(_begin, begin)
            if b is None and a in shared:
                pre_solve = _in_front(partial(_shared, shared[a], True), pre_solve)
            elif pre_solve and (early := shared.get(a) or shared.get(b)):
                pre_solve = _in_front(partial(_shared, early, False), pre_solve)
            if (a, b) in pairs or (pre_solve and (b, a) in pairs):
                pre_solve = _in_front(_pre_solve, pre_solve)
            handler.begin, handler.pre_solve = begin, pre_solve
            for phase in PHASES:
                handler.data.setdefault(phase, None)


def _copy_handlers_of_type_0(space: Space) -> None:
    for slot, handler in list(space._handlers.items()):
        if 0 in slot and LENT_TYPE not in slot:
            lent = set(product(*[(0, LENT_TYPE) if kind == 0 else (kind,) for kind in slot]))
            for a, b in lent - {slot, (0, LENT_TYPE)}:  # the engine also tries (LENT_TYPE, 0)
                Space.on_collision(space, a, b)
                for phase in PHASES:
                    setattr(space._handlers[a, b], phase, _theirs(getattr(handler, phase)))
                space._handlers[a, b].data.update(handler.data)


@cache
def _calls_wildcard_for_both_shapes() -> bool:
    """Early engines call it once if their types are equal, so a lent type would add a call."""
    calls: list[None] = []
    space, bodies = Space(), [Body(1, 1), Body(1, 1)]
    space.add(*bodies, *[Circle(body, 1) for body in bodies])
    space.on_collision(0, None, begin=lambda *_: calls.append(None))
    space.step(1)
    return len(calls) == 2


def _as_type_0(theirs: Callback, arbiter: Arbiter, space: Space, data: Any) -> None:
    """Call the game with the contact's shapes as it knows them."""
    raw, lent = arbiter._arbiter, _hooks_of(space).lent
    if raw.a not in lent and raw.b not in lent:
        return theirs(arbiter, space, data)
    kinds = [lent[shape] for shape in (raw.a, raw.b) if shape in lent]
    _swap_types(kinds, LENT_TYPE, 0)
    try:
        theirs(arbiter, space, data)
    finally:
        _swap_types(kinds, 0, LENT_TYPE)


def _swap_types(kinds: Iterable[Any], old: int, new: int) -> None:
    for kind in kinds:
        if kind[0] == old:  # otherwise the game has given it another
            kind[0] = new


def _hooks_of(space: Space) -> Hooks:
    if "_hooks" not in vars(space):
        vars(space).update(_hooks=Hooks(), on_collision=partial(_on_collision, space))
        vars(space)["_hooks"].go_first(space)
    hooks: Hooks = vars(space)["_hooks"]
    return hooks


def _on_collision(space: Space, *args: Any, **kwargs: Any) -> None:
    type(space).on_collision(space, *args, **kwargs)
    _hooks_of(space).go_first(space)


def _in_front(ours: Callback, theirs: Callback | None) -> Callback:
    return partial(_both, ours, theirs) if theirs else ours


def _both(ours: Callback, theirs: Callback, arbiter: Arbiter, space: Space, data: Any) -> None:
    ours(arbiter, space, data)
    theirs(arbiter, space, data)


def _shared(callback: Callback, is_last: bool, arbiter: Arbiter, space: Space, _data: Any) -> None:
    """Call it in the first of a contact's slots that has it, so that what handlers set stands."""
    if space.__dict__.get("_served") != arbiter._arbiter:
        callback(arbiter, space, None)
    space.__dict__["_served"] = None if is_last else arbiter._arbiter


def _theirs(callback: Any) -> Callback | None:
    """The game's own part of what is in a slot."""
    while any(_is_ours(callback, wrapper) for wrapper in (_both, _watched, _as_type_0)):
        callback = callback.args[-1]
    is_ours = callback in (_begin, _pre_solve) or _is_ours(callback, _shared)
    return None if is_ours else callback


def _is_ours(callback: object, function: object) -> TypeGuard[partial[None]]:
    return isinstance(callback, partial) and callback.func is function
