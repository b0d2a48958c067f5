"""The table of move costs for a map whose projection gives each cell's moves their own lengths on the ground."""

import math
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from gridwave.errors import InputError, option
from gridwave.grid.arrays import allocate
from gridwave.grid.cache import Cached, kept
from gridwave.grid.data import GridData
from gridwave.grid.geo.frame import Frame, varies_by_cell
from gridwave.grid.geo.measuring import metres_per_unit, surface_of
from gridwave.grid.move_costs import MoveCosts, move_costs_of
from gridwave.grid.moves import Moves, goes_by_length, stagger
from gridwave.grid.slopes import slopes
from gridwave.runtime.slices import bands

_TABLES: Cached[dict[Moves, MoveCosts]] = Cached(kept)  # no edit changes a length or a height


def needs_table(frame: Frame | None, moves: Moves) -> bool:
    return varies_by_cell(frame) and goes_by_length(moves, True)


def check_ground_moves(moves: Moves) -> None:
    if any(moves.wrap) or any(stagger(moves)):
        raise InputError(
            f"This projection distorts each cell differently, so lengths can't be measured with {option('wrap')} "
            f"or on hexes. {_remedy()}"
        )


def ground_moves(data: GridData, moves: Moves) -> MoveCosts:
    """Each move's length, times its pace if there are heights. A move that leaves the globe is forbidden."""
    known = data.cache.value(_TABLES, dict)
    if moves not in known:
        check_ground_moves(moves)
        shape = (*data.shape, len(moves.offsets))
        table = allocate(shape, np.float64, "The table of this projection's lengths", None, _remedy())
        for rows, move, lengths in _lengths(data, moves):
            table[rows, :, move] = lengths
        if data.heights:
            _apply_pace(data, moves, table)
        known[moves] = move_costs_of(table, moves)
    return known[moves]


def _remedy() -> str:
    return f"Reproject the map, to UTM for instance, or pass {option('spacing')} for lengths in map units."


def _lengths(data: GridData, moves: Moves) -> Iterator[tuple[slice, int, NDArray[np.float64]]]:
    assert data.frame
    surface, cols = surface_of(data.frame), data.shape[1]
    up, across = np.minimum(np.abs(moves.offsets).max(axis=0), data.shape).tolist()
    for rows in bands(data.shape):
        height = rows.stop - rows.start
        points = surface.points(
            np.arange(rows.start - up, rows.stop + up)[:, None] + 0.5, np.arange(-across, cols + across) + 0.5
        )
        here = points[:, up : up + height, across : across + cols]
        for move, (down, right) in enumerate(moves.offsets):
            if abs(down) > up or abs(right) > across:  # it is longer than the map
                yield rows, move, np.array(math.inf)
            else:
                there = points[:, up + down : up + down + height, across + right : across + right + cols]
                yield rows, move, surface.between(here, there)


def _apply_pace(data: GridData, moves: Moves, table: NDArray[np.float64]) -> None:
    heights = data.heights
    assert heights
    pace = _NAMED_PACES[heights.pace] if isinstance(heights.pace, str) else heights.pace
    unit = metres_per_unit(data.frame) if isinstance(heights.pace, str) else 1
    for rows, move, rises in slopes(data, moves, np.ones((1, len(moves.offsets)))):
        lengths = table[rows, :, move] * unit
        with np.errstate(all="ignore"):
            table[rows, :, move] = lengths * heights.mean_paces(pace, rises.reshape(-1, *lengths.shape) / lengths)


def _tobler(slope: NDArray[np.float64]) -> NDArray[np.float64]:
    return 0.6 * np.exp(3.5 * np.abs(slope + 0.05))


def _naismith(slope: NDArray[np.float64]) -> NDArray[np.float64]:
    return np.asarray(0.72 + slope * np.select([slope >= 0, slope >= -0.2125], [6, 1.9998], -1.9998), np.float64)


_NAMED_PACES = {"tobler": _tobler, "naismith": _naismith}  # as in _kernels/core/pace.h
