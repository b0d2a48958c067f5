"""The nodes that a search under rules reached, each with its parent."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridwave._kernels.core import FIRST_MOVE_MARK
from gridwave._kernels.states import lineage
from gridwave.grid.arrays import allocate
from gridwave.grid.cells import CellArray, unstacked
from gridwave.grid.space import Space
from gridwave.pickling import Pickled
from gridwave.runtime.slices import bands
from gridwave.search.fields.dtypes import too_many_steps
from gridwave.search.paths.result import Path
from gridwave.search.paths.terms import NO_TERMS, Terms


@dataclass(frozen=True, eq=False, repr=False)
class StateTree(Pickled, pickled_as="StateTree"):
    nodes: NDArray[Any]  # of NODE_FIELDS. Number 0 means no node.
    best: NDArray[np.uint32] | None  # in a field, each cell's best node among those whose state is done
    states: Sequence[Any]  # what each number stands for
    has_integer_costs: bool
    space: Space
    marks: NDArray[np.uint8] | None = None  # how each node was reached, as in _kernels/core/trail.pxd
    has_links: bool = False
    toward: bool = False  # the search ran backward, so a node's parent is its next step
    terms: Terms = NO_TERMS

    def gather(self, part: str, dtype: type, missing: float) -> NDArray[Any]:
        """One part of each cell's best node."""
        assert self.best is not None
        values = allocate(self.best.shape, dtype, "This field")
        for rows in bands(values.shape):
            values[rows] = self.nodes[part][self.best[rows]]
            values[rows][self.best[rows] == 0] = missing
        return values

    def cells_of(self, nodes: NDArray[Any]) -> CellArray:
        in_stack = np.column_stack([nodes["row"], nodes["col"]]).astype(np.int64)
        return unstacked(in_stack, self.space.shape)

    def path(self, end: int, method: str, explored: int) -> Path:
        numbers = lineage(self.nodes, end)
        by_link = np.zeros(0, bool) if self.marks is None else self.marks[numbers[1:]] == FIRST_MOVE_MARK - 1
        way = -1 if self.toward else 1
        line, cost = self.nodes[numbers[::way]], float(self.nodes[end]["cost"])
        if self.has_integer_costs and cost > 2**53:
            raise too_many_steps()
        path = Path(self.space, self.cells_of(line), int(cost) if self.has_integer_costs else cost, method, explored)
        path.states = [self.states[number] for number in line["state"].tolist()]
        path.link_steps = tuple(np.flatnonzero(by_link[::way]).tolist())
        path.terms = self.terms
        return path

    def _parts(self) -> dict[str, Any]:
        return dict(vars(self), states=list(self.states))  # without the rules, which may not pickle
