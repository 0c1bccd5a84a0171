"""A platformer's character: a dynamic body that runs, jumps and climbs."""
