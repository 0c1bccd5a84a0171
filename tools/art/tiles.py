"""The tiles that are drawn as sprites, and the decorations that grow on the ground."""

import numpy as np
from paint import (
    CLEAR,
    canvas,
    centred,
    faded,
    only,
    pixel_maps,
    ramp,
    recolour,
    sheet,
    stamp,
    standing,
)

TURN = 2 * np.pi
Y, X = np.indices((16, 16))
ENDS = [(True, True), (False, True), (True, False), (False, False)]  # (left, right), by sheet row
DECORATION = (16, 48)
SWAYS = 8


def pictures():
    maps = pixel_maps("terrain")
    yield "tiles/platform", sheet([[platform(maps, *ends)] for ends in ENDS])
    yield "tiles/ladder", np.vstack(maps["ladder"] * 2)
    yield from spikes(maps)

    belts = [[belt(step, *ends) for step in range(16)] for ends in ENDS]
    mirrored = [[frame[:, ::-1] for frame in belts[row]] for row in (0, 2, 1, 3)]
    for name, rows in (("right", belts), ("left", mirrored)):
        yield f"tiles/conveyor_{name}", sheet(rows)
        yield f"tiles/conveyor_{name}_glow", faded(only(sheet(rows), "uH"), 0.7)
    yield (
        "tiles/lava_glow",
        sheet([[lava(n / 32, top) for n in range(32)] for top in (True, False)]),
    )
    yield from decorations(maps)


def spikes(maps):
    """Two ranks, mirrored to face each way so that the light stays at the upper left."""
    tall, short = maps["spike"]
    behind, before = canvas(16, 16), canvas(16, 16)
    for x in (0, 8):
        stamp(behind, short, x + 4, 5)
        stamp(before, tall, x, 6)
    stamp(before, maps["spike_bed"][0], 0, 14)
    for name, turn in (
        ("spikes", np.array),
        ("spikes_down", np.flipud),
        ("spikes_left", np.transpose),
        ("spikes_right", lambda picture: np.fliplr(picture.T)),
    ):
        yield f"tiles/{name}", turn(behind)
        yield f"tiles/{name}_front", turn(before)
        yield f"tiles/{name}_glow", faded(only(turn(before), "wGF98"), 0.5)


def platform(maps, left_end, right_end):
    picture = stamp(canvas(16, 16), maps["platform"][0], 0, 0)
    picture[0] = picture[1]  # the walking surface is the cell's very top
    picture[1] = "t"
    for end, view in ((left_end, picture), (right_end, picture[:, ::-1])):
        if end:
            stamp(view, maps["bracket"][0][:, : 9 - 2 * (left_end and right_end)], 0, 6)
            view[:6, 0] = "A"
    return picture


