# Turns the marks of a search into a path, by undoing each cell's move until one has none. A link can't be undone
# from its mark, so its tail is kept in a hash table.

cimport numpy as cnp
from libc.stdint cimport UINT32_MAX, int64_t, uint64_t, uintptr_t
from libc.stdlib cimport free
from libc.string cimport memcpy


FIRST_MOVE_MARK = FIRST_MOVE


cdef class LinkTrail:
    def __cinit__(self):
        open_table(&self.tails, 4)

    def __dealloc__(self):
        free(self.tails.slots)

    cdef int note(self, Edge edge, int64_t row, int64_t col) except -1 nogil:
        """Note that a link from (row, col) is now the way into its head."""
        cdef void* tail = <void*><uintptr_t>(1 + (row << 32 | col))  # never NULL
        cdef Slot* slot = probe(&self.tails, edge.row, edge.col)
        if slot.value == NULL:
            return insert(&self.tails, edge.row, edge.col, tail)
        slot.value = tail
        return 0


cdef Trail trail_of(const Terrain* terrain, MarkAt mark_at, void* marks, LinkTrail links) noexcept:
    cdef Trail trail = Trail(terrain, mark_at, marks, NULL)
    if links is not None:
        trail.link_tails = &links.tails
    return trail


cdef bint step_back(const Trail* trail, int64_t* cell) noexcept nogil:
    """Move a cell to the one before it, and say whether there is one."""
    cdef const Moves* moves = trail.terrain.moves
    cdef int line, move = trail.mark_at(trail.marks, cell[0], cell[1]) - FIRST_MOVE
    cdef uint64_t tail
    cdef int64_t[3] place
    if move == LINK:
        tail = <uintptr_t>probe(trail.link_tails, cell[0], cell[1]).value - 1
        cell[0], cell[1] = tail >> 32, tail & UINT32_MAX
    elif move >= 0 and moves.is_volume:
        place[0] = layer_of(trail.terrain, cell[0])
        place[1], place[2] = cell[0] - place[0] * trail.terrain.layer_rows, cell[1]
        shift(trail.terrain, place, -moves.deep[move], -moves.down[0][move], -moves.right[0][move])
        cell[0], cell[1] = place[0] * trail.terrain.layer_rows + place[1], place[2]
    elif move >= 0:
        # Along the staggered axis, a hex move's offset is the same from either kind of line.
        line = parity(moves, cell[0] - moves.down[0][move], cell[1] - moves.right[0][move])
        cell[0] = wrapped(cell[0] - moves.down[line][move], trail.terrain.rows)
        cell[1] = wrapped(cell[1] - moves.right[line][move], trail.terrain.cols)
    return move >= LINK


cdef cnp.ndarray walk_back(Trail trail, int64_t row, int64_t col, bint outward):
    """The cells from a reached cell to its root, or if `outward`, from the root to that cell."""
    cdef Buffer cells = Buffer(NULL, NULL, NULL, NULL)
    cdef int64_t[2] cell = [row, col]
    try:
        while True:
            heed_signals((cells.tail - cells.head) // sizeof(cell))
            memcpy(append(&cells, sizeof(cell)), cell, sizeof(cell))
            if not step_back(&trail, cell):
                return cells_in(&cells, outward)
    finally:
        free(cells.start)


cdef cnp.ndarray cells_in(const Buffer* cells, bint reverse):
    """An array of the pairs of int64 in a buffer."""
    cdef int64_t i, count = (cells.tail - cells.head) // 16
    array = new_cells(count)
    cdef char* out = <char*>data_of(array)
    for i in range(count):
        memcpy(out + 16 * (count - 1 - i if reverse else i), cells.head + 16 * i, 16)
    return array
