"""What the editor shows of the level as it would play: its picture, jumps, trail and problems."""
