"""The cost of each cell, and the few figures about them that choose a search's queue."""

import math
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from gridwave._kernels import core
from gridwave.errors import InputError, brief, option
from gridwave.grid import planes
from gridwave.grid.arrays import allocate, is_masked, is_real
from gridwave.grid.cache import Edit
from gridwave.grid.cells import CellArray, Shape, first_cell, stacked
from gridwave.pickling import Pickled
from gridwave.runtime.slices import bands


@dataclass(eq=False, repr=False)
class Costs(Pickled, pickled_as="Costs"):
    """`values` is float32 where that is exact, else float64, and is inf where a cell has no cost.

    A cell that an edit walls off keeps its cost here, ready for `without_walls`. `least` and `greatest`
    are of the open cells alone, so that equal maps are searched alike, however they came about.
    """

    values: NDArray[Any]
    charge: str
    least: float = math.inf
    greatest: float = 0.0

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
            raise InputError(
                f"A cost can't be negative, but cell {first_cell(band < 0, top)} costs {band[band < 0][0]:g}. "
                "If that value means a wall, name it as nodata or in walls."
            )
        self.least, self.greatest = min(self.least, abs(float(least))), max(self.greatest, float(greatest))
        return is_open

    def sample(self, plane: planes.Plane) -> NDArray[Any]:
        """The costs of up to a thousand open cells, evenly spread."""
        cells = _lattice(self.values.shape)
        return np.asarray(self.values[tuple(cells.T)][core.get_bits(plane, stacked(cells, self.values.shape))])

    def open_values(self, plane: planes.Plane) -> Iterator[NDArray[Any]]:
        for rows in bands(self.values.shape):
            yield self.values[rows][planes.unpack_band(plane, rows, self.values.shape)]

    def edited(self, plane: planes.Plane, edit: Edit) -> "Costs":
        """These costs, with the range that the open cells have after an edit."""
        if edit.is_temporary:
            return self  # the old range still covers every cost, which is all that a search needs
        copy = Costs(self.values, self.charge)
        if edit.cells is None:
            return copy.resurveyed(plane)
        changed = self.values[tuple(edit.cells.T)]
        if edit.opens:
            copy.least = min(self.least, abs(float(changed.min(initial=math.inf))))
            copy.greatest = max(self.greatest, float(changed.max(initial=0)))
            return copy
        lost = [extreme for extreme in (self.least, self.greatest) if extreme in changed]
        return self if all(extreme in self.sample(plane) for extreme in lost) else copy.resurveyed(plane)

    def resurveyed(self, plane: planes.Plane) -> "Costs":
        ranges = [(part.min(initial=math.inf), part.max(initial=0)) for part in self.open_values(plane)]
        self.least, self.greatest = abs(float(min(low for low, _ in ranges))), float(max(high for _, high in ranges))
        return self


@lru_cache(maxsize=8)
def _lattice(shape: Shape) -> CellArray:
    each_way = 31 if len(shape) == 2 else 10
    lines = tuple(slice(0, size, size // each_way + 1) for size in shape)
    return np.asarray(np.mgrid[lines].reshape(len(shape), -1).T, np.int64)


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
        core.pack_rows(costs.survey(values[rows], rows.start), plane, rows.start)
    return plane, costs


def read_costs(source: NDArray[Any], charge: str, nodata: float | None) -> tuple[planes.Plane, Costs]:
    if source.dtype.kind not in "iuf":
        hint = "Grid(...) takes booleans" if source.dtype == bool else "Grid.from_tiles takes characters"
        raise InputError(f"cost must hold numbers; got {source.dtype}. {hint}, and inf marks a wall.")
    check_nodata(nodata)

    def fill(rows: slice, out: NDArray[Any]) -> None:
        copy_values(source[rows], nodata, out)

    return build_costs(source.shape, storage_for(source.dtype), charge, fill)


def check_nodata(nodata: Any) -> None:
    if nodata is not None and not is_real(nodata):
        raise InputError(f"nodata must be a number; got {brief(nodata)}.")


def meant_nodata(values: Any, nodata: float, unpacked: Callable[[float], float]) -> float:
    """Among scaled values, `nodata` is one of them if any cell holds it, and otherwise the number as stored."""
    if (scaled := unpacked(nodata)) == nodata or not equals(values, nodata).any():
        return scaled
    if equals(values, scaled).any():
        stored = float(f"{(nodata - unpacked(0)) / (unpacked(1) - unpacked(0)):.6g}")
        raise InputError(
            f"{option('nodata', nodata)} could be a stored number, or a value after scaling. For the cells stored as "
            f"it, pass {option('nodata', scaled)}; for those that it is the value of, {option('nodata', stored)}."
        )
    return nodata


def copy_values(band: NDArray[Any], nodata: float | None, out: NDArray[Any]) -> None:
    """Copy numbers into floats, with inf for those that are masked or `nodata`."""
    out[...] = np.asarray(band)
    if nodata is not None:
        out[equals(np.asarray(band), nodata)] = math.inf
    if is_masked(band):
        out[np.ma.getmaskarray(band)] = math.inf


def storage_for(dtype: np.dtype[Any]) -> type[np.floating[Any]]:
    return np.float32 if np.can_cast(dtype, np.float32) else np.float64


def equals(values: NDArray[Any], number: Any) -> planes.Mask:
    """Compare in the array's own precision: as float64, a nodata value would miss its float32 cells."""
    if isinstance(number, int) and abs(number) > sys.float_info.max:
        return np.zeros(values.shape, bool)
    if values.dtype == bool and number not in (0, 1):  # NumPy would try to make an int64 of it
        return np.zeros(values.shape, bool)
    with np.errstate(over="ignore"):
        found: planes.Mask = values == (values.dtype.type(number) if values.dtype.kind == "f" else number)
    return found


def repriced(
    costs: Costs | None, plane: planes.Plane, shape: Shape, cells: CellArray, prices: NDArray[np.float64], charge: str
) -> Costs:
    """A copy with new prices for some cells. Where there were no costs, the other cells cost 1."""
    with np.errstate(over="ignore"):
        fits = bool((prices.astype(np.float32) == prices).all())
    dtype = np.float32 if fits and (costs is None or costs.values.dtype == np.float32) else np.float64
    copy = Costs(allocate(shape, dtype, "The costs of the edited map"), charge)
    for rows in bands(shape):
        copy.values[rows] = costs.values[rows] if costs else 1
    copy.values[tuple(cells.T)] = prices
    return copy.resurveyed(plane)
