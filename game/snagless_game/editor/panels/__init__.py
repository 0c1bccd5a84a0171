"""What is drawn around the level and over it."""
