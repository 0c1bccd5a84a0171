"""The game, in fixed ticks: no pygame, no clock, no files."""
