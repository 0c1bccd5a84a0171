"""A level's terrain as collision shapes."""
