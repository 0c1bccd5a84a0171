import pygame

from snagless_game.view.actors.particles import MAX_PARTICLES, Particles, Spray
from snagless_game.view.surfaces import blank

SPRAY = Spray(number=900, speed=300, life=1, colours=((255, 255, 255),) * 3, large=0.5)


def test_specks_are_bounded_and_die_out():
    particles = Particles()
    for _ in range(10):
        particles.emit(SPRAY, (0, 0))
    particles.update(0)
    assert len(particles) == MAX_PARTICLES
    particles.update(SPRAY.life + 0.01)
    assert len(particles) == 0


def test_specks_off_the_screen_do_not_wrap_onto_it():
    particles, surface = Particles(), blank((32, 32))
    particles.emit(SPRAY, (-10, -10))
    particles.draw(surface, 0, 0, glowing=False)
    assert not pygame.surfarray.array3d(surface).any()
    particles.draw(surface, -20, -20, glowing=False)
    assert pygame.surfarray.array3d(surface).any()
