"""Drawing the physics over the scene."""
