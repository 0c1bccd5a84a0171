"""Redraws everything in docs/pictures/, and the table in docs/seams.md, by running the game.

python tools/pictures.py [--only NAME ...]
"""

import argparse
import re
import shutil
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pygame
from PIL import Image, ImageChops

from snagless.geometry.strategies import STRATEGIES
from snagless_game.app.level_file import LevelFile, locate
from snagless_game.app.tick_clock import FRAME
from snagless_game.colliders.plan import colliders
from snagless_game.commands.launch import windowless_app
from snagless_game.formats.text import reader as text
from snagless_game.formats.text import replay
from snagless_game.screens.compare import DEMONSTRATION, Compare
from snagless_game.screens.play import Play
from snagless_game.sim.mode import DEFAULT_STRATEGY, Mode
from snagless_game.study.report import CHART, write_report
from snagless_game.tiles import TILE
from snagless_game.view import palette
from snagless_game.view.overlays.diagram import collider_picture

DOCS = Path(__file__).parents[1] / "docs"
FOLDER = DOCS / "pictures"

# Each screenshot is a level, and how many seconds into its replay.
HEADLINE = "1-seams", 23.8
GALLERY = ("2-ice", 28.0), ("6-fire", 28.0), ("7-crates", 24.0), ("8-finale", 72.2)
MEASURED = "1-seams"
# A GIF cannot afford a moving view, so each shot holds still: its seconds, and its middle in tiles.
GIF_SHOTS = (4.1, (24, 12.6)), (2.8, (46, 12.6))
GIF_FAINT = 14  # of 255
GIF_RATE, GIF_LIMIT = 20, 1_500_000  # frames per second; bytes
SAMPLE = """\
##########################
####.....#########......##
###.........####.........#
###......................#
####.............##......#
###.....###......###.....#
###.....###......####...##
####..P.###.............##
####....................##
##########RRR#####IIII####
###########R##############
##########################
"""


def image_of(surface, scale=1):
    image = Image.frombytes("RGB", surface.get_size(), pygame.image.tobytes(surface, "RGB"))
    return image.resize((image.width * scale, image.height * scale), Image.Resampling.NEAREST)


def grid(images, columns, gap=0):
    width, height = (max(image.size[axis] for image in images) + gap for axis in (0, 1))
    rows = -(-len(images) // columns)
    sheet = Image.new("RGB", (columns * width - gap, rows * height - gap), palette.INK)
    for index, image in enumerate(images):
        sheet.paste(image, (index % columns * width, index // columns * height))
    return sheet


def steadied(frame, last):
    """Leave pixels as they were where the change is too faint to see: a GIF stores only changes."""
    faint = np.asarray(ImageChops.difference(frame, last)).max(axis=2) < GIF_FAINT
    frame.paste(last, mask=Image.fromarray(faint))
    return frame


def save_gif(frames, path, rate, limit, colours=256):
    """With one palette throughout, and a pause on the last frame."""
    shared = grid(frames[::rate], 1).quantize(colours, Image.Quantize.FASTOCTREE)
    first, *rest = (frame.quantize(palette=shared, dither=Image.Dither.NONE) for frame in frames)
    durations = [1000 // rate] * len(rest) + [2000]
    first.save(path, save_all=True, append_images=rest, duration=durations, loop=0)
    if path.stat().st_size > limit:
        raise SystemExit(f"{path} is over {limit:,} bytes: shorten it")


def screenshot(name, seconds):
    app, file = windowless_app(), LevelFile(locate(name))
    screen = Play(app, file, file.load(), Mode())
    screen.script = replay.per_tick(replay.read(locate(name, ".replay")))
    app.push(screen)
    for _ in range(round(seconds / FRAME)):
        screen.update(FRAME)
    screen.draw(app.surface)
    return image_of(app.surface, 2)


def side_by_side():
    app = windowless_app()
    screen = Compare(app, LevelFile(locate(DEMONSTRATION)).load(), DEFAULT_STRATEGY)
    app.push(screen)
    return app, screen


def draw_play():
    screenshot(*HEADLINE).save(FOLDER / "play.png", optimize=True)


def draw_levels():
    grid([screenshot(*shot) for shot in GALLERY], 2, 8).save(FOLDER / "levels.png", optimize=True)


def draw_compare():
    app, screen = side_by_side()
    app.preferences.calm = True  # flicker changes every pixel, which a GIF pays for
    frames = []
    for seconds, (column, row) in GIF_SHOTS:
        for _ in range(round(seconds * GIF_RATE)):
            screen.update(1 / GIF_RATE)
            for pane in screen.panes:
                pane.scene.camera.jump_to((column * TILE, row * TILE))
            screen.draw(app.surface)
            frame = image_of(app.surface)
            frames.append(steadied(frame, frames[-1]) if frames else frame)
    save_gif(frames, FOLDER / "compare.gif", GIF_RATE, GIF_LIMIT, colours=160)


def draw_ghost():
    app, screen = side_by_side()
    for action in ("colliders", "next"):
        screen.on_action(action)
    while not screen.clock.frozen:
        app.frame(FRAME)
    image_of(app.surface, 2).save(FOLDER / "ghost.png", optimize=True)


def draw_strategies():
    level = text.parse(SAMPLE)
    pictures = [
        image_of(
            collider_picture(replace(level, name=f"--merge {name}"), colliders(level, name)), 2
        )
        for name in STRATEGIES
    ]
    grid(pictures, 3).save(FOLDER / "strategies.png", optimize=True)


def draw_chart():
    with TemporaryDirectory() as folder:
        table = write_report(LevelFile(locate(MEASURED)).load(), Path(folder))
        shutil.copyfile(Path(folder, CHART), FOLDER / CHART)
    page, rows = DOCS / "seams.md", re.compile(r"\| --merge .*\n(\|.*\n)+")
    page.write_text(rows.sub(rows.search(table)[0], page.read_text("utf-8")), "utf-8")


PICTURES = {
    "play": draw_play,
    "levels": draw_levels,
    "compare": draw_compare,
    "ghost": draw_ghost,
    "strategies": draw_strategies,
    "chart": draw_chart,
}


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--only", nargs="+", choices=PICTURES, default=list(PICTURES))
    FOLDER.mkdir(exist_ok=True)
    for name in parser.parse_args().only:
        print(name)
        PICTURES[name]()


if __name__ == "__main__":
    main()
