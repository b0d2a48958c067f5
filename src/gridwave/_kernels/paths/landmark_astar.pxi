# A* on a prepared grid, with the pages and the trail of best_first.pxi.
#
# Its queue is narrow buckets that are never sorted, so a cell may be expanded too early, and again when a cheaper way
# to it turns up. It ends once no key is under the best goal's cost: that is exact if no bound overestimates.

cimport cython
from libc.math cimport INFINITY, ceil, fabs, signbit
from libc.stdint cimport int32_t, int64_t, uint32_t

from gridwave._kernels.core cimport (
    Block, Cell, Edge, Entry, FIRST_MOVE, Graph, Kernel, LINK, LinkTrail, Moves, ROOT, Terrain, UNSEEN, are_given,
    around, float_at, is_compact_at, lowest_bit, pop, prefetch, prefetch_float, push, successors,
)

cdef double TIE = 1 - 1e-13  # sums of the same steps in another order are no cheaper


cdef enum:
    IS_GOAL = 1  # bits of a page's `goal`
    WAS_EXPANDED = 2


cdef struct BoundedPage:
    Page page
    float bound[256]  # by the landmarks, before it is scaled
    int64_t has_bounds[4]  # as wide as this, since a page is a multiple of 32 bytes


cdef inline bint improves(const Page* page, int place, double cost) noexcept nogil:
    return (cost < fabs(page.cost[place]) * TIE) | (page.mark[place] == UNSEEN)


