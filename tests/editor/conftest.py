import pytest

from snagless_game.app import shell


@pytest.fixture(autouse=True)
def no_collection_after_each_job(monkeypatch):
    """Each would scan all that pytest holds, which takes longer than the test."""
    monkeypatch.setattr(shell, "_with_collector_held", lambda job, *arguments: job(*arguments))
