"""The length and the slope of each move on a map, and the table of move costs that a user's pace makes of them."""

import math
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from gridwave.errors import InputError, option
from gridwave.grid.arrays import allocate
from gridwave.grid.cache import Cached, kept
from gridwave.grid.data import GridData
from gridwave.grid.geo.frame import Frame
from gridwave.grid.move_costs import MoveCosts, move_costs_of
from gridwave.grid.moves import Moves, Offset, axes_of, displacements, goes_by_length, offsets_by_line, slides, stagger
from gridwave.grid.nearest import span, spans
from gridwave.runtime.slices import bands

_PACED: Cached[dict[Moves, MoveCosts]] = Cached(kept)  # no edit changes a height


def move_lengths(moves: Moves, frame: Frame | None, rows: int) -> NDArray[np.float64]:
    """A column for each move. There is one row, or where they differ, one for each row of the map."""
    is_measured = frame is not None and frame.measured
    if not goes_by_length(moves, is_measured) or (any(stagger(moves)) and not is_measured):
        return np.ones((1, len(moves.offsets)))
    if axes_of(moves) == 3:
        return spans(frame, moves, np.zeros((1, 3), np.int64), np.array(moves.offsets))[None]
    even, odd = (_lengths_from(moves, frame, rows, line) for line in (0, 1))
    if not np.allclose(even, odd, rtol=1e-9, atol=0):
        raise InputError(
            "Hexes have no single length in this frame. Reproject the map, or count steps alone, with "
            f"{option('metric', 'steps')}, no heights and no path.length."
        )
    return np.ascontiguousarray(even)


def slopes(
    data: GridData, moves: Moves, lengths: NDArray[np.float64]
) -> Iterator[tuple[slice, int, NDArray[np.float64]]]:
    """For each band and move, its slopes from each cell: NaN where it leaves the map, or meets a cell with no height.

    The first axis is for the move's equal parts: one, or the two halves of a knight's move that slides.
    """
    by_rows, by_cols = stagger(moves)
    for rows in bands(data.shape):
        for move, (even, odd) in enumerate(zip(*offsets_by_line(moves), strict=True)):
            rises = _rises(data, moves, rows, even)
            if odd != even:
                lines = np.arange(rows.start, rows.stop)[:, None] * by_rows + np.arange(data.shape[1]) * by_cols
                rises = np.where(lines % 2, _rises(data, moves, rows, odd), rises)
            parts = rises[None]
            if slides(moves) and max(map(abs, even)) == 2:
                parts = _halves(data, moves, rows, even, rises)
            yield rows, move, parts / (_column(lengths, rows, move) / len(parts))


def paced_moves(data: GridData, moves: Moves) -> MoveCosts:
    """Each move's length times a user's pace. Kernels can't call that, so it is asked about the whole map."""
    known, heights = data.cache.value(_PACED, dict), data.heights
    assert heights
    assert callable(heights.pace)
    if moves not in known:
        lengths = move_lengths(moves, data.frame, data.shape[0])
        remedy = "A named pace needs no such table."
        table = allocate((*data.shape, len(moves.offsets)), np.float64, "The table for this pace", math.inf, remedy)
        for rows, move, band in slopes(data, moves, lengths):
            paces = heights.mean_paces(heights.pace, band)
            with np.errstate(over="ignore"):
                table[rows, :, move] = _column(lengths, rows, move) * paces
        known[moves] = move_costs_of(table, moves)
    return known[moves]


def _lengths_from(moves: Moves, frame: Frame | None, rows: int, line: int) -> NDArray[np.float64]:
    down, right = np.transpose(displacements(moves, line))
    tails = np.arange(rows, dtype=float)[:, None]
    if moves.wrap[0]:  # a step is measured at its middle, so that around the edge it is as long as the step back
        tails = tails - (tails + 0.5 + down / 2) // rows * rows
    return np.atleast_2d(span(frame, moves, tails, down, right))


def _column(lengths: NDArray[np.float64], rows: slice, move: int) -> NDArray[np.float64]:
    return lengths[rows if len(lengths) > 1 else slice(None), move, None]


def _halves(
    data: GridData, moves: Moves, rows: slice, slide: Offset, rises: NDArray[np.float64]
) -> NDArray[np.float64]:
    """The rises to the middle of a slide and from it. The middle is at the mean height of the two cells crossed."""
    down, right = int(slide[0] / 2), int(slide[1] / 2)
    near, far = (_rises(data, moves, rows, each) for each in ((down, right), (slide[0] - down, slide[1] - right)))
    first = np.where(np.isnan(rises), math.nan, (near + far) / 2)
    return np.stack([first, rises - first])


def _rises(data: GridData, moves: Moves, rows: slice, offset: Offset) -> NDArray[np.float64]:
    assert data.heights
    heights, (down, right) = data.heights.values, offset
    there = np.arange(rows.start, rows.stop) + down
    rises: NDArray[np.float64] = np.roll(heights[there % len(heights)], -right, axis=1).astype(np.float64)
    rises -= heights[rows]
    if not moves.wrap[0]:
        rises[(there < 0) | (there >= len(heights))] = math.nan
    if not moves.wrap[1] and right:
        rises[:, np.s_[-right:] if right > 0 else np.s_[:-right]] = math.nan
    return rises
