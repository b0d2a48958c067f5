# Priority flood, for any moves: the water rises from the sources, and takes the lowest cell on its shore.
#
# Cells of one level are taken in the order that they were met, so floods cross a plateau a step at a time. Those
# above the water wait in a binary heap, and those that it covers at once need only a queue.

cimport cython
cimport numpy as cnp
from libc.math cimport INFINITY
from libc.stdint cimport int32_t, int64_t, uint8_t
from libc.stdlib cimport free

from gridwave._kernels.core cimport (
    Buffer, Cell, Edge, FIRST_MOVE, Floats, Graph, Kernel, LINK, ROOT, Terrain, append, are_given, data_of, float_at,
    successors,
)


cdef struct Shore:
    double level
    int64_t turn
    Cell cell


cdef Floats floats_of(cnp.ndarray values) noexcept:
    if values is not None and cnp.PyArray_ITEMSIZE(values) == 4:
        return Floats(<float*>data_of(values), NULL)
    return Floats(NULL, <double*>data_of(values))


@cython.final
cdef class PriorityFlood(Kernel):
    """Fills `field`, which is full of inf, with levels: of `sign` times `values`, or with none, of the steps' costs.

    `roots` holds (row, col, index). `parents` and `nearest` are as for PathTree, and either may be None.
    """

    cdef tuple owners
    cdef Floats values
    cdef double sign, level
    cdef double* field
    cdef uint8_t* parents
    cdef int32_t* nearest
    cdef const int64_t* root
    cdef const int64_t* last_root
    cdef int64_t turns
    cdef Buffer shore, covered

    def __init__(
        self, Graph graph, cnp.ndarray values, double sign, cnp.ndarray roots, cnp.ndarray field, cnp.ndarray parents,
        cnp.ndarray nearest,
    ):
        self.use(graph)
        self.owners = values, roots, field, parents, nearest
        self.values, self.sign, self.level = floats_of(values), sign, -INFINITY
        self.field = <double*>data_of(field)
        self.parents, self.nearest = <uint8_t*>data_of(parents), <int32_t*>data_of(nearest)
        self.root = <int64_t*>data_of(roots)
        self.last_root = self.root + cnp.PyArray_SIZE(roots)

    def __dealloc__(self):
        free(self.shore.start)
        free(self.covered.start)

    cdef int run(self, int64_t until) except -1 nogil:
        cdef Shore* lowest
        cdef Shore taken
        cdef Cell cell
        while self.explored < until:
            self.explored += 1
            lowest = <Shore*>self.shore.head if self.shore.head != self.shore.tail else NULL
            if self.root != self.last_root:
                self.offer(Cell(self.root[0], self.root[1]), -INFINITY, 0, ROOT, self.root[2])
                self.root += 3
            elif self.covered.head != self.covered.tail and (lowest == NULL or lowest.level > self.level):
                cell = (<Cell*>self.covered.head)[0]
                self.covered.head += sizeof(Cell)
                self.spread(cell)
            elif lowest == NULL:
                return True
            else:
                taken = take_lowest(&self.shore)
                self.level = taken.level
                if taken.level == self.field[taken.cell.row * self.graph.terrain.cols + taken.cell.col]:
                    self.spread(taken.cell)
        return False

    cdef int spread(self, Cell cell) except -1 nogil:
        cdef const Terrain* terrain = &self.graph.terrain
        cdef int32_t source = self.nearest[cell.row * terrain.cols + cell.col] if self.nearest != NULL else 0
        cdef Edge edge
        cdef int i
        for i in range(successors(terrain, cell.row, cell.col, self.edges)):
            edge = self.edges[i]
            if self.offer(Cell(edge.row, edge.col), self.level, edge.cost, FIRST_MOVE + edge.move, source):
                if edge.move == LINK and self.parents != NULL:
                    self.link_trail.note(edge, cell.row, cell.col)
        return 0

    cdef inline int offer(self, Cell cell, double level, double step, uint8_t parent, int32_t source) except -1 nogil:
        """Say whether the cell gains by water at this level, which comes by a step of this cost."""
        cdef int64_t at = cell.row * self.graph.terrain.cols + cell.col
        level = max(level, self.sign * float_at(self.values, at) if are_given(self.values) else step)
        if not level < self.field[at]:
            return False
        self.field[at] = level
        if self.parents != NULL:
            self.parents[at] = parent
        if self.nearest != NULL:
            self.nearest[at] = source
        if level == self.level:
            (<Cell*>append(&self.covered, sizeof(Cell)))[0] = cell
        else:
            self.turns += 1
            add_to_shore(&self.shore, Shore(level, self.turns, cell))
        return True


cdef inline bint is_before(const Shore* one, const Shore* other) noexcept nogil:
    return (one.level < other.level) | ((one.level == other.level) & (one.turn < other.turn))


cdef inline int add_to_shore(Buffer* shore, Shore entry) except -1 nogil:
    cdef Shore* last = <Shore*>append(shore, sizeof(Shore))
    cdef Shore* heap = <Shore*>shore.head
    rise(heap, last - heap, entry)
    return 0


cdef inline void rise(Shore* heap, int64_t at, Shore entry) noexcept nogil:
    while at > 0 and is_before(&entry, heap + ((at - 1) >> 1)):
        heap[at] = heap[(at - 1) >> 1]
        at = (at - 1) >> 1
    heap[at] = entry


cdef inline Shore take_lowest(Buffer* shore) noexcept nogil:
    """The gap sinks to a leaf, and the last entry rises from there, which is seldom far."""
    shore.tail -= sizeof(Shore)
    cdef Shore* heap = <Shore*>shore.head
    cdef Shore lowest = heap[0]
    cdef int64_t at = 0, child = 1, count = <Shore*>shore.tail - heap
    while child < count:
        child += child + 1 < count and is_before(heap + child + 1, heap + child)
        heap[at] = heap[child]
        at, child = child, 2 * child + 1
    rise(heap, at, heap[count])
    return lowest
