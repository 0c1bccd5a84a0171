"""Merged tile colliders and a seam guard for pymunk. Importing this does not import pygame."""

from snagless.geometry.outline import trace
from snagless.geometry.strategies import merge
from snagless.physics.guard import guard
from snagless.physics.tilemap import add_tiles

__all__ = ["add_tiles", "guard", "merge", "trace"]
