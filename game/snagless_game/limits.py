"""The most that a file or a level may hold. Anything larger is refused at once, with a message."""

from snagless_game.controls import TICK_RATE

# Any level.
MAX_CELLS = 2048 * 2048
MAX_SHAPES = 250_000  # in the physics space
MAX_THINGS = 50_000  # gems, lights and so on; also the objects in a map
MAX_MOVING_THINGS = 500  # crates, beetles and lift cells, which cost time in every tick

# Any file.
MAX_FILE_BYTES = 64 * 2**20  # a parsed file takes up to thirty times its size in memory

# Text levels, side files and replays.
MAX_LINES = 1_000_000
MAX_SETTINGS_LENGTH = 2**20  # characters of TOML
MAX_BLOCKS = 2_000
MAX_TICKS = 60 * 60 * TICK_RATE  # a replay of an hour

# Maps from other editors, as they are read.
MAX_ELEMENTS = 3_000_000  # XML tags, or JSON lists and objects; each takes 100 bytes once parsed
MAX_STRINGS = 5_000_000  # enough for an Ogmo grid of the largest size
MAX_NUMBER = 10**8  # any length, position or count
MAX_LAYERS = 1_000
MAX_GROUP_DEPTH = 32
MAX_LAYER_CELLS = 8 * MAX_CELLS  # over all layers
MAX_TILE_NUMBER = 2**24  # tile numbers index a table
MAX_TILES_IN_LAYER = 2**16 - 1  # different tiles; a layer's grid has 16 bits to a cell
MAX_TILES = 200_000  # different tiles, over all layers
MAX_CORNERS_READ = 200_000  # of all polygons; a tile's count once, however often it is used

# Maps from other editors, as they are built.
MAX_PARTS = 50_000  # blocks and polygons
MAX_CORNERS = 400_000  # of all of those
MAX_CORNERS_IN_PART = 2_000  # cutting a polygon into convex pieces takes the square of this
MAX_EDGE_LENGTH = 500_000  # tiles along all their edges, which are walked to find their cells
MAX_REACH = 100_000  # tiles from the level's corner to any point of one
MAX_WORLD_SPAN = 64 * MAX_CELLS  # cells in the rectangle around a world's rooms
MAX_PIXELS = 64 * 2**20  # over all of a level's pictures once they are scaled: 256 MB
