"""The ticks at which cells open and close, checked and packed for the kernel."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridwave._kernels.agents import FOREVER
from gridwave.agents.obstacles import LAST_TICK
from gridwave.errors import InputError, brief, option
from gridwave.grid.arrays import allocate, as_numbers
from gridwave.grid.data import GridData
from gridwave.runtime.slices import bands

NEVER = FOREVER + 1  # so that a cell which never closes has FOREVER as its last tick
_MOST_CYCLING_TICKS = 10_000


class Openings:
    """`opens` and `closes` each have a tick for every place, or are empty. A tick past the deadline is NEVER."""

    def __init__(self, opens: Any, closes: Any, data: GridData, deadline: int) -> None:
        self.last_change = 0
        self._given_closes = None if closes is None else _as_times(closes, "closes", data)
        self.opens = self._ticks(None if opens is None else _as_times(opens, "opens", data), data, deadline)
        self.closes = self._ticks(self._given_closes, data, deadline)

    def __bool__(self) -> bool:
        return len(self.opens) + len(self.closes) > 0

    def _ticks(self, times: NDArray[Any] | None, data: GridData, deadline: int) -> NDArray[np.int64]:
        if times is None:
            return np.empty(0, np.int64)
        ticks = allocate(data.shape, np.int64, "The table of opening times")
        for rows in bands(data.shape):
            band = np.ceil(np.maximum(times[rows], 0, dtype=np.float64))
            comes = data.open_band(rows) & (band <= deadline)
            ticks[rows] = np.where(comes, band, 0)
            self.last_change = max(self.last_change, int(ticks[rows].max()))
            ticks[rows][~comes] = NEVER
        return ticks.reshape(-1)

    def never_close(self, places: NDArray[np.int64]) -> NDArray[np.bool_]:
        """Which places never close, even after the deadline."""
        closes = self._given_closes
        return np.ones(len(places), bool) if closes is None else np.isposinf(closes.flat[places])

    def check_for_cycling_masks(self, depart: int) -> None:
        """Until the last change, every lap of the masks is new, and has to be searched."""
        if self.last_change - depart > _MOST_CYCLING_TICKS:
            raise InputError(
                f"With {option('repeat', True)}, opens and closes may be at most {_MOST_CYCLING_TICKS:,} ticks after "
                f"depart, since each lap of the masks is searched until then; one is {self.last_change:,}. "
                f"Depart later, or set {option('max_cost')} to leave the later ones out."
            )


def _as_times(value: Any, name: str, data: GridData) -> NDArray[Any]:
    times = as_numbers(value)
    need = f"{name} must be an array of ticks with the map's shape, {data.shape}"
    if times.shape != data.shape:
        raise InputError(f"{need}; got {f'the shape {times.shape}' if times.ndim else brief(value)}.")
    if times.dtype.kind not in "iuf":
        raise InputError(f"{need}; got values of type {times.dtype}.")
    for rows in bands(data.shape):
        band = times[rows].astype(np.float64)
        is_bad = data.open_band(rows) & ~((band <= LAST_TICK) | (band == np.inf))
        if is_bad.any():
            first, *rest = np.argwhere(is_bad)[0].tolist()
            cell = (rows.start + first, *rest)
            fault = "NaN" if np.isnan(times[cell]) else f"{times[cell]}, which is past 2**52,"
            raise InputError(f"{name} is {fault} at the open cell {cell}. Give a tick, or inf for never.")
    return times
