"""Time 64 moving shadowed lights in a cave: Snagless beside pygame-light2d.

    pip install --no-deps pygame-light2d pygame-render moderngl glcontext PyOpenGL
    python tools/light_peers.py [--pictures DIR]

`--no-deps` keeps one pygame from being installed over another. pygame-light2d draws with OpenGL
shaders and needs a display, so its time is that of the renderer named in the output: on a
graphics card it will be far lower than on a software one. Both get the same lights, the same
merged outline and a half-resolution light map with blurred shadows.
"""

import argparse
import math
import os
import timeit
from itertools import cycle
from pathlib import Path

os.environ["PYGAME_HIDE_SUPPORT_PROMPT"] = "1"

import numpy as np
import pygame

from snagless import trace
from snagless.level import Level
from snagless.sim.world import World
from snagless.study.terrains import cave
from snagless.tiles import KIND, TILE
from snagless.view.light import Light, Lighting

SIZE = 640, 360
LIGHTS, RADIUS, COLOUR, BRIGHTNESS = 64, 96, (255, 160, 80), 0.4
SCENE = (110, 110, 110)
STEPS = 10  # frames in which each light goes once round its cell


def best_seconds(frame):
    return min(timeit.repeat(frame, number=STEPS, repeat=10)) / STEPS


def unit_seconds():
    """F: one fill and one multiplying blit of the whole view."""
    a, b = pygame.Surface(SIZE, 0, 32), pygame.Surface(SIZE, 0, 32)
    return best_seconds(lambda: (a.fill(SCENE), b.blit(a, (0, 0), None, pygame.BLEND_RGB_MULT)))


def journeys(mask):
    """For each frame, where every light is."""
    cells = np.random.default_rng(0).choice(np.argwhere(~mask), LIGHTS, replace=False)
    centres = (cells[:, ::-1] + 0.5) * TILE
    turns = (2 * math.pi * step / STEPS for step in range(STEPS))
    return [(centres + 5 * np.array([math.cos(t), math.sin(t)])).tolist() for t in turns]


def ours(mask):
    """Seconds per frame, and the last frame."""
    cells = mask * np.uint8(KIND["ground"].code)
    lighting = Lighting(World(Level("cave", "cave", cells, (0.5, -1))), SIZE)
    surface, frames = pygame.Surface(SIZE, 0, 32), cycle(journeys(mask))

    def frame():
        surface.fill(SCENE)
        lighting.draw(surface, 0, 0, [Light(at, RADIUS, COLOUR, BRIGHTNESS) for at in next(frames)])

    return best_seconds(frame), surface


def peer(mask):
    """Seconds per frame, the last frame, and what drew it."""
    from pygame_light2d import Hull, LightingEngine, PointLight

    pygame.init()
    engine = LightingEngine(SIZE, SIZE, (SIZE[0] // 2, SIZE[1] // 2))
    engine.hulls = [Hull((loop * TILE).tolist()) for loop in trace(mask)]
    engine.lights = [PointLight((0, 0), BRIGHTNESS, RADIUS) for _ in range(LIGHTS)]
    for light in engine.lights:
        light.set_color(*COLOUR)
    frames = cycle(journeys(mask))

    def frame():
        for light, at in zip(engine.lights, next(frames), strict=True):
            light.position = at
        engine.clear(*SCENE)
        engine.render()
        engine.ctx.finish()

    seconds = best_seconds(frame)
    picture = pygame.image.frombytes(engine.ctx.screen.read(), SIZE, "RGB", True)
    return seconds, picture, engine.ctx.info["GL_RENDERER"]


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--pictures", type=Path, metavar="DIR", help="save what each one drew")
    folder = parser.parse_args().pictures
    mask = cave(64)[: SIZE[1] // TILE, : SIZE[0] // TILE]
    unit = unit_seconds()
    print(f"F = {unit * 1000:.3f} ms")

    def report(name, seconds, picture, renderer="pygame's blits"):
        print(f"{name:15} {seconds * 1000:8.2f} ms {seconds / unit:8.1f} F   on {renderer}")
        if folder:
            folder.mkdir(parents=True, exist_ok=True)
            pygame.image.save(picture, folder / f"{name}.png")
        return seconds

    our_seconds = report("snagless", *ours(mask))
    try:
        their_seconds = report("pygame-light2d", *peer(mask))
    except (ImportError, pygame.error) as error:
        raise SystemExit(f"No comparison: pygame-light2d does not run here ({error}).") from None
    print(f"pygame-light2d takes {their_seconds / our_seconds:.1f} times as long")


if __name__ == "__main__":
    main()
