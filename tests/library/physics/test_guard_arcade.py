"""The guard inside Arcade's own physics engine, with Arcade's own handlers. It needs no window."""

import pytest

from snagless import guard

arcade = pytest.importorskip("arcade", exc_type=ImportError)


def sprite(width, height, x, y):
    made = arcade.SpriteSolidColor(width=width, height=height, color=(0, 0, 0))
    made.position = x, y
    return made


@pytest.mark.parametrize("handlers_come", ["before", "after", "with no guard"])
@pytest.mark.parametrize("pair", [("player", "wall"), ("wall", "player")])
def test_arcades_handlers_see_the_true_normal_and_can_turn_a_contact_down(pair, handlers_come):
    engine, normals, coins = arcade.PymunkPhysicsEngine(gravity=(0, -1400)), [], []
    player, coin = sprite(10, 14, 20, 48), sprite(8, 8, 200, 16)
    for x in range(0, 480, 16):
        engine.add_sprite(sprite(16, 16, x, 0), body_type=engine.STATIC, collision_type="wall")
    engine.add_sprite(coin, body_type=engine.STATIC, collision_type="coin")
    engine.add_sprite(player, friction=0, collision_type="player")
    body = engine.get_physics_object(player).body
    body.moment, body.velocity = engine.MOMENT_INF, (130, 0)

    def note(_a, _b, arbiter, _space, _data):
        normals.append(abs(arbiter.normal.y))
        return True

    def collect(*_):
        coins.append(coin)
        return False

    if handlers_come == "after":
        guard(engine.space, body)
    engine.add_collision_handler(*pair, begin_handler=note, pre_handler=note, post_handler=note)
    engine.add_collision_handler("player", "coin", begin_handler=collect)
    if handlers_come == "before":
        guard(engine.space, body)
    for _ in range(240):
        engine.step(1 / 120)
    if handlers_come == "with no guard":
        assert min(normals) == 0 and player.center_x < 200
    else:
        assert min(normals) == pytest.approx(1) and player.center_x == pytest.approx(280)
        assert coins == [coin] and engine.is_on_ground(player)
