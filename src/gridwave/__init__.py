"""Exact, fast search on grids: shortest paths, distance fields, regions, and searches that carry state."""

from importlib import import_module
from typing import TYPE_CHECKING

from gridwave import pickling

if TYPE_CHECKING:
    from gridwave import distributed as distributed
    from gridwave import reference as reference
    from gridwave import rules
    from gridwave.agents.fleets import plan_agents
    from gridwave.agents.plan import Plan
    from gridwave.agents.timed import timed_path
    from gridwave.errors import GridwaveError
    from gridwave.formats.loading import load
    from gridwave.formats.saving import save
    from gridwave.formats.text import parse
    from gridwave.geometry.clearance import clearance
    from gridwave.geometry.inflation import inflate
    from gridwave.geometry.sight import visible
    from gridwave.geometry.smoothing import smooth
    from gridwave.grid import Frame, Grid, Moves
    from gridwave.regions.flooding import flood
    from gridwave.regions.islands import Islands
    from gridwave.regions.labelling import enclosed, fill_holes, label
    from gridwave.regions.regions import Regions
    from gridwave.render.picture import Picture, draw
    from gridwave.search.batches import distance_matrix, shortest_paths
    from gridwave.search.estimates import Estimate, estimate
    from gridwave.search.fields.distance import distance_field, reachable
    from gridwave.search.fields.result import Field
    from gridwave.search.nearby import approach, corridor
    from gridwave.search.paths.result import Path
    from gridwave.search.paths.shortest import shortest_path

__version__ = "0.1.0"

__all__ = [
    "Estimate",
    "Field",
    "Frame",
    "Grid",
    "GridwaveError",
    "Islands",
    "Moves",
    "Path",
    "Picture",
    "Plan",
    "Regions",
    "approach",
    "clearance",
    "corridor",
    "distance_field",
    "distance_matrix",
    "draw",
    "enclosed",
    "estimate",
    "fill_holes",
    "flood",
    "inflate",
    "label",
    "load",
    "parse",
    "plan_agents",
    "reachable",
    "rules",
    "save",
    "shortest_path",
    "shortest_paths",
    "smooth",
    "timed_path",
    "visible",
]

# Each name is imported when first used. So a command pays only for what it needs, and can report a failed import.
_NAMES_BY_MODULE = {
    "agents.fleets": ["plan_agents"],
    "agents.plan": ["Plan"],
    "agents.timed": ["timed_path"],
    "errors": ["GridwaveError"],
    "formats.loading": ["load"],
    "formats.saving": ["save"],
    "formats.text": ["parse"],
    "geometry.clearance": ["clearance"],
    "geometry.inflation": ["inflate"],
    "geometry.sight": ["visible"],
    "geometry.smoothing": ["smooth"],
    "grid": ["Frame", "Grid", "Moves"],
    "regions.flooding": ["flood"],
    "regions.islands": ["Islands"],
    "regions.labelling": ["enclosed", "fill_holes", "label"],
    "regions.regions": ["Regions"],
    "render.picture": ["Picture", "draw"],
    "search.batches": ["distance_matrix", "shortest_paths"],
    "search.estimates": ["Estimate", "estimate"],
    "search.fields.distance": ["distance_field", "reachable"],
    "search.fields.result": ["Field"],
    "search.nearby": ["approach", "corridor"],
    "search.paths.result": ["Path"],
    "search.paths.shortest": ["shortest_path"],
}
_SUBPACKAGES = ["distributed", "formats", "geometry", "grid", "reference", "regions", "render", "rules", "search"]

pickling.stand_in_for_old_modules()

if not TYPE_CHECKING:  # or a type checker would take any name for one of ours

    def __getattr__(name: str) -> object:
        if name in _SUBPACKAGES:
            return import_module(f"gridwave.{name}")
        for module, names in _NAMES_BY_MODULE.items():
            if name in names:
                return globals().setdefault(name, getattr(import_module(f"gridwave.{module}"), name))
        raise AttributeError(f"module 'gridwave' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})
