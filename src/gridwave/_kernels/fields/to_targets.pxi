# Dijkstra's search from one cell until some targets are settled. Its costs are in pages, so it pays for no more of
# the map than it explores.

cimport cython
cimport numpy as cnp
from libc.math cimport INFINITY
from libc.stdint cimport int32_t, int64_t, uint8_t

from gridwave._kernels.core cimport (
    Edge, Entry, Frontier, Graph, Kernel, Pages, borrow_cell_pages, close_frontier, data_of, find_page, in_c_order,
    length_of, open_frontier, place_in_page, pop, push, return_pages, successors, touch_page,
)


cdef enum:
    UNTOUCHED, WAITING, SETTLED


cdef struct CostPage:
    double cost[256]
    uint8_t state[256]


@cython.final
cdef class ToTargets(Kernel):
    """Writes the cost of each of `targets`, or inf, to `costs`. It gives way once it has settled `most_cells`."""

    cdef cnp.ndarray targets, costs
    cdef const int64_t* cells
    cdef double* out
    cdef int64_t count, done, most_cells
    cdef double limit
    cdef Pages* pages
    cdef Frontier queue

    def __init__(self, Graph graph, source, targets, double limit, queue, int64_t most_cells, cnp.ndarray costs):
        self.use(graph)
        self.targets, self.costs = in_c_order(targets, cnp.NPY_INT64), costs
        self.cells, self.out = <int64_t*>data_of(self.targets), <double*>data_of(costs)
        self.count, self.limit, self.most_cells = length_of(self.targets), limit, most_cells
        self.pages = borrow_cell_pages(&graph.terrain, sizeof(CostPage) // 32)
        open_frontier(&self.queue, queue[0], queue[1], queue[2])
        self.offer(source[0], source[1], 0)

    def __dealloc__(self):
        return_pages(self.pages)
        close_frontier(&self.queue)

    cdef int run(self, int64_t until) except -1 nogil:
        cdef Edge* edges = self.edges
        cdef Entry cell
        cdef CostPage* page
        cdef int i, place
        while self.explored < until:
            if self.collect():
                return True
            if self.explored >= self.most_cells:
                self.gave_way = True
                return True
            cell = pop(&self.queue)
            page, place = <CostPage*>find_page(self.pages, cell.row, cell.col), place_in_page(cell.row, cell.col)
            if page.state[place] == SETTLED:
                continue
            page.state[place] = SETTLED
            self.explored += 1
            for i in range(successors(&self.graph.terrain, cell.row, cell.col, edges)):
                self.offer(edges[i].row, edges[i].col, page.cost[place] + edges[i].cost)
        return False

    cdef inline int offer(self, int32_t row, int32_t col, double cost) except -1 nogil:
        cdef CostPage* page = <CostPage*>touch_page(self.pages, row, col)
        cdef int place = place_in_page(row, col)
        if (page.state[place] == UNTOUCHED or cost < page.cost[place]) and cost <= self.limit:
            page.cost[place], page.state[place] = cost, WAITING
            push(&self.queue, cost, row, col)
        return 0

    cdef inline bint collect(self) noexcept nogil:
        """Write out the targets in order, as far as they are known, and say whether that is all of them."""
        cdef CostPage* page
        cdef int64_t row, col
        while self.done < self.count:
            row, col = self.cells[2 * self.done], self.cells[2 * self.done + 1]
            page = <CostPage*>find_page(self.pages, row, col)
            if page != NULL and page.state[place_in_page(row, col)] == SETTLED:
                self.out[self.done] = page.cost[place_in_page(row, col)]
            elif self.queue.size == 0:
                self.out[self.done] = INFINITY
            else:
                return False
            self.done += 1
        return True
