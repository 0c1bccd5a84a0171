"""The commands that need only the workspace: its tools, its selection and its document."""

from pygame import Rect

from snagless_game.app import clipboard
from snagless_game.editor.keys import DIRECTIONS, TOOLS
from snagless_game.editor.tools.cells import resized
from snagless_game.editor.tools.clip import Clip
from snagless_game.editor.workspace import Workspace
from snagless_game.formats.text.settings_writer import GENERAL


def obey(space: Workspace, command: str, key: str) -> None:
    """`key` is the one that was pressed, if any."""
    draft = space.draft
    match command:
        case _ if command in TOOLS:
            space.use(command)
        case "sample":
            space.sample()
        case "previous" | "next":
            space.step_brush(1 if command == "next" else -1)
        case "tune":
            space.selection = None if space.selection == GENERAL else GENERAL
        case "undo":
            space.document.undo()
        case "redo":
            space.document.redo()
        case "grow" | "shrink":
            x, y = DIRECTIONS[key]
            with draft.step():
                draft.resize(resized(draft.area, (x, y), (x, y) if command == "grow" else (-x, -y)))
        case "all":
            space.tool, space.selection = "select", draft.area
        case "copy" | "cut" | "delete" | "mirror" | "flip":
            _on_selection(space, command)


def _on_selection(space: Workspace, command: str) -> None:
    draft = space.draft
    if isinstance(area := space.selection, Rect):
        clip, corner = Clip.copied(draft, area), area.topleft
    elif item := space.selected_item:
        clip, corner = Clip.of_item(space.selected_id, item)
    else:
        return
    if command in ("copy", "cut"):
        clipboard.put_text(clip.text())
    with draft.step():
        if command in ("cut", "delete"):
            clip.erase(draft, corner)
        elif command in ("mirror", "flip"):
            clip.mirrored(down=command == "flip").stamp(draft, corner, is_copy=False)
