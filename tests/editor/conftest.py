import pytest

from editing import ROOM, Editing
from snagless_game.editor.document import recovery, storage


@pytest.fixture(autouse=True)
def data_folder(tmp_path, monkeypatch):
    monkeypatch.setattr(storage, "user_data_path", lambda *_, **__: tmp_path / "data")
    monkeypatch.setattr(recovery, "user_state_path", lambda *_, **__: tmp_path / "state")
    return tmp_path / "data" / "levels"


@pytest.fixture
def room(tmp_path):
    (tmp_path / "mine").mkdir()
    return Editing(tmp_path / "mine" / "room.txt", ROOM)


@pytest.fixture
def painted(room):
    room.drag((5, 2))
    return room
