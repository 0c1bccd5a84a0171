"""The textbook cure, with which the guard's page opens."""

import re
from pathlib import Path

from versions import needs_pymunk_7

ROOT = Path(__file__).parents[3]
EXAMPLE = (ROOT / "examples" / "textbook_cure.py").read_text()


@needs_pymunk_7
def test_the_box_slides_the_whole_way_only_with_the_cure(capsys):
    for source in EXAMPLE, re.sub(r".*on_collision.*\n", "", EXAMPLE):
        exec(source, {"__name__": "__main__"})
    cured, plain = map(int, re.findall(r"slid (\d+)", capsys.readouterr().out))
    assert cured == 500 and plain < 100


def test_the_page_shows_the_examples_own_code():
    listing = (ROOT / "docs" / "guard.md").read_text().split("```")[1].removeprefix("python")
    assert all(line in EXAMPLE for line in listing.splitlines())
