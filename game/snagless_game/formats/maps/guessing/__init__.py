"""Step 2: what each part of a RawMap means.

`by_name` reads the names, which settle ladders, hazards, gems and the like. `candidates` lists what
might be solid, and `solids` chooses among those. The user's `corrections` outrank every guess.

A rule belongs here only if it mends real games' maps. The layers panel is there for the rest.
"""
