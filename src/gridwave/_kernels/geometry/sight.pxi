# Follows the straight line between two cells' centres.
#
# It goes from one crossing of a grid line to the next. Lengths are scaled so that every crossing falls on a whole
# number, so whether the line passes through a corner is decided exactly.

cimport numpy as cnp
from libc.math cimport INFINITY
from libc.stdint cimport int64_t
from libc.stdlib cimport llabs

from gridwave._kernels.core cimport (
    Graph, Terrain, cell_cost, data_of, in_c_order, is_fenced, is_set, length_of, run_signal_handlers,
)


cdef enum:
    LINES_PER_LOOK = 1 << 14  # for Ctrl-C


cdef double mean_cost(const Terrain* terrain, int64_t row, int64_t col, int64_t to_row, int64_t to_col) noexcept nogil:
    cdef int64_t rows = llabs(to_row - row), cols = llabs(to_col - col)
    cdef int64_t down = 1 if to_row > row else -1, right = 1 if to_col > col else -1
    # The line is 2 * tall * wide units long, so it crosses each grid line at a whole number of them.
    cdef int64_t tall = max(rows, 1), wide = max(cols, 1), length = 2 * tall * wide, at = 0, until
    cdef int64_t next_row = wide if rows else 2 * length, next_col = tall if cols else 2 * length
    cdef double total = 0
    while is_set(terrain.open, row, col):
        until = min(next_row, next_col, length)
        total += cell_cost(terrain, row, col) * (until - at)
        if until == length:
            return total / length
        # Through a corner, it touches the cells on both sides, and each of the four sides that meet there.
        if next_row == next_col and not (
            is_set(terrain.open, row + down, col) and is_set(terrain.open, row, col + right)
            and not is_fenced(terrain, row + down, col, 0, right) and not is_fenced(terrain, row, col + right, down, 0)
        ):
            break
        if next_row == until and is_fenced(terrain, row, col, down, 0):
            break
        if next_col == until and is_fenced(terrain, row, col, 0, right):
            break
        at = until
        if next_row == until:
            row, next_row = row + down, next_row + 2 * wide
        if next_col == until:
            col, next_col = col + right, next_col + 2 * tall
    return INFINITY


cdef double mean_cost_in_volume(
    const Terrain* terrain, int64_t rows, const int64_t* start, const int64_t* end
) noexcept nogil:
    cdef int64_t row = start[0] * rows + start[1], col = start[2]  # among the stacked layers
    # As above. The product is at most twice the number of the volume's cells, so it can't overflow.
    cdef int64_t length = 2, at = 0, until
    cdef int64_t ways[3]
    cdef int64_t periods[3]
    cdef int64_t crossings[3]
    cdef int axis, crossed, some
    cdef double total = 0
    for axis in range(3):
        length *= max(llabs(end[axis] - start[axis]), 1)
    for axis in range(3):
        ways[axis] = 1 if end[axis] > start[axis] else -1
        periods[axis] = length // llabs(end[axis] - start[axis]) if end[axis] != start[axis] else 4 * length
        crossings[axis] = periods[axis] // 2
    ways[0] *= rows
    if not is_set(terrain.open, row, col):
        return INFINITY
    while True:
        until = min(crossings[0], crossings[1], crossings[2], length)
        total += cell_cost(terrain, row, col) * (until - at)
        if until == length:
            return total / length
        crossed = (crossings[0] == until) | (crossings[1] == until) << 1 | (crossings[2] == until) << 2
        # Through an edge or a corner, it touches each cell that a step along some of those axes leads to.
        some = crossed
        while some:
            if not is_set(
                terrain.open, row + (some & 1) * ways[0] + (some >> 1 & 1) * ways[1], col + (some >> 2) * ways[2]
            ):
                return INFINITY
            some = (some - 1) & crossed
        row += (crossed & 1) * ways[0] + (crossed >> 1 & 1) * ways[1]
        col += (crossed >> 2) * ways[2]
        for axis in range(3):
            crossings[axis] += (crossed >> axis & 1) * periods[axis]
        at = until


def mean_costs(Graph graph, int64_t rows, starts, ends, cnp.ndarray out):
    """The mean cost of the cells along each line, by length. It is inf if the line touches a wall or a fence.

    A volume's graph is that of its layers stacked, each of so many `rows`.
    """
    starts, ends = in_c_order(starts, cnp.NPY_INT64), in_c_order(ends, cnp.NPY_INT64)
    cdef const int64_t* start = <int64_t*>data_of(starts)
    cdef const int64_t* end = <int64_t*>data_of(ends)
    cdef double* means = <double*>data_of(out)
    cdef int64_t lot, first, i, count = length_of(out), axes = cnp.PyArray_DIM(ends, 1)
    for lot in range(count // LINES_PER_LOOK + 1):
        first = lot * LINES_PER_LOOK
        if first:
            run_signal_handlers()
        with nogil:
            for i in range(first, min(first + LINES_PER_LOOK, count)):
                if axes == 3:
                    means[i] = mean_cost_in_volume(&graph.terrain, rows, start + 3 * i, end + 3 * i)
                else:
                    means[i] = mean_cost(&graph.terrain, start[2 * i], start[2 * i + 1], end[2 * i], end[2 * i + 1])
