"""The screens: play, the side-by-side and the menus."""
