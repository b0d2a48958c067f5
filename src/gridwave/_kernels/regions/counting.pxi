# Counts the cheapest routes, in three passes.
#
# 1. Dijkstra's search gives each cell its cost as a + b√2 + c√3, in whole halves. Two costs are equal only if all
#    three parts are, so no tie is a matter of rounding.
# 2. A flood back from the nearest goals, along the edges that cheapest routes take, counts each cell's ways on.
# 3. Those cells are taken in topological order, and each adds its number of routes to the cells before it. Only the
#    front holds numbers, which are Python's. Any cell that is left over lies on a free cycle, or before one.

cimport cython
cimport numpy as cnp
from libc.stdint cimport int64_t, uint32_t, uint8_t
from libc.stdlib cimport free

from gridwave._kernels.core cimport LINK, Buffer, Edge, Graph, Kernel, Terrain, append, data_of, successors


cdef struct Tally:
    Surd cost  # from 1 at the starts, so that zeros mean unreached
    uint32_t ways_on
    uint32_t listing  # the last that held it: two edges between the same cells make one route


cdef struct Arrival:
    Surd cost
    int64_t place


cdef enum:
    MEASURING, FLOODING, ADDING


@cython.final
cdef class RouteCounter(Kernel):
    """A move costs what the graphs say, which is whole halves, times `factors[move]` and the root of 1 + `roots[move]`.

    `tallies` is 32 bytes of zeros for each cell, and `marks` has 1 at each start, plus 2 at each goal. `starts` are
    their flat indices. It gives way if a cost is too large to be exact.
    """

    cdef tuple owners
    cdef Graph backward
    cdef Tally* tallies
    cdef const uint8_t* marks
    cdef const int64_t* starts
    cdef const int64_t* roots
    cdef const double* factors
    cdef int64_t starts_left
    cdef bint is_even  # so that cells arrive in order, and the heap can be a queue
    cdef int stage
    cdef uint32_t listings
    cdef Surd best
    cdef Buffer arrivals, flood, ready
    cdef dict front
    cdef readonly object routes
    cdef readonly int64_t left_over

    def __init__(
        self, Graph forward, Graph backward, cnp.ndarray factors, cnp.ndarray roots, bint is_even,
        cnp.ndarray tallies, cnp.ndarray marks, cnp.ndarray starts,
    ):
        self.use(forward)
        self.owners = factors, roots, tallies, marks, starts
        self.backward, self.is_even, self.front, self.routes = backward, is_even, {}, 0
        self.factors, self.roots = <double*>data_of(factors), <int64_t*>data_of(roots)
        self.tallies, self.marks = <Tally*>data_of(tallies), <uint8_t*>data_of(marks)
        self.starts, self.starts_left = <int64_t*>data_of(starts), len(starts)

    def __dealloc__(self):
        free(self.arrivals.start)
        free(self.flood.start)
        free(self.ready.start)

    cdef int run(self, int64_t until) except -1 nogil:
        while self.stage != ADDING:
            if self.gave_way or self.explored >= until:
                return self.gave_way
            self.explored += 1
            if self.stage == MEASURING:
                self.measure_one()
            else:
                self.flood_one()
        with gil:
            while self.ready.head != self.ready.tail and self.explored < until:
                self.explored += 1
                self.add_one()
        return self.ready.head == self.ready.tail

    cdef int push(self, Surd cost, int64_t place) except -1 nogil:
        self.tallies[place].cost = cost
        cdef Arrival* last = <Arrival*>append(&self.arrivals, sizeof(Arrival))
        cdef Arrival* heap = <Arrival*>self.arrivals.head
        cdef int64_t at = last - heap
        while not self.is_even and at and is_cheaper(&cost, &heap[(at - 1) >> 1].cost):
            heap[at] = heap[(at - 1) >> 1]
            at = (at - 1) >> 1
        heap[at].cost, heap[at].place = cost, place
        return 0

    cdef int drop_first(self) except -1 nogil:
        if self.is_even:
            self.arrivals.head += sizeof(Arrival)
            return 0
        self.arrivals.tail -= sizeof(Arrival)
        cdef Arrival* heap = <Arrival*>self.arrivals.head
        cdef int64_t at = 0, child = 1, size = <Arrival*>self.arrivals.tail - heap
        cdef Arrival last = heap[size]
        while child < size:
            child += is_cheaper(&heap[child + 1].cost, &heap[child].cost)
            if not is_cheaper(&heap[child].cost, &last.cost):
                break
            heap[at] = heap[child]
            at, child = child, 2 * child + 1
        heap[at] = last
        return 0

    cdef inline bint extend(self, Surd* cost, const Edge* edge) noexcept nogil:
        """Add an edge to a cost, unless that would be too large."""
        cdef double halves = 2 * edge.cost * (1 if edge.move == LINK else self.factors[edge.move])
        cdef int64_t* part = &cost.parts[0 if edge.move == LINK else self.roots[edge.move]]
        if not halves < 9007199254740992.0 or part[0] >> 62:
            return False
        part[0] += <int64_t>halves
        return True

    cdef int measure_one(self) except -1 nogil:
        cdef const Terrain* terrain = &self.graph.terrain
        cdef Surd cost
        cdef int64_t place
        cdef int i
        if self.starts_left:
            self.starts_left -= 1
            cost.parts[0], cost.parts[1], cost.parts[2] = 1, 0, 0
            return self.push(cost, self.starts[self.starts_left])
        cdef Arrival* first = <Arrival*>self.arrivals.head
        if self.arrivals.head == self.arrivals.tail or self.best.parts[0] and not is_tie(&self.best, &first.cost):
            self.stage = FLOODING
            return 0
        cdef Arrival here = first[0]
        self.drop_first()
        if not is_tie(&here.cost, &self.tallies[here.place].cost):
            return 0
        if self.marks[here.place] & IS_GOAL:
            self.best = here.cost
            self.tallies[here.place].ways_on = 1  # which is to stop there
            self.left_over += 1
            enqueue(&self.flood, here.place)
            enqueue(&self.ready, ~here.place)
        for i in range(successors(terrain, here.place // terrain.cols, here.place % terrain.cols, self.edges)):
            cost, place = here.cost, self.edges[i].row * terrain.cols + self.edges[i].col
            if not self.extend(&cost, &self.edges[i]):
                self.gave_way = True
            elif not self.tallies[place].cost.parts[0] or is_cheaper(&cost, &self.tallies[place].cost):
                self.push(cost, place)
        return 0

    cdef int list_before(self, int64_t place) noexcept nogil:
        """List an edge to each cell that comes just before this one on a cheapest route."""
        cdef const Terrain* terrain = &self.backward.terrain
        cdef Tally* before
        cdef Surd cost
        cdef int i, count = 0
        self.listings += 1
        self.tallies[place].listing = self.listings  # a move round a wrapped edge may lead nowhere
        for i in range(successors(terrain, place // terrain.cols, place % terrain.cols, self.edges)):
            before = &self.tallies[self.edges[i].row * terrain.cols + self.edges[i].col]
            cost = before.cost
            if cost.parts[0] and before.listing != self.listings and self.extend(&cost, &self.edges[i]):
                if is_tie(&cost, &self.tallies[place].cost):
                    before.listing = self.listings
                    self.edges[count] = self.edges[i]
                    count += 1
        return count

    cdef int flood_one(self) except -1 nogil:
        cdef int64_t place
        cdef int i
        if self.flood.head == self.flood.tail:
            self.stage = ADDING
            return 0
        for i in range(self.list_before(dequeue(&self.flood))):
            place = self.edges[i].row * self.graph.terrain.cols + self.edges[i].col
            self.tallies[place].ways_on += 1
            if self.tallies[place].ways_on == 1:
                self.left_over += 1
                enqueue(&self.flood, place)
        return 0

    cdef int add_one(self) except -1:
        cdef int64_t place = dequeue(&self.ready)
        cdef int i
        if place < 0:
            return self.credit(~place, 1)
        routes = self.front.pop(place)
        self.left_over -= 1
        if self.marks[place] & IS_START:
            self.routes += routes
        for i in range(self.list_before(place)):
            self.credit(self.edges[i].row * self.graph.terrain.cols + self.edges[i].col, routes)
        return 0

    cdef int credit(self, int64_t place, routes) except -1:
        key = <object>place
        known = self.front.get(key)
        self.front[key] = routes if known is None else known + routes
        self.tallies[place].ways_on -= 1
        if not self.tallies[place].ways_on:
            enqueue(&self.ready, place)
        return 0


cdef inline int enqueue(Buffer* queue, int64_t place) except -1 nogil:
    (<int64_t*>append(queue, sizeof(int64_t)))[0] = place
    return 0


cdef inline int64_t dequeue(Buffer* queue) noexcept nogil:
    cdef int64_t first = (<int64_t*>queue.head)[0]
    queue.head += sizeof(int64_t)
    return first
