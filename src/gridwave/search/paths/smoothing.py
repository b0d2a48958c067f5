"""Turns a path of cells into a few waypoints, keeping to the rules that it was found under."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from gridwave._kernels.geometry import waypoints
from gridwave.errors import InputError
from gridwave.geometry.sight import graph_for_lines, refuse_lines
from gridwave.grid.arrays import TOLERANCE
from gridwave.grid.cells import CellArray, CellsLike, as_cells, no_cells
from gridwave.grid.data import GridData
from gridwave.grid.geo.frame import has_uneven_cells
from gridwave.grid.grid import GridLike, data_of, grid_and_moves
from gridwave.grid.moves import stagger, wrapped_steps
from gridwave.grid.nearest import spans
from gridwave.grid.tiles import name_of
from gridwave.rules import Conveyors, FewestTurns, Turns, WallBreaks
from gridwave.rules.terrain import ARROWS, Locks
from gridwave.runtime.memory import guarded
from gridwave.search.paths.result import Path
from gridwave.search.paths.terms import NO_TERMS, name_of_rule

# A shortcut breaks no wall, and a line through some of a path's cells never turns more, in all, than the path does.
_KEPT_BY_ANY_SHORTCUT = (WallBreaks, Turns, FewestTurns)
_ADVICE = "Follow the path cell by cell."


@guarded
def smooth(grid: GridLike, path: CellsLike) -> CellArray:
    """A few of a path's cells, its ends among them, to be joined by straight lines.

    On a shortcut, a traveller one cell in size overlaps no wall and no fence. Nor does it cost more than the stretch
    that it replaces, where a line costs its length in each cell times that cell's cost. Both ends of a link are kept.
    The lines keep to a `Path`'s moves, body and rules, and keep off the cells that it avoided. If straight
    lines can't, as under `Momentum` or a rule of your own, it is refused.

    >>> smooth([[True] * 3] * 2, [(0, 0), (0, 1), (0, 2), (1, 2)])
    array([[0, 0],
           [1, 2]])
    """
    if path is None:
        raise InputError("There is no path to smooth: got None.")
    found = path if isinstance(path, Path) else None
    grid, moves = grid_and_moves(grid, None if found is None else found.space.moves)
    data = data_of(grid)
    refuse_lines(data, "smooth")
    if any(stagger(moves)):
        raise InputError("smooth works on rectangular cells, and this path was found on hexes.")
    cells = as_cells(path if found is None else found.cells, data.shape, "path")
    if found is not None:
        _check_terms(found, data)
        if found.method == "exact":  # which bends only at the centres of cells, and can't be made shorter
            return found.points.astype(np.int64)
    if len(cells) < 3:
        return cells
    link_steps, kept_steps = () if found is None else found.link_steps, None
    if link_steps or data.links or any(moves.wrap):
        kept_steps = wrapped_steps(moves, data.shape if found is None else found.space.shape, cells)
        kept_steps[list(link_steps)] = True
        if data.links:
            kept_steps |= data.links.join(cells[:-1], cells[1:])
    terms = NO_TERMS if found is None else found.terms
    if terms.avoiding:
        data = data.avoiding(*terms.avoiding)
    if not terms.rules:
        return _waypoints(data, cells, kept_steps)
    legs = [
        _waypoints(shut, cells[first : last + 1], None if kept_steps is None else kept_steps[first:last])[1:]
        for shut, first, last in _legs(data, cells, terms.fitted_rules)
    ]
    return np.concatenate([cells[:1], *legs])


def _check_terms(path: Path, data: GridData) -> None:
    terms = path.terms
    if terms.has_traffic:
        raise InputError(
            "smooth can't take a timed path that keeps clear of others or of blocked cells, since a shortcut "
            f"changes when it passes them. {_ADVICE}"
        )
    if terms.body and terms.body != data.body:
        raise InputError("This path is for a body that this grid isn't inflated for. Pass the one it was found on.")
    if path.states is not None and not terms.rules:
        raise InputError("This path was found under rules, and its pickle doesn't say which. Find it again.")
    for rule in terms.fitted_rules:
        if type(rule) in (Locks, Conveyors):  # and not a subclass, which may answer otherwise
            if data.tiles is None:
                raise InputError("This path's rules read tiles, and this grid has none. Pass the one it was found on.")
        elif type(rule) not in _KEPT_BY_ANY_SHORTCUT:
            raise InputError(
                f"smooth can't keep to the rule {name_of_rule(rule)}, which judges each move: "
                f"a straight line isn't made of moves. {_ADVICE}"
            )


def _legs(data: GridData, cells: CellArray, rules: tuple[object, ...]) -> Iterator[tuple[GridData, int, int]]:
    """Splits a path at each key. Gives the map with conveyors and locked doors as walls, and the leg's two indices."""
    locks = [rule for rule in rules if type(rule) is Locks]
    arrows = list(ARROWS) if Conveyors in map(type, rules) else []
    if data.tiles is None or not (locks or arrows):
        yield data, 0, len(cells) - 1
        return
    keys, picked_up = {key for rule in locks for key in rule.keys}, dict[str, int]()
    for place, cell in enumerate(cells.tolist() if keys else ()):
        if (tile := name_of(data.tiles.at(*cell))) in keys:
            picked_up.setdefault(tile, place)
    never = len(cells)
    opens_at = [(door, picked_up.get(key, never)) for rule in locks for door, key in rule.doors.items()]
    opens_at += [(arrow, never) for arrow in arrows]
    barriers = [(data.tiles.find_all(tile), place) for tile, place in opens_at]
    for first, last in pairwise(sorted({0, *picked_up.values(), len(cells) - 1})):
        shut = np.concatenate([no_cells(data.shape), *(barrier for barrier, place in barriers if place > first)])
        yield data.with_cells(shut, is_open=False), first, last


def _waypoints(data: GridData, cells: CellArray, kept_steps: NDArray[np.bool_] | None) -> CellArray:
    frame = data.frame if data.frame and data.frame.measured else None

    def measure(start: int, end: int) -> float:
        return float(spans(frame, data.moves, cells[start, None], cells[end, None] - cells[start])[0])

    # With one cost and cells of one size, a straight line is never the dearer.
    may_cost_more = data.costs or has_uneven_cells(frame)
    lengths = spans(frame, data.moves, cells[:-1], np.diff(cells, axis=0)) if may_cost_more else None
    graph = graph_for_lines(data, priced=True)
    return waypoints(graph, data.shape[-2], cells, kept_steps, lengths, measure if frame else None, TOLERANCE)
