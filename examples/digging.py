"""A digging sandbox in pygame. Arrows run and jump; the left button digs, the right one builds.

Each outlined box is one collision shape. Watch them merge again as the ground changes.
"""

import math

import numpy as np
import pygame
import pymunk

import snagless

TILE, COLUMNS, ROWS, FPS = 20, 48, 27, 60
RUN_SPEED, JUMP_SPEED = 200, 440

rows, columns = np.indices((ROWS, COLUMNS))
hills = rows > 13 + 3 * np.sin(columns / 5)

space = pymunk.Space()
space.gravity = 0, 1400
tiles = snagless.TileMap(space, hills, TILE)


def steer(body, gravity, damping, dt):
    """Called inside the step, where a change of speed cannot carry the body into a wall."""
    keys, floors = pygame.key.get_pressed(), []
    body.each_arbiter(lambda arbiter: floors.append(arbiter.normal.y > 0.5))
    jumping = keys[pygame.K_UP] and any(floors)
    body.velocity = (
        RUN_SPEED * (keys[pygame.K_RIGHT] - keys[pygame.K_LEFT]),
        -JUMP_SPEED if jumping else body.velocity.y + gravity.y * dt,
    )


player = pymunk.Body(mass=1, moment=math.inf)
player.position = start = 24.5 * TILE, 5 * TILE
player.velocity_func = steer
box = pymunk.Poly.create_box(player, (14, 18))
space.add(player, box)
snagless.guard(space, player)


def rect(shape):
    left, top, right, bottom = shape.bb
    return pygame.Rect(left, top, right - left, bottom - top)


pygame.init()
screen, clock = pygame.display.set_mode((COLUMNS * TILE, ROWS * TILE)), pygame.time.Clock()
while not any(event.type == pygame.QUIT for event in pygame.event.get()):
    digging, _, building = pygame.mouse.get_pressed()
    if (digging or building) and (cell := tiles.cell_at(pygame.mouse.get_pos())):
        tiles[cell] = 0 if digging else 1
    for _ in range(2):
        space.step(1 / FPS / 2)
    if player.position.y > ROWS * TILE:
        player.position, player.velocity = start, (0, 0)

    screen.fill((24, 26, 40))
    for shape in tiles.shapes:
        pygame.draw.rect(screen, (92, 68, 52), rect(shape))
        pygame.draw.rect(screen, (196, 156, 104), rect(shape), width=1)
    pygame.draw.rect(screen, (240, 240, 250), rect(box))
    pygame.display.set_caption(f"{np.count_nonzero(tiles[:])} tiles in {len(tiles.shapes)} shapes")
    pygame.display.flip()
    clock.tick(FPS)
