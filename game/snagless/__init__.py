"""Merged tile colliders and a seam guard for pymunk."""
