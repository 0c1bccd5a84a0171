"""The game's rules, played in fixed ticks. `world.py` holds them together: start there."""
