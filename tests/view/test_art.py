import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


@pytest.mark.slow
def test_the_builder_makes_every_asset_and_nothing_else(tmp_path):
    """Only names are compared, since users are free to repaint."""
    subprocess.run([sys.executable, ROOT / "tools" / "art", tmp_path, "--quick"], check=True)

    def names(folder):
        return {
            path.relative_to(folder)
            for path in folder.rglob("*")
            if path.suffix in (".png", ".wav")
        }

    assert names(tmp_path) == names(ROOT / "assets")
