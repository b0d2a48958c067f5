# Cheapest-first paths. One step, `expand`, serves Dijkstra, 0-1 BFS, A* and the search from both ends.
#
# They differ in the queue (frontier.pxd), in whether a key includes a bound on the cost to come, and in
# when they stop.

cimport cython
cimport numpy as cnp
from libc.math cimport INFINITY, fabs, signbit
from libc.stdint cimport int32_t, int64_t, uint8_t

from gridwave._kernels.core cimport (
    BY_LINK, Cell, Edge, Entry, FIRST_MOVE, Frontier, Graph, Kernel, LINK, LinkTrail, Pages, ROOT, Terrain, Trail,
    UNSEEN, borrow_cell_pages, close_frontier, find_page, in_stack, open_frontier, place_in_page, pop, push,
    return_pages, successors, touch_page, trail_of, walk_back,
)


cdef struct Page:
    double cost[256]  # negated once the cell is expanded, so that nothing improves on it
    uint8_t mark[256]  # as in core/trail.pxd
    uint8_t goal[256]


cdef struct Side:
    Terrain terrain
    Pages* pages
    Frontier queue
    Bound bound
    bint is_bounded
    double limit
    void* link_trail  # its LinkTrail, which the kernel owns


cdef inline double key_of(const Side* side, double cost, int64_t row, int64_t col) noexcept nogil:
    return cost + cost_to_come(&side.bound, &side.terrain, row, col) if side.is_bounded else cost


