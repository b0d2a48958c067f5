"""The unit of what a scene measures. One that isn't known is ""."""

from gridwave.render.scene import Scene
from gridwave.rules.terrain import Keys, WallBreaks
from gridwave.search.fields.result import query_of


def cost_unit(scene: Scene) -> str:
    """The unit of a scene's costs. There is none if rules may have charged for more than travel."""
    if scene.rules:
        plain = all(isinstance(rule, Keys) or (isinstance(rule, WallBreaks) and not rule.cost) for rule in scene.rules)
    else:
        plain = not ((scene.path and scene.path.states is not None) or (scene.field and query_of(scene.field) is None))
    return scene.space.cost_unit if plain else ""
