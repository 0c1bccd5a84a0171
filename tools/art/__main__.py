"""Rebuilds every picture and sound: python tools/art [FOLDER]"""

import argparse
from pathlib import Path

import backdrop
import caves
import lettering
import logo
import materials
import miner
import sounds
import things
import tiles
from paint import to_image

ASSETS = Path(__file__).parents[2] / "assets"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, default=ASSETS, help="default: assets/")
    parser.add_argument("--quick", action="store_true", help="do not compress the pictures")
    options = parser.parse_args()
    folder, packing = options.folder, {"compress_level": 0} if options.quick else {"optimize": True}

    def place(name):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        return folder / name

    for painter in (lettering, materials, tiles, things, miner, backdrop, caves, logo):
        for name, picture in painter.pictures():
            to_image(picture).save(place(f"{name}.png"), **packing)
    for name, peak, samples in sounds.sounds():
        sounds.save(place(f"sounds/{name}.wav"), peak, samples)


main()
