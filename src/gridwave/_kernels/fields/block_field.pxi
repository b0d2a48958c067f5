# A float64 field of costs, a block of cells at a time.
#
# A block is swept with vector instructions until it is settled (cost_lines.h). Neighbouring blocks share as many
# lines of cells as a move can span, so every move lies within one, and a block is queued whenever a cell that it
# shares gains. The sums are those that Dijkstra's algorithm makes, so the field is the same to the last bit.

cimport numpy as cnp
from libc.math cimport INFINITY
from libc.stdint cimport int64_t, uint32_t
from libc.stdlib cimport free
from libc.string cimport memcpy

from gridwave._kernels.core cimport (
    Buffer, Entry, Floats, Graph, Kernel, Plane, Terrain, allocate, data_of, heap_pop, heap_push, list_links, load64,
    lowest_bit, prefetch, prefetch_float, vectors_enabled,
)


cdef extern from "fields/cost_lines.h" nogil:
    enum:
        SIDE "GW_SIDE"

    ctypedef struct Lines "gw_lines":
        pass

    double* line_of "GW_LINE"(Lines lines, int i) noexcept


cdef struct Window:
    # The part of a block that lies on the map
    int64_t top, left
    int rows, cols


cdef class BlockField(Kernel):
    """Fills `field`, which is full of inf, up to `limit`. `seeds` holds (row, col, cost).

    With a `goal`, it stops once that is settled. A subclass says how one block is settled.
    """

    cdef tuple owners
    cdef Terrain terrain
    cdef double* field
    cdef double* goal
    cdef const double* seed
    cdef const double* last_seed
    cdef double limit
    cdef int shared, stride  # the lines that two blocks share, and those from one block to the next
    cdef int64_t down, across
    cdef double* waiting  # the key that each block is queued with, or inf
    cdef Buffer heap
    cdef bint vectors
    cdef char* room
    cdef Lines* distance  # of the block in hand

    def __init__(self, Graph graph, cnp.ndarray seeds, double limit, cnp.ndarray field, goal):
        cdef int64_t i
        self.use(graph)
        self.owners = seeds, field
        self.terrain = graph.terrain
        self.limit = limit
        self.vectors = vectors_enabled()
        self.field = <double*>data_of(field)
        self.goal = self.field + <int64_t>(goal[0] * self.terrain.cols + goal[1]) if goal else NULL
        self.seed = <double*>data_of(seeds)
        self.last_seed = self.seed + cnp.PyArray_SIZE(seeds)
        self.shared = 1 + graph.terrain.moves.slides
        self.stride = SIDE - self.shared
        self.down = self.first_block(self.terrain.rows - 1) + 1
        self.across = self.first_block(self.terrain.cols - 1) + 1
        self.waiting = <double*>allocate(self.down * self.across * sizeof(double), False)
        for i in range(self.down * self.across):
            self.waiting[i] = INFINITY

    def __dealloc__(self):
        free(self.waiting)
        free(self.room)
        free(self.heap.start)

    cdef void* new_block(self, int64_t size) except NULL:
        """Room for a subclass's block, which begins with its distances. It is full of inf, as a margin must be."""
        cdef int64_t i
        self.room = <char*>allocate(size + 64, False)
        self.distance = <Lines*>(self.room + (-<size_t>self.room & 63))  # on a cache line
        for i in range(size // 8):
            (<double*>self.distance)[i] = INFINITY
        return self.distance

    cdef void settle(self, Window window) noexcept nogil:
        pass

    cdef int run(self, int64_t until) except -1 nogil:
        cdef Entry entry
        cdef Window window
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
                window = self.window_of(entry)
                if self.heap.head != self.heap.tail:
                    self.look_ahead(self.window_of((<Entry*>self.heap.head)[0]))
                self.settle(window)
                self.wake_neighbours(entry.row, entry.col, window)
                self.store(window)
                if self.terrain.links.count:
                    self.follow_links(window)
                self.explored += SIDE * SIDE // 3  # about three visits settle a block
        return False

    cdef inline Window window_of(self, Entry entry) noexcept nogil:
        cdef int64_t top = <int64_t>entry.row * self.stride, left = <int64_t>entry.col * self.stride
        cdef int64_t rows = self.terrain.rows - top, cols = self.terrain.cols - left
        return Window(top, left, min(rows, <int64_t>SIDE), min(cols, <int64_t>SIDE))

    cdef void look_ahead(self, Window window) noexcept nogil:
        """Start loading the block that is likely to be next. Its rows lie too far apart for the CPU to guess."""
        cdef int64_t at = window.top * self.terrain.cols + window.left
        cdef int _, part, j
        for _ in range(window.rows):
            for part in range(3):
                j = min(8 * part, window.cols - 1)
                prefetch(self.field + at + j)
                prefetch_float(self.terrain.costs, at + j)
                prefetch_float(self.terrain.heights, at + j)
            at += self.terrain.cols

    cdef inline int64_t first_block(self, int64_t line) noexcept nogil:
        """The first that holds this row or column."""
        return max(line - self.shared, 0) // self.stride

    cdef int plant(self, int64_t row, int64_t col, double cost) except -1 nogil:
        cdef int64_t y, x
        if cost < self.field[row * self.terrain.cols + col] and cost <= self.limit:
            self.field[row * self.terrain.cols + col] = cost
            for y in range(self.first_block(row), row // self.stride + 1):
                for x in range(self.first_block(col), col // self.stride + 1):
                    self.wake(y, x, cost)
        return 0

    cdef inline int wake(self, int64_t row, int64_t col, double key) except -1 nogil:
        if 0 <= row < self.down and 0 <= col < self.across and key < self.waiting[row * self.across + col]:
            self.waiting[row * self.across + col] = key
            heap_push(&self.heap, Entry(key, row, col))
        return 0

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
        cdef double[2] keys
        for i in range(2):
            keys[i] = self.least_gain(window, tops[i], 0, rows, window.cols)
            self.wake(row + 2 * i - 1, col, keys[i])
            self.wake(row, col + 2 * i - 1, self.least_gain(window, 0, lefts[i], window.rows, cols))
            if keys[i] == INFINITY:
                continue
            for j in range(2):
                self.wake(row + 2 * i - 1, col + 2 * j - 1, self.least_gain(window, tops[i], lefts[j], rows, cols))
        return 0

    cdef inline double least_gain(self, Window window, int top, int left, int rows, int cols) noexcept nogil:
        cdef const double* known = self.field + (window.top + top) * self.terrain.cols + window.left + left
        cdef const double* found = line_of(self.distance[0], top) + left
        cdef double least = INFINITY
        cdef int i, j
        for i in range(rows):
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

    cdef int follow_links(self, Window window) except -1 nogil:
        cdef const Terrain* terrain = &self.terrain
        cdef int64_t at
        cdef uint32_t tails
        cdef int i, link
        for i in range(window.rows):
            tails = line_bits(terrain.links.tails, window, i)
            while tails:
                at = (window.top + i) * terrain.cols + window.left + lowest_bit(tails)
                tails &= tails - 1
                for link in range(list_links(terrain, at, self.edges) if self.field[at] < INFINITY else 0):
                    self.plant(self.edges[link].row, self.edges[link].col, self.field[at] + self.edges[link].cost)
        return 0


cdef inline uint32_t line_bits(Plane plane, Window window, int i) noexcept nogil:
    """The sixteen bits of a plane in one row of a block."""
    if i >= window.rows:
        return 0
    return load64(plane.origin + (window.top + i) * plane.stride + (window.left >> 3)) >> (window.left & 7) & 0xFFFF


cdef inline void copy_floats(Floats floats, int64_t at, int count, double* out) noexcept nogil:
    cdef int j
    if floats.wide != NULL:
        memcpy(out, floats.wide + at, count * sizeof(double))
    else:
        for j in range(count):
            out[j] = floats.narrow[at + j] if floats.narrow != NULL else 1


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
