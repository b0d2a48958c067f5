# One path from a float64 field that was filled only as far as its goal. It needs no tree.
#
# The path goes back by steps that account for the whole difference between two distances, straight on where it can.
# Free steps make plateaus, on which that could go round in circles, so those are crossed breadth first.

cimport cython
cimport numpy as cnp
from libc.stdint cimport int64_t
from libc.stdlib cimport free

from gridwave._kernels.core cimport (
    Buffer, Edge, Graph, Table, allocate, append, cells_in, data_of, heed_signals, in_stack, insert, open_table, probe,
    successors,
)


cdef struct PlateauCell:
    int64_t row, col
    int64_t before  # its place in the queue


@cython.final
@cython.internal
cdef class Descent:
    cdef Graph reverse
    cdef const double* field
    cdef Edge* edges
    cdef Table starts, seen  # sets of cells, in which any pointer serves as the value
    cdef Buffer trail, queue

    def __init__(self, Graph reverse, cnp.ndarray field, list starts):
        cdef int64_t i, row, col
        self.reverse, self.field = reverse, <double*>data_of(field)
        self.edges = <Edge*>allocate(reverse.terrain.most_edges * sizeof(Edge), False)
        open_table(&self.starts, 2)
        open_table(&self.seen, 2)
        for i, (row, col) in enumerate(in_stack(starts, reverse.terrain.layer_rows)):
            heed_signals(i)
            if probe(&self.starts, row, col).value == NULL:
                insert(&self.starts, row, col, self.edges)

    def __dealloc__(self):
        free(self.edges)
        free(self.starts.slots)
        free(self.seen.slots)
        free(self.trail.start)
        free(self.queue.start)

    cdef inline double distance(self, int64_t row, int64_t col) noexcept:
        return self.field[row * self.reverse.terrain.cols + col]

    cdef inline bint is_start(self, int64_t row, int64_t col) noexcept:
        return self.distance(row, col) == 0 and probe(&self.starts, row, col).value != NULL

    cdef inline int64_t* pass_through(self, int64_t row, int64_t col) except NULL:
        cdef int64_t* cell = <int64_t*>append(&self.trail, 2 * sizeof(int64_t))
        cell[0], cell[1] = row, col
        return cell

    cdef const Edge* way_down(self, int64_t row, int64_t col, int move) noexcept:
        cdef const Edge* best = NULL
        cdef double before
        cdef int i
        for i in range(successors(&self.reverse.terrain, row, col, self.edges)):
            before = self.distance(self.edges[i].row, self.edges[i].col)
            if before < before + self.edges[i].cost == self.distance(row, col):
                if best == NULL or self.edges[i].move == move:
                    best = self.edges + i
        return best

    cdef int cross_plateau(self, int64_t row, int64_t col, int64_t most_cells) except -1:
        """Go on to the nearest cell of the same distance that is a start or has a way down. Say whether one is near."""
        cdef double level = self.distance(row, col)
        cdef int64_t i, at = 0
        cdef PlateauCell cell = PlateauCell(row, col, -1)
        cdef Edge edge
        self.queue.tail = self.queue.head
        self.enqueue(cell)
        while not (self.is_start(cell.row, cell.col) or self.way_down(cell.row, cell.col, 0)):
            for i in range(successors(&self.reverse.terrain, cell.row, cell.col, self.edges)):
                edge = self.edges[i]
                if self.distance(edge.row, edge.col) == level == level + edge.cost:
                    if probe(&self.seen, edge.row, edge.col).value == NULL:
                        self.enqueue(PlateauCell(edge.row, edge.col, at))
            at += 1
            if self.seen.count > most_cells or <PlateauCell*>self.queue.head + at == <PlateauCell*>self.queue.tail:
                return False
            cell = (<PlateauCell*>self.queue.head)[at]
        self.follow_queue(at)
        return True

    cdef int enqueue(self, PlateauCell cell) except -1:
        (<PlateauCell*>append(&self.queue, sizeof(PlateauCell)))[0] = cell
        return insert(&self.seen, cell.row, cell.col, self.edges)

    cdef int follow_queue(self, int64_t end) except -1:
        cdef const PlateauCell* queue = <PlateauCell*>self.queue.head
        cdef int64_t at = end
        while at:
            self.pass_through(0, 0)
            at = queue[at].before
        cdef int64_t* cell = <int64_t*>self.trail.tail
        while end:
            cell -= 2
            cell[0], cell[1], end = queue[end].row, queue[end].col, queue[end].before
        return 0


def descend(Graph reverse, cnp.ndarray field, list starts, goal, int64_t most_free_cells):
    """The cells from one of the starts to the goal. None if that takes a search of more than so many free cells."""
    cdef Descent descent = Descent(reverse, field, starts)
    cdef const Edge* way
    cdef int move = 0
    ((row, col),) = in_stack([goal], reverse.terrain.layer_rows)
    cdef const int64_t* cell = descent.pass_through(row, col)
    while not descent.is_start(cell[0], cell[1]):
        way = descent.way_down(cell[0], cell[1], move)
        if way != NULL:
            move = way.move
            descent.pass_through(way.row, way.col)
        elif not descent.cross_plateau(cell[0], cell[1], most_free_cells):
            return None
        cell = <int64_t*>descent.trail.tail - 2
    return cells_in(&descent.trail, True)
