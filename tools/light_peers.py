"""Time 64 moving shadowed lights in a cave: Snagless beside pygame-light2d.

    pip install --no-deps pygame-light2d pygame-render moderngl glcontext PyOpenGL
    python tools/light_peers.py [--pictures DIR]

`--no-deps` keeps one pygame from being installed over another. pygame-light2d draws with OpenGL
shaders and needs a display, so its time is that of the renderer named in the output: on a
graphics card it will be far lower than on a software one. Both get the same lights, the same
merged outline and a half-resolution light map with blurred shadows.
"""

import argparse
import os
from itertools import cycle
from pathlib import Path

os.environ["PYGAME_HIDE_SUPPORT_PROMPT"] = "1"

import numpy as np
import pygame

from snagless import trace
from snagless_game.app.scaling import SIZE
from snagless_game.bench.lights import (
    BRIGHTNESS,
    COLOUR,
    LIGHTS,
    RADIUS,
    frame_unit,
    light_paths,
    moving_lights,
)
from snagless_game.bench.masks import mask_of
from snagless_game.bench.timing import best_seconds
from snagless_game.level import Level
from snagless_game.sim.world import World
from snagless_game.tiles import KIND, TILE

SCENE = (110, 110, 110)


def frame_seconds(frame):
    return best_seconds(frame, patience=1, batch=10)[0]


def ours(world):
    """Seconds per frame, and the last frame."""
    surface = pygame.Surface(SIZE, 0, 32)
    light = moving_lights(world, surface)
    return frame_seconds(lambda: (surface.fill(SCENE), light())), surface


def peer(world):
    """Seconds per frame, the last frame, and what drew it."""
    from pygame_light2d import Hull, LightingEngine, PointLight

    pygame.init()
    engine = LightingEngine(SIZE, SIZE, (SIZE[0] // 2, SIZE[1] // 2))
    engine.hulls = [Hull((loop * TILE).tolist()) for loop in trace(world.level.cells)]
    engine.lights = [PointLight((0, 0), BRIGHTNESS, RADIUS) for _ in range(LIGHTS)]
    for light in engine.lights:
        light.set_color(*COLOUR)
    frames = cycle(light_paths(world))

    def frame():
        for light, at in zip(engine.lights, next(frames), strict=True):
            light.position = at
        engine.clear(*SCENE)
        engine.render()
        engine.ctx.finish()

    seconds = frame_seconds(frame)
    picture = pygame.image.frombytes(engine.ctx.screen.read(), SIZE, "RGB", True)
    return seconds, picture, engine.ctx.info["GL_RENDERER"]


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--pictures", type=Path, metavar="DIR", help="save what each one drew")
    folder = parser.parse_args().pictures
    cells = mask_of("cave", 0) * np.uint8(KIND["ground"].code)
    world, unit = World(Level("cave", "cave", cells, (0.5, -1))), frame_seconds(frame_unit())
    print(f"F = {unit * 1000:.3f} ms")

    def report(name, seconds, picture, renderer="pygame's blits"):
        print(f"{name:15} {seconds * 1000:8.2f} ms {seconds / unit:8.1f} F   on {renderer}")
        if folder:
            folder.mkdir(parents=True, exist_ok=True)
            pygame.image.save(picture, folder / f"{name}.png")
        return seconds

    our_seconds = report("snagless", *ours(world))
    try:
        their_seconds = report("pygame-light2d", *peer(world))
    except (ImportError, pygame.error) as error:
        raise SystemExit(f"No comparison: pygame-light2d does not run here ({error}).") from None
    print(f"pygame-light2d takes {their_seconds / our_seconds:.1f} times as long")


if __name__ == "__main__":
    main()
