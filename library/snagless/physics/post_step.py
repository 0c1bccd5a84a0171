"""Put work off until a step ends, from any callback."""

from collections.abc import Callable
from typing import Any

from pymunk import Space


def after_step(space: Space, callback: Callable[[], None]) -> None:
    """Like `add_post_step_callback`, which raises if the space is running those. May call twice."""
    queue = _PostStepCallbacks(space._post_step_callbacks)
    queue.ours = {**getattr(space._post_step_callbacks, "ours", {}), callback: None}
    space._post_step_callbacks = queue
    space.add_post_step_callback(lambda *_: callback(), callback)


class _PostStepCallbacks(dict[Any, Any]):
    ours: dict[Callable[[], None], None]

    def clear(self) -> None:
        """The last thing that a step does, so this also runs those that came too late for it."""
        super().clear()
        while self.ours:
            self.ours.popitem()[0]()
