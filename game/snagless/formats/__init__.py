"""File to Level."""
