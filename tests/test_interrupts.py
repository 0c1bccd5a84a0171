"""A signal ends a command even when it lands where Python cannot raise it."""

import signal

import pymunk
import pytest

from snagless_game.cli import main
from snagless_game.interrupts import ENDINGS
from snagless_game.sim.world import World

COMMANDS = [
    "replay gauntlet gauntlet",
    "play gauntlet --frames 100",
    "compare gauntlet --frames 100",
]


@pytest.fixture
def signal_in_step(monkeypatch):
    """Call it with a signal, which then arrives inside a pymunk callback in the tenth step."""
    ticks, step = [], World.step

    def arrange(number):
        def step_with_signal(world, controls):
            ticks.append(world.tick)
            if len(ticks) == 10:
                world.space.add(body := pymunk.Body(1, 1))
                body.velocity_func = lambda *_: signal.raise_signal(number)
            return step(world, controls)

        monkeypatch.setattr(World, "step", step_with_signal)
        return ticks

    usual = signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job ignores it
    endings = {number: signal.signal(number, signal.SIG_DFL) for number in ENDINGS}
    yield arrange
    for number, handler in {signal.SIGINT: usual, **endings}.items():
        signal.signal(number, handler)


@pytest.mark.parametrize("command", COMMANDS)
@pytest.mark.parametrize("number", [signal.SIGINT, *ENDINGS], ids=lambda number: number.name)
def test_a_signal_inside_a_callback_ends_the_command_quietly(
    signal_in_step, capfd, command, number
):
    ticks = signal_in_step(number)
    assert main(command.split()) == 130
    assert len(ticks) == 10 and capfd.readouterr() == ("", "")
