"""A table of what each move from each cell costs."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridwave.errors import InputError, brief
from gridwave.grid.arrays import allocate, check_sides, is_masked
from gridwave.grid.cells import AXIS_NAMES, first_cell
from gridwave.grid.costs import copy_values, storage_for
from gridwave.grid.moves import Moves, MovesLike, Offsets, axes_of, moves_or_default, offsets_by_line
from gridwave.pickling import Pickled
from gridwave.runtime.slices import bands


@dataclass(frozen=True, eq=False, repr=False)
class MoveCosts(Pickled, pickled_as="MoveCosts"):
    values: NDArray[Any]  # by cell and move: float32 or float64, with inf where a move is forbidden
    offsets: tuple[Offsets, Offsets]  # the moves that it is for, from an even line and from an odd one
    least: NDArray[np.float64]  # for each move
    greatest: float  # of those that aren't forbidden

    def check_fit(self, moves: Moves) -> None:
        if offsets_by_line(moves) != self.offsets:
            raise InputError(
                f"This grid has move costs for its own {len(self.offsets[0])} moves, so it can't take {moves!r}."
            )


def read_move_costs(costs: Any, given: MovesLike | None) -> tuple[MoveCosts, Moves]:
    try:
        source = costs if is_masked(costs) else np.asarray(costs)
    except ValueError:
        raise InputError("costs must be rectangular, with the same number of moves for each cell.") from None
    moves = moves_or_default(given, source.shape[:-1])
    count, axes = len(moves.offsets), axes_of(moves)
    if source.ndim != axes + 1 or source.shape[-1] != count or not source.size or source.dtype.kind not in "iuf":
        raise InputError(
            f"costs must be numbers of shape ({', '.join(AXIS_NAMES[-axes:])}, {count}), one for each of the {count} "
            f"moves of {moves!r}; got {brief(source)}."
        )
    check_sides(source.shape[:-1])
    values = allocate(source.shape, storage_for(source.dtype), "These move costs")
    for rows in bands(values.shape):
        copy_values(source[rows], None, values[rows])
    return move_costs_of(values, moves), moves


def move_costs_of(values: NDArray[Any], moves: Moves) -> MoveCosts:
    """Takes over a table, and turns its NaNs into inf."""
    least, greatest = np.full(values.shape[-1], math.inf), 0.0
    for rows in bands(values.shape):
        band = values[rows]
        low, high = band.min(), band.max()
        if not (low >= 0 and high < math.inf):
            band[np.isnan(band)] = math.inf
            low, high = band.min(), band.max(where=band < math.inf, initial=0)
        if low < 0:
            *cell, move = first_cell(band < 0, rows.start)
            raise InputError(
                f"A cost can't be negative, but move {move} from cell {tuple(cell)} costs "
                f"{band[band < 0][0]:g}. inf forbids a move."
            )
        by_move = band.reshape(-1, *band.shape[-2:]).min(axis=0).min(axis=0)
        least, greatest = np.minimum(least, np.abs(by_move)), max(greatest, float(high))
    return MoveCosts(values, offsets_by_line(moves), np.minimum(least, greatest), greatest)
