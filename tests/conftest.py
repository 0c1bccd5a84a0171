import os

import pytest
from hypothesis import settings

os.environ.setdefault("SDL_VIDEODRIVER", "dummy")
os.environ.setdefault("SDL_AUDIODRIVER", "dummy")

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.fixture
def shape_limit(monkeypatch):
    """Call it with a lower limit on a level's collision shapes."""
    return lambda limit: monkeypatch.setattr("snagless_game.colliders.plan.MAX_SHAPES", limit)
