"""Calls a function in a new Python process, while this one gets on with other work.

`multiprocessing` is not used, because its new processes import from the current folder, where a
user's own `random.py` would break them.
"""

import copyreg
import pickle
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from subprocess import PIPE, Popen
from tempfile import TemporaryFile
from typing import TypeVar

from snagless_game.tiles import KIND, Kind

Result = TypeVar("Result")


@contextmanager
def started(function: Callable[..., Result], *arguments: object) -> Iterator[Callable[[], Result]]:
    """Start the call, and yield a function that waits for its result. Leaving ends the process."""

    def wait() -> Result:
        answer, complaint = process.communicate()
        if process.returncode:
            raise RuntimeError(f"the second process failed: {complaint.decode(errors='replace')}")
        result: Result = pickle.loads(answer)
        return result

    with TemporaryFile() as job:
        pickle.dump((function, arguments), job)
        job.seek(0)
        command = [sys.executable, "-P", "-m", __name__]
        with Popen(command, stdin=job, stdout=PIPE, stderr=PIPE) as process:
            try:
                yield wait
            finally:
                process.kill()


def _kind_named(name: str) -> Kind:
    return KIND[name]


# Kinds of tile are compared by identity, so each is sent as its name.
copyreg.pickle(Kind, lambda kind: (_kind_named, (kind.name,)))

if __name__ == "__main__":
    function, arguments = pickle.load(sys.stdin.buffer)
    pickle.dump(function(*arguments), sys.stdout.buffer)
