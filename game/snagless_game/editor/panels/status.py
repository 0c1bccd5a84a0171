"""The words at the foot of the editor: how the level stands, and what can be done next."""

from pygame import Rect

from snagless_game.editor.panels.bars import Remark
from snagless_game.editor.previews.trail import Trail
from snagless_game.editor.tools import brushes, drags
from snagless_game.editor.workspace import Workspace
from snagless_game.sim.world import World
from snagless_game.view import palette
from snagless_game.wording import counted

LONGEST_NAME = 22  # characters
ADVICE = {
    "sign": "drag to move; Shift for single pixels",
    "block": "drag it, or a corner; Shift for single pixels",
    "light": "drag it, or its radius",
    "lift": "drag a point, or a + to bend; right click removes",
}


def of_level(world: World, trail: Trail | None, problems: int) -> list[Remark]:
    terrain = world.terrain
    counts = (
        f"{counted(terrain.body_count, 'body', 'bodies')}, {counted(terrain.shape_count, 'shape')}"
    )
    remarks = [
        Remark(world.mode.strategy + " + guard" * world.mode.guarded, palette.GOOD, "strategy"),
        Remark("too many shapes to play", palette.BAD)
        if terrain.overflow
        else Remark(counts, palette.TEXT),
    ]
    if trail:
        snags, deaths, wins = map(trail.trace.count, ("snag", "die", "win"))
        story = [counted(snags, "snag"), counted(deaths, "death"), *["wins"] * bool(wins)]
        remarks.append(Remark(f"trail: {', '.join(story)}", palette.COOL))
    return remarks + [Remark(counted(problems, "problem"), palette.EMBER, "problem")] * bool(
        problems
    )


def of_file(space: Workspace) -> list[Remark]:
    """From the right."""
    name, unsaved = space.document.storage.path.name, space.document.unsaved
    name = name if len(name) <= LONGEST_NAME else f"…{name[1 - LONGEST_NAME :]}"
    return [
        Remark(name + " *" * unsaved, palette.ACCENT if unsaved else palette.TEXT),
        Remark("{} × {}".format(*space.draft.area.size)),  # noqa: RUF001
        Remark("{}, {}".format(*space.cell) if space.cell else "", palette.TEXT),
    ]


def hints(space: Workspace, drag: drags.Drag | None, typing: bool) -> list[Remark]:
    if typing:
        return [
            Remark("Enter finishes. In a sign, Shift+Enter breaks the line, and {jump} names a key")
        ]
    if isinstance(drag, drags.Carry) and drag.is_paste:
        return [
            *_buttons("mirror", "flip"),
            Remark("cancel", command="menu"),
            Remark("click to paste"),
        ]
    if isinstance(space.selection, Rect):
        return [
            *_buttons("copy", "cut", "paste", "mirror", "flip", "delete"),
            Remark("drag to move"),
        ]
    if space.selected_item:
        return [
            *_buttons("edit", "copy", "delete", "menu"),
            Remark(ADVICE[space.selected_key.table]),
        ]
    usual = _buttons("edit", "save", "undo", "redo", "help")
    if space.tool == "select":
        return [*usual, Remark("drag over cells, or click a sign, block, light or lift")]
    if not space.grabs_items and (key := space.item_under_mouse()):
        return [*usual, Remark(f"to change this {key.table}", command="select")]
    name, remark = brushes.described(space.brush)
    brush = (
        f"{name}: {remark}" if space.brush in brushes.ITEMS else f"{name}; the right button erases"
    )
    return [*usual, Remark(brush if space.tool not in ("erase", "pick") else "")]


def _buttons(*commands: str) -> list[Remark]:
    return [Remark("", command=command) for command in commands]
