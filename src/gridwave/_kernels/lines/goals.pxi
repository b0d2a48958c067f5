# The goals of a search for lines, and lower bounds on the way to them: to each of a few, or to the box round many.

from libc.math cimport INFINITY, fabs, sqrt
from libc.stdint cimport int64_t


cdef enum:
    FEW_GOALS = 8


cdef struct Goals:
    const int64_t* cells  # in row order
    int64_t count
    int64_t top, bottom, left, right
    double height  # of a cell, whose width is 1


cdef inline double norm(const Goals* goals, double down, double right) noexcept nogil:
    down *= goals.height
    return sqrt(down * down + right * right)


cdef inline double gap(double first, double last, double other_first, double other_last) noexcept nogil:
    return max(other_first - last, first - other_last, 0.0)


cdef inline int64_t first_goal_from(const Goals* goals, int64_t row, int64_t col) noexcept nogil:
    cdef int64_t low = 0, high = goals.count, middle
    while low < high:
        middle = (low + high) >> 1
        if goals.cells[2 * middle] < row or (goals.cells[2 * middle] == row and goals.cells[2 * middle + 1] < col):
            low = middle + 1
        else:
            high = middle
    return low


cdef inline double least_from(const Goals* goals, int64_t row, int64_t col) noexcept nogil:
    cdef double least = INFINITY
    cdef int64_t i
    if goals.count > FEW_GOALS:
        return norm(goals, gap(row, row, goals.top, goals.bottom), gap(col, col, goals.left, goals.right))
    for i in range(goals.count):
        least = min(least, norm(goals, goals.cells[2 * i] - row, goals.cells[2 * i + 1] - col))
    return least


cdef inline double least_through(
    const Goals* goals, int64_t row, int64_t col, int64_t down, double left, double right
) noexcept nogil:
    """From a cell, by way of the stretch of a row that is so far down, and from `left` to `right` of it."""
    cdef double least = INFINITY, depth = fabs(<double>down), beyond, across, crossing
    cdef int64_t i
    if goals.count > FEW_GOALS:
        return norm(goals, depth, gap(0, 0, left, right)) + norm(
            goals,
            gap(row + down, row + down, goals.top, goals.bottom),
            gap(col + left, col + right, goals.left, goals.right),
        )
    for i in range(goals.count):
        beyond, across = fabs(<double>(goals.cells[2 * i] - row - down)), goals.cells[2 * i + 1] - col
        crossing = min(max(across * depth / (depth + beyond), left), right)
        least = min(least, norm(goals, depth, crossing) + norm(goals, beyond, across - crossing))
    return least
