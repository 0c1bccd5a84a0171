"""Another editor's own pictures for a level, described without loading them."""


class Artwork:
    """The layers to draw, back to front."""
