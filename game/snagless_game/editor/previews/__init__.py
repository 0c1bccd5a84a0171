"""What the editor works out by playing the level: the jumps and the trail."""
