# A* for 4 or 8 moves of one cost, 64 cells at a time.
#
# A cell's key is its steps so far plus its steps to come on open ground. A move toward the target keeps the key,
# and any other raises it by 1 or 2. So the cells of one key are found by flooding: within a bitboard, shift
# toward the target until nothing changes. What spills over its edge, or moves another way, is offered to the
# board that it lands in, for this key or one of the next two.
#
# No parents are kept. Neighbours differ by one step at most, so the keys modulo 3 are enough to walk back.
#
# With 4 moves there may be fences. Behind a one-way fence, a neighbour can be any number of steps further on. So as a
# cell is settled it is fenced from those settled before it, and the moves that remain join cells within a step.

cimport cython
from libc.stdint cimport int64_t, uint32_t, uint64_t
from libc.stdlib cimport free, llabs

from gridwave._kernels.core cimport (
    Buffer, Cell, Entry, Graph, Pages, Plane, Terrain, around, clear_pages, count_bits, heap_pop, heap_push,
    is_fenced, is_set, lowest_bit, reserve, return_pages, vectors_enabled,
)


cdef enum:
    VISITS = 64  # between looks at the room on the stacks
    KEYS_PER_LOOK = 16  # for a front of one cell
    LONGEST_WALK = 4096


cdef struct Leg:
    int64_t down, right, steps


