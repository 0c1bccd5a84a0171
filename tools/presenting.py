"""The processor time that it takes to show a frame in a real window of each size.

python tools/presenting.py [1920x1080 ...]
"""

import sys
from time import process_time, sleep

import pygame

from snagless_game.app.preferences import Preferences
from snagless_game.app.window import Window

FRAMES = 120


def milliseconds(width, height):
    pygame.display.init()
    window = Window(Preferences(window=[0, 0, width, height]))
    sleep(0.3)  # for the window to appear
    started = process_time()
    for _ in range(FRAMES):
        window.events()
        window.present()
    spent = process_time() - started
    del window
    pygame.display.quit()
    return spent / FRAMES * 1000


if __name__ == "__main__":
    for size in sys.argv[1:] or ["1280x720", "1920x1080", "1920x1040", "1000x700"]:
        print(f"{size}: {milliseconds(*map(int, size.split('x'))):.1f} ms")
