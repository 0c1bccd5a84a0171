"""The commands that need only the state: its tools, its selection and its document."""

from pygame import Rect

from snagless_game.app import clipboard
from snagless_game.editor.keys import DIRECTIONS, TOOLS
from snagless_game.editor.state import EditorState
from snagless_game.editor.tools.cells import resized
from snagless_game.editor.tools.clip import Clip
from snagless_game.formats.text.settings_writer import GENERAL


def obey(state: EditorState, command: str, key: str) -> None:
    """Carry out a command. `key` tells which side to grow or shrink."""
    draft = state.draft
    match command:
        case _ if command in TOOLS:
            state.use(command)
        case "sample":
            state.sample()
        case "previous" | "next":
            state.step_brush(1 if command == "next" else -1)
        case "tune":
            state.selection = None if state.selection == GENERAL else GENERAL
        case "undo":
            state.document.undo()
        case "redo":
            state.document.undo(-1)
        case "grow" | "shrink":
            x, y = DIRECTIONS[key]
            draft.resize(resized(draft.area, (x, y), (x, y) if command == "grow" else (-x, -y)))
        case "all":
            state.tool, state.selection = "select", draft.area
        case "copy" | "cut" | "delete" | "mirror" | "flip":
            _on_selection(state, command)


def _on_selection(state: EditorState, command: str) -> None:
    draft = state.draft
    if isinstance(area := state.selection, Rect):
        clip, corner = Clip.copied(draft, area), area.topleft
    elif item := state.selected_item:
        clip, corner = Clip.of_item(state.selected_id, item)
    else:
        return
    if command in ("copy", "cut"):
        clipboard.put_text(clip.text())
    if command in ("cut", "delete"):
        clip.erase(draft, corner)
    elif command in ("mirror", "flip"):
        clip.mirrored(down=command == "flip").stamp(draft, corner, is_copy=False)
