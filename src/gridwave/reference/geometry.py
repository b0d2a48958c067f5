"""Distance in a straight line."""

import math

from gridwave.grid import Grid


def clearance(grid: Grid) -> list[list[float]]:
    """Each cell's distance, in cells, to the nearest wall, found by measuring to them all."""
    rows, cols = grid.shape
    walls = list(zip(*(~grid.passable).nonzero(), strict=True))
    return [
        [min((math.dist((row, col), wall) for wall in walls), default=math.inf) for col in range(cols)]
        for row in range(rows)
    ]
