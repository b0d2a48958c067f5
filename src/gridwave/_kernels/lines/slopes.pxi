# Straight lines between cells' centres, in whole numbers: their slopes, and the cells along them.

from libc.stdint cimport int64_t
from libc.stdlib cimport llabs


cdef struct Slope:
    int64_t cols, rows  # `rows` is positive


cdef inline bint is_less(Slope a, Slope b) noexcept nogil:
    return a.cols * b.rows < b.cols * a.rows


cdef inline double offset_at(Slope slope, int64_t depth) noexcept nogil:
    """The quotient is rounded correctly, so it lies on the right side of every whole number."""
    return <double>(slope.cols * depth) / slope.rows


cdef inline int64_t round_down(double number) noexcept nogil:
    return <int64_t>number - (number < <int64_t>number)


cdef inline int64_t round_up(double number) noexcept nogil:
    return <int64_t>number + (number > <int64_t>number)


cdef inline int64_t sign(int64_t number) noexcept nogil:
    return (number > 0) - (number < 0)


cdef int64_t* write_chain(int64_t* cell, int64_t stride, int64_t rows, int64_t cols) noexcept nogil:
    """Go on from a cell by the cells nearest to a line, and return the last. On a clear line, they cut no corner."""
    cdef int64_t steps = max(llabs(rows), llabs(cols)), row = cell[0], col = cell[1]
    cdef int64_t row_part = steps, col_part = steps, _step
    for _step in range(steps):
        row_part, col_part = row_part + 2 * llabs(rows), col_part + 2 * llabs(cols)
        if row_part >= 2 * steps:
            row, row_part = row + sign(rows), row_part - 2 * steps
        if col_part >= 2 * steps:
            col, col_part = col + sign(cols), col_part - 2 * steps
        cell += stride
        cell[0], cell[1] = row, col
    return cell
