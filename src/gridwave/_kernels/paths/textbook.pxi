# Each method as the textbook has it, with none of the shortcuts of the other kernels, noting each cell as it is
# expanded. They share one loop, and differ in how they rank the frontier. Ties go as in `gridwave.reference`.

cimport numpy as cnp
from libc.math cimport INFINITY
from libc.stdint cimport int32_t, int64_t, uint8_t
from libc.stdlib cimport free

from gridwave._kernels.core cimport (
    Buffer, Cell, Edge, Graph, Kernel, Pages, Rank, Terrain, append, borrow_cell_pages, cells_in, data_of, in_c_order,
    outranks, place_in_page, pop_rank, push_rank, return_pages, rounded, successors, touch_page,
)


cdef struct Note:
    # What a search knows of a cell. All zeros is a cell that it hasn't reached.
    double cost
    Cell parent  # a root is its own
    uint8_t is_reached, is_expanded, is_goal


cdef struct Front:
    # The search from one end
    const Terrain* terrain
    Pages* notes
    Buffer frontier


cdef inline Note* note_of(Front* front, Cell cell) except NULL nogil:
    return <Note*>touch_page(front.notes, cell.row, cell.col) + place_in_page(cell.row, cell.col)


cdef class Textbook(Kernel):
    """Dijkstra, from open cells to the cheapest of the open `goals`. A `use_` method makes it another search."""

    cdef Front fronts[2]
    cdef Graph reverse
    cdef object starts, goals
    cdef Bound bound
    cdef bint is_bounded, has_deque
    cdef int64_t front_of_deque, back_of_deque
    cdef int64_t scanned  # cells looked at, in this slice
    cdef double limit, weight
    cdef Buffer expanded
    cdef Cell end
    cdef readonly bint found
    cdef readonly double cost

    def __init__(self, Graph graph, starts, goals, double limit):
        self.use(graph)
        self.starts, self.goals = starts, goals
        self.limit, self.cost, self.weight = limit, INFINITY, 1
        self.fronts[0].terrain = &graph.terrain
        self.fronts[0].notes = borrow_cell_pages(&graph.terrain, 8 * sizeof(Note))

    def __dealloc__(self):
        cdef int side
        for side in range(2):
            return_pages(self.fronts[side].notes)
            free(self.fronts[side].frontier.start)
        free(self.expanded.start)

    def use_deque(self):
        """BFS, or 0-1 BFS where some steps are free."""
        self.has_deque = True

    def use_bound(self, tuple prices, double weight=1):
        """A*, with `prices` as `set_bound` takes them. The bound counts `weight` times as much as the cost so far."""
        set_bound(&self.bound, &self.graph.terrain, prices, self.goals)
        self.is_bounded, self.weight = True, weight

    def use_both_ends(self, Graph reverse):
        self.reverse, self.fronts[1].terrain = reverse, &reverse.terrain
        self.fronts[1].notes = borrow_cell_pages(&reverse.terrain, 8 * sizeof(Note))

    def begin(self):
        cdef Py_ssize_t i
        cdef Cell end
        for i in range(len(self.goals)):
            end = end_at(self.goals, i, &self.graph.terrain)
            if self.reverse is None:
                note_of(&self.fronts[0], end).is_goal = True
            else:
                self.reach(1, end, end, 0, False)
        for i in range(len(self.starts)):
            end = end_at(self.starts, i, &self.graph.terrain)
            self.reach(0, end, end, 0, False)

    cdef int list_successors(self, int side, Cell cell) except -1 nogil:
        return successors(self.fronts[side].terrain, cell.row, cell.col, self.edges)

    cdef int reach(self, int side, Cell cell, Cell parent, double cost, bint is_free) except -1 nogil:
        """Queue a cell, unless it is known to be as cheap already."""
        cdef Front* front = &self.fronts[side]
        cdef Note* note = note_of(front, cell)
        cdef double to_come = cost_to_come(&self.bound, front.terrain, cell.row, cell.col) if self.is_bounded else 0
        cdef double key = cost + to_come
        if note.is_expanded or note.is_reached and cost >= note.cost or not key <= self.limit:
            return 0
        note.cost, note.parent, note.is_reached = cost, parent, True
        if self.has_deque and is_free:
            key = self.front_of_deque = self.front_of_deque - 1
        elif self.has_deque:
            key = self.back_of_deque = self.back_of_deque + 1
        elif self.is_bounded:
            key = rounded(cost / self.weight + to_come)  # divided, so that no weight can overflow it
            if self.weight == INFINITY:  # the key is the bound, so the cost breaks ties
                to_come = cost
        push_rank(&front.frontier, Rank(key, 0, to_come, <int64_t>cell.row << 32 | cell.col))
        if self.reverse is not None:
            note = note_of(&self.fronts[1 - side], cell)
            if note.is_reached and cost + note.cost < self.cost and cost + note.cost <= self.limit:
                self.found, self.cost, self.end = True, cost + note.cost, cell
        return 0

    cdef int next_side(self) noexcept nogil:
        """The side whose turn it is, or -1 if the search is over."""
        cdef Buffer* forward = &self.fronts[0].frontier
        cdef Buffer* backward = &self.fronts[1].frontier
        if forward.head == forward.tail:
            return -1
        if self.reverse is None:
            return 0
        if backward.head == backward.tail or (<Rank*>forward.head).key + (<Rank*>backward.head).key >= self.cost:
            return -1
        return outranks(<Rank*>backward.head, <Rank*>forward.head)

    cdef int run(self, int64_t until) except -1 nogil:
        cdef Note* note
        cdef Cell cell
        cdef Edge edge
        cdef int64_t* noted
        cdef int64_t place
        cdef int i, side
        self.scanned = 0
        while self.explored < until and self.scanned < 1 << 22:
            side = self.next_side()
            if side < 0:
                return True
            place = pop_rank(&self.fronts[side].frontier).item
            cell = Cell(place >> 32, <int32_t>place)
            note = note_of(&self.fronts[side], cell)
            if note.is_expanded:
                continue
            note.is_expanded = True
            noted = <int64_t*>append(&self.expanded, 2 * sizeof(int64_t))
            noted[0], noted[1] = cell.row, cell.col
            self.explored += 1
            if note.is_goal:
                self.found, self.cost, self.end = True, note.cost, cell
                return True
            for i in range(self.list_successors(side, cell)):
                edge = self.edges[i]
                self.reach(side, Cell(edge.row, edge.col), cell, note.cost + edge.cost, edge.cost == 0)
        return False

    cdef list back_to_root(self, int side):
        cdef Cell cell = self.end, parent = note_of(&self.fronts[side], cell).parent
        cells = [(cell.row, cell.col)]
        while parent.row != cell.row or parent.col != cell.col:
            cell, parent = parent, note_of(&self.fronts[side], parent).parent
            cells.append((cell.row, cell.col))
        return cells

    def cells(self):
        cells = self.back_to_root(0)[::-1]
        return in_c_order(cells if self.reverse is None else cells + self.back_to_root(1)[1:], cnp.NPY_INT64)

    def trace(self):
        return cells_in(&self.expanded, False)


def fill_cost_to_come(Graph graph, tuple prices, goals, cnp.ndarray values, int64_t top, int64_t bottom):
    """Write A*'s bound for these rows of the stack into an array of float64 with the map's shape."""
    cdef Bound bound
    cdef double* to_come = <double*>data_of(values)
    cdef int64_t row, col
    set_bound(&bound, &graph.terrain, prices, goals)
    for row in range(top, bottom):
        for col in range(graph.terrain.cols):
            to_come[row * graph.terrain.cols + col] = cost_to_come(&bound, &graph.terrain, row, col)
