"""Drawing tiles, other editors' art and the backdrop."""
