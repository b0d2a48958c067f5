# Reading a plane along its rows, a window of columns at a time.
#
# A corner is an open cell with a wall diagonally beside it, and both cells between them open. A shortest line bends
# nowhere else.

from libc.stdint cimport int64_t, uint32_t, uint64_t

from gridwave._kernels.core cimport Plane, highest_bit, load64, lowest_bit


cdef enum:
    WINDOW = 55  # a load from any byte holds this many columns, and one more at each side


cdef inline uint64_t window(Plane plane, int64_t row, int64_t col) noexcept nogil:
    return load64(plane.origin + row * plane.stride + (col >> 3)) >> (col & 7)


cdef inline uint64_t low_bits(int64_t count) noexcept nogil:
    return (1ULL << min(count, <int64_t>WINDOW)) - 1


cdef inline bint is_corner(uint32_t cells, int64_t down, int64_t right) noexcept nogil:
    """Whether the middle of 3 x 3 cells is a corner of a wall that lies this way."""
    return cells >> (4 + 3 * down) & cells >> (4 + right) & ~(cells >> (4 + 3 * down + right)) & 1


cdef inline uint64_t corners_from(Plane plane, int64_t row, int64_t col) noexcept nogil:
    """A bit for each corner, from this column on. Only the first WINDOW bits count."""
    cdef uint64_t above = window(plane, row - 1, col - 1), below = window(plane, row + 1, col - 1)
    cdef uint64_t here = window(plane, row, col - 1)
    cdef uint64_t pairs = here & here >> 1
    cdef uint64_t walls_left = above >> 1 & ~above | below >> 1 & ~below
    cdef uint64_t walls_right = above & ~(above >> 1) | below & ~(below >> 1)
    return pairs & walls_left | (pairs & walls_right) >> 1


cdef inline int64_t next_column(
    Plane plane, int64_t row, int64_t other, int64_t col, int64_t last, bint is_open
) noexcept nogil:
    """The first column from `col` that is open in both rows, or that isn't. `last` + 1 if there is none by `last`."""
    cdef uint64_t bits
    while col <= last:
        bits = window(plane, row, col) & window(plane, other, col)
        bits = (bits if is_open else ~bits) & low_bits(last - col + 1)
        if bits:
            return col + lowest_bit(bits)
        col += WINDOW
    return last + 1


cdef inline int64_t run_start(Plane plane, int64_t row, int64_t other, int64_t col, int64_t first) noexcept nogil:
    """How far left of `col` both rows stay open, as far as `first`."""
    cdef uint64_t walls
    cdef int64_t count
    while col > first:
        count = min(col - first, <int64_t>WINDOW)
        col -= count
        walls = ~(window(plane, row, col) & window(plane, other, col)) & low_bits(count)
        if walls:
            return col + highest_bit(walls) + 1
    return col


cdef inline int64_t end_of_ray(Plane plane, int64_t row, int64_t col, int64_t right) noexcept nogil:
    """The next corner along a row, to the right (1) or the left (-1), or else the last open cell."""
    cdef uint64_t stops
    cdef int64_t count
    while right > 0:
        stops = (corners_from(plane, row, col) & ~1ULL | ~window(plane, row, col + 1)) & low_bits(WINDOW)
        if stops:
            return col + lowest_bit(stops)
        col += WINDOW - 1
    while col > 0:
        count = min(col, <int64_t>WINDOW)
        col -= count
        stops = corners_from(plane, row, col) & low_bits(count) | (~window(plane, row, col) & low_bits(count)) << 1
        if stops:
            return col + highest_bit(stops)
    return 0
