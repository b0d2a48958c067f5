"""The memory that each kernel takes, part by part. The table of kernels names these functions."""

import math
from typing import Any, NamedTuple

import numpy as np

from gridwave.grid.cells import Shape, stack_shape
from gridwave.grid.moves import Moves, sides_needed
from gridwave.grid.planes import plane_shape

# A* can leave a whole area waiting, where BFS keeps only a front. Past this, it starts again as BFS.
ASTAR_BYTES = 24 << 20
MOST_MAZE_CELLS = 1 << 27  # that kernel takes a byte a cell


class Part(NamedTuple):
    name: str
    typical: float
    worst: float


class Sizes:
    """A job's figures. `dtype` is that of a field, and `kernel_dtype` the one in which it is worked out."""

    def __init__(
        self, shape: Shape, moves: Moves, states: int, dtype: np.dtype[Any], kernel_dtype: np.dtype[Any], fences: bool
    ) -> None:
        rows, cols = stack_shape(shape)
        self.shape = shape
        self.cells = rows * cols
        self.sides = sum(shape)  # about the longest straight path
        self.front = sum(self.cells // side for side in shape)  # about the most cells at one distance
        self.moves = len(moves.offsets)
        self.has_corner_rule = sides_needed(moves) > 0
        self.has_fences = fences
        self.states = states
        self.dtype = dtype
        self.kernel_dtype = kernel_dtype
        self.plane = 8 * plane_shape((rows, cols))[0] * plane_shape((rows, cols))[1]
        self.transposed_plane = 8 * plane_shape((cols, rows))[0] * plane_shape((cols, rows))[1]
        self.blocks = ((rows + 15) // 16) * ((cols + 15) // 16)
        self.bitboards = 64 * ((rows + 79) // 64) * ((cols + 79) // 64)


def exactly(name: str, size: float) -> Part:
    return Part(name, size, size)


def _queue(sizes: Sizes, entries_per_cell: float) -> Part:
    # A front is usually a line, or a sheet in a volume, but a branching maze can put a share of all its cells on it.
    return Part("queue", min(64 * sizes.front, 16 * sizes.cells), 16 * entries_per_cell * sizes.cells)


def _path(sizes: Sizes) -> Part:
    return Part("path", min(16 * sizes.sides, 16 * sizes.cells), 16 * sizes.cells)


def bitboard_path(sizes: Sizes) -> list[Part]:
    # Among scattered walls, a search sees an eighth of the map or less.
    boards = (96 if sizes.has_fences else 48) * sizes.bitboards
    return [Part("bitboards", boards / 8, boards + 96 * sizes.bitboards), _path(sizes)]


def brick_path(sizes: Sizes) -> list[Part]:
    pages = math.prod((side + 15) // 16 for side in sizes.shape)
    return [Part("bricks", 256 * pages, 2 * 2048 * pages + 24 * sizes.cells), _path(sizes)]


def step_path(sizes: Sizes) -> list[Part]:
    marks = sizes.blocks * (16 + 128 * (1 + (sizes.moves > 12)))
    return [Part("marks", marks, marks + 2 * min(ASTAR_BYTES, 2560 * sizes.blocks)), _queue(sizes, 1), _path(sizes)]


def jump_path(sizes: Sizes) -> list[Part]:
    points = Part("jump points", min(sizes.cells, 400 * sizes.sides), 1040 * sizes.blocks + 96 * sizes.cells)
    return [exactly("walls, transposed", sizes.transposed_plane), points, _path(sizes)]


def corner_path(sizes: Sizes) -> list[Part]:
    corners = Part("corners", min(4 * sizes.cells, 1600 * sizes.sides), 2 * 1040 * sizes.blocks + 48 * sizes.cells)
    return [corners, Part("cones", 96 * sizes.front, 128 * sizes.cells), _path(sizes)]


def cost_path(sizes: Sizes) -> list[Part]:
    return [Part("costs so far", 2576 * sizes.blocks, 2 * 2576 * sizes.blocks), _queue(sizes, 4), _path(sizes)]


def landmark_count(counts_steps: bool, is_symmetric: bool) -> int:
    """If memory allows. Fields of steps take longer to store than to fill, and signed bounds gain little past 12."""
    return 8 if counts_steps else 16 if is_symmetric else 12


def landmark_path(sizes: Sizes) -> list[Part]:
    pages = Part("costs so far", 3632 * sizes.blocks / 4, 2 * 3632 * sizes.blocks)
    return [pages, _queue(sizes, 4), _path(sizes)]


def _distances(sizes: Sizes) -> list[Part]:
    parts = [exactly("distances", sizes.dtype.itemsize * sizes.cells)]
    if sizes.dtype != sizes.kernel_dtype:
        size = sizes.kernel_dtype.itemsize * sizes.cells
        is_in_place = sizes.kernel_dtype.itemsize == sizes.dtype.itemsize
        parts.append(Part("distances, before conversion", 0 if is_in_place else size, size))
    return parts


def block_steps(sizes: Sizes) -> list[Part]:
    return [*_distances(sizes), Part("blocks", 176 * sizes.blocks, 176 * sizes.blocks + sizes.plane), _queue(sizes, 1)]


MOST_LAYERED_CELLS = 1 << 26  # a larger field is shared among threads, or is there to save memory


def layer_steps(sizes: Sizes) -> list[Part]:
    """With many sources, or in a maze, another kernel fills the field, and has a queue."""
    if sizes.cells > MOST_LAYERED_CELLS:
        return block_steps(sizes)
    words = math.prod((side + 30) // 8 for side in sizes.shape)
    size = (96 if sizes.has_fences else 64) * words
    return [*_distances(sizes), Part("words", size, size + 48 * words + 70_000), _queue(sizes, 1)]


def brick_steps(sizes: Sizes) -> list[Part]:
    bricks = math.prod((side + 11) // 4 for side in sizes.shape)
    front = Part("front", min(24 * sizes.front, 96 * bricks), 96 * bricks)
    return [*_distances(sizes), exactly("bricks", (48 if sizes.has_corner_rule else 16) * bricks), front]


def row_steps(sizes: Sizes) -> list[Part]:
    return [*_distances(sizes), exactly("sources", sizes.plane)]


def maze_steps(sizes: Sizes) -> list[Part]:
    return [*_distances(sizes), exactly("marks", min(sizes.cells, MOST_MAZE_CELLS)), _queue(sizes, 0.5)]


def queue_steps(sizes: Sizes) -> list[Part]:
    return [*_distances(sizes), exactly("marks", sizes.plane), _queue(sizes, 1)]


def cost_field(sizes: Sizes) -> list[Part]:
    return [*_distances(sizes), Part("marks", 0, sizes.plane), _queue(sizes, 4)]


def reach_by_runs(sizes: Sizes) -> list[Part]:
    chosen = Part("chosen regions", 0, 2 * sizes.cells + 4 * sizes.front)
    return [exactly("mask", sizes.cells), _runs(sizes), chosen]


def reach_by_queue(sizes: Sizes) -> list[Part]:
    return [exactly("mask", sizes.cells), exactly("marks", sizes.plane), _queue(sizes, 1)]


def _runs(sizes: Sizes) -> Part:
    return Part("runs", sizes.plane / 2 + 0.4 * sizes.cells, sizes.plane / 2 + 2 * sizes.cells + 2 * sizes.front)


def row_runs(sizes: Sizes) -> list[Part]:
    return [exactly("labels", 4 * sizes.cells), _runs(sizes)]


def offset_runs(sizes: Sizes) -> list[Part]:
    runs = Part("runs", 1.5 * sizes.plane + sizes.cells, 1.5 * sizes.plane + 4 * sizes.cells)
    return [exactly("labels", 4 * sizes.cells), runs]


def joined_edges(sizes: Sizes) -> list[Part]:
    return [exactly("labels", 4 * sizes.cells), exactly("runs", sizes.plane / 2 + 4 * sizes.cells)]


def state_path(sizes: Sizes) -> list[Part]:
    pairs = sizes.cells * sizes.states
    tables = min(200e6, (sizes.cells + 1e6) * sizes.states)
    return [Part("cells in each state", 48 * pairs, (80 + 16 * sizes.moves) * pairs + tables + 24 * sizes.cells)]


def state_field(sizes: Sizes) -> list[Part]:
    return [*state_path(sizes), Part("distances", 16 * sizes.cells, 20 * sizes.cells)]
