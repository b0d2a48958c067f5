# What the kernels share that fill a float64 field by blocks.
#
# Neighbouring blocks share as many lines of cells as a move can span, so every move lies within one, and a block is
# queued whenever a cell that it shares gains. The sums are those that Dijkstra's algorithm makes, so the field is
# the same to the last bit, in whatever order the blocks come.

cimport numpy as cnp
from libc.math cimport INFINITY
from libc.stdint cimport int64_t, uint32_t, uint64_t
from libc.stdlib cimport free
from libc.string cimport memcpy

from gridwave._kernels.core cimport (
    Floats, Graph, Plane, Terrain, allocate, data_of, in_stack, layer_of, list_links, load64, lowest_bit, prefetch,
    prefetch_float, vectors_enabled,
)


cdef struct Window:
    # The part of a block, or of one of its layers, that lies on the map
    int64_t top, left
    int rows, cols


cdef class CostBlocks(BlockKernel):
    """Fills `field`, which is full of inf, up to `limit`. `seeds` holds (row, col, cost).

    With a `goal`, it stops once that is settled. A subclass says how one block is visited.
    """

    cdef tuple owners
    cdef Terrain terrain
    cdef double* field
    cdef const double* seed
    cdef const double* last_seed
    cdef double limit
    cdef int shared, stride  # the lines that two blocks share, and those from one block to the next
    cdef int64_t deep, down, across
    cdef bint has_swept
    cdef bint vectors
    cdef char* room
    cdef Landmarks marks

    def __init__(
        self, Schedule schedule, Graph graph, cnp.ndarray seeds, double limit, cnp.ndarray field, goal, int side
    ):
        cdef int64_t row, col
        self.use(graph)
        self.owners = seeds, field
        self.terrain = graph.terrain
        self.limit = limit
        self.vectors = vectors_enabled()
        self.field = <double*>data_of(field)
        for row, col in in_stack([goal] if goal else [], self.terrain.layer_rows):
            self.goal = self.field + row * self.terrain.cols + col
        self.seed = <double*>data_of(seeds)
        self.last_seed = self.seed + cnp.PyArray_SIZE(seeds)
        self.shared = 1 + graph.terrain.moves.slides
        self.stride = side - self.shared
        self.deep = self.first_block(self.terrain.layers - 1) + 1
        self.down = self.first_block(self.terrain.layer_rows - 1) + 1
        self.across = self.first_block(self.terrain.cols - 1) + 1
        self.join(schedule, self.deep, self.down, self.across)

    def __dealloc__(self):
        free(self.room)

    def aim(self, landmarks):
        """Visit blocks in A*'s order, and so only those near the route to the goal."""
        cdef int64_t at = self.goal - self.field
        self.owners += (landmarks,)
        set_landmarks(&self.marks, landmarks, self.terrain.cols, 1)
        add_goal(&self.marks, at // self.terrain.cols, at % self.terrain.cols)

    cdef double least_aimed(self, const double* found, const double* known, int count) noexcept nogil:
        """Among some cells of a row that gained, the least bound on a route through one. `known` is in the field."""
        cdef double least = INFINITY
        cdef int j
        for j in range(count):
            if found[j] < known[j] and found[j] < least:
                least = min(least, found[j] + landmark_bound(&self.marks, 0, known + j - self.field))
        return least

    cdef void* new_block(self, int64_t size) except NULL:
        """Room for a subclass's block, on a cache line. It is full of inf, as a margin must be."""
        cdef int64_t i
        self.room = <char*>allocate(size + 64, False)
        cdef double* block = <double*>(self.room + (-<size_t>self.room & 63))
        for i in range(size // 8):
            block[i] = INFINITY
        return block

    cdef int lead(self) except -1 nogil:
        if self.seed != self.last_seed:
            self.plant(<int64_t>self.seed[0], <int64_t>self.seed[1], self.seed[2])
            self.seed += 3
            self.explored += 1
        elif self.has_swept:
            return True
        else:
            self.is_sweeping = self.has_swept = True
        return False

    cdef inline int64_t first_block(self, int64_t line) noexcept nogil:
        """The first that holds this layer, row or column."""
        return max(line - self.shared, 0) // self.stride

    cdef int plant(self, int64_t row, int64_t col, double cost) except -1 nogil:
        cdef int64_t z, y, x, layer = layer_of(&self.terrain, row)
        if cost < self.field[row * self.terrain.cols + col] and cost <= self.limit:
            self.field[row * self.terrain.cols + col] = cost
            row -= layer * self.terrain.layer_rows
            for z in range(self.first_block(layer), layer // self.stride + 1):
                for y in range(self.first_block(row), row // self.stride + 1):
                    for x in range(self.first_block(col), col // self.stride + 1):
                        self.wake_at(z, y, x, cost)
        return 0

    cdef inline int wake_at(self, int64_t layer, int64_t row, int64_t col, double key) except -1 nogil:
        if 0 <= layer < self.deep and 0 <= row < self.down and 0 <= col < self.across:
            self.wake(layer * self.down + row, col, key)
        return 0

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
    """The bits of a plane in one row of a block."""
    if i >= window.rows:
        return 0
    cdef uint64_t bits = load64(plane.origin + (window.top + i) * plane.stride + (window.left >> 3))
    return bits >> (window.left & 7) & ((1 << window.cols) - 1)


cdef void look_ahead_at(const Terrain* terrain, const double* field, Window window) noexcept nogil:
    """Start loading cells that are likely to be wanted next. Their rows lie too far apart for the CPU to guess."""
    cdef int64_t at = window.top * terrain.cols + window.left
    cdef int _, part, j
    for _ in range(window.rows):
        for part in range(3):
            j = min(8 * part, window.cols - 1)
            prefetch(field + at + j)
            prefetch_float(terrain.costs, at + j)
            prefetch_float(terrain.heights, at + j)
        at += terrain.cols


cdef inline void copy_floats(Floats floats, int64_t at, int count, double* out) noexcept nogil:
    cdef int j
    if floats.wide != NULL:
        memcpy(out, floats.wide + at, count * sizeof(double))
    else:
        for j in range(count):
            out[j] = floats.narrow[at + j] if floats.narrow != NULL else 1
