# Follows the straight line between two cells' centres.

cimport numpy as cnp
from libc.math cimport INFINITY
from libc.stdint cimport int64_t
from libc.stdlib cimport llabs

from gridwave._kernels.core cimport Graph, Terrain, cell_cost, data_of, in_c_order, is_fenced, is_set, length_of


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


def mean_costs(Graph graph, starts, ends, cnp.ndarray out):
    """The mean cost of the cells along each line, by length. It is inf if the line touches a wall or a fence."""
    starts, ends = in_c_order(starts, cnp.NPY_INT64), in_c_order(ends, cnp.NPY_INT64)
    cdef const int64_t* start = <int64_t*>data_of(starts)
    cdef const int64_t* end = <int64_t*>data_of(ends)
    cdef double* means = <double*>data_of(out)
    cdef int64_t i, count = length_of(out)
    with nogil:
        for i in range(count):
            means[i] = mean_cost(&graph.terrain, start[2 * i], start[2 * i + 1], end[2 * i], end[2 * i + 1])
