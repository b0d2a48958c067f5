# Dijkstra's field, for any moves and any costs.
#
# The field itself holds the costs so far. A cell that gains is queued again, and its older entry is skipped when its
# turn comes. Seeds join the queue as it nears their cost, and corridors are filled without it (core/corridor.pxd).

cimport cython
cimport numpy as cnp
from libc.math cimport INFINITY
from libc.stdint cimport int64_t

from gridwave._kernels.core cimport (
    Block, Edge, Entry, Frontier, Graph, Kernel, LONGEST_RUN, Terrain, Walker, close_frontier, data_of, open_frontier,
    pop, prefetch, prefetch_float, push, restart_at, step_on, successors,
)


@cython.final
cdef class DijkstraField(Kernel):
    """Fills `field`, of float32 or float64 and full of inf. `seeds` holds (row, col, cost), by cost.

    The queue carries float64 either way, so float32 rounds each sum once, not once a step.
    """

    cdef tuple owners
    cdef float* field32
    cdef double* field64
    cdef const double* seed
    cdef const double* last_seed
    cdef double limit
    cdef Frontier queue

    def __init__(self, Graph graph, cnp.ndarray seeds, double limit, queue, cnp.ndarray field):
        self.use(graph)
        self.owners, self.limit = (seeds, field), limit
        self.seed = <double*>data_of(seeds)
        self.last_seed = self.seed + cnp.PyArray_SIZE(seeds)
        if cnp.PyArray_ITEMSIZE(field) == 4:
            self.field32 = <float*>data_of(field)
        else:
            self.field64 = <double*>data_of(field)
        open_frontier(&self.queue, queue[0], queue[1], queue[2])

    def __dealloc__(self):
        close_frontier(&self.queue)

    cdef int run(self, int64_t until) except -1 nogil:
        return spread(self, self.field32, until) if self.field32 != NULL else spread(self, self.field64, until)

    cdef inline bint seed_is_due(self) noexcept nogil:
        """Whether the next seed is within the ring's reach. A heap takes every seed at once."""
        if self.seed == self.last_seed:
            return False
        if self.queue.size == 0:
            restart_at(&self.queue, self.seed[2])
        return not self.queue.width or self.seed[2] * self.queue.per_width < self.queue.current + self.queue.mask


cdef int spread(DijkstraField self, cython.floating* field, int64_t until) except -1 nogil:
    cdef Terrain terrain = self.graph.terrain
    cdef Edge* edges = self.edges
    cdef Entry cell
    cdef int i, count
    cdef int64_t at
    cdef double cost
    while self.explored < until:
        if self.seed_is_due():
            cell = Entry(self.seed[2], <int>self.seed[0], <int>self.seed[1])
            self.seed += 3
            self.explored += 1
            at = cell.row * terrain.cols + cell.col
            if <cython.floating>cell.key < field[at]:
                field[at] = cell.key
                push(&self.queue, cell.key, cell.row, cell.col)
            continue
        if self.queue.size == 0:
            return True
        cell = pop(&self.queue)
        look_ahead(&self.queue, &terrain, field)
        if <cython.floating>cell.key > field[cell.row * terrain.cols + cell.col]:
            continue
        self.explored += 1
        count = successors(&terrain, cell.row, cell.col, edges)
        for i in range(count):
            at = edges[i].row * terrain.cols + edges[i].col
            cost = cell.key + edges[i].cost
            if <cython.floating>cost < field[at] and cost <= self.limit:
                field[at] = cost
                if count > 2 or self.seed != self.last_seed:  # the queue mustn't leap past a seed
                    push(&self.queue, cost, edges[i].row, edges[i].col)
                else:
                    run_ahead(self, field, Walker(edges[i].row, edges[i].col, cell.row, cell.col, edges[i].move, cost))
    return False


cdef int run_ahead(DijkstraField self, cython.floating* field, Walker at) except -1 nogil:
    """Fill the corridor beyond a cell (core/corridor.pxd), and queue the last cell filled."""
    cdef const Terrain* terrain = &self.graph.terrain
    cdef Walker ahead = at
    cdef int steps = 0
    while steps < LONGEST_RUN and step_on(terrain, &ahead):
        if field[ahead.row * terrain.cols + ahead.col] < INFINITY or ahead.cost > self.limit:
            break
        field[ahead.row * terrain.cols + ahead.col] = ahead.cost
        at, steps = ahead, steps + 1
    self.explored += steps
    return push(&self.queue, at.cost, at.row, at.col)


cdef inline void look_ahead(Frontier* queue, const Terrain* terrain, cython.floating* field) noexcept nogil:
    """Start loading the rows about a cell that is a few places down the queue."""
    cdef Block* block = queue.ring[queue.current & queue.mask]
    cdef int64_t row, at
    if block == NULL or block.count < 4:
        return
    cdef Entry cell = block.entries[block.count - 4]
    for row in range(max(cell.row - 1, 0), min(cell.row + 2, terrain.rows)):
        at = row * terrain.cols + cell.col
        prefetch(field + at)
        prefetch_float(terrain.costs, at)
        prefetch_float(terrain.heights, at)
    prefetch_float(terrain.move_costs, (cell.row * terrain.cols + cell.col) * terrain.moves.count)
