"""The nodes that a search under rules reached, each with its parent."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridwave._kernels.states import lineage
from gridwave.errors import RangeError
from gridwave.grid import Frame
from gridwave.grid.arrays import allocate
from gridwave.pickling import Pickled
from gridwave.runtime.slices import bands
from gridwave.search.paths.result import Path


@dataclass(frozen=True)
class StateTree(Pickled, pickled_as="StateTree"):
    nodes: NDArray[Any]  # of NODE_FIELDS. Number 0 means no node.
    best: NDArray[np.uint32] | None  # in a field, each cell's best node among those whose state is done
    states: Sequence[Any]  # what each number stands for
    has_integer_costs: bool
    frame: Frame | None

    def gather(self, part: str, dtype: type, missing: float) -> NDArray[Any]:
        """One part of each cell's best node."""
        assert self.best is not None
        values = allocate(self.best.shape, dtype, "This field")
        for rows in bands(values.shape):
            values[rows] = self.nodes[part][self.best[rows]]
            values[rows][self.best[rows] == 0] = missing
        return values

    def path(self, end: int, method: str, explored: int) -> Path:
        line = self.nodes[lineage(self.nodes, end)]
        cost = float(line["cost"][-1])
        if self.has_integer_costs and cost > 2**53:
            raise RangeError("The cost is past 2**53, and can't be counted exactly. Scale the costs down.")
        cells = np.column_stack([line["row"], line["col"]]).astype(np.int64)
        states = [self.states[number] for number in line["state"].tolist()]
        return Path(cells, int(cost) if self.has_integer_costs else cost, method, explored, self.frame, states)

    def _parts(self) -> dict[str, Any]:
        return dict(vars(self))
