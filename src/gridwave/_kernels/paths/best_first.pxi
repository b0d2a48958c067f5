# Cheapest-first paths. One step, `expand`, serves Dijkstra, 0-1 BFS, A* and the search from both ends.
#
# They differ in the queue (frontier.pxd), in whether a key includes a bound on the cost to come, and in
# when they stop.

cimport cython
cimport numpy as cnp
from libc.math cimport INFINITY, fabs, signbit
from libc.stdint cimport int32_t, int64_t, uint8_t

from gridwave._kernels.core cimport (
    BY_LINK, Buffer, Cell, Edge, Entry, FIRST_MOVE, Frontier, Graph, Kernel, LINK, LONGEST_RUN, LinkTrail, Moves, Pages,
    ROOT, Terrain, Trail, UNSEEN, Walker, add_page, append, borrow_cell_pages, close_frontier, data_of,
    new_cells, open_frontier, place_in_page, pop, push, return_pages, step_back, step_on, successors, trail_of,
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
    int64_t* explored  # the kernel's count
    Side* other  # in a search from both ends
    bint is_thin  # square pages would lie mostly off the map, so they hold cells in row order


cdef inline int64_t spot_of(const Side* side, int64_t row, int64_t col) noexcept nogil:
    """The number of a cell's page, times 256, plus its place in that page."""
    if side.is_thin:
        return row * side.terrain.cols + col
    return ((row >> 4) * side.pages.across + (col >> 4)) << 8 | place_in_page(row, col)


cdef inline Page* page_at(const Side* side, int64_t spot) noexcept nogil:
    return <Page*>side.pages.directory[spot >> 8]


cdef inline Page* touch(Side* side, int64_t spot) except NULL nogil:
    cdef Page* page = page_at(side, spot)
    return page if page != NULL else <Page*>add_page(side.pages, spot >> 8)


cdef inline bint has_seen(const Side* side, int64_t spot) noexcept nogil:
    return page_at(side, spot) != NULL and page_at(side, spot).mark[spot & 255] != UNSEEN


cdef inline double key_of(const Side* side, double cost, int64_t row, int64_t col) noexcept nogil:
    return cost + cost_to_come(&side.bound, &side.terrain, row, col) if side.is_bounded else cost


cdef int open_side(
    Side* side, Kernel kernel, Graph graph, LinkTrail link_trail, double limit, queue, int page_bytes=sizeof(Page)
) except -1:
    side.explored, side.is_thin = &kernel.explored, min(graph.terrain.rows, graph.terrain.cols) < 16
    side.terrain, side.limit, side.link_trail = graph.terrain, limit, <void*>link_trail
    side.pages = borrow_cell_pages(&side.terrain, page_bytes // 32)
    return open_frontier(&side.queue, queue[0], queue[1], queue[2])


cdef void close_side(Side* side) noexcept:
    return_pages(side.pages)
    close_frontier(&side.queue)


cdef int plant(Side* side, Cell root) except -1:
    cdef double key = key_of(side, 0, root.row, root.col)
    cdef int64_t spot = spot_of(side, root.row, root.col)
    touch(side, spot).mark[spot & 255] = ROOT
    if key <= side.limit:
        push(&side.queue, key, root.row, root.col)
    return 0


cdef inline int expand(Side* side, int32_t row, int32_t col, double so_far, Edge* edges) except -1 nogil:
    """Relax the edges from a cell, and return their number. Those that gained nothing are left with a row of -1."""
    cdef Edge edge
    cdef Page* page
    cdef int i, place, count = successors(&side.terrain, row, col, edges)
    cdef int64_t spot
    cdef double cost, key
    # Backward, since the newest of equal keys comes first and the early moves are the straight ones.
    for i in range(count - 1, -1, -1):
        edge = edges[i]
        spot = spot_of(side, edge.row, edge.col)
        page, place = touch(side, spot), spot & 255
        cost = so_far + edge.cost
        if cost < page.cost[place] or page.mark[place] == UNSEEN:
            key = key_of(side, cost, edge.row, edge.col)
            if key <= side.limit:
                page.cost[place], page.mark[place] = cost, FIRST_MOVE + edge.move
                if count > 2:
                    push(&side.queue, key, edge.row, edge.col)
                else:
                    run_ahead(side, Walker(edge.row, edge.col, row, col, edge.move, cost), &edges[i])
                if edge.move == LINK:
                    (<LinkTrail>side.link_trail).note(edge, row, col)
                continue
        elif cost == page.cost[place] and cost > so_far and BY_LINK < FIRST_MOVE + edge.move < page.mark[place]:
            page.mark[place] = FIRST_MOVE + edge.move
        edges[i].row = -1
    return count


cdef int run_ahead(Side* side, Walker at, Edge* edge) except -1 nogil:
    """Price the corridor beyond an edge (core/corridor.pxd). Queue the last cell priced, and make it the edge's head.

    A run ends at a goal, or where the other side has been. A short search takes only short runs.
    """
    cdef int64_t spot = spot_of(side, at.row, at.col), steps = 0, most = min(side.explored[0] >> 3, LONGEST_RUN)
    cdef Page* page = page_at(side, spot)
    cdef Walker ahead = at
    while steps < most and not (has_seen(side.other, spot) if side.other else page.goal[spot & 255] != 0):
        if not step_on(&side.terrain, &ahead) or ahead.cost > side.limit:
            break
        spot = spot_of(side, ahead.row, ahead.col)
        page = touch(side, spot)
        if page.mark[spot & 255] != UNSEEN:
            break
        page.cost[spot & 255], page.mark[spot & 255] = ahead.cost, FIRST_MOVE + ahead.move
        at, steps = ahead, steps + 1
    side.explored[0] += steps
    edge.row, edge.col = at.row, at.col
    cdef double key = key_of(side, at.cost, at.row, at.col)
    return push(&side.queue, key, at.row, at.col) if key <= side.limit else 0


cdef inline int page_mark(void* side, int64_t row, int64_t col) noexcept nogil:
    cdef int64_t spot = spot_of(<Side*>side, row, col)
    return page_at(<Side*>side, spot).mark[spot & 255]


cdef int64_t trace(Side* side, Cell end) except -1:
    """List the cells from a reached one to its root in the side's scratch buffer, and return their number."""
    cdef Trail trail = trail_of(&side.terrain, page_mark, side, <LinkTrail>side.link_trail)
    cdef const Moves* moves = side.terrain.moves
    cdef Buffer* cells = &side.pages.scratch
    cdef int64_t[2] before
    cdef int64_t down, right, row = end.row, col = end.col
    cdef int mark
    cdef bint has_plain_steps = not (
        moves.is_volume or moves.wrap_rows or moves.wrap_cols or moves.row_parity or moves.col_parity
    )
    cells.tail = cells.head
    while True:
        (<Cell*>append(cells, sizeof(Cell)))[0] = Cell(row, col)
        mark = page_mark(side, row, col)
        if has_plain_steps and mark >= FIRST_MOVE:
            down, right = moves.down[0][mark - FIRST_MOVE], moves.right[0][mark - FIRST_MOVE]
            row, col = row - down, col - right
            while page_mark(side, row, col) == mark:  # a straight stretch needn't wait for each mark to load
                (<Cell*>append(cells, sizeof(Cell)))[0] = Cell(row, col)
                row, col = row - down, col - right
            continue
        before[0], before[1] = row, col
        if not step_back(&trail, before):
            return <Cell*>cells.tail - <Cell*>cells.head
        row, col = before[0], before[1]


cdef cnp.ndarray path_through(Side* side, Cell cell):
    """From the side's root to a cell, and on to the other side's root if there is one."""
    cdef int64_t i, near = trace(side, cell), far = trace(side.other, cell) if side.other else 1
    cdef cnp.ndarray path = new_cells(near + far - 1)
    cdef int64_t* middle = <int64_t*>data_of(path) + 2 * (near - 1)
    cdef const Cell* cells = <Cell*>side.pages.scratch.head
    for i in range(near):
        middle[-2 * i], middle[1 - 2 * i] = cells[i].row, cells[i].col
    if side.other:
        cells = <Cell*>side.other.pages.scratch.head
        for i in range(1, far):
            middle[2 * i], middle[2 * i + 1] = cells[i].row, cells[i].col
    return path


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
        cdef Py_ssize_t i
        cdef int64_t spot
        cdef Cell goal
        self.use(graph)
        self.most_bytes = most_bytes
        open_side(&self.side, self, graph, self.link_trail, limit, queue)
        for i in range(len(goals)):
            goal = end_at(goals, i, &graph.terrain)
            spot = spot_of(&self.side, goal.row, goal.col)
            touch(&self.side, spot).goal[spot & 255] = True
        if prices is not None:
            set_bound(&self.side.bound, &graph.terrain, prices, goals)
            self.side.is_bounded = True
            self.side.queue.slop = 1 + 1e-13  # sums of the same steps in another order still tie
        for i in range(len(starts)):
            plant(&self.side, end_at(starts, i, &graph.terrain))

    def __dealloc__(self):
        close_side(&self.side)

    cdef int run(self, int64_t until) except -1 nogil:
        cdef Side* side = &self.side
        cdef Entry cell
        cdef Page* page
        cdef int64_t spot
        cdef int place
        cdef double cost
        while self.explored < until:
            if side.queue.size == 0:
                return True
            cell = pop(&side.queue)
            spot = spot_of(side, cell.row, cell.col)
            page, place = page_at(side, spot), spot & 255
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
        return path_through(&self.side, self.end)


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
        cdef Py_ssize_t i
        self.use(graph)
        self.reverse = reverse
        self.reverse_trail = LinkTrail() if graph.terrain.links.count else None
        self.cost = INFINITY
        self.free_steps = free_steps
        open_side(&self.sides[0], self, graph, self.link_trail, limit, queue)
        open_side(&self.sides[1], self, reverse, self.reverse_trail, limit, queue)
        self.sides[0].other, self.sides[1].other = &self.sides[1], &self.sides[0]
        for i in range(len(goals)):
            self.goal = end_at(goals, i, &graph.terrain)
            plant(&self.sides[1], self.goal)
        for i in range(len(starts)):
            self.start = end_at(starts, i, &graph.terrain)
            plant(&self.sides[0], self.start)
            self.meet(self.start)

    def __dealloc__(self):
        close_side(&self.sides[0])
        close_side(&self.sides[1])

    cdef int run(self, int64_t until) except -1 nogil:
        cdef Side* side
        cdef Entry cell
        cdef double* cost
        cdef int64_t spot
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
            spot = spot_of(side, cell.row, cell.col)
            cost = &page_at(side, spot).cost[spot & 255]
            if not signbit(cost[0]):
                self.explored += 1
                cost[0] = -cost[0]
                for i in range(expand(side, cell.row, cell.col, -cost[0], self.edges) - 1, -1, -1):
                    if self.edges[i].row >= 0:
                        self.meet(Cell(self.edges[i].row, self.edges[i].col))
        return False

    cdef inline void meet(self, Cell cell) noexcept nogil:
        """Keep the cheapest cell that both sides have seen; of equals, the nearest to the straight line."""
        cdef int64_t spot = spot_of(&self.sides[0], cell.row, cell.col)
        if not (has_seen(&self.sides[0], spot) and has_seen(&self.sides[1], spot)):
            return
        cdef double cost = fabs(page_at(&self.sides[0], spot).cost[spot & 255])
        cost += fabs(page_at(&self.sides[1], spot).cost[spot & 255])
        cdef double off_line = fabs(
            <double>(cell.row - self.start.row) * (self.goal.col - self.start.col)
            - <double>(cell.col - self.start.col) * (self.goal.row - self.start.row)
        )
        # Across free cells a later meeting of the same cost could close a loop, so the first one stands.
        if cost < self.cost or cost == self.cost and off_line < self.off_line and not self.free_steps:
            if cost <= self.sides[0].limit:
                self.found, self.cost, self.off_line, self.meeting = True, cost, off_line, cell

    def cells(self):
        return path_through(&self.sides[0], self.meeting)
