"""The disc or block that a grid was inflated for. A position is the cell at a disc's centre, or a block's top left."""

import math
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gridwave._kernels import core
from gridwave.grid import planes
from gridwave.grid.arrays import allocate
from gridwave.grid.cells import CellArray, Shape, cells_of, stacked
from gridwave.grid.costs import Costs
from gridwave.grid.planes import Mask, Plane
from gridwave.grid.room import room_for_block, room_for_disc, spread_dearest
from gridwave.pickling import Pickled
from gridwave.runtime import memory
from gridwave.runtime.cached import cached_property
from gridwave.runtime.slices import Progress, bands

_CELLS_PER_CALL = 20_000  # starting to inflate a window takes as long as inflating this many cells
_LEAST_WINDOW = 64


@dataclass(frozen=True)
class Body(Pickled, pickled_as="Body"):
    """A block of so many `sides`; or if there are none, a disc of radius `reach` on cells of these `sizes`."""

    shape: Shape  # of the map
    wrap: tuple[bool, ...]
    edge: bool  # the outside counts as wall
    sides: Shape = ()
    reach: float = 0.0
    sizes: tuple[float, ...] = ()

    @cached_property
    def extents(self) -> list[tuple[int, int]]:
        """Along each axis, how many cells it covers before its position, and how many after."""
        if self.sides:
            return [(0, side - 1) for side in self.sides]
        spans = (int(min(self.reach / size + 0.5, most)) for size, most in zip(self.sizes, self.shape, strict=True))
        return [(span, span) for span in spans]

    @cached_property
    def box(self) -> Shape:
        return tuple(before + 1 + after for before, after in self.extents)

    @cached_property
    def _offsets(self) -> CellArray:
        """From its position to each cell that it covers."""
        memory.require(100 * math.prod(self.box), "The cells under so large a body")
        offsets: CellArray = cells_of(np.ones(self.box, bool)) - np.array(self.extents, np.int64)[:, 0]
        if self.sides:
            return offsets
        gaps = np.maximum(np.abs(offsets) - 0.5, 0) * self.sizes
        return offsets.compress((gaps**2).sum(axis=1) <= self.reach * self.reach, axis=0)

    def room(self, plane: Plane, progress: Progress | None = None) -> Plane:
        """The positions where it covers only open cells."""
        if self.sides:
            return room_for_block(plane, self.shape, self.sides, self.wrap, self.edge, progress)
        return room_for_disc(plane, self.shape, self.reach, self.sizes, self.wrap, self.edge, progress)

    def costs(self, costs: Costs | None) -> Costs | None:
        """What it pays at each position: for a block, the dearest cell under it. Their range is left to be found."""
        if costs is None or not self.sides:
            return costs and Costs(costs.values, costs.charge)
        values = allocate(self.shape, costs.values.dtype, "The costs of the inflated map")
        for rows in bands(self.shape):
            values[rows] = costs.values[rows]
        spread_dearest(values, self.sides, self.wrap)
        return Costs(values, costs.charge)

    def covering(self, cells: CellArray) -> CellArray:
        """The positions where it covers any of these cells. Some may be repeated."""
        if len(cells) * math.prod(self.box) <= math.prod(self.shape) // 4 + _CELLS_PER_CALL:
            return self._moved(cells, -self._offsets) if len(cells) else cells
        named = planes.of_cells(self.shape, cells)
        others = planes.pack(self.shape, lambda rows: ~planes.unpack_band(named, rows, self.shape))
        return cells_of(~planes.unpack(replace(self, edge=False).room(others), self.shape))

    def not_under(self, positions: CellArray, cells: CellArray) -> CellArray:
        """Those of `cells` that it covers from none of these positions."""
        covered = planes.empty_plane(self.shape)
        for part in bands((len(positions), self._offsets.size)):
            core.set_bits(covered, stacked(self._moved(positions[part], self._offsets), self.shape), True)
        return cells.compress(~core.get_bits(covered, stacked(cells, self.shape)), axis=0)

    def _moved(self, cells: CellArray, offsets: CellArray) -> CellArray:
        """Each cell at each offset, where that is on the map."""
        moved = (cells[:, None] + offsets).reshape(-1, len(self.shape))
        is_inside = np.ones(len(moved), bool)
        for places, length, wraps in zip(moved.T, self.shape, self.wrap, strict=True):
            if wraps:
                places %= length
            else:
                is_inside &= (places >= 0) & (places < length)
        return moved.compress(is_inside, axis=0)

    def windows(self, cells: CellArray) -> "list[Window] | None":
        """Parts of the map that hold every position where it covers these cells. None if the whole map is quicker."""
        side, total = max(_LEAST_WINDOW, 2 * max(self.box)), math.prod(self.shape)
        if len(cells) > total // 16:
            return None
        blocks = np.ravel_multi_index(tuple((cells // side).T), self.shape)
        found = []
        for block in np.unique(blocks):
            found.append(self._window(cells[blocks == block]))
            total -= math.prod(found[-1].body.shape) + _CELLS_PER_CALL
            if total < 0:
                return None
        return found

    def _window(self, cells: CellArray) -> "Window":
        lines, inner, wrap = [], [], []
        for places, (before, after), length, wraps in zip(cells.T, self.extents, self.shape, self.wrap, strict=True):
            first, last = int(places.min()) - after, int(places.max()) + before
            start, stop = first - before, last + after + 1
            if wraps and stop - start >= length:
                first, last, start, stop = 0, length, 0, length
            elif not wraps:
                start, stop = max(start, 0), min(stop, length)
            lines.append(np.arange(start, stop) % length)
            inner.append(slice(max(first - start, 0), last + 1 - start))
            wrap.append(wraps and stop - start == length)
        grid = np.stack(np.meshgrid(*lines, indexing="ij"), axis=-1)
        return Window(replace(self, shape=grid.shape[:-1], wrap=tuple(wrap)), grid, tuple(inner))


class Window(NamedTuple):
    """A part of a map that is inflated by itself. Only its `inner` part, away from the cut edges, comes out right."""

    body: Body  # on this part alone
    cells: NDArray[np.int64]  # for each of its cells, that of the map
    inner: tuple[slice, ...]

    @property
    def positions(self) -> CellArray:
        return self.cells[self.inner].reshape(-1, self.cells.shape[-1])

    def fits(self, plane: Plane, shape: Shape) -> Mask:
        """For each of `positions`, whether the body fits there on a map with these open cells."""
        is_open = core.get_bits(plane, stacked(self.cells.reshape(-1, len(shape)), shape)).reshape(self.body.shape)
        room = self.body.room(planes.pack(is_open.shape, is_open.__getitem__))
        return planes.unpack(room, is_open.shape)[self.inner].ravel()

    def prices(self, costs: Costs) -> NDArray[Any]:
        """For each of `positions`, what a block pays there."""
        values: NDArray[Any] = costs.values[tuple(np.moveaxis(self.cells, -1, 0))]
        spread_dearest(values, self.body.sides, self.body.wrap)
        return values[self.inner].ravel()
