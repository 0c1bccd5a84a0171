"""The interface's colours. The art is painted from the same ones, and the shades between them."""

INK = (13, 11, 24)
PANEL = (28, 25, 48)
EDGE = (74, 70, 108)
DIM = (146, 148, 184)
TEXT = (244, 238, 224)
WHITE = (255, 255, 255)
ACCENT = (255, 200, 87)
GOOD = (140, 214, 104)
BAD = (244, 84, 92)
COOL = (112, 208, 240)
EMBER = (250, 128, 48)
GEM = (255, 146, 204)
