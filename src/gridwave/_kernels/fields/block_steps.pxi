# The unit-step field for 4 and 8 moves, 256 cells at a time.
#
# A block is swept with vector instructions until it is settled (block_steps.h). It then offers its edges to its
# neighbours, and those that gain are queued by the distance offered (schedule.pxi).
#
# Lanes hold 16 bits, so the wave runs in laps of LAP steps, each counted from its own base. Blocks that
# hold a cell at the end of one lap start the next. A link plants a seed, in this lap or a later one.

cimport cython
cimport numpy as cnp
from libc.math cimport INFINITY
from libc.stdint cimport int16_t, int32_t, int64_t, uint16_t, uint32_t, uint8_t
from libc.stdlib cimport free
from libc.string cimport memcpy, memset

from gridwave._kernels.core cimport (
    Buffer, Entry, Graph, Plane, Terrain, advise_large, allocate, append, data_of, heap_pop, heap_push, is_set,
    list_links, load16, lowest_bit, plane_of, prefetch, vectors_enabled,
)


cdef extern from "fields/block_steps.h" nogil:
    enum:
        FAR "GW_FAR"
        NO_DIAGONALS "GW_NO_DIAGONALS"
        FOUR_EXITS "GW_FOUR_EXITS"
        EIGHT_EXITS "GW_EIGHT_EXITS"

    ctypedef struct StepBlock "gw_step_block":
        uint16_t open[16]
        uint16_t edge[4][16]

    ctypedef struct Visit "gw_visit":
        StepBlock* block
        StepBlock* beside[4]
        int32_t* cells
        int64_t stride
        bint blank
        int corners
        uint16_t exits[8][16]
        int32_t base
        uint16_t limit
        uint16_t offered[4]
        bint at_limit

    void settle_steps "gw_settle"(bint vectors, Visit* visit) noexcept


cdef enum:
    LAP = 65000
    GRAIN = 16  # of the keys that blocks are queued with, so that a small gain doesn't queue one again


cdef struct Status:
    int32_t lap  # the one that the block's edges count from; 0 before it is first touched
    uint8_t written  # whether its part of the field has been


cdef struct Lap:
    int32_t number, base
    uint16_t limit
    Buffer parked  # the blocks that start the next


cdef int[4] DOWN = [-1, 1, 0, 0]
cdef int[4] RIGHT = [0, 0, -1, 1]


