"""The edits that change both which cells are open and what they cost."""

import math

import numpy as np
from numpy.typing import NDArray

from gridwave.errors import InputError
from gridwave.grid.cells import CellArray
from gridwave.grid.costs import repriced
from gridwave.grid.data import GridData


def with_open_cells(data: GridData, cells: CellArray) -> GridData:
    """A cell that never had a cost is given 1."""
    costs = data.costs
    if data.heights:
        data.heights.check_known(cells)
    if costs is not None:
        unpriced = cells[costs.values[tuple(cells.T)] == math.inf]
        if len(unpriced):
            costs = repriced(costs, data.plane, data.shape, unpriced, np.ones(1), costs.charge)
    return data.with_cells(cells, is_open=True, costs=costs)


def with_prices(data: GridData, cells: CellArray, prices: NDArray[np.float64]) -> GridData:
    """A price of inf or NaN closes its cell, and any other opens it. The last price given for a cell stands."""
    if (prices < 0).any():
        raise InputError(f"A cost can't be negative; got {prices.min(where=prices < 0, initial=0):g}.")
    places = np.ravel_multi_index(tuple(cells.T), data.shape)
    last = len(cells) - 1 - np.unique(places[::-1], return_index=True)[1]
    is_open = np.isfinite(prices[last])
    opened, closed = last[is_open], last[~is_open]
    if data.heights:
        data.heights.check_known(cells[opened])
    charge = data.costs.charge if data.costs else "mean" if data.heights else "enter"
    costs = repriced(data.costs, data.plane, data.shape, cells[opened], prices[opened], charge)
    return data.with_cells(cells[opened], is_open=True, costs=costs).with_cells(cells[closed], is_open=False)
