"""The library's tests also run on pymunk 6.9, where those that need version 7 are skipped."""

import pymunk
import pytest

HAS_PYMUNK_7 = hasattr(pymunk.Space, "on_collision")  # in 7.0.0, pymunk.version is "2.0.0"
needs_pymunk_7 = pytest.mark.skipif(not HAS_PYMUNK_7, reason="needs pymunk 7")