def belt(step, left_end, right_end):
    """Running right, 1 px a frame: treads round a housing, with arrows that keep pace."""
    picture = ramp("5411222222221143", Y)
    tread = np.where(Y < 8, X - step, X + step) % 8
    picture = np.where((Y == 0) | (Y == 15), ramp("99988855", tread), picture)
    picture = np.where((Y == 1) | (Y == 14), ramp("76666622", tread), picture)
    arrow = (X - step // 2 + np.abs(Y - 7.5).astype(int)) % 8
    picture = np.where((np.abs(Y - 7.5) < 4) & (arrow < 3), ramp("Huu", arrow), picture)
    if left_end and right_end:  # rollers would leave no room for the arrows
        return np.where((X % 15 == 0) & (Y % 15 > 0), "7", picture)
    for end, centre in ((left_end, 6.5), (right_end, 8.5)):
        if end:
            radius, angle = np.hypot(X - centre, Y - 7.5), np.arctan2(Y - 7.5, X - centre)
            spoke = np.cos(2 * (angle - step / 16 * np.pi)) > 0.3
            wheel = np.select(
                [radius < 1.6, radius < 3.8, radius < 4.8], ["9", ramp("36", spoke), "7"], "1"
            )
            outer = (centre > X) if centre < 8 else (centre < X)
            reach = np.abs(X - centre + (-1 if centre < 8 else 1)) ** 4 + np.abs(Y - 7.5) ** 4
            rim = ramp("8885", (angle / TURN * 48 - step) % 8 // 2)
            picture = np.where(outer | (radius < 5.8), wheel, picture)
            picture = np.where(outer & (reach > 6.1**4), rim, picture)
            picture = np.where(outer & (reach > 8.1**4), CLEAR, picture)
    return picture


def lava(phase, surface):
    """Waves 64 px long, chosen so that the next tile along is this one a quarter-loop later."""

    def wave(across, down, beats, lag=0.0):
        return np.sin(TURN * (across * X / 64 + down * Y / 64 + beats * phase + lag))

    churn = wave(1, 6, 1) + wave(3, -2, -1, 0.3) + 0.8 * wave(2, 8, -2, 0.6) + 0.6 * wave(5, 2, 1)
    body = np.select([churn > 2.5, np.abs(churn - 1.5) < 1.1, churn > -1.7], ["u", "H", "F"], "E")
    if not surface:
        return body
    depth = Y - np.round(3 + 0.8 * wave(1, 0, 1) + 0.7 * wave(3, 0, -1))
    hot = [depth < 0, depth < 1, depth < 3 + churn / 2, depth < 8 + churn * 1.3]
    return np.select(hot, [CLEAR, "v", "u", "H"], body)


def swaying(picture, root, reach):
    """Frames of a plant that bends more the further it is from the row of its root."""
    frames = []
    for step in range(SWAYS):
        away = np.abs(np.arange(len(picture)) - root)
        lean = np.round(away * reach * np.sin(TURN * step / SWAYS - away / 14)).astype(int)
        frames.append(np.array([np.roll(row, by) for row, by in zip(picture, lean, strict=True)]))
    return frames


def strands(rng, longest, stem, leaves):
    """Vines or roots, hanging from a cell's ceiling."""
    picture = canvas(*DECORATION)
    for x, share in zip(rng.permutation([4, 8, 11]), (1, 0.55, 0.3), strict=True):
        length = int(longest * share)
        for y in range(length):
            x = int(np.clip(x + rng.choice([-1, 0, 1], p=[0.12, 0.76, 0.12]), 3, 12))
            picture[15 + y, x] = stem[y * len(stem) // length]
            if leaves and y % 3 == 1:
                side = 1 if y % 2 else -1
                picture[15 + y, x + side], picture[16 + y, x + side] = leaves[:2]
                picture[16 + y, x + 2 * side] = leaves[0] if y < length - 5 else CLEAR
            elif y < length / 3:
                picture[15 + y, x + 1] = stem[0]
        if leaves:
            picture[15 + length, x] = leaves[2]
    return picture


def decorations(maps):
    rng = np.random.default_rng(5)
    greens = maps["grass"] + maps["fern"]
    plants = [*greens, *(plant[:, ::-1] for plant in greens), *maps["flower"]]
    floor = [swaying(standing(plant, *DECORATION), 31, 0.1) for plant in plants]
    floor += [
        [standing(part, *DECORATION)]
        for part in maps["mushroom"] + maps["toadstool"] + maps["litter"]
    ]
    yield "tiles/floor", sheet(floor)
    yield "tiles/floor_glow", faded(only(sheet(floor), "nopqwvsu"), 0.6)

    hanging = [strands(rng, length, "ij", "jik") for length in (12, 17, 22)]
    hanging += [strands(rng, length, "i", "jil") for length in (26, 31)]
    hanging += [strands(rng, length, "cde", "") for length in (9, 13, 19)]
    ceiling = [swaying(plant, 15, 0.045) for plant in hanging]
    for part in maps["stalactite"]:
        ceiling.append([stamp(canvas(*DECORATION), recolour(part, "b", "c"), 1, 15)])
    yield "tiles/ceiling", sheet(ceiling)
    yield "tiles/ceiling_glow", faded(only(sheet(ceiling), "l"), 0.9)

    buried = [*maps["buried"], *(part[::-1, ::-1] for part in maps["buried"]), maps["buried"][-1].T]
    fossils = sheet([[centred(part, *DECORATION)] for part in buried])
    yield "tiles/buried_front", fossils
    yield "tiles/buried_glow", faded(only(fossils, "rs"), 0.22)
