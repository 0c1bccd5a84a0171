"""The cave behind the level: three layers that tile both ways, paler with distance."""

import numpy as np
from paint import CLEAR, cobbles, grow, noise, ramp, shift, shrink

WIDTH, HEIGHT = SIZE = (768, 512)
Y, X = np.indices((HEIGHT, WIDTH))


def pictures():
    yield "backdrop/far", far(np.random.default_rng(3))
    yield "backdrop/middle", middle(np.random.default_rng(8))
    yield "backdrop/near", near(np.random.default_rng(21))


def dripstone(rng, rock, count, longest):
    """The rock, with stalactites under its overhangs and stalagmites on its shelves."""
    grown = rock.copy()
    for down, number in ((1, count), (-1, count // 2)):
        ys, xs = np.nonzero(rock & ~shift(rock, 0, -down) & shift(rock, 0, 10 * down))
        for pick in rng.integers(0, len(ys), number):
            length = int(8 + longest * rng.random() ** 3)
            rings = np.repeat(rng.uniform(0.8, 1.2, length + 8), 4).tolist()
            for step in range(-6, length):
                half = (2 + length / 7) * (1 - max(step, 0) / length) ** 1.3 * rings[step + 6]
                across = np.arange(-round(half), round(half * 0.8) + 1)
                grown[(ys[pick] + step * down) % HEIGHT, (xs[pick] + across) % WIDTH] = True
    return grown


def galleries(rng, floors, columns, thickness, girth):
    """Uneven storeys of rock, joined by columns that pinch in the middle."""
    storey = HEIGHT / floors
    warp = (noise(rng, SIZE, (128, 256)) - 0.5) * storey * 0.9 + noise(rng, SIZE, (24, 64)) * 14
    height = (Y + warp + rng.random() * storey) / storey
    away = np.abs(height % 1 - 0.5) * 2  # 0 in mid-air, 1 in the heart of a floor
    rock = away > 1 - thickness * (0.4 + 1.2 * noise(rng, SIZE, (96, 128)))
    ragged = (noise(rng, SIZE, (12, 7)) - 0.5) * 3 + (noise(rng, SIZE, (32, 32)) - 0.5) * 8
    flare = 1 + 5 * away**3
    for floor in range(floors):
        here = np.floor(height) % floors == floor
        for x in (np.arange(columns) + rng.random(columns) * 0.7) * WIDTH / columns:
            half = girth * rng.uniform(0.3, 1.2) * flare + 2
            across = np.abs((X[0] - x + WIDTH / 2) % WIDTH - WIDTH / 2 + ragged)
            rock |= (across < half) & here
    return grow(shrink(rock))


def rim(rock, width):
    """The side that faces the haze's light, up and to the left."""
    return rock & ~(shift(rock, width, 0) & shift(rock, 1, 1))


def far(rng):
    glow = noise(rng, SIZE, (128, 128)) * 0.8 + noise(rng, SIZE, (48, 6)) * 0.2
    tone = np.floor(2.3 + glow * 2.6)
    rock = dripstone(rng, galleries(rng, 4, 9, 0.22, 3), 260, 26)
    return ramp("QRSTU", np.where(rock, 2, np.maximum(tone, 3 - (glow < 0.2))))


def workings(rng):
    """Old trestles with rope bridges between them."""
    timber = np.zeros((HEIGHT, WIDTH), bool)
    for left, top in ((70, 150), (330, 400), (500, 110)):
        span = int(rng.integers(80, 120))
        x, y = (X - left) % WIDTH, (Y - top) % HEIGHT
        for tower in (x, x - span - 20):
            braces = (np.abs(tower - y % 20) < 1) | (np.abs(19 - tower - y % 20) < 1) | (y % 20 < 2)
            posts = (tower < 2) | (tower > 17)
            timber |= (tower >= 0) & (tower < 20) & (y < 150) & (posts | (braces & (y >= 20)))
        along = (x - 20) / span
        under = y - np.round(10 + 44 * along * (1 - along))
        planks = (under >= 10) & (under < 12) & (x % 5 > 0)
        ropes = (under == 0) | ((under > 0) & (under < 11) & (x % 10 == 0))
        timber |= (along >= 0) & (along <= 1) & (planks | ropes)
    return timber


def middle(rng):
    rock = dripstone(rng, galleries(rng, 2, 5, 0.24, 7), 150, 64)
    flutes = noise(rng, SIZE, (4, 48)) + 0.5 * noise(rng, SIZE, (32, 32)) > 1.1
    lit = rim(rock, 4) | (flutes & shift(rock, -3, -2))
    return np.select([rock, workings(rng)], [ramp("QR", lit), "R"], CLEAR)


def near(rng):
    """A wall of slabs, which shows off light and shadow, with great holes in it."""
    owner, xs, ys = cobbles(rng, SIZE, [(24, 90), (16, 700), (10, 2500), (6, 2500)], 1.7)
    stones = slabs(rng, owner, xs, ys, 0.53)
    return wall(rng, dripstone(rng, stones, 130, 44), stones, owner, xs, ys)


def slabs(rng, owner, xs, ys, share):
    """Clumps of whole stones, which cover about this share of the picture."""
    field = noise(rng, SIZE, (128, 102)) + 0.25 * noise(rng, SIZE, (48, 48))
    return grow(shrink(grow((field > np.quantile(field, 1 - share))[ys, xs][owner], 3), 9), 6)


def wall(rng, rock, stones, owner, xs, ys):
    """Shade the rock: as jointed slabs where it is `stones`, and plain where it has dripped."""
    tone = 2 + (noise(rng, SIZE, (64, 48))[ys, xs] + rng.random(len(xs)) * 0.5 > 0.8)[owner]
    worn = noise(rng, SIZE, (22, 16)) > 0.3
    tone = tone + ((owner != shift(owner, 1, 2)) & (owner != shift(owner, 0, 2)) & worn)
    tone = np.where((owner != shift(owner, -2, -3)) & worn, tone.clip(0, 3) - 1, tone)
    tone = np.where((owner != shift(owner, 0, -1)) & worn, 0, tone)
    tone = tone - ((noise(rng, SIZE, (6, 2)) > 0.9) & (tone > 1))
    tone = np.where(stones, tone, 2)
    tone = np.where(~shift(rock, -2, -2), 1, tone)
    tone = np.where(rim(rock, 1), 4, tone)
    picture = np.where(rock, ramp("LMNOP", tone), CLEAR)

    damp = noise(rng, SIZE, (64, 64)) * noise(rng, SIZE, (3, 512))
    ledges = (owner != shift(owner, 0, 1)) & stones & rock
    for drop in range(7):  # lichen, trailing from the joints
        picture[shift(ledges & (damp > 0.4 + drop * 0.05), 0, drop) & rock] = (
            "S" if drop < 1 else "R"
        )
    return picture
