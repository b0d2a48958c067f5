# The float64 field of costs for 4 and 8 moves, a block of cells at a time.
#
# A block is swept with vector instructions until it is settled (block_costs.h). Neighbouring blocks share a line
# of cells, so every move lies within one, and a block is queued whenever a cell that it shares gains. The
# sums are those that Dijkstra's algorithm makes, so the field is the same to the last bit.

cimport cython
cimport numpy as cnp
from libc.math cimport INFINITY
from libc.stdint cimport int64_t, uint32_t
from libc.stdlib cimport free
from libc.string cimport memcpy

from gridwave._kernels.core cimport (
    Buffer, Entry, Graph, Kernel, Terrain, allocate, data_of, heap_pop, heap_push, load64, lowest_bit, vectors_enabled,
)


cdef extern from "fields/block_costs.h" nogil:
    enum:
        SIDE "GW_SIDE"
        PAD "GW_PAD"
        STRAIGHT_ONLY "GW_STRAIGHT_ONLY"

    ctypedef struct CostBlock "gw_cost_block":
        double distance[2][SIDE + 1][SIDE + PAD]
        double leaving[2][SIDE + 1][SIDE + PAD]
        double entering[2][SIDE + 1][SIDE + PAD]
        double straight[2]
        double diagonal
        int corners

    void relax "gw_relax_block"(bint vectors, CostBlock* block) noexcept


