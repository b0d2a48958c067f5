"""A question as calls of the library. The same calls are run for the page and printed for it, so the two agree."""

import math
from dataclasses import MISSING, dataclass, fields, is_dataclass
from typing import Any

import gridwave
from gridwave.errors import InputError
from gridwave.grid import Grid
from gridwave.grid.cells import Cell, as_cells, listed
from gridwave.grid.grid import data_of
from gridwave.playground.maps import Map
from gridwave.playground.painting import locks_of
from gridwave.playground.question import Question
from gridwave.rules import Keys


@dataclass(frozen=True)
class Call:
    """`name = gridwave.function(grid, *ends, **options)`"""

    name: str
    function: str
    ends: tuple[list[Cell], ...]
    options: dict[str, Any]

    def run(self, grid: Grid, **more: Any) -> Any:
        return getattr(gridwave, self.function)(grid, *self._ends, **self.options, **more)

    def __str__(self) -> str:
        return f"{self.name} = gw.{self.function}(grid{arguments(*self._ends, **self.options)})"

    @property
    def _ends(self) -> list[Cell | list[Cell]]:
        return [cells[0] if len(cells) == 1 else cells for cells in self.ends]


def calls_for(question: Question, opened: Map, grid: Grid) -> list[Call]:
    """One call, or two for methods side by side."""
    view = question.view
    if view == "regions":
        return [Call("regions", "label", (), {})]
    starts = _ends(grid, question.starts, opened.ends[0], "start")
    rules = [rule for rule in question.rules if not isinstance(rule, Keys) or locks_of(grid)]
    options: dict[str, Any] = {"rules": rules} if rules else {}
    if view != "path" and not data_of(grid).are_open(as_cells(starts, grid.shape)).any():
        raise InputError(f"The start {starts[0]} is on a wall. Drag it to an open cell.")
    if view in ("field", "catchments"):
        return [Call("field", "distance_field", (starts,), options)]
    if view == "view":
        radius = {} if question.radius is None else {"radius": question.radius}
        return [Call("mask", "field_of_view", (starts[:1],), radius)]
    ends = starts, _ends(grid, question.goals, opened.ends[1], "goal")
    if view == "chokepoints":
        return [Call("mask", "chokepoints", ends, {})]
    calls = []
    for name, method in zip(("path", "other"), question.methods, strict=False):
        named: dict[str, Any] = {} if method == "auto" else {"method": method}
        if question.weight != 1 and name == "path":
            named["weight"] = question.weight
        calls.append(Call(name, "shortest_path", ends, options | named))
    return calls


def arguments(*values: Any, **options: Any) -> str:
    """As they follow a call's first argument."""
    return "".join(
        f", {each}" for each in [*map(_literal, values), *(f"{k}={_literal(v)}" for k, v in options.items())]
    )


def _ends(grid: Grid, given: tuple[Cell, ...] | None, usual: Any, end: str) -> list[Cell]:
    if given == ():
        raise InputError(f"There is no {end}. Put one on the map.")
    return listed(as_cells(usual if given is None else list(given), grid.shape, end))


def _literal(value: Any) -> str:
    if isinstance(value, float) and not math.isfinite(value):
        return f"float('{value}')"
    if isinstance(value, list):
        return f"[{', '.join(map(_literal, value))}]"
    if isinstance(value, dict):
        return f"{{{', '.join(f'{_literal(key)}: {_literal(each)}' for key, each in value.items())}}}"
    if isinstance(value, gridwave.rules.Rule) and is_dataclass(value):
        parts = [(part, getattr(value, part.name)) for part in fields(value)]
        shown = [f"{part.name}={given!r}" for part, given in parts if part.default is MISSING or given != part.default]
        return f"gw.rules.{type(value).__name__}({', '.join(shown)})"
    return f"gw.{value!r}" if isinstance(value, gridwave.Moves) else repr(value)
