"""The palette, and brushes for pictures held as arrays of its letters."""

from pathlib import Path

import numpy as np
from PIL import Image

from snagless_game.view import palette

CLEAR = "."
# Each ramp runs from dark to light, and from cool to warm on the way.
COLOURS = {
    "0": palette.INK,
    # slate
    "1": palette.PANEL, "2": (44, 41, 72), "3": (60, 57, 92), "4": palette.EDGE,
    "5": (96, 94, 132), "6": (120, 121, 158), "7": palette.DIM, "8": (190, 194, 216),
    "9": (226, 230, 240),
    # haze: the backdrop's close steps, which keep it behind everything else
    "L": (58, 54, 88), "M": (68, 64, 100), "N": (78, 75, 111), "O": (88, 86, 122),
    "P": (101, 101, 135), "Q": (74, 80, 120), "R": (84, 92, 134), "S": (96, 107, 148),
    "T": (107, 122, 161), "U": (120, 139, 174),
    # sand
    "V": (192, 112, 70), "W": (236, 150, 88), "X": (255, 184, 110), "Y": (255, 226, 156),
    # earth
    "a": (34, 22, 42), "Z": (44, 28, 49), "b": (58, 36, 58), "c": (92, 56, 74), "d": (132, 82, 86),
    "e": (172, 116, 100), "f": (208, 154, 120), "g": (236, 196, 150),
    # moss
    "h": (26, 66, 70), "i": (38, 110, 84), "j": (78, 164, 88), "k": palette.GOOD,
    "l": (208, 240, 140),
    # ice
    "m": (44, 78, 150), "n": (56, 122, 196), "o": (78, 168, 226), "p": palette.COOL,
    "q": (190, 240, 250),
    # gold
    "r": (156, 96, 54), "s": (206, 144, 68), "t": (236, 178, 84), "u": palette.ACCENT,
    "v": (255, 234, 156),
    # timber
    "A": (70, 36, 38), "B": (118, 60, 42), "C": (164, 92, 48), "D": (206, 130, 64),
    # fire
    "E": (122, 26, 58), "F": (198, 46, 60), "G": palette.BAD, "H": palette.EMBER,
    # gem
    "I": (132, 42, 132), "J": (218, 72, 172), "K": palette.GEM,
    # skin and whites
    "y": (228, 146, 120), "x": (255, 208, 170), "z": palette.TEXT, "w": palette.WHITE,
    "#": palette.WHITE,
}  # fmt: skip


def canvas(width, height, letter=CLEAR):
    return np.full((height, width), letter)


def ramp(letters, steps):
    """The letter at each step, held at the ends."""
    return np.array(list(letters))[np.clip(steps, 0, len(letters) - 1).astype(int)]


def recolour(picture, old, new):
    return np.vectorize(lambda letter: letter.translate(str.maketrans(old, new)))(picture)


def only(picture, letters):
    return np.where(np.isin(picture, list(letters)), picture, CLEAR)


def shift(array, dx, dy):
    """Moved right and down, wrapping round."""
    return np.roll(array, (dy, dx), (0, 1))


def grow(mask, times=1):
    """Wider by a pixel each time, rounding off as it goes."""
    for step in range(times):
        wide = mask | shift(mask, 1, 0) | shift(mask, -1, 0)
        source = wide if step % 2 else mask
        mask = wide | shift(source, 0, 1) | shift(source, 0, -1)
    return mask


def shrink(mask, times=1):
    return ~grow(~mask, times)


def stamp(picture, part, x, y):
    """Paints a part onto the picture, wrapping round its edges, and returns the picture."""
    rows, columns = np.nonzero(part != CLEAR)
    picture[(rows + y) % picture.shape[0], (columns + x) % picture.shape[1]] = part[rows, columns]
    return picture


def centred(part, width, height=None):
    height = height or width
    x, y = (width - part.shape[1]) // 2, (height - part.shape[0]) // 2
    return stamp(canvas(width, height), part, x, y)


def standing(part, width, height=None):
    """In a frame centred on a cell, resting on that cell's floor."""
    height = height or width
    x, y = (width - part.shape[1]) // 2, height // 2 + 8 - part.shape[0]
    return stamp(canvas(width, height), part, x, y)


def outlined(picture, letter="0"):
    ink = picture != CLEAR
    return np.where(grow(ink) & ~ink, letter, picture)


def sheet(rows):
    """Rows of equal frames, as one picture."""
    longest = max(map(len, rows))
    gap = np.full_like(rows[0][0], CLEAR)
    return np.block([[*row, *[gap] * (longest - len(row))] for row in rows])


def noise(rng, size, grain):
    """Smooth noise from 0 to 1 that tiles. Size and grain are (across, down) in px."""
    values = rng.random((size[1] // grain[1], size[0] // grain[0]))
    for axis, length in enumerate(size[::-1]):
        count = values.shape[axis]
        whole, part = np.divmod(np.arange(length) * count / length, 1)
        ease = np.expand_dims(part * part * (3 - 2 * part), 1 - axis)
        near, far = (values.take(whole.astype(int) + n, axis, mode="wrap") for n in (0, 1))
        values = near + (far - near) * ease
    return values


def cobbles(rng, size, radii, flatten):
    """Packs a tiling area with stones, the largest first, `flatten` times as wide as tall.

    Returns each pixel's stone, and the x and y of each stone's centre.
    """
    width, height = size
    stones = np.empty((0, 3))
    for radius, tries in radii:
        for x, y in rng.random((tries, 2)) * size:
            dx = (stones[:, 0] - x + width / 2) % width - width / 2
            dy = (stones[:, 1] - y + height / 2) % height - height / 2
            if (np.hypot(dx, dy * flatten) > (stones[:, 2] + radius) * 0.9).all():
                stones = np.vstack([stones, (int(x), int(y), radius)])
    nearest, owner = np.full((height, width), np.inf), np.zeros((height, width), int)
    for index, (x, y, radius) in enumerate(stones):
        near = np.arange(-int(radius) - 20, int(radius) + 21)
        area = np.ix_((near + int(y)) % height, (near + int(x)) % width)
        power = near[None, :] ** 2 + (near[:, None] * flatten) ** 2 - radius**2
        owner[area] = np.where(power < nearest[area], index, owner[area])
        nearest[area] = np.minimum(power, nearest[area])
    return owner, stones[:, 0].astype(int), stones[:, 1].astype(int)


def pixel_maps(name):
    """The pictures in maps/NAME.txt: under each [heading], frames stand side by side."""
    maps = {}
    text = (Path(__file__).parent / "maps" / f"{name}.txt").read_text(encoding="utf-8")
    for section in text.split("\n[")[1:]:
        heading, _, body = section.partition("]\n")
        lines = [line.split() for line in body.splitlines() if line and not line.startswith(";")]
        for frame in zip(*lines, strict=True):
            maps.setdefault(heading, []).append(np.array([list(row) for row in frame]))
    return maps


def to_image(picture, colours=()):
    """Letters become colours; a picture that is already RGBA stays as it is."""
    if picture.ndim == 3:
        return Image.fromarray(picture.astype(np.uint8))
    codes = np.array(picture, "U1", order="C").view(np.uint32)
    known, rgba = COLOURS | dict(colours), np.zeros((128, 4), np.uint8)
    for code in set(np.flatnonzero(np.bincount(codes.ravel()))) - {ord(CLEAR)}:
        rgba[code] = (*known[chr(code)], 255)
    return Image.fromarray(rgba[codes])


def faded(picture, alpha):
    return np.array(to_image(picture)) * (1, 1, 1, alpha)
