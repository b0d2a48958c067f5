# A*'s lower bound on the cost to come: the larger of two weighted sums of the distances to the goals' box.

from libc.stdint cimport INT32_MAX, int32_t, int64_t

from gridwave._kernels.core cimport Terrain


cdef struct Bound:
    double per_row[2]
    double per_col[2]
    int64_t top, bottom, left, right


cdef inline int set_bound(Bound* bound, tuple prices, list goals) except -1:
    cdef int32_t row, col
    bound.per_row[0], bound.per_col[0], bound.per_row[1], bound.per_col[1] = prices
    bound.top, bound.bottom, bound.left, bound.right = INT32_MAX, 0, INT32_MAX, 0
    for row, col in goals:
        bound.top, bound.bottom = min(bound.top, row), max(bound.bottom, row)
        bound.left, bound.right = min(bound.left, col), max(bound.right, col)
    return 0


cdef inline int64_t gap(int64_t at, int64_t low, int64_t high, int64_t size, bint wrap) noexcept nogil:
    cdef int64_t direct = max(low - at, at - high, 0)
    return min(direct, size - (high - low) - direct) if wrap else direct


cdef inline double cost_to_come(const Bound* bound, const Terrain* terrain, int64_t row, int64_t col) noexcept nogil:
    cdef double rows = gap(row, bound.top, bound.bottom, terrain.rows, terrain.moves.wrap_rows)
    cdef double cols = gap(col, bound.left, bound.right, terrain.cols, terrain.moves.wrap_cols)
    return max(bound.per_row[0] * rows + bound.per_col[0] * cols, bound.per_row[1] * rows + bound.per_col[1] * cols)
