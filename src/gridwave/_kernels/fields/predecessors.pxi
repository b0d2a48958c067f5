# Recovers routes from a finished field.
#
# A move is tight if it accounts for the whole difference between its two distances. Each source in turn
# claims the unclaimed cells that tight moves reach from it. So ties go to the earliest source, the parents
# form a forest even across free cells, and nothing depends on which kernel made the field.

cimport cython
cimport numpy as cnp
from libc.stdint cimport int32_t, int64_t, uint8_t
from libc.stdlib cimport free

from gridwave._kernels.core cimport (
    Buffer, Edge, Graph, Kernel, MAX_MOVES, Terrain, append, cell_cost, data_of, new_cells, step_cost, successors,
    undo_move,
)


cdef enum:
    ROOT = 255  # other parents are 0 for unreached, or the arriving move's number plus one


@cython.final
cdef class PathTree(Kernel):
    """Fills `parents` (zeroed bytes) and `nearest` (int32 of -1, or None) from an int32 or float64 field.

    `roots` holds (row, col, index) of each source that no other source undercuts.
    """

    cdef Graph graph
    cdef tuple owners
    cdef const int32_t* steps
    cdef const double* costs
    cdef uint8_t* parents
    cdef int32_t* nearest
    cdef const int64_t* root
    cdef const int64_t* last_root
    cdef int32_t source
    cdef Buffer queue

    def __init__(self, Graph graph, cnp.ndarray field, cnp.ndarray roots, cnp.ndarray parents, cnp.ndarray nearest):
        self.graph, self.owners = graph, (field, roots, parents, nearest)
        if cnp.PyArray_ITEMSIZE(field) == 4:
            self.steps = <int32_t*>data_of(field)
        else:
            self.costs = <double*>data_of(field)
        self.root = <int64_t*>data_of(roots)
        self.last_root = self.root + cnp.PyArray_SIZE(roots)
        self.parents = <uint8_t*>data_of(parents)
        if nearest is not None:
            self.nearest = <int32_t*>data_of(nearest)

    def __dealloc__(self):
        free(self.queue.start)

    cdef int run(self, int64_t until) except -1 nogil:
        cdef const Terrain* terrain = &self.graph.terrain
        cdef Edge[MAX_MOVES] edges
        cdef Edge cell
        cdef int i
        while self.explored < until:
            self.explored += 1
            if self.queue.head != self.queue.tail:
                cell = (<Edge*>self.queue.head)[0]
                self.queue.head += sizeof(Edge)
                for i in range(successors(terrain, cell.row, cell.col, edges)):
                    if not self.parents[edges[i].row * terrain.cols + edges[i].col] and self.tight(cell, edges[i]):
                        self.claim(edges[i], edges[i].move + 1)
            elif self.root == self.last_root:
                return True
            else:
                self.source = self.root[2]
                if not self.parents[self.root[0] * terrain.cols + self.root[1]]:
                    self.claim(Edge(self.root[0], self.root[1], 0), ROOT)
                self.root += 3
        return False

    cdef inline bint tight(self, Edge cell, Edge edge) noexcept nogil:
        cdef const Terrain* terrain = &self.graph.terrain
        cdef int64_t here = cell.row * terrain.cols + cell.col, there = edge.row * terrain.cols + edge.col
        if self.steps != NULL:
            return <int64_t>self.steps[here] + 1 == self.steps[there]
        return self.costs[there] == self.costs[here] + step_cost(
            terrain, cell.row, edge.move, cell_cost(terrain, cell.row, cell.col), cell_cost(terrain, edge.row, edge.col)
        )

    cdef inline int claim(self, Edge cell, uint8_t parent) except -1 nogil:
        cdef int64_t at = cell.row * self.graph.terrain.cols + cell.col
        self.parents[at] = parent
        if self.nearest != NULL:
            self.nearest[at] = self.source
        (<Edge*>append(&self.queue, sizeof(Edge)))[0] = cell
        return 0


def climb(Graph graph, cnp.ndarray parents, int64_t row, int64_t col):
    """The cells from a reached cell to its root."""
    cdef const Terrain* terrain = &graph.terrain
    cdef const uint8_t* parent = <uint8_t*>data_of(parents)
    cdef int64_t i, count = 1
    cdef Edge cell = Edge(row, col, 0)
    while parent[cell.row * terrain.cols + cell.col] != ROOT:
        cell = undo_move(terrain, cell.row, cell.col, parent[cell.row * terrain.cols + cell.col] - 1)
        count += 1
    cells = new_cells(count)
    cdef int64_t* out = <int64_t*>data_of(cells)
    cell = Edge(row, col, 0)
    for i in range(count):
        if i:
            cell = undo_move(terrain, cell.row, cell.col, parent[cell.row * terrain.cols + cell.col] - 1)
        out[2 * i], out[2 * i + 1] = cell.row, cell.col
    return cells
