import pytest

from snagless_game.editor.document import recovery, storage


@pytest.fixture(autouse=True)
def user_folders(tmp_path, monkeypatch):
    monkeypatch.setattr(storage, "user_data_path", lambda *_, **__: tmp_path / "data")
    monkeypatch.setattr(recovery, "user_state_path", lambda *_, **__: tmp_path / "state")
