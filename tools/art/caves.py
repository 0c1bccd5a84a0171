"""What each theme replaces: its backdrop, and the colours of its ground and plants."""

import materials
import numpy as np
import tiles
import vistas
from paint import to_image

LAYERS = "far", "middle", "near"
RECOLOURED = "terrain/ground", "tiles/floor", "tiles/ceiling", "tiles/buried"
# Ramps from dark to light: the near wall, the distance, the earth, what grows on it, an accent.
LETTERS = "LMNOP", "QRSTU", "aZbcdefg", "hijkl", "JK"
CAVES = {
    "frost": (
        vistas.frost,
        "344770 3e5480 486390 5672a0 7890bb",
        "384c7c 405888 4c6898 587ca8 6890b8",
        "141a34 1a2240 242e50 3a466c 58648c 7c88ac a4aecc ccd4e8",
        "46588c 8ca4d0 c4d8f0 ecf4fc ffffff",
    ),
    "ruins": (
        vistas.ruins,
        "5c3c3c 704a44 80584c 906654 a87c60",
        "634a4c 735653 8a6a5e 9d7d68 ae9277",
        "28141c 341a22 482226 70342c 9c4c34 c06c44 dc9460 f0c088",
        "4c4428 787034 a8a044 d0c860 f0e89c",
    ),
    "grove": (
        vistas.grove,
        "243830 30483a 3e5844 4e6a4c 648058",
        "28484c 305854 3a685c 487864 588870",
        "0e1c1e 142426 1e3230 344c40 546c54 7c9068 a8b484 d0d8a8",
        "1c5038 30883c 60bc40 a4e44c e4fc8c",
        "684c70 886080",
    ),
    "geode": (
        vistas.geode,
        "382850 46305e 543a6e 62467e 7c5c98",
        "3a2c6c 463682 564497 6a55ad 806dc2",
        "120c22 1a102c 281a40 402a5c 604080 8460a4 ac88c4 d4b4e4",
        "183c5c 1c6880 28a0a8 58d8c8 b4f8e4",
        "a080d8 d0a8f0",
    ),
    "furnace": (
        vistas.furnace,
        "2c2028 443038 543c42 644a4c 866058",
        "382830 442c34 543438 683c3c 7c483c",
        "160e14 1e141a 2c2026 443438 62504e 847068 a89488 ccbca8",
        "3c2830 6c4c48 9c8074 c8b4a0 ece0c8",
    ),
    "works": (
        vistas.works,
        "342c34 50383c 5c4040 684a46 805c50",
        "283c48 344c58 426068 4c6c74 587c84",
        "121a20 182228 243238 3a4e54 587074 7c9494 a4b8b0 ccdcd0",
        "4c2c24 84482c b87034 e0a048 f8d880",
    ),
    "summit": (
        vistas.vault,
        "54445c 68546c 78627a 887288 a48c9c",
        "694b6c 7a5877 8f6982 a37e8c b89697",
        "221628 2c1c32 3c2a42 605064 887888 b0a0a8 d4c8c4 f4ecdc",
        "1a4246 2a7850 58b050 9ce060 e0f890",
    ),
}
SKY = (
    "012345678abcdefgh",
    "3474e0 4088ec 509cf4 68b4fc 88ccff b0e0ff dcf0f0 f0fcff b4ccf4 "  # air and clouds
    "6080c8 7c9cd8 408c90 48a464 84cc70 388458 4c3c50 605064",  # peaks, hills and earth
)


def pictures():
    shared = [
        (name, picture)
        for painter in (materials, tiles)
        for name, picture in painter.pictures()
        if name.startswith(RECOLOURED)
    ]
    for seed, (theme, (vista, *ramps)) in enumerate(CAVES.items()):
        colours = palette("".join(LETTERS[: len(ramps)]), " ".join(ramps))
        layers = zip(LAYERS, vista(np.random.default_rng(seed)), strict=True)
        for name, picture in [*shared, *((f"backdrop/{n}", layer) for n, layer in layers)]:
            yield f"themes/{theme}/{name}", np.array(to_image(picture, colours))
    for name, layer in zip(LAYERS, vistas.sky(np.random.default_rng(4)), strict=True):
        yield f"sky/{name}", np.array(to_image(layer, palette(*SKY)))


def palette(letters, shades):
    return dict(zip(letters, map(bytes.fromhex, shades.split()), strict=True))
