"""Makes Ctrl+C, a closed terminal and `kill` end a command, wherever in the code they land.

Python turns a signal into an exception in whatever function is running. If that is a pymunk
callback or a finalizer, the exception has no caller to go to, so it is printed and dropped.
"""

import signal
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from types import FrameType

# Windows has no SIGHUP.
ENDINGS = [each for each in signal.Signals if each.name in ("SIGHUP", "SIGTERM")]


@contextmanager
def interruptible() -> Iterator[None]:
    """Make those signals raise KeyboardInterrupt, and raise it again whenever Python drops it."""
    usual_hook = sys.unraisablehook

    def on_dropped(dropped: "sys.UnraisableHookArgs") -> None:
        if isinstance(dropped.exc_value, KeyboardInterrupt):
            sys.setprofile(_interrupt_next_call)
        else:
            usual_hook(dropped)

    with ExitStack() as undo:
        sys.unraisablehook = on_dropped
        undo.callback(setattr, sys, "unraisablehook", usual_hook)
        for number in ENDINGS:
            if signal.getsignal(number) == signal.SIG_DFL:  # `nohup` has SIGHUP ignored
                signal.signal(number, _on_signal)
                undo.callback(signal.signal, number, signal.SIG_DFL)
        yield


def _on_signal(number: int, frame: FrameType | None) -> None:
    signal.signal(number, signal.SIG_IGN)  # a second one often follows, and would cut saving short
    raise KeyboardInterrupt


def _interrupt_next_call(frame: FrameType, event: str, argument: object) -> None:
    """Raise in the next function that is called. Python removes a profiler that has raised."""
    if event == "call":
        raise KeyboardInterrupt
