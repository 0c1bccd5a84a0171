"""The commands that act on the selected cells or item."""

from pygame import Rect

from snagless_game.app import clipboard
from snagless_game.editor.clip import Clip
from snagless_game.editor.workspace import Workspace
from snagless_game.sim.grid import Cell


def copy(space: Workspace) -> None:
    if found := _selected(space):
        clipboard.put_text(found[0].text())


def delete(space: Workspace) -> None:
    if found := _selected(space):
        with space.draft.step():
            found[0].erase(space.draft, found[1])


def mirror(space: Workspace, axis: int) -> None:
    if found := _selected(space):
        with space.draft.step():
            found[0].mirrored(axis).stamp(space.draft, found[1], is_copy=False)


def _selected(space: Workspace) -> tuple[Clip, Cell] | None:
    """What is selected, and its corner."""
    if isinstance(area := space.selection, Rect):
        return Clip.copied(space.draft, area), area.topleft
    item = space.selected_item
    return Clip.of_items({space.selected_key: item}) if item else None
