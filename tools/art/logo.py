"""The title: gold letters on one unbroken ledge, and the miner running along it."""

import miner
import numpy as np
from materials import moss
from paint import CLEAR, canvas, grow, noise, outlined, pixel_maps, ramp, shift, shrink, stamp

SIZE = (264, 68)
SCALE = 4  # px to each square of a letter's map
BASELINE = 46


def pictures():
    rng = np.random.default_rng(2)
    y, x = np.indices(SIZE[::-1])
    maps = pixel_maps("things")
    shapes, left = canvas(*SIZE), 6
    for letter in pixel_maps("font")["title"]:
        large = letter.repeat(SCALE, 0).repeat(SCALE, 1)
        stamp(shapes, large, left, BASELINE - 4 - len(large))
        left += large.shape[1] + 4
    face = rounded(shapes != CLEAR)

    ripple = np.round(1.5 * np.sin(x / 5) + 3 * noise(rng, SIZE, (8, 34)))
    tone = 5 - np.digitize(y + ripple, (17, 27, 34, 41))
    tone += ~shift(face, 1, 1) | ~shift(face, 0, 2)
    tone -= ~shift(face, -1, -1) | ~shift(face, 0, -2)
    tone[np.isin((x + y) % 97, (48, 49, 50, 53)) & shrink(face)] += 1
    picture = canvas(*SIZE)
    for depth, letter in ((4, "b"), (3, "E"), (2, "E"), (1, "B")):
        picture[shift(face, 0, depth)] = letter
    picture = outlined(np.where(face, ramp("CHstuvw", tone), picture))

    hang = BASELINE + 7 + 13 * noise(rng, SIZE, (7, 68)) * noise(rng, SIZE, (22, 68))
    rock = grow(shrink((y > BASELINE) & (y < hang) & (x > 1) & (x < SIZE[0] - 2)))
    strata = 3.4 - (y - BASELINE) / 5 + 2 * noise(rng, SIZE, (6, 3)) - ~shift(rock, -1, -2)
    ledge = outlined(np.where(rock, ramp("bbcde", strata), CLEAR))
    stamp(ledge, np.tile(moss(rng), 3)[:, : SIZE[0] - 4], 2, BASELINE - 2)
    stamp(picture, ledge, 0, 0)
    stamp(picture, miner.running()[0], SIZE[0] - 31, BASELINE + 1 - miner.TOP - 14)
    for place in ((7, 6), (137, 5), (198, 20)):
        stamp(picture, maps["sparkle"][2], *place)
    yield "logo", picture


def rounded(mask):
    """With the steps of an enlarged map smoothed into curves."""
    reach = range(-3, 4)
    disc = [(dx, dy) for dx in reach for dy in reach if dx * dx + dy * dy <= 11]
    return sum(shift(mask, dx, dy).astype(int) for dx, dy in disc) > len(disc) * 0.47
