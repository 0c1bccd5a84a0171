"""Redraws everything in docs/pictures/, and the table in docs/seams.md, by running the game.

python tools/pictures.py [--only NAME ...]
"""

import argparse
import re
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pygame
from PIL import Image, ImageChops

from snagless import STRATEGIES
from snagless_game.app.level_file import LevelFile, locate
from snagless_game.app.tick_clock import FRAME
from snagless_game.colliders.plan import colliders
from snagless_game.commands.launch import windowless_app
from snagless_game.controls import TICK, TICK_RATE
from snagless_game.formats.text import reader as text
from snagless_game.formats.text import replay
from snagless_game.screens.compare import DEMONSTRATION, Compare
from snagless_game.screens.play import Play
from snagless_game.sim.mode import DEFAULT_STRATEGY, Mode
from snagless_game.study.report import write_report
from snagless_game.tiles import TILE
from snagless_game.view import palette
from snagless_game.view.overlays.contacts import ghost
from snagless_game.view.overlays.diagram import collider_picture

DOCS = Path(__file__).parents[1] / "docs"
FOLDER = DOCS / "pictures"

# Each screenshot is a level, and how many seconds into its replay.
HEADLINE = "1-seams", 23.8
GALLERY = ("2-ice", 28.0), ("6-fire", 28.0), ("7-crates", 24.0), ("8-finale", 72.2)
MEASURED, BOUTS = "1-seams", 800
# A GIF cannot afford a moving view, so each shot holds still: its seconds, and its middle in tiles.
GIF_SHOTS = (3.3, (19.5, 12.4)), (2.6, (42, 12.4))
GIF_PAUSE = 3  # seconds for which the first snag of each pane is held, to be read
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


def save_png(image, name):
    image.save(FOLDER / name, optimize=True)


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


def side_by_side(line_up=0):
    app, level = windowless_app(), LevelFile(locate(DEMONSTRATION)).load()
    screen = Compare(app, level, DEFAULT_STRATEGY, line_up=line_up)
    app.push(screen)
    return app, screen


def draw_play():
    save_png(screenshot(*HEADLINE), "play.png")


def draw_levels():
    save_png(grid([screenshot(*shot) for shot in GALLERY], 2, 8), "levels.png")


def draw_compare():
    app, screen = side_by_side()
    app.preferences.calm = True  # flicker changes every pixel, which a GIF pays for
    frames, snagged = [], 0
    for seconds, (column, row) in GIF_SHOTS:
        for tick in range(round(seconds * TICK_RATE)):
            screen.update(TICK)
            before, snagged = snagged, sum(pane.world.snags > 0 for pane in screen.panes)
            if snagged > before or tick % (TICK_RATE // GIF_RATE) == 0:
                for pane in screen.panes:
                    pane.scene.camera.jump_to((column * TILE, row * TILE))
                screen.draw(app.surface)
                frame = image_of(app.surface)
                frame = steadied(frame, frames[-1]) if frames else frame
                frames += [frame] * (GIF_PAUSE * GIF_RATE if snagged > before else 1)
    save_gif(frames, FOLDER / "compare.gif", GIF_RATE, GIF_LIMIT, colours=160)


def save_dead_stop(line_up, name):
    """Run from snag to snag, as the key does, until one stops the first pane's player head on."""
    app, screen = side_by_side(line_up)
    for _ in range(round(30 / FRAME)):
        if screen.clock.frozen:
            found = ghost(screen.panes[0].world)
            if found and abs(found.found.normal.x) > 0.99:
                app.frame(FRAME)
                return save_png(image_of(app.surface, 2), name)
        if not screen.awaits_snag:
            screen.on_action("next")
        screen.update(FRAME)
    raise SystemExit(f"{name}: the demonstration has no such snag")


def draw_strategies():
    level = text.parse(SAMPLE)
    pictures = [
        image_of(
            collider_picture(replace(level, name=f"--merge {name}"), colliders(level, name)), 2
        )
        for name in STRATEGIES
    ]
    save_png(grid(pictures, 3), "strategies.png")


def write_table():
    with TemporaryDirectory() as folder:
        tables = write_report(LevelFile(locate(MEASURED)).load(), Path(folder), BOUTS)
    page, rows = DOCS / "seams.md", re.compile(r"\| cure .*\n(\|.*\n)+")
    page.write_text(rows.sub(rows.search(tables)[0], page.read_text("utf-8")), "utf-8")


PICTURES = {
    "play": draw_play,
    "levels": draw_levels,
    "compare": draw_compare,
    "ghost": lambda: save_dead_stop(0, "ghost.png"),
    "bevels": lambda: save_dead_stop(1, "bevels.png"),
    "strategies": draw_strategies,
    "table": write_table,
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
