"""The level being edited, its history, and its file."""
