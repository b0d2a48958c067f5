"""Heights, and the pace at which their slopes are walked."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gridwave.errors import InputError, brief
from gridwave.grid import planes
from gridwave.grid.arrays import TOLERANCE, allocate, as_amount, as_numbers, as_table
from gridwave.grid.cells import CellArray, Shape
from gridwave.grid.costs import Costs, build_costs, check_nodata, copy_values, storage_for
from gridwave.pickling import Pickled
from gridwave.runtime.slices import bands

PaceFunction: TypeAlias = Callable[[NDArray[np.float64]], ArrayLike]
Pace: TypeAlias = str | PaceFunction

# The formulas are in _kernels/core/pace.h, which numbers them in this order.
PACES = ("tobler", "naismith")


@dataclass(frozen=True, eq=False, repr=False)
class Heights(Pickled, pickled_as="Heights"):
    values: NDArray[Any]  # float32 where that is exact, else float64; NaN where a cell has no height
    pace: Pace
    max_slope: float
    relief: float  # from the lowest cell to the highest

    @property
    def steepest_allowed(self) -> float:
        return self.max_slope * (1 + TOLERANCE)

    def mean_paces(self, pace: PaceFunction, slopes: NDArray[np.float64]) -> NDArray[np.float64]:
        """Each move's pace, from the slopes of its equal parts along the first axis. It is inf if any is too steep."""
        allowed, paces = np.abs(slopes) <= self.steepest_allowed, np.full(slopes.shape, math.inf)
        if allowed.any():
            paces[allowed] = _paces_at(pace, slopes[allowed])
        with np.errstate(over="ignore"):
            return np.asarray(paces.mean(axis=0))

    def check_known(self, cells: CellArray) -> None:
        unknown = np.isnan(self.values[cells[:, 0], cells[:, 1]])
        if unknown.any():
            raise InputError(f"Cell {tuple(cells[unknown.argmax()].tolist())} has no height, so it can't be opened.")


def read_heights(heights: Any, pace: Any, max_slope: Any, nodata: Any) -> tuple[planes.Plane, Heights]:
    """The cells that have a height, and the heights."""
    source = as_table(heights, "heights")
    if source.dtype.kind not in "iuf":
        raise InputError(f"heights must hold numbers; got {source.dtype}.")
    if not (callable(pace) or (isinstance(pace, str) and pace in PACES)):
        raise InputError(f'pace must be "tobler", "naismith" or a function of an array of slopes; got {brief(pace)}.')
    steepest = math.inf if max_slope is None else as_amount(max_slope, "max_slope")
    check_nodata(nodata)
    values = allocate(source.shape, storage_for(source.dtype), "The heights of this map")
    lowest, highest = math.inf, -math.inf
    for rows in bands(source.shape):
        band = values[rows]
        copy_values(source[rows], nodata, band)
        band[np.isinf(band)] = math.nan
        lowest = min(lowest, float(np.fmin.reduce(band, None, initial=math.inf)))
        highest = max(highest, float(np.fmax.reduce(band, None, initial=-math.inf)))
    plane = planes.pack(source.shape, lambda rows: ~np.isnan(values[rows]))
    return plane, Heights(values, pace, steepest, max(highest - lowest, 0))


def read_friction(friction: Any, heights: Heights, shape: Shape) -> tuple[planes.Plane, Costs]:
    """The open cells and their friction, from an array or one number."""
    is_number = isinstance(friction, int | float | np.number)
    source = np.broadcast_to(friction, shape) if is_number else as_table(friction, "friction")
    if source.shape != shape or source.dtype.kind not in "iuf":
        raise InputError(f"friction must be numbers in the shape of the heights, {shape}; got {brief(source)}.")

    def fill(rows: slice, out: NDArray[Any]) -> None:
        copy_values(source[rows], None, out)
        out[np.isnan(heights.values[rows])] = math.inf
        if (out < 0).any():
            row, col = np.argwhere(out < 0)[0]
            raise InputError(
                f"friction can't be negative, but at ({rows.start + row}, {col}) it is {out[row, col]:g}. "
                "For a wall, use inf or NaN."
            )

    return build_costs(shape, storage_for(source.dtype), "mean", fill)


def _paces_at(pace: PaceFunction, slopes: NDArray[np.float64]) -> NDArray[Any]:
    """What a user's function answers, checked."""
    with np.errstate(over="ignore"):
        answer = pace(slopes.copy())
    paces = as_numbers(answer)
    if paces.dtype.kind not in "iuf" or paces.shape not in ((), slopes.shape):
        raise InputError(f"pace must return a number for each of its {slopes.size} slopes; got {brief(answer)}.")
    paces = np.broadcast_to(paces, slopes.shape)
    if not (paces >= 0).all():
        at = (paces >= 0).argmin()
        raise InputError(
            f"A pace can't be negative or NaN, but pace returned {paces[at]:g} for a slope of {slopes[at]:g}. "
            "To forbid a step, return inf."
        )
    return paces
