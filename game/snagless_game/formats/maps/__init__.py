"""Maps from Tiled, LDtk and Ogmo. `map_file` takes each through three steps.

1. `readers` decode the editor's file to a RawMap, which is the same for every editor.
2. `guessing` decides what each of its layers and features means: solid, a ladder, a gem.
3. `building` makes a Level of that, and joins the rooms that touch.
"""
