"""Light and shadow, by a subtractive canvas. docs/lighting.md says how it works.

    lighting, sources = Lighting(world.terrain), LightSources(world)

and on each frame, once everything that can lie in the dark has been drawn:

    lighting.draw(surface, left, top, sources.in_view(view, blend), movers, tick)

`left` and `top` are the view's corner in whole world px, and `movers` the boxes that cast shadows
besides the terrain. Both objects follow the World's changes themselves, and where the level's
ambient is 1 neither does any work. Draw flames and sparks afterwards: they make their own light.
"""

from snagless_game.view.light.lighting import Lighting
from snagless_game.view.light.lights import Light
from snagless_game.view.light.sources import LightSources

__all__ = ["Light", "LightSources", "Lighting"]