@cython.final
@cython.no_gc
cdef class BlockSteps(BlockKernel):
    """Fills `field`, of int16 or int32, up to `limit`.

    `seeds` holds (row, col, distance), by distance; or (row, col), which spares millions of sources a copy.
    Where there are fences, `exits` holds a plane for each move, of the cells that it can leave.
    A kernel that helps is given the `leader`, whose blocks and lap it shares.
    """

    cdef cnp.ndarray field, seeds
    cdef const Terrain* terrain
    cdef char* out
    cdef const int64_t* seed
    cdef const int64_t* last_seed
    cdef int64_t seed_size, cell_size, limit, down, across, filled
    cdef BlockSteps leader
    cdef Lap* lap
    cdef bint vectors
    cdef StepBlock* blocks
    cdef Status* status
    cdef Buffer later  # a heap of what links offer beyond this lap
    cdef cnp.ndarray exit_planes
    cdef Plane exits[8]
    cdef Visit at_hand

    def __init__(
        self, Schedule schedule, Graph graph, cnp.ndarray seeds, int64_t limit, cnp.ndarray field, cnp.ndarray exits,
        BlockSteps leader,
    ):
        cdef int move
        self.use(graph)
        self.seeds, self.field, self.limit = seeds, field, limit
        self.terrain = &graph.terrain
        self.out, self.cell_size = <char*>data_of(field), cnp.PyArray_ITEMSIZE(field)
        self.seed = <int64_t*>data_of(seeds)
        self.seed_size = cnp.PyArray_DIM(seeds, 1)
        self.last_seed = self.seed + cnp.PyArray_SIZE(seeds)
        self.down, self.across = (self.terrain.rows + 15) >> 4, (self.terrain.cols + 15) >> 4
        self.vectors = vectors_enabled()
        self.at_hand.corners = self.terrain.moves.sides_needed if self.terrain.moves.count == 8 else NO_DIAGONALS
        if exits is not None:
            self.exit_planes = exits
            self.at_hand.corners = EIGHT_EXITS if len(exits) == 8 else FOUR_EXITS
            for move in range(len(exits)):
                self.exits[move] = plane_of(exits[move])
        self.join(schedule, 1, self.down, self.across)
        self.leader = leader
        if leader is not None:
            self.blocks, self.status, self.lap = leader.blocks, leader.status, leader.lap
            return
        self.lap = <Lap*>allocate(sizeof(Lap), True)
        self.blocks = <StepBlock*>allocate(self.down * self.across * sizeof(StepBlock), False)
        self.status = <Status*>allocate(self.down * self.across * sizeof(Status), True)
        advise_large(self.blocks, self.down * self.across * sizeof(StepBlock))

    def __dealloc__(self):
        free(self.later.start)
        if self.leads and self.lap != NULL:
            free(self.blocks)
            free(self.status)
            free(self.lap.parked.start)
            free(self.lap)

    cdef int lead(self) except -1 nogil:
        cdef Lap* lap = self.lap
        cdef Entry entry
        if lap.number and self.seed != self.last_seed and self.distance() - lap.base <= lap.limit:
            self.plant()
        elif self.next_offer() - lap.base <= lap.limit:
            entry = heap_pop(&self.later)
            self.lower(entry.row, entry.col, <int64_t>entry.key)
        elif self.outbox.tail != self.outbox.head:
            self.is_sweeping = True
        elif self.seed != self.last_seed or lap.parked.tail != lap.parked.head or self.next_offer() < INFINITY:
            self.start_lap()
        elif self.filled < self.down:
            self.explored += self.blank_unvisited(self.filled)
            self.filled += 1
        else:
            return True
        return False

    cdef int start_lap(self) except -1 nogil:
        cdef Lap* lap = self.lap
        cdef Entry* entry
        cdef double first_seed
        if lap.parked.tail != lap.parked.head:
            lap.base += LAP
        else:
            first_seed = self.distance() if self.seed != self.last_seed else INFINITY
            lap.base = <int32_t>min(first_seed, self.next_offer())
        lap.limit = min(<int64_t>LAP, self.limit - lap.base)
        lap.number += 1
        while lap.parked.tail != lap.parked.head:
            lap.parked.tail -= sizeof(Entry)
            entry = <Entry*>lap.parked.tail
            self.touch(entry.row, entry.col)
            self.enqueue(entry.row, entry.col, 0)
        return 0

    cdef int park(self, int64_t row, int64_t col) except -1 nogil:
        PyThread_acquire_lock(self.schedule.lock, WAIT_LOCK)
        try:
            (<Entry*>append(&self.lap.parked, sizeof(Entry)))[0] = Entry(0, row, col)
        finally:
            PyThread_release_lock(self.schedule.lock)
        return 0

    cdef inline StepBlock* touch(self, int64_t row, int64_t col) noexcept nogil:
        """A block, ready for this lap; NULL off the map."""
        if not (0 <= row < self.down and 0 <= col < self.across):
            return NULL
        if self.status[row * self.across + col].lap != self.lap.number:
            self.prepare(row, col)
        return &self.blocks[row * self.across + col]

    cdef void prepare(self, int64_t row, int64_t col) noexcept nogil:
        cdef StepBlock* block = &self.blocks[row * self.across + col]
        cdef Status* status = &self.status[row * self.across + col]
        cdef int64_t i, stride = self.terrain.open.stride, height = self.terrain.rows - 16 * row
        cdef const uint8_t* bits = self.terrain.open.origin + 16 * row * stride + 2 * col
        if status.lap:  # whatever an earlier lap reached lies at or before this one's base
            for i in range(64):
                block.edge[i >> 4][i & 15] = FAR if block.edge[i >> 4][i & 15] == FAR else 0
        else:
            for i in range(16):
                block.open[i] = load16(bits + i * stride) if i < height else 0
            memset(block.edge, 0xFF, sizeof(block.edge))
        status.lap = self.lap.number

    cdef inline int enqueue(self, int64_t row, int64_t col, uint16_t key) except -1 nogil:
        return self.wake(row, col, key // GRAIN)

    cdef inline int64_t distance(self) noexcept nogil:
        return self.seed[2] if self.seed_size == 3 else 0

    cdef int plant(self) except -1 nogil:
        """Write the next seed, and those after it that have the same row of a block and the same distance."""
        cdef int64_t at, row = self.seed[0], col = self.seed[1], distance = self.distance()
        self.make_writable(row >> 4, col >> 4)
        while self.seed != self.last_seed and self.seed[0] == row and self.seed[1] >> 4 == col >> 4:
            if self.distance() != distance:
                break
            at = row * self.terrain.cols + self.seed[1]
            if self.cell_size == 2 and (distance == 0 or (<int16_t*>self.out)[at] < 0):
                (<int16_t*>self.out)[at] = distance
            elif self.cell_size == 4 and (distance == 0 or (<int32_t*>self.out)[at] < 0):
                (<int32_t*>self.out)[at] = distance
            self.seed += self.seed_size
            self.explored += 1
        return self.enqueue(row >> 4, col >> 4, distance - self.lap.base)

    cdef inline void make_writable(self, int64_t row, int64_t col) noexcept nogil:
        self.touch(row, col)
        if not self.status[row * self.across + col].written:
            self.blank(row, col, col + 1)
            self.status[row * self.across + col].written = True

    cdef inline double next_offer(self) noexcept nogil:
        return (<Entry*>self.later.head).key if self.later.tail != self.later.head else INFINITY

    cdef inline int64_t read(self, int64_t at) noexcept nogil:
        return (<int16_t*>self.out)[at] if self.cell_size == 2 else (<int32_t*>self.out)[at]

    cdef int lower(self, int64_t row, int64_t col, int64_t distance) except -1 nogil:
        """Give a cell a distance within this lap, unless it has one as good."""
        cdef int64_t at = row * self.terrain.cols + col
        self.make_writable(row >> 4, col >> 4)
        if 0 <= self.read(at) <= distance:
            return 0
        if self.cell_size == 2:
            (<int16_t*>self.out)[at] = distance
        else:
            (<int32_t*>self.out)[at] = distance
        return self.enqueue(row >> 4, col >> 4, distance - self.lap.base)

    cdef int follow_links(self, int64_t row, int64_t col) except -1 nogil:
        cdef Plane plane = self.terrain.links.tails
        cdef int64_t y, at
        cdef uint32_t tails
        cdef double offer
        cdef int link
        for y in range(16 * row, min(16 * row + 16, self.terrain.rows)):
            tails = load16(plane.origin + y * plane.stride + 2 * col)
            while tails:
                at = y * self.terrain.cols + 16 * col + lowest_bit(tails)
                tails &= tails - 1
                for link in range(list_links(self.terrain, at, self.edges) if self.read(at) >= 0 else 0):
                    offer = self.read(at) + self.edges[link].cost
                    if offer - self.lap.base <= self.lap.limit:
                        self.lower(self.edges[link].row, self.edges[link].col, <int64_t>offer)
                    elif offer <= self.limit:
                        heap_push(&self.later, Entry(offer, self.edges[link].row, self.edges[link].col))
        return 0

    cdef void load_exits(self, int64_t row, int64_t col) noexcept nogil:
        cdef int64_t i, stride = self.terrain.open.stride, height = self.terrain.rows - 16 * row
        cdef const uint8_t* bits
        cdef int move
        for move in range(self.terrain.moves.count):
            bits = self.exits[move].origin + 16 * row * stride + 2 * col
            for i in range(16):
                self.at_hand.exits[move][i] = load16(bits + i * stride) if i < height else 0

    cdef int visit(self, int64_t row, int64_t col) except -1 nogil:
        cdef Visit* visit = &self.at_hand
        cdef Status* status = &self.status[row * self.across + col]
        cdef int32_t[256] copy
        cdef int side
        cdef bint in_place = (
            self.cell_size == 4 and 16 * row + 16 <= self.terrain.rows and 16 * col + 16 <= self.terrain.cols
        )
        visit.block, visit.blank = &self.blocks[row * self.across + col], not status.written
        visit.base, visit.limit = self.lap.base, self.lap.limit
        status.written = True
        self.explored += 256
        if in_place:
            visit.stride = self.terrain.cols
            visit.cells = <int32_t*>self.out + 16 * (row * visit.stride + col)
            for side in range(16):
                prefetch(visit.cells + side * visit.stride)
                prefetch(visit.cells + side * visit.stride + 15)
        else:
            visit.cells, visit.stride = copy, 16
            if not visit.blank:
                memset(copy, 0xFF, sizeof(copy))
                self.transfer(row, col, copy, False)
        for side in range(4):
            visit.beside[side] = self.touch(row + DOWN[side], col + RIGHT[side])
        if visit.corners >= FOUR_EXITS:
            self.load_exits(row, col)
        settle_steps(self.vectors, visit)
        if not in_place:
            self.transfer(row, col, copy, True)
        for side in range(4):
            self.enqueue_beside(row, col, side)
            if self.terrain.moves.count == 8:
                self.offer_corner(row, col, side >> 1, side & 1)
        if visit.at_limit and self.limit - visit.base > LAP:
            self.park(row, col)
        if self.terrain.links.count:
            self.follow_links(row, col)
        return 0

    cdef inline int enqueue_beside(self, int64_t row, int64_t col, int side) except -1 nogil:
        if self.at_hand.offered[side] != FAR:
            self.enqueue(row + DOWN[side], col + RIGHT[side], self.at_hand.offered[side])
        return 0

    cdef inline int offer_corner(self, int64_t row, int64_t col, int low, int far_right) except -1 nogil:
        """Take the one diagonal move from a corner cell into the block that touches only that corner."""
        cdef int down = 2 * low - 1, right = 2 * far_right - 1
        cdef int64_t y = 16 * row + 15 * low, x = 16 * col + 15 * far_right
        cdef int offer = self.at_hand.block.edge[low][15 * far_right] + 1
        if offer > self.lap.limit or not is_set(self.terrain.open, y + down, x + right):
            return 0
        if self.at_hand.corners == EIGHT_EXITS:
            if not is_set(self.exits[4 + 2 * (1 - low) + 1 - far_right], y, x):
                return 0
        elif is_set(self.terrain.open, y + down, x) + is_set(self.terrain.open, y, x + right) < self.at_hand.corners:
            return 0
        cdef uint16_t* known = &self.touch(row + down, col + right).edge[1 - low][15 - 15 * far_right]
        if offer < known[0]:
            known[0] = offer
            self.enqueue(row + down, col + right, offer)
        return 0

    cdef void transfer(self, int64_t row, int64_t col, int32_t* copy, bint back) noexcept nogil:
        """Copy a block that is cut off by the map's edge, or held in 16 bits, out of the field or back."""
        cdef int64_t y, x, at, width = min(16, self.terrain.cols - 16 * col)
        cdef int16_t* narrow = <int16_t*>self.out
        for y in range(min(16, self.terrain.rows - 16 * row)):
            at = (16 * row + y) * self.terrain.cols + 16 * col
            if self.cell_size == 4 and back:
                memcpy(self.out + 4 * at, copy + 16 * y, 4 * width)
            elif self.cell_size == 4:
                memcpy(copy + 16 * y, self.out + 4 * at, 4 * width)
            elif back:
                for x in range(width):
                    narrow[at + x] = copy[16 * y + x]
            else:
                for x in range(width):
                    copy[16 * y + x] = narrow[at + x]

    cdef int64_t blank_unvisited(self, int64_t row) noexcept nogil:
        cdef int64_t col, first = 0, cells = 0
        for col in range(self.across + 1):
            if col == self.across or self.status[row * self.across + col].written:
                if first < col:
                    self.blank(row, first, col)
                    cells += 256 * (col - first)
                first = col + 1
        return cells

    cdef void blank(self, int64_t row, int64_t first, int64_t end) noexcept nogil:
        cdef int64_t y, cols = self.terrain.cols, width = min(16 * end, cols) - 16 * first
        for y in range(16 * row, min(16 * row + 16, self.terrain.rows)):
            memset(self.out + (y * cols + 16 * first) * self.cell_size, 0xFF, width * self.cell_size)
