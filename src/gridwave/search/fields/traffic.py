"""The weights that `Field.accumulate` sums."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridwave.errors import InputError, RangeError, brief
from gridwave.grid.arrays import allocate, as_numbers
from gridwave.grid.cells import Shape, first_cell
from gridwave.grid.planes import Mask
from gridwave.runtime.slices import bands


def own_weights(weights: Any, shape: Shape, reached_in: Callable[[slice], Mask]) -> NDArray[Any]:
    """A new array of each cell's weight, and 0 where unreached: int64 for whole numbers, and else float64."""
    given = as_numbers(weights)
    if given.dtype.kind not in "biuf":
        raise InputError(f"weights must be a number, or an array of numbers; got {brief(weights)}.")
    if given.shape not in ((), shape):
        raise InputError(f"weights must be one number, or have the grid's shape, {shape}; got the shape {given.shape}.")
    are_floats = given.dtype.kind == "f"
    own = allocate(shape, np.float64 if are_floats else np.int64, "The traffic of this field", 0)
    may_overflow = not are_floats and max(int(given.max()), -int(given.min())) * own.size >= 2**62
    given, total = np.broadcast_to(given, shape), 0.0
    for rows in bands(shape):
        reached = reached_in(rows)
        np.copyto(own[rows], given[rows], "unsafe", reached)
        if are_floats and not (is_finite := np.isfinite(own[rows])).all():
            cell = first_cell(~is_finite, rows.start)
            value = "NaN" if np.isnan(own[cell]) else own[cell]
            raise InputError(f"weights must be finite on every reached cell, and is {value} at {cell}.")
        if may_overflow:
            total += np.abs(given[rows].astype(np.float64)).sum(where=reached)
    if total >= 2**62:
        raise RangeError("The sum of weights is too large for whole numbers. Give them as floats.")
    return own