@cython.final
cdef class BlockCosts(Kernel):
    """Fills `field`, which is full of inf, up to `limit`. `seeds` holds (row, col, cost).

    `lengths` are those of a move down, across and diagonally. With a `goal`, it stops once that is settled.
    """

    cdef tuple owners
    cdef Terrain terrain
    cdef double* field
    cdef double* goal
    cdef const double* seed
    cdef const double* last_seed
    cdef double limit
    cdef int64_t down, across
    cdef double* waiting  # the key that each block is queued with, or inf
    cdef Buffer heap
    cdef bint vectors
    cdef char* room
    cdef CostBlock* block

    def __init__(self, Graph graph, cnp.ndarray seeds, double limit, lengths, cnp.ndarray field, goal=None):
        cdef int64_t i, j, turned
        self.owners, self.terrain, self.limit = (graph, seeds, field), graph.terrain, limit
        self.field, self.vectors = <double*>data_of(field), vectors_enabled()
        self.goal = self.field + <int64_t>(goal[0] * self.terrain.cols + goal[1]) if goal else NULL
        self.seed = <double*>data_of(seeds)
        self.last_seed = self.seed + cnp.PyArray_SIZE(seeds)
        self.down = max(self.terrain.rows - 2, 0) // (SIDE - 1) + 1
        self.across = max(self.terrain.cols - 2, 0) // (SIDE - 1) + 1
        self.waiting = <double*>allocate(self.down * self.across * sizeof(double), False)
        for i in range(self.down * self.across):
            self.waiting[i] = INFINITY
        self.room = <char*>allocate(sizeof(CostBlock) + 64, True)
        self.block = <CostBlock*>(self.room + (-<size_t>self.room & 63))  # on a cache line
        self.block.straight[0], self.block.straight[1], self.block.diagonal = lengths
        for turned in range(2):
            for i in range(SIDE + 1):
                for j in range(PAD):
                    self.block.distance[turned][i][j] = self.block.entering[turned][i][j] = INFINITY

    def __dealloc__(self):
        free(self.waiting)
        free(self.room)
        free(self.heap.start)

    cdef int run(self, int64_t until) except -1 nogil:
        cdef Entry entry
        while self.explored < until:
            if self.seed != self.last_seed:
                self.plant(<int64_t>self.seed[0], <int64_t>self.seed[1], self.seed[2])
                self.seed += 3
                self.explored += 1
                continue
            if self.heap.head == self.heap.tail:
                return True
            entry = heap_pop(&self.heap)
            if self.goal != NULL and entry.key >= self.goal[0]:
                return True
            if self.waiting[entry.row * self.across + entry.col] == entry.key:
                self.waiting[entry.row * self.across + entry.col] = INFINITY
                self.load(entry.row * (SIDE - 1), entry.col * (SIDE - 1))
                relax(self.vectors, self.block)
                self.store(entry.row, entry.col)
                self.explored += SIDE * SIDE // 3  # about three visits settle a block
        return False

    cdef int plant(self, int64_t row, int64_t col, double cost) except -1 nogil:
        cdef int64_t y, x
        self.field[row * self.terrain.cols + col] = min(cost, self.field[row * self.terrain.cols + col])
        for y in range(max(row - 1, 0) // (SIDE - 1), row // (SIDE - 1) + 1):
            for x in range(max(col - 1, 0) // (SIDE - 1), col // (SIDE - 1) + 1):
                self.wake(y, x, cost)
        return 0

    cdef inline int wake(self, int64_t row, int64_t col, double key) except -1 nogil:
        if 0 <= row < self.down and 0 <= col < self.across and key < self.waiting[row * self.across + col]:
            self.waiting[row * self.across + col] = key
            heap_push(&self.heap, Entry(key, row, col))
        return 0

    cdef void load(self, int64_t top, int64_t left) noexcept nogil:
        cdef const Terrain* terrain = &self.terrain
        cdef int i, j, rows = min(<int64_t>SIDE, terrain.rows - top), cols = min(<int64_t>SIDE, terrain.cols - left)
        cdef uint32_t walls, any_walls = 0
        cdef int64_t at
        cdef double* distance
        cdef double* leaving
        cdef double* entering
        for i in range(SIDE):
            distance, leaving = &self.block.distance[0][i][PAD], &self.block.leaving[0][i][PAD]
            entering, at, walls = &self.block.entering[0][i][PAD], (top + i) * terrain.cols + left, ~0U
            if i < rows:
                walls = ~(load64(terrain.open.origin + (top + i) * terrain.open.stride + (left >> 3)) >> (left & 7))
                if cols == SIDE:
                    copy_line(terrain, self.field, at, SIDE, distance, leaving, entering)
                else:
                    copy_line(terrain, self.field, at, cols, distance, leaving, entering)
            walls &= (1ULL << SIDE) - 1
            any_walls |= walls
            while walls:
                j = lowest_bit(walls)
                walls &= walls - 1
                distance[j], leaving[j], entering[j] = INFINITY, 0, INFINITY
        self.block.corners = terrain.moves.sides_needed if any_walls else 0
        if terrain.moves.count == 4:
            self.block.corners = STRAIGHT_ONLY

    cdef int store(self, int64_t row, int64_t col) except -1 nogil:
        """Write the block back, and wake each neighbour at the least of the shared cells that gained."""
        cdef int64_t top = row * (SIDE - 1), left = col * (SIDE - 1), stride = self.terrain.cols
        cdef int i, j, rows = min(<int64_t>SIDE, self.terrain.rows - top), cols = min(<int64_t>SIDE, stride - left)
        cdef double* corner = self.field + top * stride + left
        cdef double* line
        cdef double limit = self.limit
        cdef double[4] least = [INFINITY, INFINITY, INFINITY, INFINITY]
        for j in range(cols):
            least[0] = min(least[0], self.gain(corner, 0, j))
            least[1] = min(least[1], self.gain(corner, rows - 1, j))
        for i in range(rows):
            least[2] = min(least[2], self.gain(corner, i, 0))
            least[3] = min(least[3], self.gain(corner, i, cols - 1))
        for i in range(2):
            self.wake(row + 2 * i - 1, col, least[i])
            self.wake(row, col + 2 * i - 1, least[2 + i])
            for j in range(2):
                self.wake(row + 2 * i - 1, col + 2 * j - 1, self.gain(corner, i * (rows - 1), j * (cols - 1)))
        for i in range(rows):
            line = &self.block.distance[0][i][PAD]
            for j in range(cols):
                corner[i * stride + j] = line[j] if line[j] <= limit else INFINITY
        return 0

    cdef inline double gain(self, const double* corner, int i, int j) noexcept nogil:
        cdef double value = self.block.distance[0][i][PAD + j]
        return value if (value < corner[i * self.terrain.cols + j]) & (value <= self.limit) else INFINITY


cdef inline void copy_line(
    const Terrain* terrain, const double* field, int64_t at, int count, double* distance, double* leaving,
    double* entering,
) noexcept nogil:
    cdef double[SIDE] cost
    cdef double here = terrain.share_here, there = terrain.share_there
    cdef int j
    memcpy(distance, field + at, count * sizeof(double))
    if terrain.costs.wide != NULL:
        memcpy(cost, terrain.costs.wide + at, count * sizeof(double))
    else:
        for j in range(count):
            cost[j] = terrain.costs.narrow[at + j] if terrain.costs.narrow != NULL else 1
    for j in range(count):
        leaving[j], entering[j] = here * cost[j], there * cost[j]
