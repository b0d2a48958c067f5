"""Says why a search finds no path."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from typing import Any

from gridwave.errors import option
from gridwave.grid import Grid
from gridwave.grid.cells import CellArray, CellsLike, as_cells, listed
from gridwave.grid.grid import GridLike, data_of, grid_and_moves
from gridwave.grid.moves import MovesLike, changed, sides_needed
from gridwave.rules.protocol import Rule, RulesLike
from gridwave.rules.terrain import Keys, WallBreaks
from gridwave.runtime.memory import guarded
from gridwave.runtime.slices import Progress
from gridwave.search.paths.shortest import shortest_path
from gridwave.search.progress import combined_progress
from gridwave.search.states.rule_table import as_rule_list


@guarded
def why_no_path(
    grid: GridLike,
    start: CellsLike,
    goal: CellsLike | None,
    *,
    avoid: CellsLike | None = None,
    moves: MovesLike | None = None,
    rules: RulesLike = None,
    max_cost: float | None = None,
    method: str = "auto",
    weight: float = 1,
    trace: bool = False,
    progress: Progress | None = None,
) -> str | None:
    """A sentence that says why `shortest_path` finds nothing with these arguments. None if there is a path.

    To learn whether `max_cost` or the rule for corners is the cause, it searches again. `trace` changes nothing.

    >>> why_no_path([[True, False, True]], (0, 0), (0, 2))
    'The goal (0, 2) is cut off from the start (0, 0).'
    """
    grid, moves = grid_and_moves(grid, moves)
    starts, rules = as_cells(start, grid.shape, "start"), as_rule_list(rules)
    goals = None if goal is None else as_cells(goal, grid.shape, "goal")
    search: dict[str, Any] = {"moves": moves, "avoid": None if avoid is None else as_cells(avoid, grid.shape, "avoid")}
    with combined_progress(progress, math.prod(grid.shape)) as search["progress"]:
        if shortest_path(grid, starts, goals, rules=rules, max_cost=max_cost, method=method, weight=weight, **search):
            return None
        limits = [] if avoid is None else ["those cells avoided"]
        cause = reason(grid, starts, goals, rules, max_cost, limits=limits, **search)
    return f"{cause[0].upper()}{cause[1:]}."


def closed_end(end: str, cells: CellArray, fault: str = "is on a wall") -> str:
    return f"{_named(end, cells[:1])} {fault}" + f", and no other {end} is open" * (len(cells) > 1)


def reason(
    grid: Grid,
    starts: CellArray,
    goals: CellArray | None,
    rules: Sequence[Rule] = (),
    max_cost: float | None = None,
    *,
    why_closed: Callable[[str, CellArray], str] = closed_end,
    limits: Sequence[str] = (),
    hint: str = "",
    **search: Any,
) -> str:
    """Why there is no path, as a clause. `limits` name what closes ways that look open, and `hint` ends it."""
    data = data_of(grid)
    if max_cost is not None and (dearer := shortest_path(grid, starts, goals, rules=rules, **search)):
        return f"the cheapest costs {dearer.cost:.10g}, which is past the cost limit, {option('max_cost', max_cost)}"
    breaks_walls = any(isinstance(rule, WallBreaks) and rule.k for rule in rules)
    for end, cells in (("start", starts), ("goal", goals)):
        if cells is not None and not len(cells):
            return f"there is no {end}"
        if cells is not None and not data.are_open(cells).any() and not (breaks_walls and end == "goal"):
            return why_closed(end, cells)
    if data.heights and data.heights.max_slope < math.inf:
        limits = [*limits, option("max_slope", data.heights.max_slope)]
    sought = "some keys are" if collects_all(rules) else "every place where the rules would stop is"
    cut_off = sought if goals is None else f"{_named('goal', goals)} is"
    under = " under these rules" * bool(rules and goals is not None) + f", with {' and '.join(limits)}" * bool(limits)
    if corners := _corners_that_join(grid, starts, goals, rules, search):
        hint = f"; a diagonal move can't squeeze past a wall's corner, but it could with {option('corners', corners)}"
    return f"{cut_off} cut off from {_named('start', starts)}{under}{hint}"


def _corners_that_join(
    grid: Grid, starts: CellArray, goals: CellArray | None, rules: Sequence[Rule], search: dict[str, Any]
) -> str | None:
    """The strictest rule for corners under which there is a path."""
    moves, found = search.get("moves") or grid.moves, None
    for corners in ("allow", "one")[: sides_needed(moves)]:
        looser: dict[str, Any] = search | {"moves": changed(moves, corners=corners)}
        if not shortest_path(grid, starts, goals, rules=rules, **looser):
            break
        found = corners
    return found


def collects_all(rules: Sequence[Rule]) -> bool:
    return any(isinstance(rule, Keys) and rule.collect_all for rule in rules)


def _named(end: str, cells: CellArray) -> str:
    return f"the {end} {listed(cells)[0]}" if len(cells) == 1 else f"every {end}"
