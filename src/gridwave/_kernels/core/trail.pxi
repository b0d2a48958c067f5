# Turns the marks of a search into a path.

cimport numpy as cnp
from libc.stdint cimport int64_t
from libc.stdlib cimport free
from libc.string cimport memcpy


FIRST_MOVE_MARK = FIRST_MOVE


cdef cnp.ndarray walk_back(const Terrain* terrain, MarkAt mark_at, void* marks, int64_t row, int64_t col, bint outward):
    """The cells from a reached cell to its root, or if `outward`, from the root to that cell."""
    cdef const Moves* moves = terrain.moves
    cdef Buffer trail = Buffer(NULL, NULL, NULL, NULL)
    cdef int64_t* cell
    cdef int move, line
    try:
        while True:
            cell = <int64_t*>append(&trail, 2 * sizeof(int64_t))
            cell[0], cell[1] = row, col
            move = mark_at(marks, row, col) - FIRST_MOVE
            if move < 0:
                return cells_in(&trail, outward)
            # Along the staggered axis, a hex move's offset is the same from either kind of line.
            line = parity(moves, row - moves.down[0][move], col - moves.right[0][move])
            row = wrapped(row - moves.down[line][move], terrain.rows)
            col = wrapped(col - moves.right[line][move], terrain.cols)
    finally:
        free(trail.start)


cdef cnp.ndarray cells_in(const Buffer* trail, bint reverse):
    """An array of the pairs of int64 in a buffer."""
    cdef int64_t i, count = (trail.tail - trail.head) // 16
    cells = new_cells(count)
    cdef char* out = <char*>data_of(cells)
    for i in range(count):
        memcpy(out + 16 * (count - 1 - i if reverse else i), trail.head + 16 * i, 16)
    return cells
