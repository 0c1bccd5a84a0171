"""A platformer's character: a dynamic body that runs, jumps and climbs.

    controller.py    one step of movement, in order: start here
    character.py     what a game calls and reads
    settings.py      the numbers that a game can tune
    surroundings.py  what the character touches, and the shapes and ladders near it
    ground.py        keeps the feet on slopes, and lifts them over lips
    obstacles.py     slips round a corner overhead, and stops a step at a wall
    ride.py          follows a floor that moves

Inside this package y is measured downwards, whichever way the space's gravity points. Only
`Character.__init__` and `enter` know of the guard, and nothing here knows of merging.
"""
