"""Grids in chunks. Each has lazy arrays of what its cells hold, and a way to make a `Grid` of any part of them."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, TypeVar

import dask.array as da
import numpy as np
from numpy.typing import ArrayLike, NDArray

from gridwave.distributed.chunks import Box, as_chunked, corner_of
from gridwave.errors import InputError
from gridwave.grid import Frame, Grid, Moves
from gridwave.grid.arrays import as_map
from gridwave.grid.costs import check_nodata, copy_values, storage_for, warn_of_lost_frame
from gridwave.grid.frame import fitted, frame_or_spacing, is_geographic
from gridwave.grid.grid import says_volume
from gridwave.grid.heights import Pace
from gridwave.grid.moves import MovesLike, as_moves, changed, check_fit, goes_by_length, moves_or_default, stagger
from gridwave.grid.slopes import move_lengths
from gridwave.runtime.memory import guarded

_LONGEST_MOVE = 64  # the seams are as deep as the longest move


@dataclass(frozen=True)
class ChunkedGrid:
    """Open cells and walls."""

    array: Any
    moves: Moves = Moves(4)  # noqa: RUF009 (it is immutable, and an older pickle has none of its own)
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
        return partial(self.constructor(), moves=moves, frame=_from_row(self.frame, corner[0]))


@dataclass(frozen=True)
class CostGrid(ChunkedGrid):
    charge: str = "enter"
    nodata: float | None = None

    def values(self) -> list[Any]:
        return [_floats(self.array, self.nodata)]

    def constructor(self) -> Callable[..., Grid]:
        return partial(Grid.from_cost, charge=self.charge)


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
    if frame is None and spacing is None:
        warn_of_lost_frame(array)
    moves = None if moves is None else as_moves(moves)
    array = _numbers(as_chunked(array, says_volume=says_volume(moves, spacing)), "Costs")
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
    if frame is None and spacing is None:
        warn_of_lost_frame(heights)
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
    array = as_chunked(grid, says_volume=says_volume(moves, spacing))
    if array.dtype != bool:
        raise InputError(f"A grid must be booleans; got {array.dtype}. Compare first, or use distributed.from_cost.")
    return _built(ChunkedGrid(array), moves, frame, spacing)


def _built(grid: _Grid, moves: Moves | None, frame: Frame | None, spacing: ArrayLike | None) -> _Grid:
    """The grid with its moves and its frame. Bad options are refused now, and not in a worker."""
    shape = grid.array.shape
    as_map(np.broadcast_to(True, shape), "The grid", says_volume=says_volume(moves, spacing))
    moves, frame = moves_or_default(moves, shape), fitted(frame_or_spacing(frame, spacing, shape), shape)
    check_fit(moves, shape)
    grid = replace(grid, moves=moves, frame=frame)
    if grid.depth > _LONGEST_MOVE:
        raise InputError(f"Over chunks, a move may span {_LONGEST_MOVE} cells at most; one spans {grid.depth:,}.")
    one_cell = [np.ones((1,) * len(shape), array.dtype) for array in grid.values()]
    grid.constructor_at((range(1),) * len(shape))(*one_cell)
    if _varies_by_row(frame) and goes_by_length(moves, True):
        move_lengths(moves, frame, shape[0])  # which refuses a map that passes a pole
        if moves.wrap[0]:
            raise InputError(
                "Over chunks, a map in degrees can't wrap its rows, from north to south. "
                "Wrap the columns alone, with --wrap cols (wrap=(False, True))."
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


def _varies_by_row(frame: Frame | None) -> bool:
    return frame is not None and frame.measured and is_geographic(frame)


def _from_row(frame: Frame | None, top: int) -> Frame | None:
    """A frame that gives the same lengths to a part which starts at this row."""
    if frame is None or not _varies_by_row(frame):
        return frame
    a, b, c, d, e, f = frame.transform
    return Frame._from_parts(frame._parts() | {"transform": (a, b, c + b * top, d, e, f + e * top)})
