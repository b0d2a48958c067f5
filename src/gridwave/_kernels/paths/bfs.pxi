# Paths of even steps, in half a byte per cell explored (a whole byte past 12 moves): BFS, and A*.

cimport cython
from libc.stdint cimport int32_t, int64_t, uint8_t
from libc.stdlib cimport free

from gridwave._kernels.core cimport (
    Buffer, Cell, Edge, FIRST_MOVE, Graph, Kernel, LINK, MAX_MOVES, Pages, ROOT, Trail, UNSEEN, append,
    borrow_cell_pages, neighbours, place_in_page, return_pages, touch_page, trail_of, walk_back,
)


cdef struct Reached:
    int32_t row, col
    int64_t note  # for BFS, the steps so far; for A*, the mark of the move that arrives


cdef struct Marks:
    # A cell's mark is as in core/trail.pxd, or `goal` for an unseen goal.
    Pages* pages
    int halves, goal


cdef inline int mark_at(Marks marks, int64_t row, int64_t col) except -1 nogil:
    cdef int place = place_in_page(row, col)
    cdef uint8_t byte = touch_page(marks.pages, row, col)[place >> marks.halves]
    return byte >> ((place & marks.halves) << 2) & marks.goal


cdef int step_mark(void* marks, int64_t row, int64_t col) noexcept nogil:
    return mark_at((<Marks*>marks)[0], row, col)


cdef inline int toggle(Marks marks, int64_t row, int64_t col, int bits) except -1 nogil:
    cdef int place = place_in_page(row, col)
    touch_page(marks.pages, row, col)[place >> marks.halves] ^= bits << ((place & marks.halves) << 2)
    return 0


cdef class StepSearch(Kernel):
    """Searches from open cells to the nearest of the open `goals`, for at most `limit` steps."""

    cdef Marks marks
    cdef int64_t limit
    cdef Reached end
    cdef readonly bint found

    cdef int prepare(self, Graph graph, goals, int64_t limit) except -1:
        cdef Py_ssize_t i
        cdef Cell goal
        self.use(graph)
        self.limit = limit
        self.marks.halves = FIRST_MOVE + graph.terrain.moves.count <= 15
        self.marks.goal = 15 if self.marks.halves else 255
        self.marks.pages = borrow_cell_pages(&graph.terrain, 8 >> self.marks.halves)
        for i in range(len(goals)):
            goal = end_at(goals, i, &graph.terrain)
            toggle(self.marks, goal.row, goal.col, self.marks.goal ^ mark_at(self.marks, goal.row, goal.col))
        return 0

    def __dealloc__(self):
        return_pages(self.marks.pages)

    @property
    def cost(self):
        return <double>self.end.note

    def cells(self):
        cdef Trail trail = trail_of(&self.graph.terrain, step_mark, &self.marks, self.link_trail)
        return walk_back(trail, self.end.row, self.end.col, True)


@cython.final
cdef class BreadthFirst(StepSearch):
    """The textbook search: a cell is marked as it joins the queue."""

    cdef Buffer queue

    def __init__(self, Graph graph, starts, goals, int64_t limit):
        cdef Py_ssize_t i
        cdef Cell start
        self.prepare(graph, goals, limit)
        for i in range(len(starts)):
            start = end_at(starts, i, &graph.terrain)
            self.visit(start.row, start.col, ROOT, 0)

    def __dealloc__(self):
        free(self.queue.start)

    cdef inline int visit(self, int32_t row, int32_t col, int mark, int64_t steps) except -1 nogil:
        """Queue a cell if it is new, and say whether it was."""
        cdef int seen = mark_at(self.marks, row, col)
        if seen == UNSEEN or seen == self.marks.goal:
            toggle(self.marks, row, col, seen ^ mark)
            (<Reached*>append(&self.queue, sizeof(Reached)))[0] = Reached(row, col, steps)
            if seen and not self.found:
                self.found, self.end = True, Reached(row, col, steps)
            return True
        return False

    cdef int run(self, int64_t until) except -1 nogil:
        cdef Edge* edges = self.edges
        cdef Reached cell
        cdef int i
        while self.explored < until:
            if self.found or self.queue.head == self.queue.tail:
                return True
            cell = (<Reached*>self.queue.head)[0]
            if cell.note == self.limit:
                return True
            self.queue.head += sizeof(Reached)
            self.explored += 1
            for i in range(neighbours(&self.graph.terrain, cell.row, cell.col, edges)):
                if self.visit(edges[i].row, edges[i].col, FIRST_MOVE + edges[i].move, cell.note + 1):
                    if edges[i].move == LINK:
                        self.link_trail.note(edges[i], cell.row, cell.col)
        return False


