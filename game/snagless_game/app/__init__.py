"""The window, its devices and its screens."""
