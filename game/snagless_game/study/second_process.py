"""Calls a function in a new Python process, and hands back its result.

`multiprocessing` is not used, because its new processes import from the current folder, where a
user's own `random.py` would break them.
"""

import copyreg
import pickle
import subprocess
import sys
from collections.abc import Callable
from typing import TypeVar

from snagless_game.tiles import KIND, Kind

Result = TypeVar("Result")


def call(function: Callable[..., Result], *arguments: object) -> Result:
    command, job = [sys.executable, "-P", "-m", __name__], pickle.dumps((function, arguments))
    answer = subprocess.run(command, input=job, capture_output=True, check=True)
    result: Result = pickle.loads(answer.stdout)
    return result


def _kind_named(name: str) -> Kind:
    return KIND[name]


# Kinds of tile are compared by identity, so each is sent as its name.
copyreg.pickle(Kind, lambda kind: (_kind_named, (kind.name,)))

if __name__ == "__main__":
    function, arguments = pickle.load(sys.stdin.buffer)
    pickle.dump(function(*arguments), sys.stdout.buffer)
