"""Routes that are as good as their worst cell or step."""

from __future__ import annotations

import heapq
import math
from collections.abc import Iterable
from itertools import count
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridwave.grid import Grid
from gridwave.grid.cells import Cell
from gridwave.reference.moves import neighbours, refuse_any_direction


def priority_flood(
    grid: Grid, sources: Iterable[Cell], values: NDArray[Any] | None = None
) -> tuple[NDArray[np.float64], NDArray[np.int32]]:
    """Each cell's least score, and the index of the source whose flood takes it. Equals go in the order met."""
    refuse_any_direction(grid)
    levels, nearest = np.full(grid.shape, math.inf), np.full(grid.shape, -1, np.int32)
    shore: list[tuple[float, int, Cell]] = []
    turns = count()

    def offer(cell: Cell, level: float, step: float, source: int) -> None:
        level = max(level, step if values is None else float(values[cell]))
        if level < levels[cell]:
            levels[cell], nearest[cell] = level, source
            heapq.heappush(shore, (level, next(turns), cell))

    for index, source in enumerate(sources):
        offer(source, -math.inf, 0, index)
    while shore:
        level, _, cell = heapq.heappop(shore)
        if level == levels[cell]:
            for there, cost in neighbours(grid, cell):
                offer(there, level, cost, nearest[cell])
    return levels, nearest
