"""A field's routes, in the form that the page follows when a cell is clicked."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridwave._kernels.fields import step_cells
from gridwave.errors import InputError, RangeError
from gridwave.grid.cells import CellArray, cells_of
from gridwave.search.fields.predecessors import CellPredecessors
from gridwave.search.fields.result import Field


def steps_back(field: Field) -> tuple[list[Any], NDArray[Any] | None]:
    """Some offsets, and for each cell, which of them leads to the one before it. None if no one offset does."""
    try:
        steps = field._predecessors.steps_back(field.distance)
        if steps is not None:
            pairs, codes = np.unique(steps.view(np.int16), return_inverse=True)
            return pairs.view(np.int8).reshape(-1, 2).tolist(), codes.astype(np.uint8)
        cells = cells_of(np.ones(field.distance.shape, bool))
        offsets = (_parents(field, cells) - cells).astype(np.int32)
    except (InputError, RangeError):
        return [], None
    pairs, codes = np.unique(offsets.view(np.int64), return_inverse=True)
    return pairs.view(np.int32).reshape(-1, 2).tolist(), codes.astype(np.uint8 if len(pairs) <= 256 else np.int32)


def _parents(field: Field, cells: CellArray) -> CellArray:
    """As `Field.step`, but also against the direction of travel, since the page only traces routes."""
    routes = field._predecessors
    if not isinstance(routes, CellPredecessors):
        return field.step(cells)
    parents = cells.copy()
    step_cells(routes._query.compiled, *(routes._tree or routes._grow(field.distance, None)), parents)
    return parents
