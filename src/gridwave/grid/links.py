"""Links: single steps between any two cells, such as stairs, portals and ferries."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridwave._kernels.core import LinkTable
from gridwave.errors import InputError, brief
from gridwave.grid import planes
from gridwave.grid.arrays import as_numbers
from gridwave.grid.cells import CellArray, Shape, stacked
from gridwave.pickling import Pickled
from gridwave.runtime import memory
from gridwave.runtime.cached import cached_property


@dataclass(frozen=True, eq=False, repr=False)
class Links(Pickled, pickled_as="Links"):
    """Each leads from its tail to its head. A link that goes both ways is held as two."""

    shape: Shape
    tails: CellArray
    heads: CellArray
    costs: NDArray[np.float64]
    has_one_way: bool

    @cached_property
    def distinct_costs(self) -> list[float]:
        return list(np.unique(self.costs).tolist())

    @cached_property
    def has_integer_costs(self) -> bool:
        return bool((self.costs % 1 == 0).all() and self.costs.max() < 2**53)

    @cached_property
    def forward(self) -> LinkTable:
        return self._table(self.tails, self.heads)

    @cached_property
    def backward(self) -> LinkTable:
        return self._table(self.heads, self.tails)

    def join(self, tails: CellArray, heads: CellArray) -> planes.Mask:
        """Pair by pair, whether a link leads from one cell to the other."""
        known = set(map(tuple, np.hstack([self.tails, self.heads]).tolist()))
        return np.array([tuple(pair) in known for pair in np.hstack([tails, heads]).tolist()], bool)

    @cached_property
    def _most_at_one_cell(self) -> int:
        """Leaving it, or entering it: a search from both ends lists the edges of either kind in one buffer."""
        places = (np.ravel_multi_index(tuple(ends.T), self.shape) for ends in (self.tails, self.heads))
        return max(int(np.unique(each, return_counts=True)[1].max()) for each in places)

    def _table(self, tails: CellArray, heads: CellArray) -> LinkTable:
        places = np.ravel_multi_index(tuple(tails.T), self.shape)
        order = np.argsort(places, kind="stable")
        ends = stacked(heads[order], self.shape)
        return LinkTable(
            planes.of_cells(self.shape, tails), places[order], ends, self.costs[order], self._most_at_one_cell
        )


def with_more_links(
    links: Links | None, shape: Shape, a: CellArray, b: CellArray, cost: Any, one_way: bool
) -> Links | None:
    costs = as_numbers(cost)
    if costs.dtype.kind not in "iuf" or costs.shape not in ((), (len(a),)):
        raise InputError(f"cost must be a number, or one for each of {len(a)} links; got {brief(cost)}.")
    wrong = costs[~(np.isfinite(costs) & (costs >= 0))]
    if wrong.size:
        raise InputError(f"A link's cost must be finite and zero or more; got {wrong[0]:g}.")
    memory.require(400 * len(a), f"Adding {len(a):,} links")
    leads_on = (a != b).any(axis=1)
    a, b, costs = a[leads_on], b[leads_on], np.abs(np.broadcast_to(costs, len(leads_on))[leads_on], dtype=float)
    if not len(a):
        return links
    groups = [(links.tails, links.heads, links.costs)] if links else []
    groups += [(a, b, costs)] if one_way else [(a, b, costs), (b, a, costs)]
    tails, heads, costs = map(np.concatenate, zip(*groups, strict=True))
    return Links(shape, tails, heads, costs, one_way or bool(links and links.has_one_way))
