"""Copies of a grid with other moves, or with marks. Readers and commands make these; `Grid` has the edits of users."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from gridwave.grid.arrays import frozen
from gridwave.grid.cells import CellArray, as_cells, distinct_rows
from gridwave.grid.grid import Grid, data_of, from_data
from gridwave.grid.moves import MovesLike, changed, moves_for


def with_moves(grid: Grid, moves: MovesLike | None, corners: Any = None, metric: Any = None, wrap: Any = None) -> Grid:
    """The grid with other moves. Whatever is None stays as it was."""
    moves = grid.moves if moves is None else moves_for(moves, grid.shape)
    moves = changed(moves, corners=corners, metric=metric, wrap=wrap)
    data_of(grid).check_moves(moves)
    return from_data(replace(data_of(grid), moves=moves))


def with_marks(grid: Grid, marks: Mapping[str, CellArray]) -> Grid:
    """The grid with named places. Each has its cells once, in row order, and one with no cell is left out."""
    given = {name: distinct_rows(as_cells(cells, grid.shape, "A mark's cell")) for name, cells in marks.items()}
    return from_data(replace(data_of(grid), marks={name: frozen(cells) for name, cells in given.items() if len(cells)}))
