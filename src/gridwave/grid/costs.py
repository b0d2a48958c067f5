"""The cost of each cell, and the few figures about them that choose a search's queue."""

import math
from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from gridwave._kernels import bits
from gridwave._kernels.slices import bands
from gridwave.errors import InputError, brief
from gridwave.grid import planes
from gridwave.grid.arrays import allocate, as_table, is_masked
from gridwave.grid.cells import CellArray, Shape


class Costs:
    """`values` is float32 where that is exact, else float64, and is inf where a cell has no cost.

    A cell that an edit walls off keeps its cost here, ready for `without_walls`.
    """

    def __init__(self, values: NDArray[Any], charge: str) -> None:
        self.values, self.charge = values, charge
        self.least, self.greatest = math.inf, 0.0

    def survey(self, band: NDArray[Any], top: int) -> planes.Mask:
        """Take in a band's range, turn its NaNs into walls, and return its open cells."""
        least, greatest = band.min(), band.max()
        if least >= 0 and greatest < math.inf:
            is_open = np.ones(band.shape, bool)
        else:
            band[np.isnan(band)] = math.inf
            is_open = band != math.inf
            least, greatest = band.min(), band.max(where=is_open, initial=0)
        if least < 0:
            row, col = np.argwhere(band < 0)[0]
            raise InputError(
                f"A cost can't be negative, but cell ({top + row}, {col}) costs {band[row, col]:g}. "
                "If that value means a wall, name it as nodata or in walls."
            )
        self.least, self.greatest = min(self.least, abs(float(least))), max(self.greatest, float(greatest))
        return is_open

    @cached_property
    def is_two_level(self) -> bool:
        """Whether every cell is free or costs `greatest`."""
        return not any(
            ((self.values[rows] > 0) & (self.values[rows] < self.greatest)).any() for rows in bands(self.values.shape)
        )

    @cached_property
    def typical(self) -> float:
        """About the mean cost, from a sample of the cells."""
        sample = self.values[:: len(self.values) // 31 + 1, :: self.values.shape[1] // 31 + 1]
        sample = sample[sample != math.inf]
        return float((sample / np.float64(sample.size)).sum()) if sample.size else self.greatest


def build_costs(
    shape: Shape, dtype: DTypeLike, charge: str, fill: Callable[[slice, NDArray[Any]], None]
) -> tuple[planes.Plane, Costs]:
    """The open cells and the costs, from a function that writes each band's costs."""
    if not isinstance(charge, str) or charge not in ("enter", "mean"):
        raise InputError(f'charge must be "enter" or "mean"; got {brief(charge)}.')
    values = allocate(shape, dtype, "The costs of this map", remedy="Costs given as float32 take half as much.")
    costs, plane = Costs(values, charge), planes.empty_plane(shape)
    for rows in bands(shape):
        fill(rows, values[rows])
        bits.pack_rows(costs.survey(values[rows], rows.start), plane, rows.start)
    return plane, costs


def read_costs(cost: Any, charge: str, nodata: float | None) -> tuple[planes.Plane, Costs]:
    source = as_table(cost, "cost")
    if source.dtype.kind not in "iuf":
        hint = "Grid(...) takes booleans" if source.dtype == bool else "Grid.from_tiles takes characters"
        raise InputError(f"cost must hold numbers; got {source.dtype}. {hint}, and inf marks a wall.")
    if nodata is not None and not isinstance(nodata, int | float | np.number):
        raise InputError(f"nodata must be a number; got {brief(nodata)}.")

    def fill(rows: slice, out: NDArray[Any]) -> None:
        band = source[rows]
        out[...] = np.asarray(band)
        if nodata is not None:
            out[equals(np.asarray(band), nodata)] = math.inf
        if is_masked(band):
            out[np.ma.getmaskarray(band)] = math.inf

    return build_costs((source.shape[0], source.shape[1]), storage_for(source.dtype), charge, fill)


def storage_for(dtype: np.dtype[Any]) -> type[np.floating[Any]]:
    return np.float32 if np.can_cast(dtype, np.float32) else np.float64


def equals(values: NDArray[Any], number: Any) -> planes.Mask:
    """Compare in the array's own precision: as float64, a nodata value would miss its float32 cells."""
    with np.errstate(over="ignore"):
        found: planes.Mask = values == (values.dtype.type(number) if values.dtype.kind == "f" else number)
    return found


def repriced(costs: Costs | None, shape: Shape, cells: CellArray, prices: NDArray[np.float64]) -> Costs:
    """A copy with new prices for some cells. Where there were no costs, the other cells cost 1."""
    with np.errstate(over="ignore"):
        fits = bool((prices.astype(np.float32) == prices).all())
    dtype = np.float32 if fits and (costs is None or costs.values.dtype == np.float32) else np.float64
    copy = Costs(allocate(shape, dtype, "The costs of the edited map"), costs.charge if costs else "enter")
    for rows in bands(shape):
        copy.values[rows] = costs.values[rows] if costs else 1
    copy.values[cells[:, 0], cells[:, 1]] = prices
    for rows in bands(shape):
        copy.survey(copy.values[rows], rows.start)
    return copy
