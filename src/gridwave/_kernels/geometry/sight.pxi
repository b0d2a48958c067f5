# Follows the straight line between two cells' centres.

from libc.math cimport INFINITY
from libc.stdint cimport int64_t
from libc.stdlib cimport llabs

from gridwave._kernels.core cimport Graph, Terrain, cell_cost, is_set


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
        if next_row == next_col and not (
            is_set(terrain.open, row + down, col) and is_set(terrain.open, row, col + right)
        ):
            break
        at = until
        if next_row == until:
            row, next_row = row + down, next_row + 2 * wide
        if next_col == until:
            col, next_col = col + right, next_col + 2 * tall
    return INFINITY


def mean_costs(Graph graph, const int64_t[:, :] starts, const int64_t[:, :] ends, double[::1] out):
    """The mean cost of the cells along each line, by length. It is inf if the line touches a wall at all."""
    cdef int64_t i
    with nogil:
        for i in range(out.shape[0]):
            out[i] = mean_cost(&graph.terrain, starts[i, 0], starts[i, 1], ends[i, 0], ends[i, 1])
