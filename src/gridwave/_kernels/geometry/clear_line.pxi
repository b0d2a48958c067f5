# Whether a traveller one cell in size can follow the straight line between two cells' centres.
#
# It can if every cell is open that is less than one cell from some point of the line, along every axis. The line is
# that near to a row from when it leaves the middle of the row before until it reaches the middle of the next. So the
# row's cells are one run: the columns at those two moments, rounded outward. All of it is in whole numbers.
#
# These need only core, so any kernel module can include this file. A run is read a word at a time, so a steep line
# is quicker on a transposed plane.

from libc.stdint cimport int64_t, uint64_t
from libc.stdlib cimport llabs

from gridwave._kernels.core cimport Plane, row_words


cdef inline bint is_run_open(Plane plane, int64_t row, int64_t first, int64_t last) noexcept nogil:
    cdef const uint64_t* words = row_words(plane, row)
    cdef uint64_t wanted = ~<uint64_t>0 << (first & 63)
    cdef int64_t word
    for word in range(first >> 6, last >> 6):
        if wanted & ~words[word]:
            return False
        wanted = ~<uint64_t>0
    return not wanted & ~words[last >> 6] & (~<uint64_t>0 >> (63 - (last & 63)))


cdef inline bint is_line_clear(Plane plane, int64_t row, int64_t col, int64_t to_row, int64_t to_col) noexcept nogil:
    if to_col < col:
        row, col, to_row, to_col = to_row, to_col, row, col
    if row == to_row:
        return is_run_open(plane, row, col, to_col)
    cdef int64_t rows = llabs(to_row - row), down = 1 if to_row > row else -1
    cdef int64_t whole = (to_col - col) // rows, part = (to_col - col) % rows
    # The line meets the middle of a row at col + over / rows. `first` is that of the row before, rounded down.
    cdef int64_t first = col, here, over = 0, carry
    while row != to_row:
        here = col
        carry = over + part >= rows
        col, over = col + whole + carry, over + part - (rows & -carry)
        if not is_run_open(plane, row, first, col + (over > 0)):
            return False
        row, first = row + down, here
    return is_run_open(plane, row, first, to_col)


cdef inline bint is_line_clear_in_volume(
    Plane plane, int64_t layer_rows, const int64_t* start, const int64_t* end
) noexcept nogil:
    if end[2] < start[2]:
        start, end = end, start
    cdef int64_t layers = llabs(end[0] - start[0]), rows = llabs(end[1] - start[1]), cols = end[2] - start[2]
    cdef int64_t deep = layer_rows if end[0] > start[0] else -layer_rows, down = 1 if end[1] > start[1] else -1
    # The line takes so many moments. Times `cols`, that is at most the number of the volume's cells.
    cdef int64_t per_layer = max(rows, 1), per_row = max(layers, 1), moments = per_layer * per_row
    cdef int64_t top = start[0] * layer_rows + start[1], layer, row, enters, leaves, first, last
    for layer in range(layers + 1):
        enters, leaves = max(layer - 1, 0) * per_layer, min((layer + 1) * per_layer, moments)
        for row in range(enters * rows // moments, (leaves * rows + moments - 1) // moments + 1):
            first = max(enters, (row - 1) * per_row) * cols // moments
            last = (min(leaves, (row + 1) * per_row) * cols + moments - 1) // moments
            if not is_run_open(plane, top + layer * deep + row * down, start[2] + first, start[2] + last):
                return False
    return True
