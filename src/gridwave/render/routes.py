"""A field's routes, in the form that the page follows when a cell is clicked."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridwave.errors import InputError, RangeError
from gridwave.grid.cells import cells_of
from gridwave.search.fields.result import Field
from gridwave.search.states.predecessors import StatePredecessors


def parents_for_page(field: Field) -> tuple[list[Any], NDArray[Any] | None]:
    """Some offsets, and for each cell, which of them leads to the one before it. None if no one offset does."""
    try:
        steps = field._predecessors.parent_offsets(field.distance)
        if steps is not None:
            return _coded(steps)
        if isinstance(field._predecessors, StatePredecessors):  # a cell's parent may be in another state
            field._predecessors.check_direction("step", outward=False)
        cells = cells_of(np.ones(field.distance.shape, bool))
        parents = cells.copy()
        field._predecessors.move_to_parents(field.distance, parents)
        offsets = (parents - cells).astype(np.int32)
    except (InputError, RangeError):
        return [], None
    return _coded(offsets)


def _coded(offsets: NDArray[Any]) -> tuple[list[Any], NDArray[Any]]:
    offsets = offsets.reshape(-1, offsets.shape[-1])
    least = offsets.min(axis=0).astype(np.int64)
    box = tuple(offsets.max(axis=0) - least + 1)
    numbers, codes = np.unique(np.ravel_multi_index(tuple((offsets - least).T), box), return_inverse=True)
    distinct = np.column_stack(np.unravel_index(numbers, box)) + least
    return distinct.tolist(), codes.astype(np.uint8 if len(distinct) <= 256 else np.int32)
