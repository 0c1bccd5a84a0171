"""What the mouse and the keys do to the level."""
