# The unit-step field in a volume, 64 cells at a time: for 6 moves, and for 18 or 26 that may cut corners.
#
# It is breadth-first search on words. The front is a list of bricks (brick_steps.h), and one step from a brick is a
# few shifts for each brick beside it. A border of empty bricks spares it any test of bounds.

cimport cython
cimport numpy as cnp
from libc.stdint cimport int16_t, int32_t, int64_t, uint64_t, uint8_t
from libc.stdlib cimport free

from gridwave._kernels.core cimport (
    Buffer, Graph, Kernel, Terrain, allocate, append, data_of, is_set, layer_of, list_links, lowest_bit, reserve,
    row_words,
)


cdef extern from "fields/brick_steps.h" nogil:
    ctypedef struct Brick "gw_brick":
        uint64_t unseen, offered

    ctypedef struct Front "gw_front":
        Brick* brick
        int64_t at
        uint64_t cells

    ctypedef struct Strides "gw_strides":
        int64_t bricks[2]
        int64_t cells[2]

    Front* step_from "gw_step_from"(Front front, Strides strides, Front* next, int moves) noexcept


@cython.final
cdef class BrickSteps(Kernel):
    """Fills `field`, of int16 or int32 and full of -1, up to `limit`. `seeds` holds (row, col, distance), by distance."""

    cdef tuple owners
    cdef const Terrain* terrain
    cdef int16_t* field16
    cdef int32_t* field32
    cdef const int64_t* seed
    cdef const int64_t* last_seed
    cdef int64_t limit, distance, rows_loaded
    cdef Brick* bricks
    cdef Strides strides
    cdef int64_t places[64]  # of a brick's cells in the field, from its first
    cdef Buffer front, next

    def __init__(self, Graph graph, cnp.ndarray seeds, int64_t limit, cnp.ndarray field):
        cdef const Terrain* terrain = &graph.terrain
        cdef int64_t bit, across = (terrain.cols + 11) >> 2, down = (terrain.layer_rows + 11) >> 2
        self.use(graph)
        self.owners, self.terrain, self.limit, self.distance = (seeds, field), terrain, limit, -1
        self.seed = <int64_t*>data_of(seeds)
        self.last_seed = self.seed + cnp.PyArray_SIZE(seeds)
        if cnp.PyArray_ITEMSIZE(field) == 2:
            self.field16 = <int16_t*>data_of(field)
        else:
            self.field32 = <int32_t*>data_of(field)
        self.strides.bricks = [down * across, across]
        self.strides.cells = [4 * terrain.layer_rows * terrain.cols, 4 * terrain.cols]
        for bit in range(64):
            self.places[bit] = ((bit >> 4) * terrain.layer_rows + (bit >> 2 & 3)) * terrain.cols + (bit & 3)
        self.bricks = <Brick*>allocate(((terrain.layers + 11) >> 2) * down * across * sizeof(Brick), True)

    def __dealloc__(self):
        free(self.bricks)
        free(self.front.start)
        free(self.next.start)

    cdef int run(self, int64_t until) except -1 nogil:
        while self.explored < until:
            if self.rows_loaded < self.terrain.rows:
                self.load_row(self.rows_loaded)
                self.rows_loaded += 1
                self.explored += self.terrain.cols // 32 + 1
            elif self.front.head != self.front.tail:
                self.spread()
            elif self.seed != self.last_seed and self.seed[2] == self.distance + 1:
                self.offer(self.seed[0], self.seed[1])
                self.seed += 3
                self.explored += 1
            elif self.next.head != self.next.tail:
                self.advance_front()
            elif self.seed != self.last_seed:
                self.distance = self.seed[2] - 1
            else:
                return True
        return False

    cdef inline Brick* first_brick(self, int64_t layer, int64_t row) noexcept nogil:
        return self.bricks + ((layer >> 2) + 1) * self.strides.bricks[0] + ((row >> 2) + 1) * self.strides.bricks[1] + 1

    cdef void load_row(self, int64_t stack_row) noexcept nogil:
        cdef int64_t i, layer = layer_of(self.terrain, stack_row), row = stack_row - layer * self.terrain.layer_rows
        cdef const uint8_t* bits = <uint8_t*>row_words(self.terrain.open, stack_row)
        cdef Brick* bricks = self.first_brick(layer, row)
        cdef int shift = 16 * (layer & 3) + 4 * (row & 3)
        for i in range((self.terrain.cols + 7) >> 3):
            bricks[2 * i].unseen |= <uint64_t>(bits[i] & 15) << shift
            bricks[2 * i + 1].unseen |= <uint64_t>(bits[i] >> 4) << shift

    cdef int offer(self, int64_t stack_row, int64_t col) except -1 nogil:
        """Put one cell on the next front, unless it has been seen."""
        cdef int64_t layer = layer_of(self.terrain, stack_row), row = stack_row - layer * self.terrain.layer_rows
        cdef Brick* brick = self.first_brick(layer, row) + (col >> 2)
        cdef int bit = 16 * (layer & 3) + 4 * (row & 3) + (col & 3)
        cdef uint64_t cell = brick.unseen & <uint64_t>1 << bit
        cdef int64_t at = stack_row * self.terrain.cols + col - self.places[bit]
        if cell and not brick.offered:
            (<Front*>append(&self.next, sizeof(Front)))[0] = Front(brick, at, 0)
        brick.unseen ^= cell
        brick.offered |= cell
        return 0

    cdef void advance_front(self) noexcept nogil:
        self.front, self.next = self.next, self.front
        self.next.head = self.next.tail = self.next.start
        self.distance += 1
        cdef Front* front = <Front*>self.front.head
        while front != <Front*>self.front.tail:
            front.cells, front.brick.offered = front.brick.offered, 0
            front += 1

    cdef int spread(self) except -1 nogil:
        """Write the distances of some of the front, and step on from it."""
        cdef Front* front = <Front*>self.front.head
        cdef Front* last = front + min(<Front*>self.front.tail - front, 256)
        reserve(&self.next, (27 * (last - front) + 1) * sizeof(Front))
        cdef Front* next = <Front*>self.next.tail
        cdef int32_t distance = self.distance
        cdef int moves = self.terrain.moves.count
        cdef bint goes_on = distance < self.limit
        cdef int64_t at, written = 0
        cdef uint64_t cells
        while front != last:
            if goes_on:
                next = step_from(front[0], self.strides, next, moves)
            cells = front.cells
            while cells:
                at = front.at + self.places[lowest_bit(cells)]
                cells &= cells - 1
                written += 1
                if self.field32 != NULL:
                    self.field32[at] = distance
                else:
                    self.field16[at] = distance
            front += 1
        self.next.tail = <char*>next
        self.explored += written
        if self.terrain.links.count and goes_on:
            self.follow_links(<Front*>self.front.head, last)
        self.front.head = <char*>last
        return 0

    cdef int follow_links(self, const Front* front, const Front* last) except -1 nogil:
        cdef uint64_t cells
        cdef int64_t at
        cdef int link
        while front != last:
            cells = front.cells
            while cells:
                at = front.at + self.places[lowest_bit(cells)]
                cells &= cells - 1
                if is_set(self.terrain.links.tails, at // self.terrain.cols, at % self.terrain.cols):
                    for link in range(list_links(self.terrain, at, self.edges)):
                        self.offer(self.edges[link].row, self.edges[link].col)
            front += 1
        return 0
