"""The side-by-side screen: the same buttons, fed to one World for each cure."""

import pygame

from snagless.app.pace import Pace
from snagless.app.shell import SIZE, App, Screen
from snagless.formats.replay import Stretch
from snagless.level import Level
from snagless.sim.mode import PER_TILE, Mode
from snagless.sim.world import World
from snagless.tiles import Point
from snagless.view.scene import Scene

DEMONSTRATION = "gauntlet"


class Compare(Screen):
    def __init__(
        self,
        app: App,
        level: Level,
        strategy: str,
        *,
        start: Point | None = None,
        script: list[Stretch] | None = None,
    ) -> None:
        super().__init__(app)
        self.pace = Pace()
        modes = Mode(PER_TILE, False), Mode(strategy, False), Mode(strategy, True)
        self.scenes = [Scene(World(level, mode), (SIZE[0], SIZE[1] // 3)) for mode in modes]

    def on_action(self, action: str) -> None:
        if action in ("compare", "menu"):
            self.app.pop()

    def update(self, seconds: float) -> None:
        for _ in range(self.pace.advance(seconds)[0]):
            controls = self.app.devices.controls()
            for scene in self.scenes:
                scene.notice(scene.world.step(controls))
        for scene in self.scenes:
            scene.update(seconds, self.pace.blend)

    def draw(self, surface: pygame.Surface) -> None:
        for index, scene in enumerate(self.scenes):
            area = (0, index * scene.camera.size[1]), scene.camera.size
            scene.draw(surface.subsurface(area), self.pace.blend)
