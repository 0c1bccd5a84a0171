"""Other people's maps, which cannot be kept here. Skipped unless they are beside the checkout."""

import csv
from functools import cache
from pathlib import Path

import pytest

from snagless_game import formats
from snagless_game.level import LevelError

MAPS = Path(__file__).parents[4] / "shared" / "maps"
open_map = cache(formats.open_map)


def rows(name):
    if not MAPS.is_dir():
        return []
    return list(csv.DictReader((MAPS / name).read_text("utf-8").splitlines(), delimiter="\t"))


@pytest.mark.parametrize("row", rows("expected.tsv"), ids=lambda row: row["path"] + row["level"])
def test_size_and_solid_cells_with_no_configuration(row):
    path = MAPS / row["path"]
    level = open_map(path).room(row["level"] or path.stem)
    expected = tuple(int(row[key]) for key in ("width", "height", "solid_cells"))
    assert (level.width, level.height, level.solid_cells) == expected


@pytest.mark.parametrize("row", rows("conventions.tsv"), ids=lambda row: row["path"])
def test_a_map_is_refused_or_doubted_only_if_it_has_no_clear_solids(row):
    try:
        level = formats.load_room(MAPS / row["path"])
    except LevelError as error:
        assert row["solid"].startswith("none")
        assert any(cause in error.cause for cause in ("isometric", "no tiles"))
    else:
        assert level.doubts if "top-down" in row["solid"] else level.solid_cells or level.doubts
