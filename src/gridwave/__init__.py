"""Exact, fast search on grids: shortest paths, distance fields, regions, and searches that carry state."""

from importlib import import_module
from typing import TYPE_CHECKING

from gridwave import old_pickles, rules
from gridwave.errors import GridwaveError
from gridwave.formats import load, parse, save
from gridwave.geometry.clearance import clearance
from gridwave.geometry.inflation import inflate
from gridwave.geometry.sight import visible
from gridwave.geometry.smoothing import smooth
from gridwave.grid import Frame, Grid, Moves
from gridwave.regions.flooding import flood
from gridwave.regions.islands import Islands
from gridwave.regions.labelling import enclosed, fill_holes, label
from gridwave.regions.regions import Regions
from gridwave.render import Picture, draw
from gridwave.search.batches import distance_matrix, shortest_paths
from gridwave.search.estimates import Estimate, estimate
from gridwave.search.fields.distance import distance_field, reachable
from gridwave.search.fields.result import Field
from gridwave.search.nearby import approach, corridor
from gridwave.search.paths.result import Path
from gridwave.search.paths.shortest import shortest_path

if TYPE_CHECKING:
    from gridwave import distributed as distributed
    from gridwave import reference as reference
    from gridwave.agents.fleets import plan_agents
    from gridwave.agents.plan import Plan
    from gridwave.agents.timed import timed_path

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

old_pickles.install()

if not TYPE_CHECKING:
    # These are imported when first used, since every command pays for what is imported here.
    _HOMES = {"Plan": "agents.plan", "plan_agents": "agents.fleets", "timed_path": "agents.timed"}

    def __getattr__(name: str) -> object:
        if name in ("distributed", "reference"):
            return import_module(f"gridwave.{name}")
        if name in _HOMES:
            return getattr(import_module(f"gridwave.{_HOMES[name]}"), name)
        raise AttributeError(f"module 'gridwave' has no attribute {name!r}")
