"""Where a result lies, and what its numbers measure. Every path, field, labelling and plan holds one."""

import math
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal, TypeAlias

import numpy as np
from numpy.typing import NDArray

from gridwave.errors import GridwaveError
from gridwave.grid.cells import CellArray, Shape
from gridwave.grid.data import GridData
from gridwave.grid.geo.frame import Frame, Spacing, input_axes, varies_by_cell
from gridwave.grid.geo.measuring import ground_lengths, metres_per_unit
from gridwave.grid.geo.units import metres_in
from gridwave.grid.moves import Moves, changed, goes_by_length, offsets_by_line, stagger
from gridwave.grid.nearest import spans
from gridwave.grid.slopes import move_lengths
from gridwave.pickling import Pickled

Quantity: TypeAlias = Literal["number", "length", "weighted length", "time"]

_UNITS_OF_MAPS = ("m", "km", "ft", "US ft")


@dataclass(frozen=True)
class Space(Pickled, pickled_as="Space"):
    """It holds no large array, so a result doesn't keep its grid alive. A unit that isn't known is ""."""

    shape: Shape
    moves: Moves
    frame: Frame | None = None  # which may be a Spacing
    stated_unit: str = ""  # of lengths, where the map's file gives it without a CRS
    quantity: Quantity = "number"  # what a cost is, before any rule adds to it

    @property
    def length_unit(self) -> str:
        if self.frame is None or not self.frame.measured:
            return ""
        if isinstance(self.frame, Spacing):
            return self.frame.unit
        if self.frame.crs is None:
            return "m" if any(axis.unit for axis in input_axes(self.frame)) else self.stated_unit
        try:
            size = metres_per_unit(self.frame)
        except GridwaveError:  # a CRS that can't be read here
            return ""
        return next((unit for unit in _UNITS_OF_MAPS if math.isclose(size, metres_in(unit) or 0, rel_tol=1e-7)), "")

    @property
    def cost_unit(self) -> str:
        unit = self.length_unit
        return {"number": "", "length": unit, "weighted length": unit and f"cost × {unit}", "time": "s"}[self.quantity]

    def length_of(self, tails: CellArray, heads: CellArray) -> float:
        """The true length of some steps, whatever the metric. Each is one move."""
        if self.frame and varies_by_cell(self.frame):
            return math.fsum(ground_lengths(self.frame, tails, heads))
        moves, steps = self.moves, heads - tails
        lengths = move_lengths(changed(moves, metric="length"), self.frame, self.shape[0])
        lines = (tails[:, :2] @ np.array(stagger(moves), np.int64)) % 2
        laps = np.where(moves.wrap, self.shape, 2**62)
        found = np.full(len(steps), np.inf)
        for move, offsets in enumerate(np.array(offsets_by_line(moves)).transpose(1, 0, 2)):
            is_this = ((steps - offsets[lines]) % laps == 0).all(axis=1)
            found[is_this] = np.minimum(found, lengths[tails[:, 0] if len(lengths) > 1 else 0, move])[is_this]
        return math.fsum(found)

    def length_of_line(self, points: NDArray[np.float64]) -> float:
        """The true length of straight lines from each point to the next."""
        return math.fsum(spans(self.frame, self.moves, points[:-1], np.diff(points, axis=0)))


_unplaced = lru_cache(maxsize=64)(Space)  # so that a query after an edit doesn't make one


def space_of(data: GridData, moves: Moves) -> Space:
    if data.frame is None:
        return _unplaced(data.shape, moves)
    return Space(data.shape, moves, data.frame, "m" if data.occupancy else "", _quantity(data, moves))


def _quantity(data: GridData, moves: Moves) -> Quantity:
    if not (data.frame and data.frame.measured and goes_by_length(moves, True)) or data.move_costs:
        return "number"
    if data.heights:
        return "time" if isinstance(data.heights.pace, str) else "number"
    return "weighted length" if data.costs and (data.costs.least, data.costs.greatest) != (1, 1) else "length"
