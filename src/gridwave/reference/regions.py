"""Regions: start a flood at each cell that no flood has reached yet."""

from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Sequence
from itertools import product
from typing import Any

from numpy.typing import NDArray

from gridwave.grid import Grid
from gridwave.grid.cells import Cell
from gridwave.grid.moves import FOUR
from gridwave.reference.moves import landings, neighbours


def label_bfs(grid: Grid, values: NDArray[Any] | None = None) -> list[list[int]]:
    """Number the regions of open cells from 1, keeping different `values` apart. The flood takes its oldest cell."""
    return _label(grid, values, deque.popleft)


def label_dfs(grid: Grid, values: NDArray[Any] | None = None) -> list[list[int]]:
    """The same labels. The flood takes its newest cell next, from a stack, so nothing recurses."""
    return _label(grid, values, deque.pop)


def _label(grid: Grid, values: NDArray[Any] | None, take: Callable[[deque[Cell]], Cell]) -> list[list[int]]:
    rows, cols = grid.shape
    cells = [cell for cell in product(range(rows), range(cols)) if grid.passable[cell]]
    joined = defaultdict(list)  # a one-way move joins as a two-way one does
    for here in cells:
        for there, _ in neighbours(grid, here):
            if values is None or values[here] == values[there]:
                joined[here].append(there)
                joined[there].append(here)
    labels, count = [[0] * cols for _ in range(rows)], 0
    for first_row, first_col in cells:
        if not labels[first_row][first_col]:
            count += 1
            labels[first_row][first_col] = count
            frontier = deque([(first_row, first_col)])
            while frontier:
                for row, col in joined[take(frontier)]:
                    if not labels[row][col]:
                        labels[row][col] = count
                        frontier.append((row, col))
    return labels


def measure(labels: Sequence[Sequence[int]], label: int) -> dict[str, Any]:
    """One region's area, box, centroid and perimeter, on a map that doesn't wrap."""
    cells = {(row, col) for row, line in enumerate(labels) for col, value in enumerate(line) if value == label}
    rows, cols = zip(*cells, strict=True)
    return {
        "area": len(cells),
        "box": [min(rows), min(cols), max(rows) + 1, max(cols) + 1],
        "centroid": [sum(rows) / len(cells), sum(cols) / len(cells)],
        "perimeter": sum((row + down, col + right) not in cells for row, col in cells for down, right in FOUR),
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
