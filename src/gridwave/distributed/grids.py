"""Grids in chunks. Each has lazy arrays of what its cells hold, and a way to make a `Grid` of any part of them."""

from __future__ import annotations

import os
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, TypeVar

import dask.array as da
import numpy as np
from numpy.typing import ArrayLike, NDArray

from gridwave.distributed.chunks import Box, as_chunked, corner_of, open_layer
from gridwave.errors import InputError, option
from gridwave.grid import Frame, Grid, Moves
from gridwave.grid.arrays import as_map
from gridwave.grid.costs import check_nodata, copy_values, storage_for
from gridwave.grid.geo.frame import fitted, frame_or_spacing, from_corner, has_uneven_cells, with_axes
from gridwave.grid.geo.xarrays import read_given, read_terrain
from gridwave.grid.grid import says_volume
from gridwave.grid.ground_moves import check_ground_moves, needs_table
from gridwave.grid.heights import Pace
from gridwave.grid.moves import (
    MovesLike,
    as_moves,
    changed,
    check_fit,
    goes_any_way,
    goes_by_length,
    moves_or_default,
    refusal_of_any,
    stagger,
)
from gridwave.grid.slopes import move_lengths
from gridwave.pickling import pickled_as
from gridwave.runtime.memory import guarded

_LONGEST_MOVE = 64  # the seams are as deep as the longest move


@pickled_as("ChunkedGrid")
@dataclass(frozen=True)
class ChunkedGrid:
    """Open cells and walls."""

    array: Any
    moves: Moves = Moves(4)  # noqa: RUF009 (it is immutable)
    frame: Frame | None = None

    def values(self) -> list[Any]:
        """Arrays with the same chunks, and with no mask or nodata left in them."""
        return [da.ma.filled(self.array, False)]

    def constructor(self) -> Callable[..., Grid]:
        """It takes a part of each of the `values`. It travels in tasks, so it holds none of them."""
        return Grid

    @property
    def depth(self) -> int:
        """How many lines a move may cross."""
        return int(np.abs(self.moves.offsets).max())

    def constructor_at(self, box: Box) -> Callable[..., Grid]:
        """For the part in this box, as a map of its own that doesn't wrap."""
        corner, moves = corner_of(box), changed(self.moves, wrap=False)
        if any(is_staggered and first % 2 for is_staggered, first in zip(stagger(moves), corner, strict=False)):
            kind = str(moves.kind)  # the part's first line is an odd one of the map's
            other = kind.replace("odd", "even") if "odd" in kind else kind.replace("even", "odd")
            moves = changed(moves, kind_or_offsets=other)
        frame = self.frame and with_axes(self.frame, ())  # which are of the whole map
        return partial(self.constructor(), moves=moves, frame=from_corner(frame, corner))


@pickled_as("CostGrid")
@dataclass(frozen=True)
class CostGrid(ChunkedGrid):
    charge: str = "enter"
    nodata: float | None = None

    def values(self) -> list[Any]:
        return [_floats(self.array, self.nodata)]

    def constructor(self) -> Callable[..., Grid]:
        return partial(Grid.from_cost, charge=self.charge)


@pickled_as("HeightGrid")
@dataclass(frozen=True)
class HeightGrid(ChunkedGrid):
    pace: Pace = "tobler"
    friction: Any = None
    max_slope: float | None = None
    nodata: float | None = None

    def values(self) -> list[Any]:
        friction = [] if self.friction is None else [_floats(self.friction, None)]
        return [_floats(self.array, self.nodata), *friction]

    def constructor(self) -> Callable[..., Grid]:
        return partial(_terrain, pace=self.pace, max_slope=self.max_slope)


_Grid = TypeVar("_Grid", bound=ChunkedGrid)


@guarded
def from_cost(
    array: Any,
    *,
    charge: str = "enter",
    nodata: float | None = None,
    moves: MovesLike | None = None,
    frame: Frame | None = None,
    spacing: ArrayLike | None = None,
) -> CostGrid:
    """A grid of costs in chunks, as `Grid.from_cost` is in memory."""
    check_nodata(nodata)
    moves = None if moves is None else as_moves(moves)
    is_volume = says_volume(moves, spacing)
    array, frame, nodata = read_given(_opened(array, is_volume), frame, spacing, nodata, says_volume=is_volume)
    array = _numbers(as_chunked(array), "Costs")
    return _built(CostGrid(array, charge=charge, nodata=nodata), moves, frame, spacing)


