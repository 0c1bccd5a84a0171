"""Other editors' maps: Tiled, LDtk and Ogmo."""