@cython.final
cdef class LandmarkAStar(Kernel):
    """As `BestFirst`, with buckets of a `width`, or at 0 a heap.

    It gives way once it has expanded too many cells again: a quarter of them all, and `spare` more.
    A step costs `unit` if steps are counted, and else that is 0. `prices` may be None, where they would add nothing.
    """

    cdef Side side
    cdef Landmarks marks
    cdef object landmarks
    cdef Cell end
    cdef int64_t spare, repeats
    cdef double last_floor  # the queue's, when a goal was last reached
    cdef double first_key  # keys are queued less this, so that the buckets' numbers stay small
    cdef double last_key  # and no higher than this, whose bucket has a number. A lower key is always safe.
    cdef bint counts_steps, has_plain_costs
    cdef int64_t in_map[8]  # how far each move goes, in a map's array and in a page
    cdef int in_page[8]
    cdef readonly bint found
    cdef readonly double cost

    def __init__(
        self, Graph graph, starts, goals, double limit, double width, tuple prices, landmarks, double unit,
        int64_t spare
    ):
        cdef const Terrain* terrain = &graph.terrain
        cdef const Moves* moves = terrain.moves
        cdef Py_ssize_t i
        cdef int64_t spot
        cdef Cell cell
        self.use(graph)
        self.landmarks, self.spare, self.counts_steps = landmarks, spare, unit != 0
        queue = width, 4096 if width else 1, self.counts_steps
        open_side(&self.side, self, graph, self.link_trail, limit, queue, sizeof(BoundedPage))
        self.side.queue.slop = 1 / TIE
        set_landmarks(&self.marks, landmarks, terrain.cols, unit or 1)
        for i in range(len(goals)):
            cell = end_at(goals, i, terrain)
            spot = spot_of(&self.side, cell.row, cell.col)
            touch(&self.side, spot).goal[spot & 255] = IS_GOAL
            add_goal(&self.marks, cell.row, cell.col)
        if prices is not None:
            set_bound(&self.side.bound, terrain, prices, goals)
            self.side.is_bounded = True
        self.has_plain_costs = are_given(terrain.costs) and moves.count <= 8 and not (
            self.side.is_thin or moves.is_volume or moves.row_parity or moves.col_parity
        ) and moves.compact
        for i in range(moves.count if self.has_plain_costs else 0):
            self.in_map[i] = moves.down[0][i] * terrain.cols + moves.right[0][i]
            self.in_page[i] = moves.down[0][i] * 16 + moves.right[0][i]
        self.first_key, self.last_key = INFINITY, width * 1e15 if width else INFINITY
        for i in range(len(starts)):
            cell = end_at(starts, i, terrain)
            self.first_key = min(self.first_key, landmark_bound(&self.marks, cell.row, cell.col))
        for i in range(len(starts)):
            cell = end_at(starts, i, terrain)
            spot = spot_of(&self.side, cell.row, cell.col)
            touch(&self.side, spot).mark[spot & 255] = ROOT
            self.enqueue(page_at(&self.side, spot), spot & 255, cell.row, cell.col)

    def __dealloc__(self):
        close_side(&self.side)

    cdef void fill_bounds(self, BoundedPage* page, int64_t row, int64_t col) noexcept nogil:
        """For all of a cell's page at once: the table is far quicker to read in rows than cell by cell."""
        cdef const Landmarks* marks = &self.marks
        cdef int64_t i, j, first, rows, cols, cells = self.side.terrain.rows * marks.cols
        cdef const float* values
        if self.side.is_thin:
            first = (row * marks.cols + col) & ~255
            rows, cols = 1, min(256, cells - first)
        else:
            first = (row & ~15) * marks.cols + (col & ~15)
            rows, cols = min(16, self.side.terrain.rows - (row & ~15)), min(16, marks.cols - (col & ~15))
        for i in range(rows):
            values = marks.table + (first + i * marks.cols) * marks.count
            for j in range(cols):
                if i + 2 < rows:
                    prefetch(values + 2 * marks.cols * marks.count)
                page.bound[16 * i + j] = gw_farthest_outside(values, marks.low, marks.high, marks.count)
                values += marks.count
            prefetch_float(self.side.terrain.costs, first + i * marks.cols)
            prefetch_float(self.side.terrain.costs, first + i * marks.cols + cols - 1)
        page.has_bounds[0] = True

    cdef inline int enqueue(self, Page* page, int place, int32_t row, int32_t col) except -1 nogil:
        cdef BoundedPage* bounded = <BoundedPage*>page
        if not bounded.has_bounds[0]:
            self.fill_bounds(bounded, row, col)
        cdef double bound = bounded.bound[place] * self.marks.scale
        if self.side.is_bounded:
            bound = max(bound, cost_to_come(&self.side.bound, &self.side.terrain, row, col))
        cdef double key = page.cost[place] + (ceil(bound) if self.counts_steps else bound)
        if key > self.side.limit:
            return 0
        return push(&self.side.queue, min(max(key - self.first_key, 0), self.last_key), row, col)

    cdef int run(self, int64_t until) except -1 nogil:
        cdef Side* side = &self.side
        cdef Entry cell
        cdef Page* page
        cdef int64_t spot, bucket
        cdef int place
        cdef double cost
        while self.explored < until:
            if side.queue.size == 0:
                return True
            bucket = side.queue.current
            cell = pop(&side.queue)
            if side.queue.current != bucket:
                self.fetch(side.queue.ring[side.queue.current & side.queue.mask])
            if self.found and cell.key + self.first_key >= side.limit:
                if side.queue.floor > self.last_floor and side.queue.floor + self.first_key >= side.limit:
                    return True
                continue
            spot = spot_of(side, cell.row, cell.col)
            page, place = page_at(side, spot), spot & 255
            cost = page.cost[place]
            if signbit(cost):
                continue
            page.cost[place] = -cost
            self.explored += 1
            self.repeats += page.goal[place] >= WAS_EXPANDED
            page.goal[place] |= WAS_EXPANDED
            if page.goal[place] & IS_GOAL:
                if cost <= side.limit:
                    self.found, self.cost, self.end, side.limit = True, cost, Cell(cell.row, cell.col), cost * TIE
                    self.last_floor = side.queue.floor
            elif self.repeats > (self.explored >> 2) + self.spare:
                self.gave_way, self.found = True, False
                return True
            elif self.is_inside(cell.row, cell.col):
                self.expand_inside(page, place, cell.row, cell.col, cost)
            else:
                self.expand_anywhere(cell.row, cell.col, cost)
        return False

    cdef inline void fetch(self, const Block* block) noexcept nogil:
        """A bucket's cells lie all round the front, so their state has left the cache."""
        cdef BoundedPage* page
        cdef Entry cell
        cdef int64_t i, spot, place, above, below
        for i in range(block.count if block else 0):
            cell = block.entries[i]
            spot = spot_of(&self.side, cell.row, cell.col)
            page, place = <BoundedPage*>page_at(&self.side, spot), spot & 255
            above, below = (place - 16) & 255, (place + 16) & 255
            prefetch(&page.page.cost[place])
            prefetch(&page.page.cost[above])
            prefetch(&page.page.cost[below])
            prefetch(&page.page.mark[place])
            prefetch(&page.page.goal[place])
            prefetch(&page.bound[above])
            prefetch(&page.bound[place])
            prefetch(&page.bound[below])

    cdef inline bint is_inside(self, int32_t row, int32_t col) noexcept nogil:
        """Whether all of a cell's moves are plain ones that stay on the map, and in its page."""
        cdef const Terrain* terrain = &self.side.terrain
        if not (self.has_plain_costs and ((row + 1) & 14 != 0) & ((col + 1) & 14 != 0)):
            return False
        return row + 1 < terrain.rows and col + 1 < terrain.cols and is_compact_at(terrain, row, col)

    cdef inline int expand_inside(self, Page* page, int place, int32_t row, int32_t col, double so_far) except -1 nogil:
        """Which moves gain is unpredictable, so they are all priced with no branch."""
        cdef const Terrain* terrain = &self.side.terrain
        cdef const Moves* moves = terrain.moves
        cdef const double* lengths = terrain.lengths + row * terrain.lengths_per_row
        cdef int64_t at = row * terrain.cols + col
        cdef double there, here = terrain.share_here * float_at(terrain.costs, at)
        cdef double[8] costs
        cdef uint32_t gains = 0
        cdef int move, to_place
        cdef int32_t to_row, to_col
        for move in range(moves.count):
            there = terrain.share_there * float_at(terrain.costs, at + self.in_map[move])
            costs[move] = so_far + lengths[move] * (here + there)
            gains |= <uint32_t>improves(page, place + self.in_page[move], costs[move]) << move
        gains &= moves.legal[0][around(terrain.open, row, col)]
        while gains:
            move = lowest_bit(gains)
            gains &= gains - 1
            to_row, to_col, to_place = row + moves.down[0][move], col + moves.right[0][move], place + self.in_page[move]
            page.cost[to_place], page.mark[to_place] = costs[move], FIRST_MOVE + move
            self.enqueue(page, to_place, to_row, to_col)
        return 0

    cdef int expand_anywhere(self, int32_t row, int32_t col, double so_far) except -1 nogil:
        cdef Side* side = &self.side
        cdef Edge* edges = self.edges
        cdef Edge edge
        cdef Page* page
        cdef int64_t spot
        cdef int i, kept = 0
        for i in range(successors(&side.terrain, row, col, edges)):
            edge = edges[i]
            edge.cost += so_far
            spot = spot_of(side, edge.row, edge.col)
            edges[kept] = edge
            kept += improves(touch(side, spot), spot & 255, edge.cost)
        for i in range(kept - 1, -1, -1):  # the newest of equals comes first, and the early moves are straight
            edge = edges[i]
            spot = spot_of(side, edge.row, edge.col)
            page = page_at(side, spot)
            if improves(page, spot & 255, edge.cost):  # two edges may have one head
                page.cost[spot & 255], page.mark[spot & 255] = edge.cost, FIRST_MOVE + edge.move
                self.enqueue(page, spot & 255, edge.row, edge.col)
                if edge.move == LINK:
                    (<LinkTrail>side.link_trail).note(edge, row, col)
        return 0

    def cells(self):
        return path_through(&self.side, self.end)
