# A float64 field of costs on a flat map. Each block is swept with vector instructions until it is settled
# (cost_lines.h).

cimport numpy as cnp
from libc.math cimport INFINITY
from libc.stdint cimport int64_t, uint32_t
from libc.string cimport memcpy

from gridwave._kernels.core cimport Entry, Graph, Terrain, lowest_bit


cdef extern from "fields/cost_lines.h" nogil:
    enum:
        SIDE "GW_SIDE"

    ctypedef struct Lines "gw_lines":
        pass

    double* line_of "GW_LINE"(Lines lines, int i) noexcept


cdef class BlockField(CostBlocks):
    """A subclass says how one block is settled."""

    cdef Lines* distance  # of the block in hand, which begins with them

    def __init__(
        self, Schedule schedule, Graph graph, cnp.ndarray seeds, double limit, cnp.ndarray field, goal, int block_size
    ):
        CostBlocks.__init__(self, schedule, graph, seeds, limit, field, goal, SIDE)
        self.distance = <Lines*>self.new_block(block_size)

    cdef void settle(self, Window window) noexcept nogil:
        pass

    cdef int visit(self, int64_t row, int64_t col) except -1 nogil:
        cdef Window window = self.window_of(row, col)
        cdef const Entry* next = self.likely_next()
        if next != NULL:
            look_ahead_at(&self.terrain, self.field, self.window_of(next.row, next.col))
        self.settle(window)
        self.wake_neighbours(row, col, window)
        self.store(window)
        if self.terrain.links.count:
            self.follow_links(window)
        self.explored += SIDE * SIDE // 3  # about three visits settle a block
        return 0

    cdef inline Window window_of(self, int64_t row, int64_t col) noexcept nogil:
        cdef int64_t top = row * self.stride, left = col * self.stride
        cdef int64_t rows = self.terrain.rows - top, cols = self.terrain.cols - left
        return Window(top, left, min(rows, <int64_t>SIDE), min(cols, <int64_t>SIDE))

    cdef bint load(self, Window window, Lines* leaving, Lines* entering) noexcept nogil:
        """Fetch a block's distances, and the two shares of its cells' costs. Say whether it has any wall."""
        cdef const Terrain* terrain = &self.terrain
        cdef uint32_t walls, any_walls = 0
        cdef int64_t at
        cdef double* distance
        cdef double* here
        cdef double* there
        cdef int i, j
        for i in range(SIDE):
            distance, at = line_of(self.distance[0], i), (window.top + i) * terrain.cols + window.left
            walls = ~line_bits(terrain.open, window, i) & 0xFFFF
            here, there = line_of(leaving[0], i), line_of(entering[0], i)
            if i < window.rows and window.cols == SIDE:  # a constant, for the compiler
                copy_line(terrain, self.field, at, SIDE, distance, here, there)
            elif i < window.rows:
                copy_line(terrain, self.field, at, window.cols, distance, here, there)
            any_walls |= walls
            while walls:
                j = lowest_bit(walls)
                walls &= walls - 1
                distance[j], here[j], there[j] = INFINITY, 0, INFINITY
        return any_walls != 0

    cdef int wake_neighbours(self, int64_t row, int64_t col, Window window) except -1 nogil:
        """Wake each at the least of the cells that it shares and that gained."""
        cdef int i, j, shared = self.shared
        cdef int[2] tops = [0, max(window.rows - shared, 0)], lefts = [0, max(window.cols - shared, 0)]
        cdef int rows = min(shared, window.rows), cols = min(shared, window.cols)
        cdef double key
        for i in range(2):
            key = self.least_gain(window, tops[i], 0, rows, window.cols)
            self.wake_at(0, row + 2 * i - 1, col, key)
            self.wake_at(0, row, col + 2 * i - 1, self.least_gain(window, 0, lefts[i], window.rows, cols))
            if key == INFINITY:
                continue
            for j in range(2):
                key = self.least_gain(window, tops[i], lefts[j], rows, cols)
                self.wake_at(0, row + 2 * i - 1, col + 2 * j - 1, key)
        return 0

    cdef inline double least_gain(self, Window window, int top, int left, int rows, int cols) noexcept nogil:
        cdef const double* known = self.field + (window.top + top) * self.terrain.cols + window.left + left
        cdef const double* found = line_of(self.distance[0], top) + left
        cdef double least = INFINITY
        cdef int i, j
        for i in range(rows):
            if self.marks.table != NULL:
                least = min(least, self.least_aimed(found, known, cols))
            else:
                for j in range(cols):
                    least = min(least, found[j] if found[j] < known[j] else INFINITY)
            known += self.terrain.cols
            found = line_of(self.distance[0], top + i + 1) + left
        return least if least <= self.limit else INFINITY

    cdef void store(self, Window window) noexcept nogil:
        cdef double* out = self.field + window.top * self.terrain.cols + window.left
        cdef const double* line
        cdef double limit = self.limit
        cdef int i, j
        for i in range(window.rows):
            line = line_of(self.distance[0], i)
            for j in range(window.cols):
                out[j] = line[j] if line[j] <= limit else INFINITY
            out += self.terrain.cols


cdef inline void copy_line(
    const Terrain* terrain, const double* field, int64_t at, int count, double* distance, double* leaving,
    double* entering,
) noexcept nogil:
    cdef double[SIDE] cost
    cdef double here = terrain.share_here, there = terrain.share_there
    cdef int j
    memcpy(distance, field + at, count * sizeof(double))
    copy_floats(terrain.costs, at, count, cost)
    for j in range(count):
        leaving[j], entering[j] = here * cost[j], there * cost[j]
