"""A whole platformer. Arrows run and climb, Space jumps, and Down with Space drops through."""

import math

import pygame
import pymunk

from snagless import Character, Material, TileMap, make_one_way

TILE, STEP, GLYPHS = 32, 1 / 120, ".#/\\=H"
LEVEL = r"""
##############################
#............................#
#............................#
#.............o..............#
#.o.......................o..#
####H###..............###===##
#...H........................#
#...H.o........o.........===.#
#...H===..../####\...........#
#...H....../######\......===.#
#...H...../########\./#\..o..#
##############################"""
ROWS = LEVEL.split()
LEDGE, LADDER = Material(one_way=True), Material(ladder=True)
MATERIALS = {2: Material(slope=1), 3: Material(slope=-1), 4: LEDGE, 5: LADDER}  # by place in GLYPHS

space = pymunk.Space()
space.gravity = 0, 1000
tiles = TileMap(space, [[max(GLYPHS.find(g), 0) for g in row] for row in ROWS], TILE, MATERIALS)
gems = {(r, c) for r, row in enumerate(ROWS) for c, glyph in enumerate(row) if glyph == "o"}
lift = pymunk.Body(body_type=pymunk.Body.KINEMATIC)
lift.position = 9.5 * TILE, 5 * TILE + 4
space.add(lift, deck := pymunk.Poly.create_box(lift, (3 * TILE, 8)))
make_one_way(space, deck)
hero = Character(space, (7 * TILE, 10 * TILE), (20, 28))

screen = pygame.display.set_mode((len(ROWS[0]) * TILE, len(ROWS) * TILE))
clock, time, squash = pygame.time.Clock(), 0.0, 0.0
while not any(event.type == pygame.QUIT for event in pygame.event.get()):
    keys = pygame.key.get_pressed()
    move = keys[pygame.K_RIGHT] - keys[pygame.K_LEFT]
    hero.control(move, keys[pygame.K_SPACE], climb=keys[pygame.K_UP] - keys[pygame.K_DOWN])
    for _ in range(2):  # steps in each frame
        time += STEP
        lift.velocity = 5.5 * TILE * math.sin(time), 0
        space.step(STEP)
        squash = 0.92 * squash + hero.just_landed * hero.landing_speed / 70 - 7 * hero.just_jumped
    gems -= set(tiles.cells_in(hero.shape.bb))

    screen.fill("#1b2138")
    ground = [shape for shape in tiles.shapes if tiles.material_of(shape) not in (LEDGE, LADDER)]
    for colour, rise in ("#8fd694", 4), ("#35605a", 0):  # the grass shows above the earth
        for shape in ground:
            pygame.draw.polygon(screen, colour, [at - (0, rise) for at in shape.get_vertices()])
    for shape in {deck, *tiles.shapes}.difference(ground):
        left, top, right, bottom = shape.bb
        if shape.sensor:
            for y in range(int(top), int(bottom), 8):
                pygame.draw.rect(screen, "#8a7a5c", (left + 6, y, TILE - 12, 10), 2)
        else:
            pygame.draw.rect(screen, "#e0915a", (left, top, right - left, 8), border_radius=3)
    for x, y in (tiles.bb_of(cell).center() for cell in gems):
        pygame.draw.circle(screen, "#ffd866", (x, y + 3 * math.sin(4 * time + x)), 7)
    body = pygame.Rect(0, 0, round(20 + squash), round(28 - squash))
    body.midbottom = hero.body.position + (0.5, 14.5)
    pygame.draw.rect(screen, "#f4f1ff", body, border_radius=5)
    for eye in -5, 2:
        screen.fill("#1b2138", (body.centerx + eye + 3 * hero.facing, body.top + 7, 3, 6))
    pygame.display.set_caption(f"{len(gems)} gems to go" if gems else "You have them all!")
    pygame.display.flip()
    clock.tick(60)
