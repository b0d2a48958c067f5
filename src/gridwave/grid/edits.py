"""The edits of which cells are open and what they cost. On an inflated grid, they name cells of its map."""

import math

import numpy as np
from numpy.typing import NDArray

from gridwave.errors import InputError
from gridwave.grid.cache import Edit
from gridwave.grid.cells import CellArray
from gridwave.grid.costs import Costs, repriced
from gridwave.grid.data import GridData


def with_closed_cells(data: GridData, cells: CellArray) -> GridData:
    if data.body is None:
        return data.with_cells(cells, is_open=False)
    bare = data.bare and data.bare.with_cells(cells, is_open=False)
    return data.with_cells(data.body.covering(cells), is_open=False, bare=bare)


def with_open_cells(data: GridData, cells: CellArray) -> GridData:
    """A cell that never had a cost is given 1."""
    if data.body:
        return _inflated_again(data, with_open_cells(_bare(data, "without_walls"), cells), cells)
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
    edited = _with_prices(data, cells, prices)
    if data.landmarks and _is_no_cheaper(edited.bare or edited, data.bare or data, cells):
        return edited.with_landmarks(data.landmarks)
    return edited


def _is_no_cheaper(after: GridData, before: GridData, cells: CellArray) -> bool:
    cells = cells[after.are_open(cells)]
    new, old = (data.costs.values[tuple(cells.T)] if data.costs else 1 for data in (after, before))
    return bool(before.are_open(cells).all() and np.all(new >= old))


def _with_prices(data: GridData, cells: CellArray, prices: NDArray[np.float64]) -> GridData:
    if data.body:
        return _inflated_again(data, _with_prices(_bare(data, "with_cost"), cells, prices), cells)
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


def _bare(data: GridData, job: str) -> GridData:
    if data.bare is None:
        raise InputError(f"{job} can't take an inflated grid that is centered, or closed outside. Edit the map first.")
    return data.bare


def _inflated_again(data: GridData, bare: GridData, cells: CellArray) -> GridData:
    """The inflated grid, once its map has become `bare` by a change to these cells."""
    body, costs = data.body, data.costs
    assert body
    assert data.bare
    windows = body.windows(cells)
    if windows is None:
        return data.edited(Edit(True, None), plane=body.room(bare.plane), costs=body.costs(bare.costs), bare=bare)
    positions = np.concatenate([cells[:0], *(window.positions for window in windows)])
    fits = np.concatenate([np.empty(0, bool), *(window.fits(bare.plane, data.shape) for window in windows)])
    if bare.costs and not (data.bare.costs and data.bare.costs.values is bare.costs.values):
        if body.sides:
            prices = np.concatenate([np.empty(0), *(window.prices(bare.costs) for window in windows)])
            costs = repriced(costs, data.plane, data.shape, positions, prices, bare.costs.charge)
        else:
            costs = Costs(bare.costs.values, bare.costs.charge).resurveyed(data.plane)
    was_open = data.are_open(positions)
    data = data.with_cells(positions[fits & ~was_open], is_open=True, costs=costs, bare=bare)
    return data.with_cells(positions[was_open & ~fits], is_open=False)
