# The unit-step field in a volume, 64 cells at a time: for 6 moves, and for 18 or 26 that cut any corner or none.
#
# It is breadth-first search on words. The front is a list of bricks (brick_steps.h), and one step from a brick is a
# few shifts for each brick beside it. A border of empty bricks spares it any test of bounds.

cimport cython
cimport numpy as cnp
from libc.stdint cimport int16_t, int32_t, int64_t, uint32_t, uint64_t, uint8_t
from libc.stdlib cimport free

from gridwave._kernels.core cimport (
    Buffer, Graph, Kernel, Terrain, allocate, append, data_of, is_set, layer_of, list_links, lowest_bit, prefetch,
    reserve, row_words,
)


cdef extern from "fields/brick_steps.h" nogil:
    ctypedef struct Brick "gw_brick":
        uint64_t unseen, offered

    ctypedef struct Front "gw_front":
        Brick* brick
        int64_t at
        uint64_t cells

    ctypedef struct Strides "gw_strides":
        int64_t layer, row

    ctypedef struct Boxes "gw_boxes":
        pass

    Boxes open_boxes "gw_open_boxes"(const Brick* brick, Strides strides) noexcept
    void step_in_boxes "gw_step_in_boxes"(
        const Front* front, int count, Strides strides, uint32_t* joining, int moves, const Brick* bricks,
        const Boxes* boxes,
    ) noexcept
    void step_from "gw_step_from"(const Front* front, int count, Strides strides, uint32_t* joining, int moves) noexcept


cdef enum:
    LOT = 32  # bricks of the front that are taken together


@cython.final
cdef class BrickSteps(Kernel):
    """Fills `field`, of int16 or int32 and full of -1, up to `limit`. `seeds` are as for QueueSteps."""

    cdef tuple owners
    cdef const Terrain* terrain
    cdef int16_t* field16
    cdef int32_t* field32
    cdef const int64_t* seed
    cdef const int64_t* last_seed
    cdef int64_t limit, distance, rows_loaded
    cdef Brick* bricks
    cdef Boxes* boxes  # for each brick, if no corner may be cut
    cdef int64_t unboxed  # the bricks whose boxes are still to be found
    cdef Strides strides
    cdef int64_t to_brick[27]  # from a brick to each one about it: among bricks,
    cdef int64_t to_first[27]  # and in the field
    cdef int64_t to_cell[64]  # from a brick's first cell to each, in the field
    cdef Buffer front, next

    def __init__(self, Graph graph, cnp.ndarray seeds, int64_t limit, cnp.ndarray field):
        cdef const Terrain* terrain = &graph.terrain
        cdef int64_t bit, z, y, x, across = (terrain.cols + 11) >> 2, down = (terrain.layer_rows + 11) >> 2
        self.use(graph)
        self.owners, self.terrain, self.limit, self.distance = (seeds, field), terrain, limit, -1
        self.seed = <int64_t*>data_of(seeds)
        self.last_seed = self.seed + cnp.PyArray_SIZE(seeds)
        if cnp.PyArray_ITEMSIZE(field) == 2:
            self.field16 = <int16_t*>data_of(field)
        else:
            self.field32 = <int32_t*>data_of(field)
        self.strides = Strides(down * across, across)
        for bit in range(27):
            z, y, x = bit // 9 - 1, bit // 3 % 3 - 1, bit % 3 - 1
            self.to_brick[bit] = (z * down + y) * across + x
            self.to_first[bit] = 4 * ((z * terrain.layer_rows + y) * terrain.cols + x)
        for bit in range(64):
            self.to_cell[bit] = ((bit >> 4) * terrain.layer_rows + (bit >> 2 & 3)) * terrain.cols + (bit & 3)
        cdef int64_t count = ((terrain.layers + 11) >> 2) * down * across
        self.bricks = <Brick*>allocate(count * sizeof(Brick), True)
        if terrain.moves.sides_needed and terrain.moves.count > 6:
            self.boxes, self.unboxed = <Boxes*>allocate(count * sizeof(Boxes), False), count

    def __dealloc__(self):
        free(self.bricks)
        free(self.boxes)
        free(self.front.start)
        free(self.next.start)

    cdef int run(self, int64_t until) except -1 nogil:
        while self.explored < until:
            if self.rows_loaded < self.terrain.rows:
                self.load_row(self.rows_loaded)
                self.rows_loaded += 1
                self.explored += self.terrain.cols // 32 + 1
            elif self.unboxed:
                self.unboxed -= 1
                self.boxes[self.unboxed] = open_boxes(self.bricks + self.unboxed, self.strides)
                self.explored += 1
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
        return self.bricks + ((layer >> 2) + 1) * self.strides.layer + ((row >> 2) + 1) * self.strides.row + 1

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
        cdef int64_t at = stack_row * self.terrain.cols + col - self.to_cell[bit]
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
        cdef const Front* front = <Front*>self.front.head
        cdef int count = min(<Front*>self.front.tail - front, <int64_t>LOT)
        cdef int64_t[64 * LOT] places
        cdef int64_t i, cells = self.fetch(front, count, places)
        if self.distance < self.limit:
            self.step_on(front, count)
            if self.terrain.links.count:
                self.follow_links(places, cells)
        for i in range(cells):
            if self.field32 != NULL:
                self.field32[places[i]] = self.distance
            else:
                self.field16[places[i]] = self.distance
        self.explored += cells
        self.front.head += count * sizeof(Front)
        return 0

    cdef int64_t fetch(self, const Front* front, int count, int64_t* places) noexcept nogil:
        """List the places of these bricks' cells, and start loading them. A store that misses the cache would wait."""
        cdef const char* field = <char*>self.field32 if self.field32 != NULL else <char*>self.field16
        cdef int64_t i, at, found = 0, size = 4 if self.field32 != NULL else 2
        cdef uint64_t cells
        for i in range(count):
            cells, at = front[i].cells, front[i].at
            while cells:
                places[found] = at + self.to_cell[lowest_bit(cells)]
                prefetch(field + size * places[found])
                cells &= cells - 1
                found += 1
        return found

    cdef int step_on(self, const Front* front, int count) except -1 nogil:
        cdef uint32_t[LOT] joining
        cdef uint32_t bits
        cdef int i, bit
        if self.boxes != NULL:
            step_in_boxes(front, count, self.strides, joining, self.terrain.moves.count, self.bricks, self.boxes)
        else:
            step_from(front, count, self.strides, joining, self.terrain.moves.count)
        reserve(&self.next, 27 * count * sizeof(Front))
        cdef Front* next = <Front*>self.next.tail
        for i in range(count):
            bits = joining[i]
            while bits:
                bit = lowest_bit(bits)
                bits &= bits - 1
                next.brick, next.at = front[i].brick + self.to_brick[bit], front[i].at + self.to_first[bit]
                next += 1
        self.next.tail = <char*>next
        return 0

    cdef int follow_links(self, const int64_t* places, int64_t count) except -1 nogil:
        cdef int64_t i, link
        for i in range(count):
            if is_set(self.terrain.links.tails, places[i] // self.terrain.cols, places[i] % self.terrain.cols):
                for link in range(list_links(self.terrain, places[i], self.edges)):
                    self.offer(self.edges[link].row, self.edges[link].col)
        return 0