@cython.final
cdef class StepAStar(StepSearch):
    """A* on three stacks, since a step raises a key by 0, 1 or 2. A cell is marked as it leaves them.

    It takes one start, and gives way once a stack holds more than `most_bytes`.
    """

    cdef Bound bound
    cdef Buffer stacks[3]  # for the current key and the next two
    cdef int64_t key, most_bytes

    def __init__(self, Graph graph, starts, goals, int64_t limit, tuple prices, int64_t most_bytes):
        cdef Cell start = end_at(starts, 0, &graph.terrain)
        self.prepare(graph, goals, limit)
        set_bound(&self.bound, &graph.terrain, prices, goals)
        self.key, self.most_bytes = self.steps_to_come(start.row, start.col), most_bytes
        (<Reached*>append(&self.stacks[0], sizeof(Reached)))[0] = Reached(start.row, start.col, ROOT)

    def __dealloc__(self):
        cdef int i
        for i in range(3):
            free(self.stacks[i].start)

    cdef inline int64_t steps_to_come(self, int64_t row, int64_t col) noexcept nogil:
        cdef double to_come = cost_to(&self.bound.goals, &self.bound, &self.graph.terrain, row, col)
        return <int64_t>(to_come + (1 - 2.0**-20))

    cdef int run(self, int64_t until) except -1 nogil:
        cdef Marks marks = self.marks
        cdef Buffer* stacks = self.stacks
        cdef Edge* edges = self.edges
        cdef Reached cell
        cdef int[MAX_MOVES] rises
        cdef int i, seen, count
        cdef int64_t to_come
        until = min(until, self.explored + 32768)  # so that the stacks are looked at often
        while self.explored < until:
            while stacks[0].head == stacks[0].tail:
                if stacks[1].head == stacks[1].tail and stacks[2].head == stacks[2].tail:
                    return True
                stacks[0], stacks[1], stacks[2], self.key = stacks[1], stacks[2], stacks[0], self.key + 1
            if self.key > self.limit:
                return True
            stacks[0].tail -= sizeof(Reached)
            cell = (<Reached*>stacks[0].tail)[0]
            seen = mark_at(marks, cell.row, cell.col)
            if 0 < seen < marks.goal:
                continue
            if seen:
                self.found, self.end = True, Reached(cell.row, cell.col, self.key)
                toggle(marks, cell.row, cell.col, seen ^ cell.note)
                return True
            self.explored += 1
            count = neighbours(&self.graph.terrain, cell.row, cell.col, edges)
            to_come = self.steps_to_come(cell.row, cell.col)
            for i in range(count):  # all the loads first: a store to a computed address would hold them up
                seen = mark_at(marks, edges[i].row, edges[i].col)
                rises[i] = 3 if 0 < seen < marks.goal else self.steps_to_come(edges[i].row, edges[i].col) + 1 - to_come
            toggle(marks, cell.row, cell.col, cell.note)
            # Backward, since the newest comes first and the early moves are the straight ones.
            for i in range(count - 1, -1, -1):
                if rises[i] < 3:
                    cell = Reached(edges[i].row, edges[i].col, FIRST_MOVE + edges[i].move)
                    (<Reached*>append(&stacks[rises[i]], sizeof(Reached)))[0] = cell
        for i in range(3):
            self.gave_way |= stacks[i].tail - stacks[i].head > self.most_bytes
        return self.gave_way
