"""What stands and moves in a level, flames, and the puffs and rings of effects."""

import numpy as np
from paint import (
    CLEAR,
    canvas,
    centred,
    noise,
    only,
    outlined,
    pixel_maps,
    ramp,
    recolour,
    sheet,
    shift,
    stamp,
    standing,
)

TURN = 2 * np.pi
MAPS = pixel_maps("things")
FRIENDLY, DEADLY = ".Huvww", ".FHHuv"  # what can be carried is white and gold; what kills is red
REST = 4  # px; the height of a spring's coil


def pictures():
    for name, frames in sprites():
        yield f"sprites/{name}", sheet([frames])
    soot = noise(np.random.default_rng(6), (16, 16), (4, 2))
    yield "terrain/char", sheet([[ramp(".FEAa", (n / 7 + 0.3 - soot) * 6) for n in range(6)]])


def sprites():
    (torch,), (lamp,), (crystal,), (post,) = (MAPS[n] for n in ("torch", "lamp", "crystal", "post"))
    yield "torch", [outlined(stamp(canvas(32, 32), torch, 12, 12), "1")]
    yield "torch_glow", flames(1, 3.4, 11, floor=13, colours=FRIENDLY)
    yield "flame", flames(2, 3.4, 11, floor=20, colours=FRIENDLY)
    yield "fire", [outlined(standing(MAPS["logs"][0], 32), "1")]
    yield "fire_out", [outlined(standing(recolour(MAPS["logs"][0], "BCDH", "2345"), 32), "1")]
    yield "fire_glow", flames(3, 8, 20, floor=22)
    yield "blaze", blaze()
    hung = outlined(stamp(canvas(32, 32), lamp, 9, 9), "1")
    yield "lamp", [hung]
    yield "lamp_glow", [only(hung, "stuvw")]
    yield "chain", [centred(np.vstack(MAPS["chain"] * 2), 16)]
    yield "pole", [centred(MAPS["pole"][0].repeat(8, 0), 16)]
    for name in ("rail", "stud"):
        yield name, [part := outlined(centred(MAPS[name][0], 16))]
        yield f"{name}_glow", [only(part, "789")]
    yield "crystal", [outlined(standing(crystal, 32), "1")]
    yield "crystal_glow", [glinting(standing(only(crystal, "mnopqw"), 32), n) for n in range(16)]
    yield "gem_glow", [gem(step) for step in range(16)]
    yield "crate", [centred(MAPS["crate"][0], 16)]
    yield "spring", [spring(REST)]
    yield "spring_glow", [only(spring(REST), "lkj")]
    bounce = [spring(height) for height in (1, 9, 15, 13, 7, 2, 3, 7, 6, 3, 4, 5)]
    yield "spring_used", bounce
    yield "spring_used_glow", [only(frame, "lkj") for frame in bounce]
    yield "beetle", beetles()
    yield "lift", [stamp(canvas(16, 16), part, 0, 5) for part in MAPS["lift"]]
    pole = outlined(standing(post, 48), "1")
    yield "checkpoint", [stamp(pole.copy(), MAPS["furled"][0], 25, 14)]
    yield "checkpoint_on", [pole]
    yield "checkpoint_on_glow", [banner(step / 8) for step in range(8)]
    doorway = standing(MAPS["doorway"][0], 48)
    yield "goal", [doorway]
    yield "goal_glow", [daylight(doorway, step / 8) for step in range(8)]
    yield "sparkle", [centred(frame, 16) for frame in MAPS["sparkle"]]
    yield "puff", [puff(step / 6) for step in range(6)]
    yield "ring", [ring(step / 6) for step in range(6)]


def flames(seed, half_width, height, floor, colours=DEADLY):
    """A loop of 8 frames: a teardrop, torn into tongues by noise that rises through it."""
    tear = noise(np.random.default_rng(seed), (32, 32), (4, 8))
    y, x = np.indices((32, 32))
    up = (floor - 0.5 - y) / height
    frames = []
    for step in range(8):
        across = (x - 15.5 + 1.6 * up * np.sin(TURN * (step / 8 - up))) / half_width
        heat = 1 - np.hypot(across, np.where(up < 0.2, (0.2 - up) * 3.4, (up - 0.2) * 1.2))
        heat += (shift(tear, 0, -4 * step) - 0.55) * np.clip(up + 0.15, 0, 1) * 1.3
        heat -= np.maximum(up - 0.75, 0)
        heat[(up < 0) | (up > 1.2) | (np.abs(across) > 1.1)] = -1
        frames.append(ramp(colours, np.digitize(heat, (0, 0.14, 0.36, 0.58, 0.82))))
    return frames


