"""The sums of weights along a field's routes."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridwave._kernels.core import Graph, LinkTrail
from gridwave._kernels.traffic import Accumulation
from gridwave.errors import InputError, RangeError, brief
from gridwave.grid.arrays import allocate, as_numbers
from gridwave.grid.cells import first_cell
from gridwave.runtime.slices import bands, run

_PURPOSE = "The traffic of this field"


def traffic(graph: Graph, marks: NDArray[np.uint8], links: LinkTrail | None, weights: Any) -> NDArray[Any]:
    """`marks` gives each cell's parent, and is 0 where unreached."""
    totals, are_ones = _own_weights(weights, marks)
    waiting = allocate(marks.shape, np.uint32 if links else np.uint8, _PURPOSE, 0)
    run(Accumulation(graph, marks, links, waiting, totals, are_ones), 3 * marks.size)
    return totals


def _own_weights(weights: Any, marks: NDArray[np.uint8]) -> tuple[NDArray[Any], bool]:
    """A new array of each cell's weight, and 0 where unreached, in a type that no sum can pass.

    And whether all weights are 1. The array is then left for the kernel to fill.
    """
    given, shape = as_numbers(weights), marks.shape
    if given.dtype.kind not in "biuf":
        raise InputError(f"weights must be a number, or an array of numbers; got {brief(weights)}.")
    if given.shape not in ((), shape):
        raise InputError(f"weights must be one number, or have the grid's shape, {shape}; got the shape {given.shape}.")
    are_floats = given.dtype.kind == "f"
    most = 0 if are_floats else max(int(given.max()), -int(given.min())) * math.prod(shape)
    own = allocate(shape, np.float64 if are_floats else np.int32 if most < 2**31 else np.int64, _PURPOSE)
    if given.ndim == 0 and given == 1:
        return own, True
    given, total = np.broadcast_to(given, shape), 0.0
    for rows in bands(shape):
        reached = marks[rows] != 0
        own[rows] = np.where(reached, given[rows], 0)
        if are_floats and not (is_finite := np.isfinite(own[rows])).all():
            cell = first_cell(~is_finite, rows.start)
            value = "NaN" if np.isnan(own[cell]) else own[cell]
            raise InputError(f"weights must be finite on every reached cell, and is {value} at {cell}.")
        if most >= 2**62:
            total += np.abs(given[rows].astype(np.float64)).sum(where=reached)
    if total >= 2**62:
        raise RangeError("The sum of weights is too large for whole numbers. Give them as floats.")
    return own, False
