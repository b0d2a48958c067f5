"""Stand-ins for what pickles of format version 1 name in modules that are gone. pickling.py says which is for what.

Those pickles also name `grid.grid._restore`. They name Costs, Tiles, Moves, Frame, Regions, Islands, Picture, Scene,
Estimate and the rules where those still are, and set their attributes directly. Whichever of them moves or changes
needs a stand-in here.
"""

from typing import Any, NamedTuple

import numpy as np

from gridwave.grid.grid import Grid, data_of
from gridwave.search.fields.predecessors import CellPredecessors
from gridwave.search.fields.result import Field as Field
from gridwave.search.paths.result import Path
from gridwave.search.states.predecessors import StatePredecessors
from gridwave.search.states.tree import StateTree


def plain_routes(grid: Grid, *parts: Any) -> CellPredecessors:
    names = "moves", "sources", "indices", "initial", "limit", "toward"
    return CellPredecessors._from_parts({"data": data_of(grid), **dict(zip(names, parts, strict=True))})


class OldPath:
    def __new__(cls) -> Any:
        return Path(np.empty((0, 2), np.int64), 0, "", 0)  # which has every slot, for the pickle to fill its own


class Explored(NamedTuple):
    nodes: Any
    best: Any
    states: Any
    is_whole: Any
    frame: Any


class RuleRoutes(StatePredecessors):
    def __setstate__(self, state: dict[str, Explored]) -> None:
        self.__dict__.update(vars(StatePredecessors(StateTree(*state["_explored"]))))
