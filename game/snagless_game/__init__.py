"""The platformer that shows the `snagless` library at work."""