@guarded
def from_heights(
    heights: Any,
    *,
    pace: Pace = "tobler",
    friction: Any = None,
    max_slope: float | None = None,
    nodata: float | None = None,
    moves: MovesLike = "octile",
    frame: Frame | None = None,
    spacing: ArrayLike | None = None,
) -> HeightGrid:
    """A grid of terrain in chunks, as `Grid.from_heights` is in memory. `friction` may have other chunks."""
    check_nodata(nodata)
    (heights, frame, nodata), friction = read_terrain(_opened(heights), _opened(friction), frame, spacing, nodata, pace)
    array = _numbers(as_chunked(heights), "Heights")
    if array.ndim != 2:
        raise InputError(f"Heights must be 2-D, with rows and columns; got an array of shape {array.shape}.")
    if isinstance(friction, int | float | np.number):
        Grid.from_heights([[0]], friction=friction)  # to refuse a bad one now, and not in a worker
        friction = da.full(array.shape, friction, chunks=array.chunks)
    elif friction is not None:
        friction = _numbers(as_chunked(friction), "friction")
        if friction.shape != array.shape:
            raise InputError(f"friction must have the shape of the heights, {array.shape}; got {friction.shape}.")
        friction = friction.rechunk(array.chunks)
    grid = HeightGrid(array, pace=pace, friction=friction, max_slope=max_slope, nodata=nodata)
    return _built(grid, as_moves(moves), frame, spacing)


def as_chunked_grid(
    grid: Any, moves: MovesLike | None = None, frame: Frame | None = None, spacing: ArrayLike | None = None
) -> ChunkedGrid:
    """From booleans, or from a grid in chunks, whose own moves and frame stand unless others are given."""
    moves = None if moves is None else as_moves(moves)
    if isinstance(grid, ChunkedGrid):
        frame = grid.frame if frame is None and spacing is None else frame
        return _built(grid, grid.moves if moves is None else moves, frame, spacing)
    is_volume = says_volume(moves, spacing)
    values, frame, _ = read_given(_opened(grid, is_volume), frame, spacing, says_volume=is_volume)
    array = as_chunked(values)
    if array.dtype != bool:
        raise InputError(f"A grid must be booleans; got {array.dtype}. Compare first, or use distributed.from_cost.")
    return _built(ChunkedGrid(array), moves, frame, spacing)


def _opened(value: Any, is_volume: bool = False) -> Any:
    """A store's path stands for its DataArray, so that it is read as one would be."""
    if not isinstance(value, str | os.PathLike):
        return value
    layer = open_layer(value, says_volume=is_volume, needs_frame=False)
    return layer.as_data_array(as_chunked(layer))


def _built(grid: _Grid, moves: Moves | None, frame: Frame | None, spacing: ArrayLike | None) -> _Grid:
    """The grid with its moves and its frame. Bad options are refused now, and not in a worker."""
    shape = grid.array.shape
    as_map(np.broadcast_to(True, shape), "The grid", says_volume=says_volume(moves, spacing))
    moves, frame = moves_or_default(moves, shape), fitted(frame_or_spacing(frame, spacing, shape), shape)
    check_fit(moves, shape)
    if goes_any_way(moves):
        raise refusal_of_any("a map in chunks, on Dask")
    grid = replace(grid, moves=moves, frame=frame)
    if grid.depth > _LONGEST_MOVE:
        raise InputError(f"Over chunks, a move may span {_LONGEST_MOVE} cells at most; one spans {grid.depth:,}.")
    one_cell = [np.ones((1,) * len(shape), array.dtype) for array in grid.values()]
    grid.constructor_at((range(1),) * len(shape))(*one_cell)
    if needs_table(frame, moves):
        check_ground_moves(moves)
    elif has_uneven_cells(frame) and goes_by_length(moves, True):
        move_lengths(moves, frame, shape[0])  # which refuses a map that passes a pole
        if moves.wrap[0]:
            raise InputError(
                "Over chunks, a map whose rows differ in size can't wrap its rows, from north to south. "
                f"Wrap the columns alone, with {option('wrap', (False, True))}."
            )
    return grid


def _numbers(array: Any, name: str) -> Any:
    if array.dtype.kind not in "iuf":
        raise InputError(f"{name} must be numbers; got {array.dtype}.")
    return array


def _floats(array: Any, nodata: float | None) -> Any:
    """With inf for the cells that are masked or `nodata`."""
    return array.map_blocks(_block_of_floats, nodata, meta=np.empty((0,) * array.ndim, storage_for(array.dtype)))


def _block_of_floats(block: NDArray[Any], nodata: float | None) -> NDArray[Any]:
    floats = np.empty(block.shape, storage_for(block.dtype))
    copy_values(block, nodata, floats)
    return floats


def _terrain(heights: NDArray[Any], friction: NDArray[Any] | None = None, **options: Any) -> Grid:
    return Grid.from_heights(heights, friction=friction, **options)