cdef int open_side(Side* side, Graph graph, LinkTrail link_trail, double limit, queue) except -1:
    side.terrain, side.limit, side.link_trail = graph.terrain, limit, <void*>link_trail
    side.pages = borrow_cell_pages(&side.terrain, sizeof(Page) // 32)
    return open_frontier(&side.queue, queue[0], queue[1], queue[2])


cdef void close_side(Side* side) noexcept:
    return_pages(side.pages)
    close_frontier(&side.queue)


cdef int plant(Side* side, int32_t row, int32_t col) except -1:
    cdef double key = key_of(side, 0, row, col)
    (<Page*>touch_page(side.pages, row, col)).mark[place_in_page(row, col)] = ROOT
    if key <= side.limit:
        push(&side.queue, key, row, col)
    return 0


cdef inline int expand(Side* side, int32_t row, int32_t col, double so_far, Edge* edges) except -1 nogil:
    """Relax the edges from a cell, and return their number. Those that gained nothing are left with a row of -1."""
    cdef Edge edge
    cdef Page* page
    cdef int i, place, count = successors(&side.terrain, row, col, edges)
    cdef double cost, key
    # Backward, since the newest of equal keys comes first and the early moves are the straight ones.
    for i in range(count - 1, -1, -1):
        edge = edges[i]
        page, place = <Page*>touch_page(side.pages, edge.row, edge.col), place_in_page(edge.row, edge.col)
        cost = so_far + edge.cost
        if cost < page.cost[place] or page.mark[place] == UNSEEN:
            key = key_of(side, cost, edge.row, edge.col)
            if key <= side.limit:
                page.cost[place], page.mark[place] = cost, FIRST_MOVE + edge.move
                push(&side.queue, key, edge.row, edge.col)
                if edge.move == LINK:
                    (<LinkTrail>side.link_trail).note(edge, row, col)
                continue
        elif cost == page.cost[place] and cost > so_far and BY_LINK < FIRST_MOVE + edge.move < page.mark[place]:
            page.mark[place] = FIRST_MOVE + edge.move
        edges[i].row = -1
    return count


cdef int page_mark(void* pages, int64_t row, int64_t col) noexcept nogil:
    return (<Page*>find_page(<Pages*>pages, row, col)).mark[place_in_page(row, col)]


cdef cnp.ndarray path_on(Side* side, Cell end, bint outward):
    cdef Trail trail = trail_of(&side.terrain, page_mark, side.pages, <LinkTrail>side.link_trail)
    return walk_back(trail, end.row, end.col, outward)


@cython.final
cdef class BestFirst(Kernel):
    """Searches from open cells to the cheapest of the open `goals`.

    With `prices` (as `set_bound` takes them) it is A*.
    It gives way once it holds more than `most_bytes`.
    """

    cdef Side side
    cdef Cell end
    cdef int64_t most_bytes
    cdef readonly bint found
    cdef readonly double cost

    def __init__(self, Graph graph, starts, goals, double limit, queue, tuple prices, int64_t most_bytes):
        cdef int32_t y, x
        starts, goals = in_stack(starts, graph.terrain.layer_rows), in_stack(goals, graph.terrain.layer_rows)
        self.use(graph)
        self.most_bytes = most_bytes
        open_side(&self.side, graph, self.link_trail, limit, queue)
        for y, x in goals:
            (<Page*>touch_page(self.side.pages, y, x)).goal[place_in_page(y, x)] = True
        if prices is not None:
            set_bound(&self.side.bound, &graph.terrain, prices, goals)
            self.side.is_bounded = True
            self.side.queue.slop = 1 + 1e-13  # sums of the same steps in another order still tie
        for y, x in starts:
            plant(&self.side, y, x)

    def __dealloc__(self):
        close_side(&self.side)

    cdef int run(self, int64_t until) except -1 nogil:
        cdef Side* side = &self.side
        cdef Entry cell
        cdef Page* page
        cdef int place
        cdef double cost
        while self.explored < until:
            if side.queue.size == 0:
                return True
            cell = pop(&side.queue)
            page, place = <Page*>find_page(side.pages, cell.row, cell.col), place_in_page(cell.row, cell.col)
            cost = page.cost[place]
            if signbit(cost):
                continue
            self.explored += 1
            if page.goal[place]:
                if not self.found or cost < self.cost:
                    self.found, self.cost, self.end = True, cost, Cell(cell.row, cell.col)
                # An unsorted bucket may still hold a cheaper goal.
                if not side.queue.width or side.queue.bias or side.queue.floor >= self.cost:
                    return True
            if self.found and side.queue.floor >= self.cost:
                return True
            page.cost[place] = -cost
            expand(side, cell.row, cell.col, cost, self.edges)
            if (side.pages.used.tail - side.pages.used.head) // 8 * <int64_t>sizeof(Page) > self.most_bytes:
                self.gave_way = True
                return True
        return False

    def cells(self):
        return path_on(&self.side, self.end, True)


@cython.final
cdef class Bidirectional(Kernel):
    """Searches from open cells on `graph`, and from the open `goals` on its reverse, until they meet."""

    cdef Graph reverse
    cdef LinkTrail reverse_trail
    cdef Side sides[2]
    cdef Cell start, goal, meeting
    cdef double off_line
    cdef bint free_steps
    cdef readonly bint found
    cdef readonly double cost

    def __init__(self, Graph graph, Graph reverse, starts, goals, double limit, queue, bint free_steps):
        cdef int32_t y, x
        starts, goals = in_stack(starts, graph.terrain.layer_rows), in_stack(goals, graph.terrain.layer_rows)
        self.use(graph)
        self.reverse = reverse
        self.reverse_trail = LinkTrail() if graph.terrain.links.count else None
        self.cost = INFINITY
        self.free_steps = free_steps
        open_side(&self.sides[0], graph, self.link_trail, limit, queue)
        open_side(&self.sides[1], reverse, self.reverse_trail, limit, queue)
        for y, x in goals:
            plant(&self.sides[1], y, x)
            self.goal = Cell(y, x)
        for y, x in starts:
            plant(&self.sides[0], y, x)
            self.start = Cell(y, x)
            self.meet(self.start)

    def __dealloc__(self):
        close_side(&self.sides[0])
        close_side(&self.sides[1])

    cdef int run(self, int64_t until) except -1 nogil:
        cdef Side* side
        cdef Entry cell
        cdef double* cost
        cdef int i
        while self.explored < until:
            side = &self.sides[self.sides[1].queue.floor < self.sides[0].queue.floor]
            if side.queue.size == 0:
                return True
            cell = pop(&side.queue)
            if self.sides[0].queue.floor + self.sides[1].queue.floor > side.limit:
                return True
            if self.sides[0].queue.floor + self.sides[1].queue.floor >= self.cost:
                return True
            cost = &(<Page*>find_page(side.pages, cell.row, cell.col)).cost[place_in_page(cell.row, cell.col)]
            if not signbit(cost[0]):
                self.explored += 1
                cost[0] = -cost[0]
                for i in range(expand(side, cell.row, cell.col, -cost[0], self.edges) - 1, -1, -1):
                    if self.edges[i].row >= 0:
                        self.meet(Cell(self.edges[i].row, self.edges[i].col))
        return False

    cdef inline void meet(self, Cell cell) noexcept nogil:
        """Keep the cheapest cell that both sides have seen; of equals, the nearest to the straight line."""
        cdef Page* near = <Page*>find_page(self.sides[0].pages, cell.row, cell.col)
        cdef Page* far = <Page*>find_page(self.sides[1].pages, cell.row, cell.col)
        cdef int place = place_in_page(cell.row, cell.col)
        if near == NULL or far == NULL or not (near.mark[place] and far.mark[place]):
            return
        cdef double cost = fabs(near.cost[place]) + fabs(far.cost[place])
        cdef double off_line = fabs(
            <double>(cell.row - self.start.row) * (self.goal.col - self.start.col)
            - <double>(cell.col - self.start.col) * (self.goal.row - self.start.row)
        )
        # Across free cells a later meeting of the same cost could close a loop, so the first one stands.
        if cost < self.cost or cost == self.cost and off_line < self.off_line and not self.free_steps:
            if cost <= self.sides[0].limit:
                self.found, self.cost, self.off_line, self.meeting = True, cost, off_line, cell

    def cells(self):
        halves = path_on(&self.sides[0], self.meeting, True), path_on(&self.sides[1], self.meeting, False)[1:]
        return cnp.PyArray_Concatenate(halves, 0)
