"""Traffic, found by walking every route."""

from __future__ import annotations

from collections.abc import Mapping

from gridwave.grid.cells import Cell


def accumulate(steps: Mapping[Cell, Cell], weights: Mapping[Cell, float]) -> dict[Cell, float]:
    """Each cell's sum of the weights that pass it. `steps` has each reached cell's next; a source is its own."""
    totals = {cell: weights[cell] for cell in steps}
    for start in steps:
        cell = start
        while steps[cell] != cell:
            cell = steps[cell]
            totals[cell] += weights[start]
    return totals
