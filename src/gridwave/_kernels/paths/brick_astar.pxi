# A* for 6 moves in a volume, on bricks: 4 x 4 x 4 cells in a word, with bit 16 * layer + 4 * row + col for each.
#
# A move toward the goal keeps a cell's key, and a move away adds 2. So round k takes the cells that need exactly k
# moves away: it floods from its seeds by moves toward the goal, and its moves away seed the next round. Neighbours
# differ by one round at most, so a cell's round modulo 3 is enough to walk back. Bricks lie in pages of 16 x 16 x 16
# cells, and are read from the map when first touched.

cimport cython
from libc.stdint cimport int32_t, int64_t, uint64_t, uint8_t
from libc.stdlib cimport free, llabs

from gridwave._kernels.core cimport (
    Buffer, Graph, Pages, Terrain, add_page, append, borrow_pages, clear_pages, count_bits, in_stack, return_pages,
    row_words,
)


cdef struct Brick:
    uint64_t unseen
    uint64_t rounds[2]  # the two bits of 1 + each seen cell's round modulo 3
    uint64_t is_read


cdef struct BrickCells:
    uint64_t cells
    int32_t at[3]  # which brick, along each axis


cdef uint64_t[3] FIRST_SLICE = [0xFFFFULL, 0x000F000F000F000FULL, 0x1111111111111111ULL]


cdef inline int bit_stride(int axis) noexcept nogil:
    return 16 >> 2 * axis


cdef inline uint64_t slices_before(int axis, int64_t place) noexcept nogil:
    """A brick's cells whose place along an axis is less than this, which may lie outside the brick."""
    cdef uint64_t lowest = FIRST_SLICE[axis] & ~(FIRST_SLICE[axis] << 1)  # of each run of bits in the slice
    if place <= 0 or place >= 4:
        return -<uint64_t>(place > 0)
    return (lowest << place * bit_stride(axis)) - lowest


cdef inline uint64_t moved_within(uint64_t up, uint64_t down, int axis) noexcept nogil:
    """Where some cells go by a move up an axis, and others by a move down it, unless they leave their brick."""
    cdef int stride = bit_stride(axis)
    return (up & ~(FIRST_SLICE[axis] << 3 * stride)) << stride | (down & ~FIRST_SLICE[axis]) >> stride


cdef inline int brick_bit(const int64_t* cell) noexcept nogil:
    return 16 * (cell[0] & 3) + 4 * (cell[1] & 3) + (cell[2] & 3)


