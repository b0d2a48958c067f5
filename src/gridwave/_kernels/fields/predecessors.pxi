# Recovers routes from a finished field.
#
# A move is tight if it accounts for the whole difference between its two distances. Each source in turn
# claims the unclaimed cells that tight moves reach from it. So ties go to the earliest source, the parents
# form a forest even across free cells, and nothing depends on which kernel made the field.

cimport cython
cimport numpy as cnp
from libc.math cimport INFINITY
from libc.stdint cimport int32_t, int64_t, uint8_t
from libc.stdlib cimport free

from gridwave._kernels.core cimport (
    Buffer, Cell, Edge, FIRST_MOVE, Graph, Kernel, LINK, LinkTrail, ROOT, Terrain, Trail, append, data_of,
    heed_signals, in_stack, length_of, step_back, successors, trail_of, walk_back,
)


@cython.final
cdef class PathTree(Kernel):
    """Fills `parents` (zeroed bytes, for the marks of core/trail.pxd) and `nearest` (int32 of -1, or None).

    `field` is of int32 or float64. `roots` holds (row, col, index) of each source that no other source undercuts.
    """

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
        self.use(graph)
        self.owners = field, roots, parents, nearest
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
        cdef Edge* edges = self.edges
        cdef Cell cell
        cdef int i
        while self.explored < until:
            self.explored += 1
            if self.queue.head != self.queue.tail:
                cell = (<Cell*>self.queue.head)[0]
                self.queue.head += sizeof(Cell)
                for i in range(successors(terrain, cell.row, cell.col, edges)):
                    if not self.parents[edges[i].row * terrain.cols + edges[i].col] and self.tight(cell, edges[i]):
                        self.claim(Cell(edges[i].row, edges[i].col), FIRST_MOVE + edges[i].move)
                        if edges[i].move == LINK:
                            self.link_trail.note(edges[i], cell.row, cell.col)
            elif self.root == self.last_root:
                return True
            else:
                self.source = self.root[2]
                if not self.parents[self.root[0] * terrain.cols + self.root[1]]:
                    self.claim(Cell(self.root[0], self.root[1]), ROOT)
                self.root += 3
        return False

    cdef inline bint tight(self, Cell cell, Edge edge) noexcept nogil:
        cdef const Terrain* terrain = &self.graph.terrain
        cdef int64_t here = cell.row * terrain.cols + cell.col, there = edge.row * terrain.cols + edge.col
        if self.steps != NULL:
            return self.steps[here] + edge.cost == self.steps[there]
        return self.costs[there] == self.costs[here] + edge.cost != INFINITY

    cdef inline int claim(self, Cell cell, uint8_t parent) except -1 nogil:
        cdef int64_t at = cell.row * self.graph.terrain.cols + cell.col
        self.parents[at] = parent
        if self.nearest != NULL:
            self.nearest[at] = self.source
        (<Cell*>append(&self.queue, sizeof(Cell)))[0] = cell
        return 0


cdef struct Parents:
    const uint8_t* marks
    int64_t cols


cdef int parent_mark(void* parents, int64_t row, int64_t col) noexcept nogil:
    return (<Parents*>parents).marks[row * (<Parents*>parents).cols + col]


def climb(Graph graph, cnp.ndarray parents, LinkTrail links, cell, bint outward):
    """The cells from a reached cell to its root, or if `outward`, from the root to that cell."""
    cdef Parents tree = Parents(<uint8_t*>data_of(parents), graph.terrain.cols)
    ((row, col),) = in_stack([cell], graph.terrain.layer_rows)
    return walk_back(trail_of(&graph.terrain, parent_mark, &tree, links), row, col, outward)


def step_cells(Graph graph, cnp.ndarray parents, LinkTrail links, cnp.ndarray cells):
    """Move each cell of a C-ordered int64 array to its parent, if it has one."""
    cdef Parents tree = Parents(<uint8_t*>data_of(parents), graph.terrain.cols)
    cdef Trail trail = trail_of(&graph.terrain, parent_mark, &tree, links)
    cdef int64_t i
    for i in range(length_of(cells)):
        heed_signals(i)
        step_back(&trail, <int64_t*>data_of(cells) + 2 * i)
