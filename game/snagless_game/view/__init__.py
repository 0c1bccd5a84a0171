"""Draws a World and plays its sounds. Nothing in this package changes the World."""
