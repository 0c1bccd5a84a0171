"""The seamless textures of ground, ice, sand, rock and wood. docs/art.md gives their layout."""

import numpy as np
from paint import (
    CLEAR,
    canvas,
    cobbles,
    grow,
    noise,
    pixel_maps,
    ramp,
    sheet,
    shift,
    shrink,
    stamp,
)

SIDE = 128
SIZE = (SIDE, SIDE)
TOP_HEIGHT, TOP_ABOVE = 12, 3  # the strip along open tops, and how much of it stands proud
Y, X = np.indices(SIZE)


def pictures():
    rng = np.random.default_rng(11)
    owner, xs, ys = cobbles(rng, SIZE, [(9.5, 22), (7, 120), (5, 500), (3.6, 500)], 1.3)
    to_x, to_y = ((to[owner] - at + 64) % SIDE - 64 for to, at in ((xs, X), (ys, Y)))
    yield "terrain/stones", np.dstack([to_x + 128, to_y + 128, X * 0 + 128, X * 0 + 255])
    maps = pixel_maps("terrain")
    for name, (panels, top) in {
        "ground": ground(rng, owner, to_x, to_y),
        "ice": ice(rng, owner),
        "sand": sand(rng),
        "rock": blocks(rng, maps["rock"], "1"),
        "wood": blocks(rng, maps["wood"], "A"),
    }.items():
        yield f"terrain/{name}", sheet([panels])
        yield f"terrain/{name}_top", top
    yield "terrain/cracks", sheet([maps["cracks"]])


def joints(owner):
    return (owner != shift(owner, -1, 0)) | (owner != shift(owner, 0, -1))


def ground(rng, owner, to_x, to_y):
    """Rounded stones lit from the upper left, which sink into darkness one by one."""
    stone = grow(shrink(~joints(owner), 2), 2)
    lit = ~shift(stone, 0, 1) | (~shift(stone, 1, 1) & (to_y > 0))
    lit |= ~shift(stone, 1, 2) & (to_x > 0) & (to_y > 1)
    shaded = ~shift(stone, 0, -1) | ~shift(stone, -1, -2) | ~shift(stone, -1, 0)
    facet = (to_x + 2 * to_y < -5) & (rng.random(owner.max() + 1)[owner] < 0.6)
    pits = noise(rng, SIZE, (3, 2)) > 0.9
    form = np.where(lit & (to_y >= 0), 1, np.where(shaded | facet | pits, -1, 0))
    luck = rng.random(owner.max() + 1)[owner]

    def stones(tone, gap):
        return np.where(stone, ramp("abcdefg", tone + form), gap)

    near_joint = grow(~stone)
    outline = np.where(~stone, CLEAR, "b")
    lip = np.where(~stone, "b", np.where(near_joint, "d", "f"))
    core = np.where(stone & (luck < 0.45) & (form >= 0), "Z", "a")
    depths = [
        stones(4 + (luck < 0.3), "b"),
        stones(3, "b"),
        np.where(luck < 0.85, stones(2 - (luck < 0.3), "a"), "a"),
        core,
    ]
    return [outline, lip, *depths], moss(rng)


def strip_noise(rng, grain):
    return noise(rng, (SIDE, 1), (grain, 1))[0]


def moss(rng):
    depth = np.arange(TOP_HEIGHT)[:, None] - TOP_ABOVE
    hang = np.round(2 + 2.2 * strip_noise(rng, 9) + 3.4 * strip_noise(rng, 3) ** 2)
    bright = np.round(0.4 + 2.2 * strip_noise(rng, 4))
    blades = np.where(rng.random(SIDE) < 0.55 * strip_noise(rng, 12), rng.integers(1, 3, SIDE), 0)
    return np.select(
        [depth < -blades, depth < 0, (depth == 0) & (bright > 0), depth <= bright,
         depth < hang - 1, depth < hang, depth == hang],
        [CLEAR, "k", "l", "k", "j", "i", "h"],
        CLEAR,
    )  # fmt: skip


def ice(rng, owner):
    """Clear facets crossed by slanting glints."""
    slant = (X + Y) % 32
    glint = np.isin(slant, (3, 4, 5, 8, 21)) & (noise(rng, SIZE, (10, 10)) > 0.42)
    flaw = joints(owner) & (noise(rng, SIZE, (14, 14)) > 0.5)
    cloudy = rng.random(owner.max() + 1)[owner] < 0.4
    faces = [ramp("mnopqw", tone + (glint | flaw)) for tone in (3, 2 + cloudy, 2, 2 - cloudy)]
    depth = np.arange(TOP_HEIGHT)[:, None] - TOP_ABOVE
    frost = np.round(1.2 + 3.5 * strip_noise(rng, 3) ** 3)
    top = np.select([depth < 0, depth == 0, depth <= frost], [CLEAR, "w", "q"], CLEAR)
    return [canvas(*SIZE, "n"), canvas(*SIZE, "q"), *faces], top


def sand(rng):
    """Soft drifts that break up into grains."""
    drift = (Y + 3 * np.sin(X * np.pi / 8 + 6 * noise(rng, SIZE, (32, 8)))) % 16
    grains = (X + Y) % 2 == 0
    loose = drift + 5 * noise(rng, SIZE, (5, 5))
    face = np.where((loose > 16) | ((loose > 12.5) & grains), "W", "X")
    for x, y in rng.integers(0, SIDE, (420, 2)):
        stamp(face, np.array([["Y"], [rng.choice(list("WWV"))]]), x, y)
    depth = np.arange(TOP_HEIGHT)[:, None] - TOP_ABOVE
    crust = np.round(0.6 + 2.2 * strip_noise(rng, 5))
    heaps = -1 * (strip_noise(rng, 4) > 0.62)
    top = np.where((depth >= heaps) & (depth <= crust), "Y", CLEAR)
    outline = np.where(noise(rng, SIZE, (2, 2)) > 0.75, CLEAR, "V")
    return [outline, np.where(rng.random(SIZE) < 0.2, "V", "W"), face], top


def blocks(rng, variants, outline):
    """A body to each tile, so each tile is drawn as a piece of its own."""
    picks = rng.integers(0, len(variants), (SIDE // 16, SIDE // 16))
    face = sheet([[variants[pick] for pick in row] for row in picks])
    return [canvas(*SIZE, outline), face, face], canvas(SIDE, TOP_HEIGHT)
