"""Opens the pickles of format version 1, which name private modules that have since moved."""

import sys
from types import ModuleType

from gridwave.search.fields.predecessors import CellPredecessors
from gridwave.search.fields.result import Field
from gridwave.search.paths.result import Path
from gridwave.search.states.dijkstra import StatePredecessors, _Explored

_NAMES = {
    "search.path": {"Path": Path},
    "search.field": {"Field": Field},
    "search.routes": {"PlainRoutes": CellPredecessors},
    "search.stateful": {"RuleRoutes": StatePredecessors, "_Explored": _Explored},
}


def install() -> None:
    """Pickle looks in `sys.modules` once it has imported gridwave, so a module that is gone needs no file."""
    for name, members in _NAMES.items():
        module = sys.modules.setdefault(f"gridwave.{name}", ModuleType(f"gridwave.{name}"))
        vars(module).update(members)
