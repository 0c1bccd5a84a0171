import doctest
import re
from pathlib import Path

ROOT = Path(__file__).parents[3]
SOURCE = (ROOT / "examples" / "sliding_box.py").read_text()
GUARD_LINE = "snagless.guard(space, box)\n"


def tiles_and_snags(source, capsys):
    exec(source, {})
    printed = capsys.readouterr().out
    return [int(number) for number in re.findall(r"(?:Ran|Snagged) (\d+)", printed)]


def test_the_example_runs_the_whole_way(capsys):
    tiles, snags = tiles_and_snags(SOURCE, capsys)
    assert tiles > 80
    assert snags == 0


def test_the_example_snags_without_its_guard_line(capsys):
    assert SOURCE.count(GUARD_LINE) == 1
    tiles, snags = tiles_and_snags(SOURCE.replace(GUARD_LINE, ""), capsys)
    assert tiles < 40
    assert snags > 0


def test_the_manuals_examples_are_true():
    failed, attempted = doctest.testfile(str(ROOT / "docs" / "library.md"), module_relative=False)
    assert (failed, attempted > 0) == (0, True)
