# Recovers routes from a finished field.
#
# A move is tight if it accounts for the whole difference between its two distances. Each source in turn
# claims the unclaimed cells that tight moves reach from it. So ties go to the earliest source, the parents
# form a forest even across free cells, and nothing depends on which kernel made the field.

cimport cython
cimport numpy as cnp
from libc.stdint cimport int32_t, int64_t, uint8_t
from libc.stdlib cimport free

from gridwave._kernels.core cimport (
    Board, Buffer, Hop, Kernel, MAX_MOVES, Terrain, append, cell_cost, hops_from, new_cells, step_cost, undo_move,
)


cdef enum:
    ROOT = 255  # other parents are 0 for unreached, or the arriving move's number plus one


@cython.final
cdef class Tree(Kernel):
    """Fills `parents` (zeroed bytes) and `nearest` (int32 of -1, or None) from an int32 or float64 field.

    `roots` holds (row, col, index) of each source that no other source undercuts.
    """

    cdef Board board
    cdef tuple owners
    cdef const int32_t* steps
    cdef const double* costs
    cdef uint8_t* parents
    cdef int32_t* nearest
    cdef const int64_t* root
    cdef const int64_t* last_root
    cdef int32_t source
    cdef Buffer queue

    def __init__(self, Board board, cnp.ndarray field, cnp.ndarray roots, cnp.ndarray parents, cnp.ndarray nearest):
        self.board, self.owners = board, (field, roots, parents, nearest)
        if cnp.PyArray_ITEMSIZE(field) == 4:
            self.steps = <int32_t*>cnp.PyArray_DATA(field)
        else:
            self.costs = <double*>cnp.PyArray_DATA(field)
        self.root = <int64_t*>cnp.PyArray_DATA(roots)
        self.last_root = self.root + cnp.PyArray_SIZE(roots)
        self.parents = <uint8_t*>cnp.PyArray_DATA(parents)
        if nearest is not None:
            self.nearest = <int32_t*>cnp.PyArray_DATA(nearest)

    def __dealloc__(self):
        free(self.queue.start)

    cdef int run(self, int64_t until) except -1 nogil:
        cdef const Terrain* terrain = &self.board.terrain
        cdef Hop[MAX_MOVES] hops
        cdef Hop cell
        cdef int i
        while self.explored < until:
            self.explored += 1
            if self.queue.head != self.queue.tail:
                cell = (<Hop*>self.queue.head)[0]
                self.queue.head += sizeof(Hop)
                for i in range(hops_from(terrain, cell.row, cell.col, hops)):
                    if not self.parents[hops[i].row * terrain.cols + hops[i].col] and self.tight(cell, hops[i]):
                        self.claim(hops[i], hops[i].move + 1)
            elif self.root == self.last_root:
                return True
            else:
                self.source = self.root[2]
                if not self.parents[self.root[0] * terrain.cols + self.root[1]]:
                    self.claim(Hop(self.root[0], self.root[1], 0), ROOT)
                self.root += 3
        return False

    cdef inline bint tight(self, Hop cell, Hop hop) noexcept nogil:
        cdef const Terrain* terrain = &self.board.terrain
        cdef int64_t here = cell.row * terrain.cols + cell.col, there = hop.row * terrain.cols + hop.col
        if self.steps != NULL:
            return <int64_t>self.steps[here] + 1 == self.steps[there]
        return self.costs[there] == self.costs[here] + step_cost(
            terrain, cell.row, hop.move, cell_cost(terrain, cell.row, cell.col), cell_cost(terrain, hop.row, hop.col)
        )

    cdef inline int claim(self, Hop cell, uint8_t parent) except -1 nogil:
        cdef int64_t at = cell.row * self.board.terrain.cols + cell.col
        self.parents[at] = parent
        if self.nearest != NULL:
            self.nearest[at] = self.source
        (<Hop*>append(&self.queue, sizeof(Hop)))[0] = cell
        return 0


def climb(Board board, cnp.ndarray parents, int64_t row, int64_t col):
    """The cells from a reached cell to its root."""
    cdef const Terrain* terrain = &board.terrain
    cdef const uint8_t* parent = <uint8_t*>cnp.PyArray_DATA(parents)
    cdef int64_t i, count = 1
    cdef Hop cell = Hop(row, col, 0)
    while parent[cell.row * terrain.cols + cell.col] != ROOT:
        cell = undo_move(terrain, cell.row, cell.col, parent[cell.row * terrain.cols + cell.col] - 1)
        count += 1
    cells = new_cells(count)
    cdef int64_t* out = <int64_t*>cnp.PyArray_DATA(cells)
    cell = Hop(row, col, 0)
    for i in range(count):
        if i:
            cell = undo_move(terrain, cell.row, cell.col, parent[cell.row * terrain.cols + cell.col] - 1)
        out[2 * i], out[2 * i + 1] = cell.row, cell.col
    return cells
