"""Regions: start a flood at each cell that no flood has reached yet."""

from __future__ import annotations

from collections import defaultdict, deque
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gridwave.grid import Grid
from gridwave.grid.cells import Cell
from gridwave.reference.moves import landings, neighbours


def label_bfs(grid: Grid, values: NDArray[Any] | None = None) -> list[Any]:
    """Number the regions of open cells from 1, keeping different `values` apart. The flood takes its oldest cell."""
    return _label(grid, values, deque.popleft)


def label_dfs(grid: Grid, values: NDArray[Any] | None = None) -> list[Any]:
    """The same labels. The flood takes its newest cell next, from a stack, so nothing recurses."""
    return _label(grid, values, deque.pop)


def _label(grid: Grid, values: NDArray[Any] | None, take: Callable[[deque[Cell]], Cell]) -> list[Any]:
    cells = [cell for cell in np.ndindex(grid.shape) if grid.passable[cell]]
    joined = defaultdict(list)  # a one-way move joins as a two-way one does
    for here in cells:
        for there, _ in neighbours(grid, here):
            if values is None or values[here] == values[there]:
                joined[here].append(there)
                joined[there].append(here)
    labels, count = np.zeros(grid.shape, int), 0
    for first in cells:
        if not labels[first]:
            count += 1
            labels[first] = count
            frontier = deque([first])
            while frontier:
                for cell in joined[take(frontier)]:
                    if not labels[cell]:
                        labels[cell] = count
                        frontier.append(cell)
    return list(labels.tolist())


def measure(labels: ArrayLike, label: int) -> dict[str, Any]:
    """One region's area, box, centroid and perimeter, on a map or a volume that doesn't wrap."""
    cells = {cell for cell, value in np.ndenumerate(np.asarray(labels)) if value == label}
    by_axis = list(zip(*cells, strict=True))
    beside = [
        (*cell[:axis], cell[axis] + way, *cell[axis + 1 :])
        for cell in cells
        for axis in range(len(cell))
        for way in (-1, 1)
    ]
    return {
        "area": len(cells),
        "box": [min(places) for places in by_axis] + [max(places) + 1 for places in by_axis],
        "centroid": [sum(places) / len(cells) for places in by_axis],
        "perimeter": sum(cell not in cells for cell in beside),
    }


def count_islands(sea: Grid, cells: Iterable[Cell]) -> list[int]:
    """The number of islands after each cell becomes land, by union-find. `sea` is all open."""
    parent: dict[Cell, Cell] = {}

    def root(cell: Cell) -> Cell:
        while parent[cell] != cell:
            parent[cell] = parent[parent[cell]]
            cell = parent[cell]
        return cell

    counts = [0]
    for cell in cells:
        count = counts[-1] + (cell not in parent)
        parent.setdefault(cell, cell)
        for _, other in landings(sea, cell):
            if other in parent and root(other) != root(cell):
                parent[root(other)] = root(cell)
                count -= 1
        counts.append(count)
    return counts[1:]
