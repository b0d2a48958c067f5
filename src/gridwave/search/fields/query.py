"""A field to be filled, in the terms that its kernels work in."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridwave._kernels.core import Graph
from gridwave.grid.arrays import allocate
from gridwave.grid.cells import CellArray, stacked
from gridwave.runtime.slices import Progress, bands
from gridwave.runtime.threads import stable_order
from gridwave.search.choosing.features import Feature, Features
from gridwave.search.fields.sources import PackedSources, source_cells
from gridwave.search.graph import HEAP, NO_LIMIT, Queue, SearchGraph

_INT16, _INT32, _FLOAT32, _FLOAT64 = map(np.dtype, (np.int16, np.int32, np.float32, np.float64))
MOST_WIDENED_CELLS = 1 << 26


def float_kernel_dtype(dtype: np.dtype[Any], cells: int) -> np.dtype[Any]:
    """The quick kernels work in float64. A huge float32 field is there to save memory, so it takes the slow one."""
    return _FLOAT32 if dtype == _FLOAT32 and cells > MOST_WIDENED_CELLS else _FLOAT64


class FieldQuery:
    """Travel from (or `toward`) sources on open cells, each with a starting cost, up to a limit.

    Where it can, a kernel counts steps, and `scale` turns those into distances. `workers` is from `workers_for`.
    """

    def __init__(
        self,
        graph: SearchGraph,
        sources: CellArray | PackedSources,
        *,
        initial: NDArray[Any] | None = None,
        limit: float = NO_LIMIT,
        toward: bool = False,
        dtype: np.dtype[Any] | None = None,
        workers: int = 1,
        progress: Progress | None = None,
    ) -> None:
        self.graph = graph
        self.given_sources = sources
        self.initial = initial
        self.limit = limit
        self.toward = toward
        self.workers = workers
        self.progress = progress
        self.highest_start = 0 if initial is None else initial.max(initial=0).item()
        self.has_negative_start = initial is not None and bool(initial.min(initial=0) < 0)  # which is then a float
        self.has_initial = self.highest_start > 0 or self.has_negative_start

        has_integer_costs = graph.has_integer_costs and (initial is None or initial.dtype.kind == "i")
        starts_are_steps = self.highest_start < 2**30 if has_integer_costs else not self.has_initial
        self.counts_steps = graph.counts_steps and starts_are_steps
        self.scale = graph.least_step if self.counts_steps else 1
        self.kernel_limit = graph.steps_within(limit) if self.counts_steps else limit
        self.dtype: np.dtype[Any] = (_INT32 if has_integer_costs else _FLOAT64) if dtype is None else dtype
        self.exact_dtype: np.dtype[Any] = _INT32 if self.counts_steps else _FLOAT64
        self.kernel_dtype = self._kernel_dtype()

    def _kernel_dtype(self) -> np.dtype[Any]:
        if self.counts_steps:
            return _INT16 if self.dtype.kind == "i" and self.dtype.itemsize <= 2 and self.scale == 1 else _INT32
        return _FLOAT64 if self.graph.goes_any_way else float_kernel_dtype(self.dtype, self.graph.cells)

    def exactly(self) -> "FieldQuery":
        """The same field, in the type in which no distance is rounded."""
        options: dict[str, Any] = {"initial": self.initial, "limit": self.limit, "toward": self.toward}
        return FieldQuery(self.graph, self.given_sources, dtype=self.exact_dtype, **options)

    @property
    def sources(self) -> CellArray:
        return source_cells(self.given_sources)

    @property
    def features(self) -> Features:
        features = set(self.graph.features)
        if self.graph.counts_steps and not self.counts_steps:  # the starting costs aren't whole steps
            features ^= {Feature.EVEN_STEPS, Feature.VARIED_STEPS}
        if self.has_initial:
            features.add(Feature.INITIAL)
        if self.kernel_dtype != self.exact_dtype:
            features.add(Feature.INT16 if self.counts_steps else Feature.FLOAT32)
        if self.limit != NO_LIMIT:
            features.add(Feature.STEP_LIMIT if self.counts_steps else Feature.COST_LIMIT)
        return frozenset(features)

    @property
    def limits_sums(self) -> bool:
        """Whether there is a limit, and it takes more than a count of moves to keep to it."""
        has_odd_links = Feature.FREE_LINKS in self.graph.features or Feature.PRICED_LINKS in self.graph.features
        return self.limit != NO_LIMIT and (has_odd_links or not self.counts_steps)

    @property
    def compiled(self) -> Graph:
        return self.view(reverse=self.toward)

    def view(self, *, reverse: bool) -> Graph:
        """The kernels' view of the graph, in the units of the exact distances."""
        if self.counts_steps == self.graph.counts_steps:
            return self.graph.backward if reverse else self.graph.forward
        return self.graph.compiled(counting=False, reverse=reverse)

    @property
    def queue(self) -> Queue:
        queue = self.graph.step_queue if self.counts_steps else self.graph.queue
        has_buckets_for_them = self.highest_start <= (0 if queue.is_lattice else queue.bucket_width * 2**40)
        return queue if has_buckets_for_them and not self.has_negative_start else HEAP

    def seeds(self, dtype: type, limit: float) -> NDArray[Any]:
        """(row, col, starting cost) in the stack, cheapest first."""
        if self.initial is None or not self.has_initial:
            return self.seeds_at_zero(dtype)
        order = stable_order(self.initial)[: np.count_nonzero(self.initial <= limit)]
        seeds = allocate((len(order), 3), dtype, "That many sources")
        for part in bands(seeds.shape):
            seeds[part, :2] = stacked(self.sources.take(order[part], axis=0), self.graph.shape)
            seeds[part, 2] = self.initial[order[part]]
        return seeds

    def seeds_at_zero(self, dtype: type) -> NDArray[Any]:
        seeds = allocate((len(self.sources), 3), dtype, "That many sources", 0)
        seeds[:, :2] = stacked(self.sources, self.graph.shape)
        return seeds
