# Sums weights along a forest of routes, from its leaves to its roots.
#
# One pass counts each cell's children. Another, close behind so that the cells are still in the cache, starts a walker
# at each leaf. A walker adds its cell's total to the parent's, and goes on only if it was the last child to come.
# A few hundred walkers take turns, a step each, so that none waits for memory and no branch has to be foreseen.
# On open ground, a walker first slides along its row.

cimport cython
cimport numpy as cnp
from libc.stdint cimport INT64_MAX, int32_t, int64_t, uint32_t, uint64_t, uint8_t

from gridwave._kernels.core cimport (
    BY_LINK, FIRST_MOVE, Graph, Kernel, LinkTrail, Moves, Trail, data_of, load64, lowest_bit, prefetch, step_back,
    trail_of,
)


cdef enum:
    BAND = 1 << 12
    WALKERS = 256
    NO_MARK = 255

cdef uint64_t ONES = 0x0101010101010101  # in each byte


ctypedef fused Count:
    uint8_t
    uint32_t

ctypedef fused Total:
    int32_t
    int64_t
    double


cdef struct Forest:
    Trail trail
    const uint8_t* marks
    int64_t cells
    int64_t reach  # the greatest gap
    int64_t gaps[256]  # by mark, from a cell to its parent, or INT64_MAX where that depends on the cell
    bint gaps_vary


cdef int given_mark(void* mark, int64_t row, int64_t col) noexcept nogil:
    return (<const uint8_t*>mark)[0]


