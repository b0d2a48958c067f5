# Cut vertices, by Hopcroft and Tarjan's depth-first search. Every edge must go both ways.
#
# Cells are numbered as they are entered. A cell's `low` is the least number that an edge from its subtree reaches, so
# a parent cuts off each child whose low is no less than its own number. The neighbours that have numbers when a cell
# is entered are just its ancestors, so its edges are listed only once.
#
# With ends, the starts hang from a root numbered 0, and a cell is credited with the goals that it cuts off.

cimport cython
cimport numpy as cnp
from libc.stdint cimport int64_t, uint32_t, uint8_t
from libc.stdlib cimport free

from gridwave._kernels.core cimport (
    Buffer, Cell, Edge, Graph, Kernel, Terrain, append, data_of, is_set, neighbours, reserve
)


cdef enum:
    IS_START = 1
    IS_GOAL = 2


cdef struct Visit:
    uint32_t place, low
    uint32_t untried  # how many of the waiting cells are its neighbours
    uint32_t goals_before


@cython.final
cdef class CutSearch(Kernel):
    """The arrays have the map's shape. `numbers` and `cuts` are zeros, of uint32.

    With no `cuts`, it sets the cut vertices in `marks`. Otherwise `marks` has 1 at each start, plus 2 at each goal.
    """

    cdef tuple owners
    cdef uint32_t* numbers
    cdef uint32_t* cuts
    cdef uint8_t* marks
    cdef Buffer visits, waiting
    cdef int64_t row, col  # how far the scan for roots has come
    cdef uint32_t entered, branches
    cdef readonly uint32_t goals  # that were reached

    def __init__(self, Graph graph, cnp.ndarray numbers, cnp.ndarray marks, cnp.ndarray cuts):
        self.use(graph)
        self.owners = numbers, marks, cuts
        self.numbers, self.cuts = <uint32_t*>data_of(numbers), <uint32_t*>data_of(cuts)
        self.marks = <uint8_t*>data_of(marks)

    def __dealloc__(self):
        free(self.visits.start)
        free(self.waiting.start)

    cdef int run(self, int64_t until) except -1 nogil:
        cdef const Terrain* terrain = &self.graph.terrain
        cdef Visit* top
        cdef Cell cell
        cdef int64_t place, step
        for step in range(self.explored, until):
            if self.visits.tail != self.visits.head:
                top = <Visit*>self.visits.tail - 1
                if not top.untried:
                    leave_cell(self, top)
                    continue
                top.untried -= 1
                self.waiting.tail -= sizeof(Cell)
                cell = (<Cell*>self.waiting.tail)[0]
                if self.numbers[cell.row * terrain.cols + cell.col]:
                    continue
            elif self.row == terrain.rows:
                self.explored = step
                return True
            else:
                cell, place = Cell(self.row, self.col), self.row * terrain.cols + self.col
                self.col += 1
                if self.col == terrain.cols:
                    self.row, self.col = self.row + 1, 0
                if self.numbers[place] or not is_set(terrain.open, cell.row, cell.col):
                    continue
                if self.cuts and not self.marks[place] & IS_START:
                    continue
                self.branches = 0
            enter_cell(self, terrain, cell)
        self.explored = until
        return False


cdef inline int enter_cell(CutSearch search, const Terrain* terrain, Cell cell) except -1 nogil:
    cdef Edge* edges = search.edges
    cdef int64_t cols = terrain.cols, place = cell.row * cols + cell.col
    cdef int i, count = neighbours(terrain, cell.row, cell.col, edges)
    cdef uint32_t number, untried = 0, below_low = search.entered
    search.entered += 1
    search.numbers[place] = search.entered
    reserve(&search.waiting, (count + 1) * sizeof(Cell))
    cdef Cell* waiting = <Cell*>search.waiting.tail
    for i in range(count):
        number = search.numbers[edges[i].row * cols + edges[i].col]
        waiting[untried] = Cell(edges[i].row, edges[i].col)
        untried += number == 0
        below_low = min(below_low, <uint32_t>(number - 1))  # 0 wraps round to the greatest
    search.waiting.tail += untried * sizeof(Cell)
    cdef Visit* visit = <Visit*>append(&search.visits, sizeof(Visit))
    visit[0] = Visit(place, below_low + 1, untried, search.goals)
    if search.cuts:
        search.goals += search.marks[place] & IS_GOAL != 0
        if search.marks[place] & IS_START:
            visit.low = 0
    return 0


cdef inline void leave_cell(CutSearch search, Visit* child) noexcept nogil:
    search.visits.tail = <char*>child
    if search.visits.tail == search.visits.head:
        return
    cdef Visit* parent = child - 1
    parent.low = min(parent.low, child.low)
    if child.low < search.numbers[parent.place]:
        return
    if search.cuts:
        search.cuts[parent.place] += search.goals - child.goals_before
    elif <char*>parent == search.visits.head:  # a root has nothing above it, so it takes two branches
        search.branches += 1
        search.marks[parent.place] = search.branches > 1
    else:
        search.marks[parent.place] = True
