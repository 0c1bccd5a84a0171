"""The backdrops of the other caves, and the sky. Each gives its far, middle and near layers.

They are painted in the letters of the first cave's haze, which caves.py gives other colours.
"""

import numpy as np
from backdrop import HEIGHT, SIZE, WIDTH, X, Y, dripstone, far, galleries, rim, slabs, wall
from paint import CLEAR, cobbles, grow, noise, ramp, shift, shrink

TURN = 2 * np.pi


def around(x, y):
    """The way from a point to every pixel, wrapping round."""
    across = (X[:1] - x + WIDTH // 2) % WIDTH - WIDTH // 2
    return np.broadcast_arrays(across, (Y[:, :1] - y + HEIGHT // 2) % HEIGHT - HEIGHT // 2)


def scattered(rng, across, down):
    """One point in each part of a grid."""
    for row in range(down):
        for column in range(across):
            x, y = (
                (column + row / 2 + rng.random() * 0.7) / across,
                (row + rng.random() * 0.7) / down,
            )
            yield int(x * WIDTH), int(y * HEIGHT)


def silhouette(mask):
    return np.where(mask, ramp("QR", rim(mask, 3)), CLEAR)


def with_falls(rng, picture, count, width, letters):
    """Streams of water, sand or lava that pour down behind the far rock."""
    streaks = noise(rng, SIZE, (2, 64))
    for x, _ in scattered(rng, count, 1):
        across = abs(around(x, 0)[0] + 3 * noise(rng, SIZE, (768, 64)))
        half = width * rng.uniform(0.4, 1.2)
        stream = (across < half) & (picture != "S")
        picture = np.where(stream, ramp(letters, streaks * 2 + 1.6 * (1 - across / half)), picture)
    return picture


def frost(rng):
    yield with_falls(rng, far(rng), 4, 20, "Uopq")
    rock = dripstone(rng, galleries(rng, 2, 3, 0.2, 6), 520, 90)
    snow = rock & ~shift(rock, 0, 4) & shift(rock, 0, -8) & shift(rock, 3, -4) & shift(rock, -3, -4)
    yield np.where(snow, "U", np.where(rock, ramp("RST", rim(rock, 2) * 2), CLEAR))
    owner, xs, ys = cobbles(rng, SIZE, [(40, 60), (22, 300), (12, 300)], 0.6)
    ice = slabs(rng, owner, xs, ys, 0.36)
    glints = np.isin((X + Y) % 64, (3, 4, 5, 9, 40)) & (noise(rng, SIZE, (24, 24)) > 0.55)
    picture = wall(rng, dripstone(rng, ice, 420, 60), ice, owner, xs, ys)
    yield np.where(glints & shrink(ice, 3), "P", picture)


def arcade(bay, storey, pier):
    """Storeys of round arches."""
    x, y, radius = X % bay - (bay - 1) / 2, Y % storey, (bay - pier) / 2
    spring = radius + storey // 8
    opening = np.hypot(x, np.minimum(y - spring, 0))
    capital = (abs(y - spring - 2) < 3) | (y > storey - 6)
    return opening > radius - 3 * capital, (opening < radius + 6) & (y < spring)


def ruins(rng):
    glow = noise(rng, SIZE, (192, 128)) * 0.85 + noise(rng, SIZE, (96, 4)) * 0.15
    distant, _ = arcade(32, 64, 8)
    standing = noise(rng, SIZE, (96, 128))[Y // 8 * 8, X // 8 * 8] > 0.5
    yield with_falls(rng, np.where(distant & standing, "S", ramp("TU", glow * 2)), 6, 3, "UWXY")
    stone, arch = arcade(96, 128, 20)
    stone &= noise(rng, SIZE, (128, 128))[Y // 8 * 8, (X + Y // 8 * 8) // 16 * 16 % WIDTH] > 0.3
    joints = (Y % 8 == 0) | ((X + Y // 8 * 8) % 16 == 0)
    lit = rim(stone, 2) | arch | (Y % 128 < 3)
    yield np.where(stone, ramp("PQRS", 2 + lit - (joints & ~lit)), CLEAR)
    warp = Y + 30 * noise(rng, SIZE, (192, 256)) + 4 * noise(rng, SIZE, (32, 64))
    bed = np.cumsum(rng.random(HEIGHT) < 0.14)[warp.astype(int) % HEIGHT]
    jut = rng.random(bed.max() + 1)[bed]
    rock = grow(shrink(noise(rng, SIZE, (128, 128)) + 0.1 * jut > 0.62, 2), 2)
    tone = 1.3 + jut * 2.4 + (bed != shift(bed, 0, 1)) - 2 * (bed != shift(bed, 0, -1))
    tone -= noise(rng, SIZE, (8, 1)) > 0.9
    yield np.where(rock, ramp("LMNOP", np.where(rim(rock, 1), 4, tone)), CLEAR)


def toadstools(rng, across, down, size):
    """Caps and stalks, and the spots on the caps."""
    caps, stalks = np.zeros((2, HEIGHT, WIDTH), bool)
    for place in scattered(rng, across, down):
        (x, y), radius = around(*place), size * rng.uniform(0.5, 1.2)
        y = y + x * rng.uniform(-0.2, 0.2)
        caps |= np.hypot(x, y * np.where(y < 0, 1.7, 7)) < radius
        bent = x - radius * 0.3 * np.sin(y / radius * 0.8) * rng.choice([-1, 1])
        stalks |= (y > 0) & (abs(bent) < radius * 0.11 + y * 0.025)
    return caps, stalks & ~caps


def grove(rng):
    shafts = noise(rng, SIZE, (24, 512))[Y, (X + Y * 3 // 2) % WIDTH] + noise(rng, SIZE, (128, 128))
    caps, stalks = toadstools(rng, 8, 3, 20)
    yield np.where(caps | stalks, "S", ramp("TU", shafts))
    caps, stalks = toadstools(rng, 4, 2, 54)
    ground = dripstone(rng, galleries(rng, 2, 0, 0.2, 0), 60, 30)
    spots = shrink(caps, 4) & (noise(rng, SIZE, (8, 6)) > 0.78)
    gills = caps & ~shift(caps, 0, -6)
    cap = np.select([spots, gills & (X % 3 == 0), gills], ["U", "Q", "R"], ramp("JK", rim(caps, 2)))
    yield np.where(caps, cap, silhouette(stalks | ground))
    picture = np.full((HEIGHT, WIDTH), CLEAR)
    for x, _ in scattered(rng, 5, 1):  # each trunk is roots that wind round one another
        sway = 70 * noise(rng, (1, HEIGHT), (1, 256))
        for _ in range(5):
            half = rng.uniform(3, 9) + 3 * noise(rng, (1, HEIGHT), (1, 64))
            wind = rng.uniform(8, 30) * np.sin(
                TURN * (Y * rng.integers(1, 4) / HEIGHT + rng.random())
            )
            across = around(x + sway + wind, 0)[0] / half
            bark = 3.6 - 1.5 * (across + 0.6) ** 2 + 1.1 * noise(rng, SIZE, (2, 16))
            picture = np.where(abs(across) < 1, ramp("LMNOP", bark - 0.5), picture)
    leaves = grow(picture != CLEAR, 5) & (
        noise(rng, SIZE, (32, 32)) + noise(rng, SIZE, (4, 3)) * 0.4 > 1
    )
    yield np.where(leaves, ramp("RS", rim(leaves, 1)), picture)


def prisms(rng, picture, places, size, letters):
    """Clusters of pointed crystals, each with a lit face and two darker ones."""
    for place in places:
        (x, y), lean = around(*place), rng.choice([0, np.pi])
        near = np.nonzero(np.maximum(abs(x), abs(y)) < 1.3 * size)  # as far as a crystal reaches
        x, y, part = x[near], y[near], picture[near]
        for _ in range(5):
            angle, length = lean + rng.uniform(-0.9, 0.9), size * rng.uniform(0.4, 1.2)
            along, across = (
                x * np.sin(angle) - y * np.cos(angle),
                x * np.cos(angle) + y * np.sin(angle),
            )
            half = length / 9 + 2
            inside = (along > -half) & (abs(across) < np.minimum(half, (length - along) * 0.6))
            face = np.digitize(across * np.cos(lean) / half, (-0.35, 0.4))
            part[inside] = ramp(letters, 3 - face[inside] - (along[inside] < length / 4))
        picture[near] = part
    return picture


def geode(rng):
    stars = (rng.random((HEIGHT, WIDTH)) < 0.002) & (noise(rng, SIZE, (64, 64)) > 0.4)
    yield np.where(stars, "q", prisms(rng, far(rng), scattered(rng, 5, 3), 44, "RSTU"))
    rock = galleries(rng, 2, 2, 0.3, 7)
    ys, xs = np.nonzero(shrink(rock, 6) & ~shrink(rock, 8))
    roots = [(xs[pick], ys[pick]) for pick in rng.integers(0, len(xs), 14)]
    crystals = prisms(rng, np.full(rock.shape, CLEAR), roots, 100, "QSUK")
    yield np.where(rock, silhouette(rock), crystals)
    owner, xs, ys = cobbles(rng, SIZE, [(20, 120), (11, 900)], 1)
    rock = slabs(rng, owner, xs, ys, 0.33)
    yield wall(rng, rock, rock, owner, xs, ys)


def basalt(rng, width, share, letters):
    """Upright columns, each broken off at its own height."""
    column = np.cumsum(np.isin(np.arange(WIDTH), np.cumsum(rng.integers(width, 2 * width, WIDTH))))
    lefts = np.searchsorted(column, column)[X]
    offset = rng.integers(0, 40, column.max() + 1)[column][X]
    rock = noise(rng, SIZE, (128, 128))[(Y + offset) % HEIGHT, lefts] > 1 - share
    inside = (X - lefts) / np.bincount(column)[column][X]
    tone = 3 - np.digitize(inside, (0.3, 0.7)) - 3 * (lefts == X)
    joint = (Y + 3 * offset + (abs(inside - 0.5) * 4).astype(int)) % 64
    tone = tone - 2 * (joint == 0) + (joint == 1)
    return np.where(rock, ramp(letters, np.where(shift(rock, 0, 2), tone, 4)), CLEAR)


def furnace(rng):
    yield with_falls(rng, far(rng), 5, 9, "GHuv")
    yield basalt(rng, 7, 0.45, "QQRRS")
    yield basalt(rng, 13, 0.42, "LMNOP")


def gear(x, y, radius):
    out, angle = np.hypot(x, y), np.arctan2(y, x)
    teeth = out < radius + 5 * (np.sin(angle * round(radius / 3)) > 0)
    spokes = abs(np.sin(angle * 3)) * out < 3 * (2 + radius / 25)
    return teeth & ((out > radius * 0.76) | spokes | (out < radius * 0.25)) & (out > 3)


def truss(along, across, depth):
    zigzag = abs(along % (2 * depth) - depth)
    return (
        (across >= 0)
        & (across <= depth)
        & ((across < 3) | (across > depth - 3) | (abs(zigzag - across) < 2))
    )


def works(rng):
    glow = noise(rng, SIZE, (128, 128)) * 0.8 + noise(rng, SIZE, (48, 6)) * 0.2
    frames = truss(Y, X % 96, 8) | truss(X, Y % 128, 8)
    yield np.where(frames, "S", ramp("TU", glow * 2))
    iron = truss(X, Y % 256 - 90, 16) | truss(Y, X % 384 - 60, 16)
    for x, y in scattered(rng, 3, 2):
        large, small, angle = rng.integers(40, 62), rng.integers(18, 30), rng.random() * TURN
        apart = (large + small + 6) * np.array([np.cos(angle), np.sin(angle)])
        iron |= gear(*around(x, y), large) | gear(*around(x + apart[0], y + apart[1]), small)
        iron |= (abs(around(x, y)[0]) < 2) & (Y % 6 > 0)
    yield np.where(iron, ramp("QRS", 2 * rim(iron, 1)), CLEAR)
    row = Y // 8
    column = (X + row * 8) % WIDTH // 16
    whole = noise(rng, SIZE, (128, 128))[row * 8, (column * 16 - row * 8) % WIDTH]
    luck = rng.random((HEIGHT // 8, WIDTH // 16))[row, column]
    bricks = whole + luck * 0.025 > 0.55
    tone = np.where((Y % 8 == 7) | ((X + row * 8) % 16 == 15), 0, 1.4 + luck * 2 + (Y % 8 == 0))
    picture = np.where(bricks, ramp("LMNOP", tone), CLEAR)
    for along, across in ((Y, X % 384 - 250), (X, Y % 512 - 200)):  # pipes
        flange = along % 64 < 4
        picture = np.where(
            abs(across - 4) < 5 + flange, ramp("QSUTSSRRQQ", across + flange), picture
        )
    yield picture


def vault(rng):
    yield far(rng)
    rock = dripstone(rng, galleries(rng, 1, 9, 0.16, 6), 120, 90)
    flutes = noise(rng, SIZE, (3, 128)) > 0.6
    yield np.where(rock, ramp("QRS", flutes + rim(rock, 3) * 2), CLEAR)
    owner, xs, ys = cobbles(rng, SIZE, [(34, 60), (18, 500), (9, 900)], 2.2)
    rock = slabs(rng, owner, xs, ys, 0.4)
    veins = abs(noise(rng, SIZE, (96, 64)) + 0.12 * noise(rng, SIZE, (12, 12)) - 0.55) < 0.007
    picture = wall(rng, dripstone(rng, rock, 90, 50), rock, owner, xs, ys)
    yield np.where(veins & shrink(rock, 2), "t", picture)


def sky(rng):
    """Morning, with the horizon along the foot of each layer."""
    y, x = Y[:320], X[:320]
    dither = (x + y) % 2 * 0.3
    sun = np.hypot(x - 470, y - 150)
    air = ramp("0123456", y / 46 + dither + 2.6 * np.exp(-sun / 40))
    puffs = noise(rng, SIZE, (128, 16))[:320] + 0.2 * noise(rng, SIZE, (16, 6))[:320]
    cloud = puffs > 0.84 + abs(y - 150) / 500 + np.exp(-sun / 40)
    air = np.where(cloud, ramp("87", shift(cloud, 0, -4)), air)
    yield np.where(sun < 17, "7", air)

    def ridge(height, grain):
        peaks = sum(abs(noise(rng, (WIDTH, 1), (grain // n, 1)) - 0.5) * 2 / n for n in (1, 2, 8))
        return y - (320 - height * (1.25 - peaks * 0.8))

    below = ridge(112, 96)
    lit = np.gradient(below[0])[(x + below // 2).astype(int) % WIDTH] < 0
    snow = y + 26 * noise(rng, SIZE, (6, 16))[:320] < 238
    yield np.where(below > 0, ramp("ab87", lit + 2 * snow), CLEAR)
    firs = abs(x % 8 - 4) * 3 * (noise(rng, (WIDTH, 1), (48, 1)) > 0.4)
    back, front = ridge(66, 192) - firs, ridge(34, 128)
    hills = np.select([front > 2, front > 0, back > 0], ["d", "e", "c"], CLEAR)
    hills[(front > 12) & (noise(rng, SIZE, (24, 3))[:320] + (y - 320) / 40 > 0.3)] = "f"
    # Under the horizon, turf and earth hang over the cave, in case a shaft shows the join.
    y, ragged = Y[:48], noise(rng, (WIDTH, 1), (6, 1)) ** 2
    turf, earth = y < 2 + 7 * ragged, y < 14 + 22 * noise(rng, (WIDTH, 1), (16, 1)) + 10 * ragged
    grit = ramp("gh", noise(rng, SIZE, (6, 4))[:48] > 0.65)
    yield np.vstack([hills, np.select([turf, earth], ["f", grit], CLEAR)])
