"""Light and shadow, by a subtractive canvas. docs/lighting.md says how it works."""
