# The octile field among walls too thick for blocks: Dijkstra's algorithm, a ring of cells at a time.
#
# A ring is as wide as a straight step, so its cells are all settled when its turn comes, and a step from it lands in
# one of the next two. That needs no queue, and next to no branch.

cimport cython
cimport numpy as cnp
from libc.math cimport INFINITY
from libc.stdint cimport int64_t, uint32_t, uint8_t
from libc.stdlib cimport free

from gridwave._kernels.core cimport (
    Buffer, Cell, Graph, Kernel, Moves, Plane, Terrain, append, around, cell_cost, data_of, heed_signals, length_of,
    lowest_bit, plane_of, prefetch, reserve, step_cost,
)


cdef enum:
    RING_LOT = 1024  # cells that are taken together


@cython.final
cdef class OctileField(Kernel):
    """Fills `field`, which is full of inf, from int64 `sources`. It clears `unsettled`, a copy of the graph's plane."""

    cdef tuple owners
    cdef Plane unsettled
    cdef double* field
    cdef double limit, width
    cdef double steps[8]
    cdef Buffer rings[3]
    cdef int64_t ring

    def __init__(self, Graph graph, cnp.ndarray sources, double limit, cnp.ndarray unsettled, cnp.ndarray field):
        cdef const Terrain* terrain = &graph.terrain
        cdef const int64_t* source = <int64_t*>data_of(sources)
        cdef double cost = cell_cost(terrain, source[0], source[1]) if length_of(sources) else 1
        cdef int64_t i
        self.graph, self.owners, self.limit = graph, (unsettled, field), limit
        self.unsettled, self.field = plane_of(unsettled), <double*>data_of(field)
        self.ring, self.width = -1, INFINITY
        for i in range(8):
            self.steps[i] = step_cost(terrain, 0, i, cost, cost)
            self.width = min(self.width, self.steps[i] * (1 - 1e-5))  # a hair less, to allow for rounding
        for i in range(length_of(sources)):
            heed_signals(i)
            self.field[source[2 * i] * terrain.cols + source[2 * i + 1]] = 0
            (<Cell*>append(&self.rings[1], sizeof(Cell)))[0] = Cell(source[2 * i], source[2 * i + 1])

    def __dealloc__(self):
        cdef int i
        for i in range(3):
            free(self.rings[i].start)

    cdef int run(self, int64_t until) except -1 nogil:
        cdef Buffer* rings = self.rings
        while self.explored < until:
            if rings[0].head != rings[0].tail:
                self.spread()
            elif rings[1].head != rings[1].tail or rings[2].head != rings[2].tail:
                self.next_ring()
            else:
                return True
        return False

    cdef inline void next_ring(self) noexcept nogil:
        """Settle the next ring, less the cells that have since gained and gone in an earlier one."""
        cdef Buffer* rings = self.rings
        cdef Plane unsettled = self.unsettled
        cdef char* start = rings[0].start
        cdef char* end = rings[0].end
        rings[0] = rings[1]
        rings[1] = rings[2]
        rings[2] = Buffer(start, start, start, end)
        self.ring += 1
        cdef Cell* cell = <Cell*>rings[0].head
        cdef Cell* kept = cell
        cdef Cell* last = <Cell*>rings[0].tail
        cdef uint8_t* byte
        while cell != last:
            byte = unsettled.origin + cell.row * unsettled.stride + (cell.col >> 3)
            kept[0] = cell[0]
            kept += byte[0] >> (cell.col & 7) & 1
            byte[0] &= ~(1 << (cell.col & 7))
            cell += 1
        rings[0].tail = <char*>kept

    cdef inline int spread(self) except -1 nogil:
        cdef const Terrain* terrain = &self.graph.terrain
        cdef const Moves* moves = terrain.moves
        cdef const Cell* cells = <Cell*>self.rings[0].head
        cdef int64_t i, count = min(<Cell*>self.rings[0].tail - cells, <int64_t>RING_LOT), cols = terrain.cols
        reserve(&self.rings[1], (8 * count + 1) * sizeof(Cell))
        reserve(&self.rings[2], (8 * count + 1) * sizeof(Cell))
        cdef Cell* near = <Cell*>self.rings[1].tail
        cdef Cell* far = <Cell*>self.rings[2].tail
        cdef double here, offer, known, limit = self.limit, far_from = (self.ring + 2) * self.width
        cdef double* field = self.field
        cdef Cell cell, head
        cdef uint32_t mask
        cdef int move
        for i in range(count):
            if i + 6 < count:
                look_around(field, terrain, cells[i + 6])
            cell = cells[i]
            here = field[cell.row * cols + cell.col]
            mask = moves.landing[0][around(self.unsettled, cell.row, cell.col)]
            mask &= moves.legal[0][around(terrain.open, cell.row, cell.col)]
            while mask:
                move = lowest_bit(mask)
                mask &= mask - 1
                head = Cell(cell.row + moves.down[0][move], cell.col + moves.right[0][move])
                offer, known = here + self.steps[move], field[head.row * cols + head.col]
                if offer > limit:
                    continue
                field[head.row * cols + head.col] = min(offer, known)
                near[0] = far[0] = head
                near += (offer < far_from) & (known >= far_from)
                far += (offer >= far_from) & (known == INFINITY)
        self.rings[0].head += count * sizeof(Cell)
        self.rings[1].tail, self.rings[2].tail = <char*>near, <char*>far
        self.explored += count
        return 0


cdef inline void look_around(const double* field, const Terrain* terrain, Cell cell) noexcept nogil:
    cdef const double* middle = field + cell.row * terrain.cols + cell.col
    prefetch(middle - terrain.cols * (cell.row > 0))
    prefetch(middle)
    prefetch(middle + terrain.cols * (cell.row + 1 < terrain.rows))
