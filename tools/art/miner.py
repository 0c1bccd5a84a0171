"""The player: a miner with a lantern, posed from the parts in maps/miner.txt."""

import numpy as np
from paint import CLEAR, canvas, centred, outlined, pixel_maps, ramp, sheet, stamp

FRAME = 32
LEFT, TOP = 11, 9  # of the 10x14 box, in a frame
PARTS = pixel_maps("miner")
for way, turns in (("up", 1), ("down", -1)):
    for name in ("pick", "swoosh"):
        PARTS[f"{name}_{way}"] = [np.rot90(frame, turns) for frame in PARTS[name]]
AHEAD, BLINK, STRAIN, BEHIND = range(4)
HANGING, REACHING, RAISED = range(3)


def pose(legs=0, head=AHEAD, bob=0, lean=0, arm=(HANGING, 1, 9), lantern=(9, 7), tools=()):
    """One frame. Places are relative to the box; tools are (part, frame, x, y)."""
    body = canvas(FRAME, FRAME)
    parts = [("legs", legs, -1, 10), ("coat", int(head == BEHIND), 0, 8 + min(bob, 0))]
    parts += [("head", head, lean, bob), ("arm", arm[0], arm[1], arm[2] + bob)]
    for name, frame, x, y in parts:
        stamp(body, PARTS[name][frame], LEFT + x, TOP + y)
    body = outlined(body)
    for name, frame, x, y in [("lantern", 0, lantern[0], lantern[1] + 1), *tools]:
        held = stamp(canvas(FRAME, FRAME), PARTS[name][frame], LEFT + x, TOP + y)
        stamp(body, held if name.startswith("swoosh") else outlined(held), 0, 0)
    body[TOP + 14] = np.where(body[TOP + 14] == "0", CLEAR, body[TOP + 14])  # feet meet the floor
    return body


def ball(turn):
    """Curled up as the round player: helmet, face and coat roll as one."""
    y, x = np.indices((FRAME, FRAME)) - (FRAME - 1) / 2
    cos, sin = np.cos(turn), np.sin(turn)
    across, down = x * cos + y * sin, y * cos - x * sin
    light = np.digitize(-x - y, (-4, 3))
    eyes = (np.abs(np.abs(across - 1) - 1.7) < 0.65) & (np.abs(down) < 1)
    picture = np.select(
        [down < -2, down < -1, eyes, (down < 1.3) & (across > -3.5), (down < 3.6) & (across > -2)],
        [ramp("tuv", light), "s", "0", "x", "z"],
        ramp("EFG", light + 1),
    )
    return outlined(np.where(np.hypot(x, y) < 6.2, picture, CLEAR))


def death(step):
    """A white flash in the miner's shape, then a ring of sparks that fly apart."""
    if step < 2:
        return np.where(pose(8, STRAIN, arm=(RAISED, -2, 5)) == CLEAR, CLEAR, "wv"[step])
    y, x = np.indices((FRAME, FRAME)) - (FRAME - 1) / 2
    share = (step - 1) / 7
    picture = canvas(FRAME, FRAME)
    for angle in np.arange(8) * np.pi / 4 + share:
        reach = 14 * share**0.5
        apart = np.hypot(x - reach * np.cos(angle), y - reach * np.sin(angle))
        picture[apart < 3.6 - 2.7 * share] = "wvuuHGF"[step - 2]
    return picture


def running():
    strides = zip((-1, 0, 0, -1, 0, 0), (-1, 0, 2, 3, 2, 0), (6, 7, 7, 6, 7, 7), strict=True)
    return [
        pose(1 + n, bob=bob, lean=1, arm=(int(x > 1), x, 9), lantern=(10 - (x > 1), y))
        for n, (bob, x, y) in enumerate(strides)
    ]


def pictures():
    breath = [(0, AHEAD)] * 3 + [(1, AHEAD)] * 3
    idle = [
        pose(head=head, bob=bob, arm=(HANGING, 1, 9 - bob), lantern=(9, 7 + bob))
        for bob, head in [*breath, *breath[:4], (1, BLINK), (1, AHEAD)]
    ]
    jump = [pose(7, bob=-1, arm=(HANGING, -1, 9), lantern=(9, 8))]
    fall = [pose(8, bob=-1, arm=(RAISED, -2, y), lantern=(10, y - 2)) for y in (6, 7)]
    slide = [pose(7, STRAIN, lean=-1, arm=(RAISED, 7, y), lantern=(-4, 13 - y)) for y in (6, 7)]
    climb = [
        pose(legs, BEHIND, bob, arm=(RAISED, x, 5), lantern=(7 - x, 7))
        for legs, bob, x in ((9, 0, -2), (9, -1, -2), (10, 0, 8), (10, -1, 8))
    ]
    dig = [
        pose(0, AHEAD, 0, -1, (RAISED, 6, 6), (-4, 7), [("pick", 0, 5, -2)]),
        pose(
            0, STRAIN, 0, 1, (REACHING, 6, 8), (-4, 6), [("pick", 1, 9, 3), ("swoosh", 0, 11, -3)]
        ),
        pose(0, STRAIN, 1, 1, (REACHING, 6, 7), (-4, 6), [("pick", 2, 9, 4)]),
        pose(0, AHEAD, 1, 0, (REACHING, 5, 7), (-4, 7), [("pick", 2, 8, 4)]),
    ]
    dig_up = [
        pose(0, AHEAD, 1, 0, (REACHING, 6, 8), (-4, 7), [("pick", 1, 9, 3)]),
        pose(
            0,
            STRAIN,
            -1,
            0,
            (RAISED, 7, 4),
            (-4, 6),
            [("pick_up", 1, 3, -8), ("swoosh", 0, 10, -8)],
        ),
        pose(0, STRAIN, -1, 0, (RAISED, 7, 4), (-4, 6), [("pick_up", 1, 3, -8)]),
        pose(0, AHEAD, 0, 0, (RAISED, 7, 6), (-4, 7), [("pick_up", 1, 4, -5)]),
    ]
    dig_down = [
        dig[0],
        pose(
            0,
            STRAIN,
            1,
            1,
            (REACHING, 5, 6),
            (-4, 6),
            [("pick_down", 1, 5, 8), ("swoosh_down", 0, 12, 6)],
        ),
        pose(0, STRAIN, 2, 1, (REACHING, 5, 6), (-4, 6), [("pick_down", 1, 5, 9)]),
        pose(0, AHEAD, 1, 0, (REACHING, 5, 6), (-4, 7), [("pick_down", 1, 6, 6)]),
    ]
    rolling = [ball(step * np.pi / 6) for step in range(12)]
    yield (
        "sprites/miner",
        sheet([idle, running(), jump, fall, slide, climb, dig, dig_up, dig_down, rolling]),
    )
    yield "sprites/spawn_glow", idle[0]
    yield "sprites/death", sheet([[death(step) for step in range(9)]])
    portrait = outlined(centred(PARTS["head"][AHEAD], 16))
    yield "icon", portrait.repeat(4, 0).repeat(4, 1)
