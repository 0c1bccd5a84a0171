"""Masks to rectangles and loops, in numpy alone."""