def blaze():
    """Separate tongues, between which the burning tile still shows."""
    frames = [canvas(32, 32) for _ in range(8)]
    for seed, dx, half_width, height, floor in (
        (4, 1, 6.5, 16, 20), (7, -5, 3.6, 12, 26), (9, 5, 3.2, 10, 31),
    ):  # fmt: skip
        for frame, tongue in zip(frames, flames(seed, half_width, height, floor), strict=True):
            stamp(frame, tongue, dx, 0)
    return frames


def glinting(picture, step):
    y, x = np.indices(picture.shape)
    return np.where(np.abs(x + y - 18 - 4 * step) < 2, recolour(picture, "mnopq", "opqww"), picture)


def gem(step):
    turn = MAPS["gem"][step % 4 if step < 8 else 0]
    picture = outlined(centred(turn, 16), "E")
    if 9 <= step < 14:
        stamp(picture, MAPS["sparkle"][step - 9], 2, 2)
    return shift(picture, 0, round(1.4 * np.sin(TURN * step / 16)))


def beetles():
    frames = []
    for step, legs in enumerate(MAPS["beetle_legs"]):
        body = outlined(stamp(canvas(32, 32), MAPS["beetle"][step // 2], 9, 10 + step % 2))
        frames.append(stamp(body, legs, 9, 18))
    return frames


def spring(height):
    """A pad on a coil of three turns, which is `height` px tall."""
    (pad,), (foot,) = MAPS["spring_pad"], MAPS["spring_foot"]
    y, x = np.indices((height, 10))
    turns = 3 if height > 5 else height / 2
    wire = ((y + 0.5) / height * turns + (x - 4.5) / 10 * 0.5 * (height > 5)) % 1
    coil = np.where(wire < 0.55, ramp("8998877665", x), np.where(abs(x - 4.5) < 3, "3", CLEAR))
    parts = pad, centred(coil, pad.shape[1], height), foot
    return outlined(standing(np.vstack(parts), 32), "1")


def banner(phase):
    picture = canvas(48, 48)
    for x, column in enumerate(MAPS["banner"][0].T):
        wave = np.sin(TURN * (x / 10 - phase))
        cloth = recolour(column, "lkj", "kji") if wave > 0.6 else column
        stamp(picture, cloth[:, None], 25 + x, 14 + round(wave * min(x / 4, 1.2)))
    return picture


def daylight(doorway, phase):
    """The way out: sky and a green hill, seen between the posts."""
    y, x = np.indices(doorway.shape)
    opening = (doorway == CLEAR) & (np.abs(x - 23.5) < 6) & (y >= 12) & (y < 32)
    rays = np.sin(np.arctan2(y - 23, x - 24.5) * 6 + TURN * phase)
    sky = ramp("wwvvuu", (np.hypot(x - 24.5, y - 23) - rays) / 2.1)
    hill = y - 27 + 1.4 * np.sin(x / 2.6)
    return np.where(opening, np.select([hill > 2, hill > 0], ["k", "l"], sky), CLEAR)


def puff(share):
    """A ball of dust that is eaten away from below."""
    y, x = np.indices((16, 16)) - 7.5
    radius = 2.2 + 2.2 * share**0.5
    cloud = np.hypot(x, y + 3 * share) < radius
    cloud &= np.hypot(x + 1, y - 4 + 5.5 * share) > radius * share * 1.15
    return np.where(cloud, ramp("98", x + y > 0), CLEAR)


def ring(share):
    y, x = np.indices((32, 32)) - 15.5
    edge = np.hypot(x, y) - (5 + 10.5 * share**0.6)
    return np.where((edge < 0) & (edge > -3 + 2.6 * share), "wwvvuu"[int(share * 6)], CLEAR)
