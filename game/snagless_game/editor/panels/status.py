"""The words at the foot of the editor: how the level stands, and what can be done next."""

from pygame import Rect

from snagless_game.editor.panels.bars import Remark
from snagless_game.editor.previews.trail import Trail
from snagless_game.editor.state import EditorState
from snagless_game.editor.tools import brushes, drags
from snagless_game.sim.mode import Mode
from snagless_game.sim.terrain import Terrain
from snagless_game.view import palette
from snagless_game.wording import counted

LONGEST_NAME = 22  # characters
ADVICE = {
    "sign": "drag to move; Shift for single pixels",
    "block": "drag it, or a corner; Shift for single pixels",
    "light": "drag it, or its radius",
    "lift": "drag a point, or a + to bend; right click removes",
}


def of_level(mode: Mode, terrain: Terrain, trail: Trail | None, problems: int) -> list[Remark]:
    cures = f"{mode.strategy} + guard" if mode.guarded else mode.strategy
    remarks = [Remark(cures, palette.GOOD, "strategy")]
    if terrain.overflow or terrain.strategy != mode.strategy:
        remarks.append(Remark("too many shapes to play", palette.BAD))
    else:
        bodies = counted(terrain.body_count, "body", "bodies")
        remarks.append(Remark(f"{bodies}, {counted(terrain.shape_count, 'shape')}", palette.TEXT))
    if trail:
        snags, deaths, wins = map(trail.trace.count, ("snag", "die", "win"))
        story = f"trail: {counted(snags, 'snag')}, {counted(deaths, 'death')}"
        colour = palette.DIM if trail.is_busy else palette.COOL
        remarks.append(Remark(f"{story}, wins" if wins else story, colour))
    if problems:
        remarks.append(Remark(counted(problems, "problem"), palette.EMBER, "problem"))
    return remarks


def of_file(state: EditorState) -> list[Remark]:
    """The file's name, the level's size and the cursor's place, from right to left."""
    name, unsaved = state.document.storage.path.name, state.document.unsaved
    name = name if len(name) <= LONGEST_NAME else f"…{name[1 - LONGEST_NAME :]}"
    return [
        Remark(f"{name} *" if unsaved else name, palette.ACCENT if unsaved else palette.TEXT),
        Remark("{} × {}".format(*state.draft.area.size)),  # noqa: RUF001
        Remark("{1}, {0}".format(*state.cell) if state.cell else "", palette.TEXT),
    ]


def hints(state: EditorState, drag: drags.Drag | None, typing: bool) -> list[Remark]:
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
    if isinstance(state.selection, Rect):
        return [
            *_buttons("copy", "cut", "paste", "mirror", "flip", "delete"),
            Remark("drag to move"),
        ]
    if state.selected_item:
        return [
            *_buttons("edit", "copy", "delete", "menu"),
            Remark(ADVICE[state.selected_id.table]),
        ]
    usual = _buttons("edit", "save", "undo", "redo", "help")
    if state.tool == "select":
        return [*usual, Remark("drag over cells, or click a sign, block, light or lift")]
    if not state.grabs_items and (item_id := state.item_under_mouse()):
        return [*usual, Remark(f"to change this {item_id.table}", command="select")]
    name, remark = brushes.described(state.brush)
    brush = (
        f"{name}: {remark}" if state.brush in brushes.ITEMS else f"{name}; the right button erases"
    )
    return [*usual, Remark(brush if state.tool not in ("erase", "pick") else "")]


def _buttons(*commands: str) -> list[Remark]:
    return [Remark("", command=command) for command in commands]
