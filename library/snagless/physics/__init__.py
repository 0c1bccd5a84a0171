"""Colliders, their pymunk shapes, the seam guard and the snag meter."""
