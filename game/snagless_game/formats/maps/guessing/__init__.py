"""Step 2: what each part of a RawMap means.

`by_name` reads the names, which settle ladders, hazards, gems and the like. `candidates` lists what
might be solid, and `solids` chooses among those. The user's `corrections` outrank every guess.

To score a rule, switch it off and count the public games' maps that go wrong. Those that count are
"tiles over collisions are art", the fair share of floor, marked tiles, and reading an object's name
by its last word. Any other must take only a few lines, and believe what the map's author wrote, as
"a hidden layer is a draft" does. The layers panel is there for the rest.
"""
