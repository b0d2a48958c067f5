"""Opens the pickles of format version 1, which name private modules that have since moved.

They also name Costs, Tiles, Moves, Frame, Regions, Islands, Picture, Scene, Estimate and the rules where those still
are, and set their attributes directly. Whichever of them moves or changes needs a stand-in here.
"""

import sys
from types import ModuleType
from typing import Any, NamedTuple

import numpy as np

from gridwave.grid.data import GridData
from gridwave.grid.grid import Grid, data_of, from_data
from gridwave.search.fields.predecessors import CellPredecessors
from gridwave.search.fields.result import Field
from gridwave.search.paths.result import Path
from gridwave.search.states.predecessors import StatePredecessors
from gridwave.search.states.tree import StateTree


def _grid(shape: Any, plane: Any, costs: Any, tiles: Any, moves: Any, frame: Any) -> Grid:
    return from_data(GridData(shape, plane, moves, frame, costs, tiles))


def _plain_routes(grid: Grid, *parts: Any) -> CellPredecessors:
    names = "moves", "sources", "indices", "initial", "limit", "toward"
    return CellPredecessors._from_parts({"data": data_of(grid), **dict(zip(names, parts, strict=True))})


class _Path:
    def __new__(cls) -> Any:
        return Path(np.empty((0, 2), np.int64), 0, "", 0)  # which has every slot, for the pickle to fill its own


class _Explored(NamedTuple):
    nodes: Any
    best: Any
    states: Any
    is_whole: Any
    frame: Any


class _RuleRoutes(StatePredecessors):
    def __setstate__(self, state: dict[str, _Explored]) -> None:
        self.__dict__.update(vars(StatePredecessors(StateTree(*state["_explored"]))))


_NAMES: dict[str, dict[str, object]] = {
    "grid.grid": {"_restore": _grid},
    "search.path": {"Path": _Path},
    "search.field": {"Field": Field},
    "search.routes": {"PlainRoutes": _plain_routes},
    "search.stateful": {"RuleRoutes": _RuleRoutes, "_Explored": _Explored},
}


def install() -> None:
    """Pickle looks in `sys.modules` once it has imported gridwave, so a module that is gone needs no file."""
    for name, members in _NAMES.items():
        module = sys.modules.setdefault(f"gridwave.{name}", ModuleType(f"gridwave.{name}"))
        vars(module).update(members)
