"""Plays an exported level with the library alone. Arrows run and climb, and Space jumps.

    snagless export 1 -o level.json
    python examples/exported_level.py level.json

It has the terrain, lifts, hazards, gems, flags and goal. Digging, fire, crates, springs and beetles
are rules of the game, and are left out.
"""

import json
import sys
from itertools import cycle
from pathlib import Path

import pygame
import pymunk
from pymunk import Vec2d

from snagless import Block, Character, Material, Polygon, TileMap, make_one_way

TILE, STEP, WINDOW = 32, 1 / 120, Vec2d(960, 540)
COLOURS = {"ice": "#9adcf0", "ladder": "#8a7a5c", "platform": "#e0915a", "hazard": "#e0503c"}
THINGS = {"gem": "#ffd866", "checkpoint": "#6aa8ff", "goal": "#f4f1ff"}


def hazard(left, top, right, bottom):
    corners = [(left, top), (right, top), (right, bottom), (left, bottom)]
    return Material(sensor=True, polygon=corners, name="hazard")


MATERIALS = {
    **dict.fromkeys(["ground", "sand", "rock", "wood"], Material()),
    "ice": Material(grip=0.1, name="ice"),
    "platform": Material(one_way=True, name="platform"),
    "ladder": Material(ladder=True, name="ladder"),
    "conveyor_left": Material(surface_velocity=(-4 * TILE, 0)),
    "conveyor_right": Material(surface_velocity=(4 * TILE, 0)),
    "slope_up": Material(slope=1),
    "slope_down": Material(slope=-1),
    "ceiling_slope_up": Material(polygon=[(0, 0), (1, 0), (0, 1)]),
    "ceiling_slope_down": Material(polygon=[(0, 0), (1, 0), (1, 1)]),
    "lava": hazard(0, 0.25, 1, 1),
    "spikes": hazard(0, 0.5, 1, 1),
    "spikes_down": hazard(0, 0, 1, 0.5),
    "spikes_left": hazard(0.5, 0, 1, 1),
    "spikes_right": hazard(0, 0, 0.5, 1),
}
NUMBERS = {name: number for number, name in enumerate(["empty", *MATERIALS])}

level = json.loads(Path(sys.argv[1]).read_text())
space = pymunk.Space()
space.gravity = 0, 1000
cells = [[NUMBERS[name] for name in row] for row in level["cells"]]
tiles = TileMap(space, cells, TILE, {NUMBERS[name]: each for name, each in MATERIALS.items()})
tiles.off_grid = [
    *(
        Block(MATERIALS[b["kind"]], b["x"], b["y"], b["width"], b["height"])
        for b in level["blocks"]
    ),
    *(Polygon(MATERIALS[p["kind"]], p["points"], p["closed"]) for p in level["polygons"]),
]
things = [(each["kind"], Vec2d(each["x"], each["y"]) * TILE) for each in level["things"]]
start, won = Vec2d(*level["spawn"]) * TILE, False
movement = {name: level["movement"][name] * TILE for name in ("run_speed", "jump_height")}
hero = Character(space, start, (20, 28), **movement)


class Lift:
    def __init__(self, path, width, speed, loop, **_):
        stops = [Vec2d(*corner) * TILE for corner in path]
        self.stops, self.speed = cycle(stops if loop else stops + stops[-2:0:-1]), speed * TILE
        self.body = pymunk.Body(body_type=pymunk.Body.KINEMATIC)
        self.body.position = self.next_stop = next(self.stops)
        deck = pymunk.Poly.create_box_bb(self.body, pymunk.BB(0, 0, width * TILE, 8))
        space.add(self.body, deck)
        make_one_way(space, deck)

    def steer(self):
        if self.body.position.get_distance(self.next_stop) < self.speed * STEP:
            self.next_stop = next(self.stops)
        self.body.velocity = (self.next_stop - self.body.position).normalized() * self.speed


def name_of(shape):
    material = tiles.material_of(shape)
    return material.name if material else "platform"


lifts = [Lift(**each) for each in level["lifts"]]
screen, clock = pygame.display.set_mode(WINDOW), pygame.time.Clock()
while not any(event.type == pygame.QUIT for event in pygame.event.get()):
    keys = pygame.key.get_pressed()
    move = keys[pygame.K_RIGHT] - keys[pygame.K_LEFT]
    hero.control(move, keys[pygame.K_SPACE], climb=keys[pygame.K_UP] - keys[pygame.K_DOWN])
    for _ in range(2):
        for lift in lifts:
            lift.steer()
        space.step(STEP)
    has_fallen = hero.body.position.y > len(cells) * TILE
    if has_fallen or any(name_of(hit.shape) == "hazard" for hit in space.shape_query(hero.shape)):
        hero.teleport(start)
    for kind, place in [each for each in things if each[1].get_distance(hero.body.position) < TILE]:
        if kind == "gem":
            things.remove((kind, place))
        start = place if kind == "checkpoint" else start
        won |= kind == "goal"

    screen.fill("#1b2138")
    corner = hero.body.position - WINDOW / 2
    for shape in space.bb_query(pymunk.BB(*corner, *corner + WINDOW), pymunk.ShapeFilter()):
        colour = "white" if shape is hero.shape else COLOURS.get(name_of(shape), "#3f7d6a")
        points = shape.get_vertices() if isinstance(shape, pymunk.Poly) else (shape.a, shape.b)
        points = [shape.body.local_to_world(point) - corner for point in points]
        pygame.draw.polygon(screen, colour, [*points, points[0]])
    for kind, place in things:
        if kind in THINGS:
            pygame.draw.circle(screen, THINGS[kind], place - corner, 14 if kind == "goal" else 7)
    gems = sum(kind == "gem" for kind, _ in things)
    pygame.display.set_caption(f"{level['name']}: {'you won' if won else f'{gems} gems to go'}")
    pygame.display.flip()
    clock.tick(60)