@cython.final
cdef class BitboardAStar(PairSearch):
    """Searches from the nearest of some open `sources` to an open `target`, for at most `limit` steps.

    Where every move can be undone, a search with many goals runs from those, and gives its path `reversed`.
    """

    cdef const Terrain* terrain
    cdef Pages* pages
    cdef Buffer stacks[3]  # of the boards with cells on offer, by key modulo 3
    cdef Waiting* tops[3]  # their tails, while boards are visited
    cdef Buffer sources  # a heap, by key
    cdef int64_t target_row, target_col  # its padded place, as every row and column here is
    cdef int64_t key, limit
    cdef bint diagonals, has_fences, reversed, vectors
    cdef bint is_direct  # the path is the two legs, from the target
    cdef Leg legs[2]

    def __init__(self, Graph graph, sources, tuple target, int64_t limit, bint reversed):
        cdef Py_ssize_t i
        cdef Cell source
        self.graph = graph
        self.terrain = &graph.terrain
        self.diagonals = graph.terrain.moves.count == 8
        self.has_fences = graph.terrain.has_fences
        self.limit = limit
        self.reversed = reversed
        self.vectors = vectors_enabled()
        self.pages = borrow_bitboards(self.terrain)
        self.aim(target[0], target[1])
        for i in range(len(sources)):
            source = end_at(sources, i, self.terrain)
            self.add_source(source.row, source.col)

    def __dealloc__(self):
        cdef int slot
        return_pages(self.pages)
        free(self.sources.start)
        for slot in range(3):
            free(self.stacks[slot].start)

    cdef int begin(self, int64_t row, int64_t col, int64_t goal_row, int64_t goal_col) except -1 nogil:
        cdef int slot
        clear_pages(self.pages)
        self.sources.tail = self.sources.head
        for slot in range(3):
            self.stacks[slot].tail = self.stacks[slot].head
        self.aim(goal_row, goal_col)
        return self.add_source(row, col)

    cdef void aim(self, int64_t row, int64_t col) noexcept nogil:
        self.target_row, self.target_col = row + 8, col + 8
        self.key = -1
        self.explored = 0
        self.found = self.is_direct = False

    cdef int add_source(self, int64_t row, int64_t col) except -1 nogil:
        return heap_push(&self.sources, Entry(self.steps_to_come(row + 8, col + 8), row + 8, col + 8))

    cdef inline int64_t steps_to_come(self, int64_t row, int64_t col) noexcept nogil:
        cdef int64_t rows = llabs(row - self.target_row), cols = llabs(col - self.target_col)
        return max(rows, cols) if self.diagonals else rows + cols

    # The search

    cdef int run(self, int64_t until) except -1 nogil:
        cdef Bitboard* target
        cdef int slot
        if self.key < 0 and self.goes_direct():
            return True
        target = board_at(self.pages, self.terrain, self.target_row >> 3, self.target_col >> 3)
        if self.key < 0 and not self.next_key():
            return True
        while self.explored < until:
            for slot in range(3):
                reserve(&self.stacks[slot], 9 * VISITS * sizeof(Waiting))
                self.tops[slot] = <Waiting*>self.stacks[slot].tail
            self.visit_some(target)
            for slot in range(3):
                self.stacks[slot].tail = <char*>self.tops[slot]
            self.found = not target.unseen & bit_of(self.target_row, self.target_col)
            if self.found or self.is_empty(self.key % 3) and not self.next_key():
                return True
        return False

    cdef inline bint is_empty(self, int slot) noexcept nogil:
        return self.stacks[slot].tail == self.stacks[slot].head

    cdef int next_key(self) except -1 nogil:
        """Go on to the next key, and offer the sources that have it. Return whether there is one."""
        cdef const Entry* first = <Entry*>self.sources.head
        cdef Entry source
        self.key += 1
        if self.is_empty(0) and self.is_empty(1) and self.is_empty(2):
            if self.sources.tail == self.sources.head:
                return False
            self.key = <int64_t>first.key
        elif self.key % KEYS_PER_LOOK == 0 and self.sources.tail == self.sources.head:
            self.walk_corridor()
        while self.sources.tail != self.sources.head and first.key == self.key:
            source = heap_pop(&self.sources)
            self.offer_cell(source.row, source.col)
        return self.key <= self.limit

    cdef int offer_cell(self, int64_t row, int64_t col) except -1 nogil:
        """Offer a cell for the current key, between visits."""
        cdef int slot = self.key % 3
        reserve(&self.stacks[slot], sizeof(Waiting))
        self.tops[slot] = <Waiting*>self.stacks[slot].tail
        self.offer(row >> 3, col >> 3, bit_of(row, col), slot)
        self.stacks[slot].tail = <char*>self.tops[slot]
        return 0

    cdef bint find_lone_cell(self, Entry* lone) noexcept nogil:
        """Say whether just one cell is on offer, and give it with its least key."""
        cdef const Waiting* at
        cdef uint64_t cells
        cdef int64_t key, row, col
        cdef bint found = False
        for key in range(self.key, self.key + 3):
            at = <Waiting*>self.stacks[key % 3].head
            while at != <Waiting*>self.stacks[key % 3].tail:
                cells = at.board.offered[key % 3] & at.board.unseen
                if cells:
                    row = 8 * <int64_t>at.row + (lowest_bit(cells) >> 3)
                    col = 8 * <int64_t>at.col + (lowest_bit(cells) & 7)
                    if cells & (cells - 1) or found and (row != lone.row or col != lone.col):
                        return False
                    if not found:
                        found, lone[0] = True, Entry(key, row, col)
                at += 1
        return found

    cdef int walk_corridor(self) except -1 nogil:
        """Go cell by cell while the front is one cell. Away from the target, each would take a flood of its own."""
        cdef Entry lone
        if not self.find_lone_cell(&lone):
            return 0
        cdef const Terrain* terrain = self.terrain
        cdef int64_t _, row = lone.row, col = lone.col, to_row, to_col, down = 0, right = 0, key = <int64_t>lone.key
        cdef int64_t steps = key - self.steps_to_come(row, col)
        cdef uint32_t ways, back = 0, ahead = 0
        cdef Bitboard* board = board_at(self.pages, terrain, row >> 3, col >> 3)
        cdef Bitboard* beyond = board
        for _ in range(LONGEST_WALK):
            ways = terrain.moves.legal[0][around(terrain.open, row - 8, col - 8)]
            if self.has_fences:
                ways &= ~fenced_ways(terrain, board, bit_of(row, col))
            if not ahead or ways != ahead | back:  # anything but straight on
                ahead = self.ways_to_unseen(row, col, ways)
                if not ahead or ahead & (ahead - 1):
                    break
                down, right = terrain.moves.down[0][lowest_bit(ahead)], terrain.moves.right[0][lowest_bit(ahead)]
                back = terrain.moves.landing[0][1 << (4 - 3 * down - right)]
            if key == steps:  # at the target
                break
            to_row, to_col = row + down, col + right
            if (to_row ^ row | to_col ^ col) >> 3:
                beyond = board_at(self.pages, terrain, to_row >> 3, to_col >> 3)
            if not beyond.unseen & bit_of(to_row, to_col):
                break
            if self.has_fences:
                fence_off_others(board, bit_of(row, col), down, right)
            self.settle(board, bit_of(row, col), key % 3)
            board = beyond
            row, col, steps = to_row, to_col, steps + 1
            key = steps + self.steps_to_come(row, col)
        self.key = key
        return self.offer_cell(row, col)

    cdef uint32_t ways_to_unseen(self, int64_t row, int64_t col, uint32_t ways) noexcept nogil:
        cdef int move
        for move in range(self.terrain.moves.count):
            if key_mark(self.pages, row + self.terrain.moves.down[0][move], col + self.terrain.moves.right[0][move]):
                ways &= ~(1u << move)
        return ways

    cdef inline int visit_some(self, const Bitboard* target) except -1 nogil:
        cdef uint64_t seeds, target_bit = bit_of(self.target_row, self.target_col)
        cdef int _, side, slot = self.key % 3
        cdef Waiting at
        cdef Waiting[4] sides
        for _ in range(VISITS):
            if <char*>self.tops[slot] == self.stacks[slot].head:
                break
            self.tops[slot] -= 1
            at = self.tops[slot][0]
            seeds = at.board.offered[slot] & at.board.unseen
            at.board.offered[slot] = 0
            if not seeds:
                continue
            while not find_sides(self.pages, at, sides):
                for side in range(4):
                    board_at(self.pages, self.terrain, at.row + DOWN[side], at.col + RIGHT[side])
            if self.diagonals:
                self.visit_eight(at, sides, seeds, slot)
            elif self.has_fences:
                self.visit_fenced(at, sides, seeds, slot)
            else:
                self.visit_four(at, sides, seeds, slot)
            if not target.unseen & target_bit:
                break
        return 0

    cdef inline void settle(self, Bitboard* board, uint64_t cells, int slot) noexcept nogil:
        board.unseen ^= cells
        board.keys[0] |= cells if slot != 1 else 0
        board.keys[1] |= cells if slot != 0 else 0
        self.explored += count_bits(cells, self.vectors)

    cdef inline int offer(self, int64_t row, int64_t col, uint64_t cells, int slot) except -1 nogil:
        self.offer_to(Waiting(board_at(self.pages, self.terrain, row, col), row, col), cells, slot)
        return 0

    cdef inline void offer_to(self, Waiting at, uint64_t cells, int slot) noexcept nogil:
        self.tops[slot] = stacked(self.tops[slot], at, cells, slot)

    cdef inline void visit_four(self, Waiting at, const Waiting* sides, uint64_t cells, int slot) noexcept nogil:
        cdef int64_t rows = self.target_row - 8 * <int64_t>at.row, cols = self.target_col - 8 * <int64_t>at.col
        cdef int later = slot - 1 if slot else 2
        cdef uint64_t unseen = at.board.unseen
        cells = flood_four(cells, Straight(unseen, unseen, unseen, unseen), rows, cols)
        self.settle(at.board, cells, slot)
        self.offer_to(at, cells << 8 | cells >> 8 | rightward(cells) | leftward(cells), later)
        # The board stacked last is visited next. Going the longer way first leaves the most ways open.
        if llabs(rows - 4) < llabs(cols - 4):
            self.spill_vertically(sides, cells, rows, slot, later)
            self.spill_sideways(sides, cells, cols, slot, later)
        else:
            self.spill_sideways(sides, cells, cols, slot, later)
            self.spill_vertically(sides, cells, rows, slot, later)

    cdef void visit_fenced(self, Waiting at, const Waiting* sides, uint64_t cells, int slot) noexcept nogil:
        cdef int64_t rows = self.target_row - 8 * <int64_t>at.row, cols = self.target_col - 8 * <int64_t>at.col
        cdef int later = slot - 1 if slot else 2
        cdef const uint64_t* fences = fences_of(at.board)
        cdef uint64_t down = ~fences[0], up = ~fences[1], right = ~fences[2], left = ~fences[3]
        cdef uint64_t vertical, sideways, unseen = at.board.unseen
        cdef Straight entries = Straight(down << 8 & unseen, up >> 8 & unseen, right << 1 & unseen, left >> 1 & unseen)
        cells = flood_four(cells, entries, rows, cols)
        fence_off_seen(at.board, sides, cells)
        self.settle(at.board, cells, slot)
        down, up, right, left = cells & down, cells & up, cells & right, cells & left
        self.offer_to(at, down << 8 | up >> 8 | rightward(right) | leftward(left), later)
        vertical, sideways = down >> 56 << 56 | up & 255, right & LAST_COL | left & FIRST_COL
        if llabs(rows - 4) < llabs(cols - 4):
            self.spill_vertically(sides, vertical, rows, slot, later)
            self.spill_sideways(sides, sideways, cols, slot, later)
        else:
            self.spill_sideways(sides, sideways, cols, slot, later)
            self.spill_vertically(sides, vertical, rows, slot, later)

    cdef inline void spill_vertically(
        self, const Waiting* sides, uint64_t cells, int64_t rows, int slot, int later
    ) noexcept nogil:
        self.offer_to(sides[0], cells >> 56, slot if rows >= 8 else later)
        self.offer_to(sides[1], cells << 56, slot if rows < 0 else later)

    cdef inline void spill_sideways(
        self, const Waiting* sides, uint64_t cells, int64_t cols, int slot, int later
    ) noexcept nogil:
        self.offer_to(sides[2], cells >> 7 & FIRST_COL, slot if cols >= 8 else later)
        self.offer_to(sides[3], cells << 7 & LAST_COL, slot if cols < 0 else later)

    cdef inline int visit_eight(self, Waiting at, const Waiting* sides, uint64_t cells, int slot) except -1 nogil:
        cdef int64_t rows = self.target_row - 8 * <int64_t>at.row, cols = self.target_col - 8 * <int64_t>at.col
        cdef uint64_t[8] toward, away, not_away, leaving
        cdef uint64_t[4] legal
        cdef Spill spill
        cdef int move, order = 0 if llabs(rows - 4) < llabs(cols - 4) else 2
        sort_eight_moves(rows, cols, toward, away)
        obey_corners(at.board, sides, self.terrain.moves.sides_needed, legal)
        for move in range(4):
            toward[4 + move] &= legal[move]
        cells = flood_eight(cells, at.board.unseen, toward)
        self.settle(at.board, cells, slot)
        # A cell may be offered for a later key too, so each offer takes in the moves of the one before.
        for move in range(8):
            leaving[move] = cells & legal[move & 3] if move >= 4 else cells
            toward[move] &= cells
            not_away[move] = leaving[move] & ~away[move]
        spill = spill_eight(leaving)
        self.offer_spill(at, sides, &spill, slot - 1 if slot else 2, 0)
        spill = spill_eight(not_away)
        self.offer_spill(at, sides, &spill, slot + 1 if slot < 2 else 0, 0)
        spill = spill_eight(toward)
        self.offer_spill(at, sides, &spill, slot, order)
        if cells & CORNERS:
            self.offer_corners(at, leaving, (slot + 2) % 3)
            self.offer_corners(at, not_away, (slot + 1) % 3)
            self.offer_corners(at, toward, slot)
        return 0

    cdef inline void offer_spill(
        self, Waiting at, const Waiting* sides, const Spill* spill, int slot, int order
    ) noexcept nogil:
        cdef Waiting* top = stacked(self.tops[slot], at, spill.within, slot)
        cdef int i
        for i in range(4):
            top = stacked(top, sides[i ^ order], spill.beyond[i ^ order], slot)
        self.tops[slot] = top

    cdef inline int offer_corners(self, Waiting at, const uint64_t* leaving, int slot) except -1 nogil:
        """Each diagonal leads from one corner cell into a board that touches only that corner."""
        cdef int move, corner
        for move in range(4, 8):
            corner = 56 * (DOWN[move] > 0) + 7 * (RIGHT[move] > 0)
            if leaving[move] >> corner & 1:
                self.offer(at.row + DOWN[move], at.col + RIGHT[move], 1ULL << (63 - corner), slot)
        return 0

    # The path

    cdef bint goes_direct(self) noexcept nogil:
        """Try the two paths with one turn to the nearest source. A flood would find an equal, but crooked, one."""
        cdef Entry source = (<Entry*>self.sources.head)[0]
        cdef int64_t rows = llabs(source.row - self.target_row), cols = llabs(source.col - self.target_col)
        cdef int64_t down = 1 if source.row > self.target_row else -1, right = 1 if source.col > self.target_col else -1
        cdef int _
        if source.key > self.limit:
            return False
        self.legs[0], self.legs[1] = Leg(0, right, cols), Leg(down, 0, rows)
        if self.diagonals:
            self.legs[1] = Leg(down, 0, rows - cols) if rows > cols else Leg(0, right, cols - rows)
            self.legs[0] = Leg(down, right, min(rows, cols))
        for _ in range(2):
            if self.legs_are_clear():
                self.key = <int64_t>source.key
                self.explored = self.key + 1
                self.found = self.is_direct = True
                return True
            self.legs[0], self.legs[1] = self.legs[1], self.legs[0]
        return False

    cdef bint legs_are_clear(self) noexcept nogil:
        cdef int64_t _, row = self.target_row, col = self.target_col
        cdef Leg leg
        for leg in self.legs:
            for _ in range(leg.steps):
                if not self.passes_corner(row, col, leg.down, leg.right):
                    return False
                row, col = row + leg.down, col + leg.right
                if not is_set(self.terrain.open, row - 8, col - 8):
                    return False
                if self.has_fences and is_fenced(self.terrain, row - 8, col - 8, -leg.down, -leg.right):
                    return False
        return True

    cdef inline bint passes_corner(self, int64_t row, int64_t col, int64_t down, int64_t right) noexcept nogil:
        cdef Plane plane = self.terrain.open
        if not (down and right):
            return True
        row, col = row - 8, col - 8
        return is_set(plane, row + down, col) + is_set(plane, row, col + right) >= self.terrain.moves.sides_needed

    cdef int64_t measure(self) noexcept nogil:
        self.cost = self.key
        return self.key + 1

    cdef void write(self, int64_t* cells, int64_t count) noexcept nogil:
        """Walk from the target to a source."""
        cdef int64_t steps, row = self.target_row, col = self.target_col, stride = 2 if self.reversed else -2
        cdef int64_t* out = cells if self.reversed else cells + 2 * (count - 1)
        cdef const Leg* leg
        cdef int move = 0
        out[0], out[1] = row - 8, col - 8
        for steps in range(count - 2, -1, -1):
            if self.is_direct:
                leg = &self.legs[steps < self.legs[1].steps]
                row, col = row + leg.down, col + leg.right
            else:
                # Straight on if that will do, and else by the first move that will: a diagonal is the last resort.
                if move >= 4 or not self.leads_back(row, col, move, steps):
                    move = 0
                    while not self.leads_back(row, col, move, steps):
                        move += 1
                row, col = row + DOWN[move], col + RIGHT[move]
            out += stride
            out[0], out[1] = row - 8, col - 8

    cdef inline bint leads_back(self, int64_t row, int64_t col, int move, int64_t steps) noexcept nogil:
        """Whether a move leads to a cell that is so many steps from a source."""
        cdef int64_t to_row = row + DOWN[move], to_col = col + RIGHT[move]
        if key_mark(self.pages, to_row, to_col) != 1 + (steps + self.steps_to_come(to_row, to_col)) % 3:
            return False
        if self.has_fences:
            return not fences_of(cut_board(self.pages, to_row >> 3, to_col >> 3))[move ^ 1] & bit_of(to_row, to_col)
        return move < 4 or self.passes_corner(row, col, DOWN[move], RIGHT[move])
