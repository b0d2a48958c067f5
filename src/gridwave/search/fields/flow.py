"""Turns the marks that a search left into offsets."""

import numpy as np
from numpy.typing import NDArray

from gridwave._kernels.core import FIRST_MOVE_MARK
from gridwave.errors import RangeError
from gridwave.grid import Moves
from gridwave.grid.arrays import allocate
from gridwave.grid.moves import is_reversible, offsets_by_line, stagger
from gridwave.runtime.slices import bands


def offsets_of_marks(marks: NDArray[np.uint8], moves: Moves, reverse: bool) -> NDArray[np.int8]:
    """Each cell's offset to its parent. The search made these moves, or in a `reverse` graph, their opposites."""
    offsets = np.array(offsets_by_line(moves)) * (-1 if reverse and not is_reversible(moves) else 1)
    if np.abs(offsets).max() > 127:
        raise RangeError("flow holds int8 offsets, and one of these moves is longer than 127 cells.")
    by_rows, by_cols = stagger(moves)
    undo = np.zeros((2, 256, marks.ndim), np.int8)  # by the cell's line and its mark
    for line in (0, 1):
        for move, (down, right) in enumerate(offsets[0, :, -2:].tolist()):
            line_before = (line + down * by_rows + right * by_cols) % 2
            undo[line, FIRST_MOVE_MARK + move] = -offsets[line_before, move]
    flow = allocate((*marks.shape, marks.ndim), np.int8, "The flow")
    whole = np.dtype(np.int16 if marks.ndim == 2 else "V3")  # a cell's offset as one item
    items, table = flow.view(whole)[..., 0], undo.view(whole)[..., 0]
    for rows in bands(marks.shape):
        items[rows] = table[0].take(marks[rows])
        if by_rows or by_cols:
            odd = np.s_[rows.start | 1 : rows.stop : 2, :] if by_rows else np.s_[rows, 1::2]
            items[odd] = table[1].take(marks[odd])
    return flow
