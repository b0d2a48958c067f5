"""What is in one traveller's way, checked and packed for the kernels. A place is a cell's flat index."""

import math
from collections.abc import Iterable, Mapping, Set
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridwave._kernels.agents import FOREVER
from gridwave.agents.result import Plan
from gridwave.errors import InputError, brief
from gridwave.grid import planes
from gridwave.grid.arrays import allocate, as_count
from gridwave.grid.cells import CellArray, Shape, as_cells, is_integer
from gridwave.runtime import memory
from gridwave.runtime.cached import cached_property
from gridwave.runtime.slices import bands
from gridwave.runtime.threads import stable_order
from gridwave.search.paths.result import Path, stops_of, without_waits

LAST_TICK = 2**52  # the queue's keys are floats, which must hold every tick
_BYTES_PER_STAY = 160  # with the copies that joining and sorting make


def as_tick(value: Any, name: str) -> int:
    tick = as_count(value, name)
    if tick > LAST_TICK:
        raise InputError(f"{name} must be at most 2**52; got {brief(value)}.")
    return tick


def places_of(cells: CellArray, shape: Shape) -> NDArray[np.int64]:
    return np.asarray(np.ravel_multi_index(tuple(cells.T), shape), np.int64)


def sorted_rows(table: NDArray[np.int64], by: list[int], kept: NDArray[np.bool_] | None = None) -> NDArray[np.int64]:
    """The rows, or those `kept`, in order of some columns. The first named counts most."""
    order = np.arange(len(table)) if kept is None else np.flatnonzero(kept)
    for column in reversed(by):
        order = order.take(stable_order(table[:, column].take(order)))
    rows = np.empty((len(order), table.shape[1]), np.int64)
    for part in bands(rows.shape):
        rows[part] = table.take(order[part], axis=0)
    return rows


class Masks:
    """The cells shut at each tick: a bit for each place, and a row of words for each mask."""

    def __init__(self, blocked: Any, shape: Shape, repeat: bool) -> None:
        masks = _as_masks(blocked, shape)
        cells = math.prod(shape)
        self.repeat = repeat and len(masks) > 0
        plane = planes.pack((len(masks), cells), lambda band: np.reshape(masks[band], (-1, cells)))
        self.words = plane[1:-1, 1:-1]

    def __len__(self) -> int:
        return len(self.words)

    @cached_property
    def ever_shut(self) -> NDArray[np.uint64]:
        """The union of the masks, as one row. With no masks, no rows."""
        return np.bitwise_or.reduce(self.words, keepdims=True) if len(self) > 1 else self.words

    def open_from(self, places: NDArray[np.int64]) -> NDArray[np.int64]:
        """The tick from which each place is never shut again, or FOREVER."""
        masks = self.ever_shut if self.repeat else self.words
        ticks = np.zeros(len(places), np.int64)
        for band in bands((len(masks), len(places))):
            is_shut = masks[band, places >> 6] >> (places & 63).astype(np.uint64) & np.uint64(1)
            ticks = np.where(is_shut.any(axis=0), band.stop - is_shut[::-1].argmax(axis=0), ticks)
        return np.where(ticks == len(masks), FOREVER, ticks) if len(masks) else ticks


def _as_masks(blocked: Any, shape: Shape) -> NDArray[np.bool_] | list[NDArray[np.bool_]]:
    """A list of masks stays a list, since joining its masks would copy them all."""
    if blocked is None:
        return []
    need = f"blocked must be a list or an array with a boolean mask of the map's shape, {shape}, for each tick"

    def as_array(value: Any) -> NDArray[Any]:
        try:
            return np.asarray(np.ma.filled(value, False))
        except (TypeError, ValueError):
            raise InputError(f"{need}; got {brief(value)}.") from None

    def checked(array: NDArray[Any], fits: bool) -> NDArray[np.bool_]:
        if not fits:
            raise InputError(f"{need}; got {f'the shape {array.shape}' if array.ndim else brief(array.item())}.")
        if array.dtype != bool:
            raise InputError(f"{need}; got values of type {array.dtype}. Compare them, as in blocked != 0.")
        return array

    if isinstance(blocked, list | tuple) and (not blocked or as_array(blocked[0]).ndim == len(shape)):
        return [checked(mask, mask.shape == shape) for mask in map(as_array, blocked)]
    masks = as_array(blocked)
    return checked(masks[None] if masks.shape == shape else masks, shape in (masks.shape, masks.shape[1:]))


def stays_of(others: Any, shape: Shape, depart: int) -> NDArray[np.int64]:
    """A row for each time that another traveller is at a place, from `depart` on, in order of place and tick.

    It holds the place, the first and last ticks there, and the place before, or -1.
    """
    if isinstance(others, Path):
        others = [others]
    elif isinstance(others, Plan):
        others = others.cells.swapaxes(0, 1)
    if not isinstance(others, Iterable) or isinstance(others, str | Mapping) or getattr(others, "ndim", 1) == 0:
        raise InputError(f"others must be a list of paths; got {brief(others)}.")
    parts = [_stays_on(path, shape, f"others[{index}]") for index, path in enumerate(others)]
    if not parts:
        return np.empty((0, 4), np.int64)
    memory.require(_BYTES_PER_STAY * sum(map(len, parts)), "The table of the others' moves", "Pass fewer others.")
    stays = np.concatenate(parts)
    return sorted_rows(stays, by=[0, 1], kept=stays[:, 2] >= depart)


def _stays_on(path: Any, shape: Shape, name: str) -> NDArray[np.int64]:
    if isinstance(path, Path):
        cells, arrivals = stops_of(path)
        cells = _as_route(cells, shape, name)
    else:
        cells, arrivals = without_waits(_as_route(path, shape, name))
    stays = allocate((len(arrivals), 4), np.int64, f"The moves of {name}")
    stays[:, 0] = places_of(cells, shape)
    stays[:, 1] = arrivals + (as_tick(path.depart, f"{name}.depart") if isinstance(path, Path) else 0)
    stays[:-1, 2] = stays[1:, 1] - 1
    stays[1:, 3] = stays[:-1, 0]
    stays[0, 1], stays[-1, 2], stays[0, 3] = 0, FOREVER, -1
    return stays


def _as_route(path: Any, shape: Shape, name: str) -> CellArray:
    need = f"{name} must be a path, with a cell for each tick"
    if isinstance(path, np.ndarray):
        is_ordered = path.ndim > 0 and path.dtype != bool
    else:
        is_ordered = isinstance(path, Iterable) and not isinstance(path, Set | Mapping)
        path = list(path) if is_ordered else path
    if not is_ordered or len(path) == 0:
        raise InputError(f"{need}; got {brief(path)}.")
    if is_integer(path[0]):
        raise InputError(
            f"{need}; got one cell, {brief(tuple(path))}. "
            "Pass one path as others=[path], and a traveller who stands still as others=[[cell]]."
        )
    return as_cells(path, shape, name)