@cython.final
cdef class BrickAStar(PairSearch):
    """Searches between two open cells, for at most `limit` steps."""

    cdef const Terrain* terrain
    cdef Pages* pages
    cdef int64_t limit, key, round, page_rows
    cdef int64_t sides[3]
    cdef int64_t start[3]
    cdef int64_t goal[3]
    cdef Buffer seeds, taken  # this round's stack, and all that it has taken

    def __init__(self, Graph graph, start, goal, int64_t limit):
        self.graph, self.terrain, self.limit = graph, &graph.terrain, limit
        self.sides = [self.terrain.layers, self.terrain.layer_rows, self.terrain.cols]
        self.page_rows = (self.sides[1] + 15) >> 4
        cdef int64_t page_layers = (self.sides[0] + 15) >> 4
        self.pages = borrow_pages(page_layers * self.page_rows, (self.sides[2] + 15) >> 4, 64 * sizeof(Brick))
        (row, col), (goal_row, goal_col) = in_stack([start, goal], self.sides[1])
        self.begin(row, col, goal_row, goal_col)

    def __dealloc__(self):
        return_pages(self.pages)
        free(self.seeds.start)
        free(self.taken.start)

    cdef int begin(self, int64_t row, int64_t col, int64_t goal_row, int64_t goal_col) except -1 nogil:
        cdef BrickCells seed
        cdef int axis
        clear_pages(self.pages)
        self.start = [row // self.sides[1], row % self.sides[1], col]
        self.goal = [goal_row // self.sides[1], goal_row % self.sides[1], goal_col]
        self.found, self.explored, self.round, self.key = False, 0, 0, 0
        self.seeds.tail, self.taken.tail = self.seeds.head, self.taken.head
        for axis in range(3):
            self.key += llabs(self.start[axis] - self.goal[axis])
            seed.at[axis] = self.start[axis] >> 2
        seed.cells = <uint64_t>1 << brick_bit(self.start)
        return self.sow(seed)

    cdef inline Brick* brick_at(self, const int32_t* at) except NULL nogil:
        cdef int64_t entry = ((at[0] >> 2) * self.page_rows + (at[1] >> 2)) * self.pages.across + (at[2] >> 2)
        cdef char* page = self.pages.directory[entry]
        if page == NULL:
            page = add_page(self.pages, entry)
        cdef Brick* brick = <Brick*>page + 16 * (at[0] & 3) + 4 * (at[1] & 3) + (at[2] & 3)
        if not brick.is_read:
            brick.unseen, brick.is_read = self.open_cells(at), True
        return brick

    cdef uint64_t open_cells(self, const int32_t* at) noexcept nogil:
        cdef int64_t layer, row, front = 4 * <int64_t>at[0], top = 4 * <int64_t>at[1]
        cdef const uint8_t* bits
        cdef uint64_t cells = 0
        for layer in range(min(4, self.sides[0] - front)):
            for row in range(min(4, self.sides[1] - top)):
                bits = <uint8_t*>row_words(self.terrain.open, (front + layer) * self.sides[1] + top + row)
                cells |= <uint64_t>(bits[at[2] >> 1] >> 4 * (at[2] & 1) & 15) << (16 * layer + 4 * row)
        return cells

    cdef inline int sow(self, BrickCells seed) except -1 nogil:
        if seed.cells:
            (<BrickCells*>append(&self.seeds, sizeof(BrickCells)))[0] = seed
        return 0

    cdef inline int spill(self, BrickCells tails, int axis, uint64_t up, uint64_t down) except -1 nogil:
        """Sow the cells in the bricks on both sides that moves up and down an axis reach."""
        cdef int far = 3 * bit_stride(axis)
        cdef int64_t place = tails.at[axis]
        if 4 * place + 4 < self.sides[axis]:
            tails.at[axis], tails.cells = place + 1, up >> far & FIRST_SLICE[axis]
            self.sow(tails)
        if place > 0:
            tails.at[axis], tails.cells = place - 1, (down & FIRST_SLICE[axis]) << far
            self.sow(tails)
        return 0

    cdef inline void face_goal(self, const int32_t* at, uint64_t* before, uint64_t* beyond) noexcept nogil:
        """For each axis, a brick's cells that lie before the goal, and beyond it."""
        cdef int axis
        for axis in range(3):
            before[axis] = slices_before(axis, self.goal[axis] - 4 * <int64_t>at[axis])
            beyond[axis] = ~slices_before(axis, self.goal[axis] - 4 * <int64_t>at[axis] + 1)

    cdef int run(self, int64_t until) except -1 nogil:
        while self.explored < until:
            if self.found or self.key > self.limit:
                return True
            if self.seeds.tail != self.seeds.head:
                self.seeds.tail -= sizeof(BrickCells)
                self.flood((<BrickCells*>self.seeds.tail)[0])
            elif self.taken.tail != self.taken.head:
                self.start_round()
            else:
                return True
        return False

    cdef int flood(self, BrickCells seed) except -1 nogil:
        cdef Brick* brick = self.brick_at(seed.at)
        cdef uint64_t[3] before, beyond
        cdef uint64_t cells = seed.cells & brick.unseen, last = 0
        cdef int axis, turn, farthest = 0
        if not cells:
            return 0
        self.face_goal(seed.at, before, beyond)
        while cells != last:
            last = cells
            for axis in range(3):
                cells |= moved_within(cells & before[axis], cells & beyond[axis], axis) & brick.unseen
        brick.unseen ^= cells
        brick.rounds[0] |= cells * (self.round % 3 != 1)
        brick.rounds[1] |= cells * (self.round % 3 != 0)
        self.explored += count_bits(cells, False)
        self.found = cells & ~(before[0] | beyond[0] | before[1] | beyond[1] | before[2] | beyond[2]) != 0
        seed.cells = cells
        (<BrickCells*>append(&self.taken, sizeof(BrickCells)))[0] = seed
        # The newest seed comes first, so the axis with the farthest to go is sown last.
        for axis in range(1, 3):
            if llabs((self.goal[axis] >> 2) - seed.at[axis]) > llabs((self.goal[farthest] >> 2) - seed.at[farthest]):
                farthest = axis
        for turn in range(1, 4):
            axis = (farthest + turn) % 3
            self.spill(seed, axis, cells & before[axis], cells & beyond[axis])
        return 0

    cdef int start_round(self) except -1 nogil:
        """Sow the moves away from the last round's cells. Those taken last, which came nearest, then come first."""
        cdef uint64_t[3] before, beyond
        cdef BrickCells* taken = <BrickCells*>self.taken.head
        cdef uint64_t cells, within
        cdef int axis
        while taken != <BrickCells*>self.taken.tail:
            self.face_goal(taken.at, before, beyond)
            cells, within = taken.cells, 0
            for axis in range(3):
                within |= moved_within(cells & ~before[axis], cells & ~beyond[axis], axis)
                self.spill(taken[0], axis, cells & ~before[axis], cells & ~beyond[axis])
            taken.cells = within & self.brick_at(taken.at).unseen
            self.sow(taken[0])
            taken += 1
        self.taken.tail = self.taken.head
        self.round += 1
        self.key += 2
        return 0

    cdef int64_t measure(self) noexcept nogil:
        self.cost = self.key
        return self.key + 1

    cdef inline bint is_of_round(self, const int64_t* cell, int axis, int64_t round) noexcept nogil:
        if round < 0 or not 0 <= cell[axis] < self.sides[axis]:
            return False
        cdef int64_t entry = ((cell[0] >> 4) * self.page_rows + (cell[1] >> 4)) * self.pages.across + (cell[2] >> 4)
        cdef const Brick* brick = <Brick*>self.pages.directory[entry]
        if brick == NULL:
            return False
        brick += 16 * (cell[0] >> 2 & 3) + 4 * (cell[1] >> 2 & 3) + (cell[2] >> 2 & 3)
        cdef int bit = brick_bit(cell)
        cdef int mark = (brick.rounds[0] >> bit & 1) + 2 * (brick.rounds[1] >> bit & 1)
        return mark == 1 + round % 3

    cdef void write(self, int64_t* cells, int64_t count) noexcept nogil:
        cdef int64_t[3] cell = [self.goal[0], self.goal[1], self.goal[2]]
        cdef int64_t step, round = self.round
        cdef int move = 0, axis, way
        cdef bint came_away
        for step in range(count - 1, -1, -1):
            cells[2 * step], cells[2 * step + 1] = cell[0] * self.sides[1] + cell[1], cell[2]
            while step:  # trying the last move first keeps the path straight
                axis, way = move >> 1, 1 - 2 * (move & 1)
                came_away = (self.goal[axis] - cell[axis]) * way > 0
                cell[axis] += way
                if self.is_of_round(cell, axis, round - came_away):
                    round -= came_away
                    break
                cell[axis] -= way
                move = (move + 1) % 6