cdef int64_t traced_parent(const Forest* forest, int64_t at) noexcept nogil:
    cdef Trail trail = forest.trail
    cdef int64_t[2] cell = [at // trail.terrain.cols, at % trail.terrain.cols]
    trail.marks = <void*>(forest.marks + at)
    step_back(&trail, cell)
    return cell[0] * trail.terrain.cols + cell[1]


cdef inline int64_t parent_of(const Forest* forest, const uint8_t* marks, int64_t at) noexcept nogil:
    cdef int64_t gap = forest.gaps[marks[at]]
    return at + gap if gap != INT64_MAX else traced_parent(forest, at)


cdef inline bint has_mark(const uint8_t* marks, int64_t cells, int64_t at, uint8_t mark) noexcept nogil:
    return 0 <= at < cells and marks[at] == mark


cdef void count_children(const Forest* forest, Count* waiting, int64_t first, int64_t stop) noexcept nogil:
    """A root or an unreached cell has no parent to go on to, so it gets one child more, and waits for ever."""
    cdef const uint8_t* marks = forest.marks
    cdef int64_t at, gap, reach, cells = forest.cells
    cdef int64_t[4] gaps
    cdef uint8_t[4] wanted
    cdef uint8_t children, below = BY_LINK
    cdef int k, move, count = forest.trail.terrain.moves.count
    for move in range(0, count, 4):  # four at a pass
        reach = 0
        for k in range(4):
            gap = forest.gaps[FIRST_MOVE + move + k]
            gaps[k] = 0 if gap == INT64_MAX else gap
            wanted[k] = NO_MARK if gap == INT64_MAX else FIRST_MOVE + move + k
            reach = max(reach, gaps[k], -gaps[k])
        if reach <= first and stop + reach <= cells:
            for at in range(first, stop):
                children = marks[at] < below
                for k in range(4):
                    children += marks[at - gaps[k]] == wanted[k]
                waiting[at] += children
        else:
            for at in range(first, stop):
                waiting[at] += marks[at] < below
                for k in range(4):
                    waiting[at] += has_mark(marks, cells, at - gaps[k], wanted[k])
        below = 0
    if forest.gaps_vary:
        for at in range(first, stop):
            if forest.gaps[marks[at]] == INT64_MAX:
                waiting[traced_parent(forest, at)] += 1


cdef inline int64_t slide(
    const Forest* forest, const uint8_t* waiting, Total* totals, int64_t at, int64_t gap, int64_t front
) noexcept nogil:
    """Walk while the next eight steps go by `gap`, which is 1 or -1, to cells that wait for no other child."""
    cdef const uint8_t* marks = forest.marks
    cdef int64_t k, back = 7 if gap < 0 else 0, rounds = (at if gap < 0 else front - 1 - at) >> 3
    cdef uint64_t alike = marks[at] * ONES
    cdef Total[8] sums
    sums[7] = totals[at]
    while rounds and (load64(marks + at - back) ^ alike) | (load64(waiting + at - back + gap) ^ ONES) == 0:
        prefetch(totals + at + 8 * gap * min(rounds, 24))
        for k in range(8):
            sums[k] = sums[k - 1 & 7] + totals[at + (k + 1) * gap]
        for k in range(8):
            totals[at + (k + 1) * gap] = sums[k]
        at, rounds = at + 8 * gap, rounds - 1
    return at


cdef inline uint64_t leaves_among_64(const uint8_t* waiting) noexcept nogil:
    cdef uint64_t zeros, leaves = 0
    cdef int i
    for i in range(8):
        zeros = ~(load64(waiting + 8 * i) + 127 * ONES) & 128 * ONES  # no count is over 127, so none carries
        leaves |= zeros * 0x0002040810204081ULL >> 56 << 8 * i  # the product gathers each byte's top bit
    return leaves


cdef void start_walkers(Accumulation self, const Count* waiting, Total* totals) noexcept nogil:
    """Scan on for leaves, until there are enough walkers or a band has gone by."""
    cdef int64_t i, gap, at = self.scanned, stop = min(at + BAND, self.forest.cells), count = self.walking
    cdef int64_t* walkers = self.walkers
    cdef uint64_t leaves
    while at < stop and count < WALKERS:
        if Count is uint8_t and at + 64 <= stop:
            leaves = leaves_among_64(<const uint8_t*>waiting + at)
            while leaves:
                walkers[count] = at + lowest_bit(leaves)
                leaves, count = leaves & (leaves - 1), count + 1
            at += 64
        else:
            walkers[count] = at
            count += waiting[at] == 0
            at += 1
    if Count is uint8_t:
        if 8 * (count - self.walking) < at - self.scanned:  # among many leaves, no run is long
            for i in range(self.walking, count):
                gap = self.forest.gaps[self.forest.marks[walkers[i]]]
                if gap == 1:
                    walkers[i] = slide(&self.forest, waiting, totals, walkers[i], 1, self.front)
                elif gap == -1:
                    walkers[i] = slide(&self.forest, waiting, totals, walkers[i], -1, self.front)
    self.explored += at - self.scanned
    self.scanned, self.walking = at, count


cdef inline bint arrive(Count* waiting, Total* totals, int64_t parent, Total total) noexcept nogil:
    """Add a child's total, and tell whether it was the last."""
    cdef Count children = waiting[parent]
    totals[parent] += total
    waiting[parent] = children - (children != 1)  # it stays at 1, or the scan would take it for a leaf
    return children == 1


cdef int64_t walk(const Forest* forest, Count* waiting, Total* totals, int64_t* walkers, int64_t count) noexcept nogil:
    """Move each walker one step, and return how many go on."""
    cdef const uint8_t* marks = forest.marks
    cdef Total[WALKERS + 64] carried
    cdef int64_t[4] parents
    cdef bint[4] go_on
    cdef int64_t i, j, done = 0, kept = 0
    for i in range(count):
        carried[i] = totals[walkers[i]]
        walkers[i] = parent_of(forest, marks, walkers[i])
        prefetch(totals + walkers[i])
        prefetch(waiting + walkers[i])
        prefetch(marks + walkers[i])
    # By fours, since on some CPUs a load waits to learn where every earlier store goes.
    while done + 4 <= count:
        for j in range(4):
            parents[j] = walkers[done + j]
        for j in range(4):
            go_on[j] = arrive(waiting, totals, parents[j], carried[done + j])
        for j in range(4):
            walkers[kept] = parents[j]
            kept += go_on[j]
        done += 4
    for i in range(done, count):
        walkers[kept] = walkers[i]
        kept += arrive(waiting, totals, walkers[i], carried[i])
    return kept


@cython.final
cdef class Accumulation(Kernel):
    """Turns `totals` (int32, int64 or float64) from weights to sums. `marks` is as in core/trail.pxd.

    If the weights `are_ones`, `totals` needn't hold them.
    `waiting` is zeros: of uint32 if there are links, which can give a cell any number of children, and else of uint8.
    """

    cdef tuple owners
    cdef Forest forest
    cdef void* waiting
    cdef void* totals
    cdef bint has_links, are_floats, are_wide, are_ones
    cdef int64_t[WALKERS + 64] walkers
    cdef int64_t counted, scanned, walking
    cdef int64_t front  # no walker can be at or beyond it before this turn's step

    def __init__(
        self, Graph graph, cnp.ndarray marks, LinkTrail links, cnp.ndarray waiting, cnp.ndarray totals, bint are_ones
    ):
        cdef const Moves* moves = graph.terrain.moves
        cdef Forest* forest = &self.forest
        cdef int mark, move
        cdef int64_t rows
        self.owners = graph, marks, links, waiting, totals
        forest.trail = trail_of(&graph.terrain, given_mark, NULL, links)
        forest.marks, forest.cells = <uint8_t*>data_of(marks), cnp.PyArray_SIZE(marks)
        self.waiting, self.has_links = data_of(waiting), cnp.PyArray_ITEMSIZE(waiting) == 4
        self.totals, self.are_floats = data_of(totals), cnp.PyArray_ISFLOAT(totals)
        self.are_wide, self.are_ones = cnp.PyArray_ITEMSIZE(totals) == 8, are_ones
        for mark in range(BY_LINK, 256):
            forest.gaps[mark] = INT64_MAX
        forest.gaps_vary = (
            moves.wrap_rows or moves.wrap_cols or moves.wrap_layers or moves.row_parity or moves.col_parity
        )
        if not forest.gaps_vary:
            for move in range(moves.count):
                rows = moves.down[0][move] + (moves.deep[move] * graph.terrain.layer_rows if moves.is_volume else 0)
                if -graph.terrain.rows < rows < graph.terrain.rows:  # or no cell has made the move
                    forest.gaps[FIRST_MOVE + move] = -(rows * graph.terrain.cols + moves.right[0][move])
                    forest.reach = max(forest.reach, forest.gaps[FIRST_MOVE + move])
        forest.gaps_vary |= self.has_links
        if forest.gaps_vary:
            forest.reach = forest.cells

    cdef int run(self, int64_t until) except -1 nogil:
        if self.has_links:
            return add_up(self, <uint32_t*>self.waiting, until)
        return add_up(self, <uint8_t*>self.waiting, until)


cdef bint add_up(Accumulation self, Count* waiting, int64_t until) noexcept nogil:
    if self.are_floats:
        return walk_all(self, waiting, <double*>self.totals, until)
    if self.are_wide:
        return walk_all(self, waiting, <int64_t*>self.totals, until)
    return walk_all(self, waiting, <int32_t*>self.totals, until)


cdef bint walk_all(Accumulation self, Count* waiting, Total* totals, int64_t until) noexcept nogil:
    cdef const Forest* forest = &self.forest
    cdef const uint8_t* marks = forest.marks
    cdef int64_t at, stop
    while self.walking or self.scanned < forest.cells:
        if self.explored >= until:
            return False
        self.front = min(max(self.front, self.scanned + BAND + forest.trail.terrain.cols), forest.cells)
        if self.counted < min(self.front + forest.reach, forest.cells):
            stop = min(self.counted + BAND, forest.cells)
            count_children(forest, waiting, self.counted, stop)
            for at in range(self.counted, stop if self.are_ones else 0):
                totals[at] = marks[at] != 0
            self.counted, self.explored = stop, self.explored + stop - self.counted
        else:
            start_walkers(self, waiting, totals)
            self.explored += self.walking
            self.walking = walk(forest, waiting, totals, self.walkers, self.walking)
            self.front += forest.reach
    return True
