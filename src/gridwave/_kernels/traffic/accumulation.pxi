# Sums weights along a forest of routes, from its leaves to its roots.
#
# One pass counts each cell's children. The next takes each cell that waits for none, adds its total to its parent's,
# and goes on from the parent if that was the last child. So it needs no order of the cells, and no queue.

cimport cython
cimport numpy as cnp
from libc.stdint cimport int64_t, uint32_t, uint8_t

from gridwave._kernels.core cimport (
    BY_LINK, FIRST_MOVE, Graph, Kernel, LinkTrail, Moves, Trail, data_of, step_back, trail_of,
)


cdef int given_mark(void* mark, int64_t row, int64_t col) noexcept nogil:
    return (<const uint8_t*>mark)[0]


@cython.final
cdef class Accumulation(Kernel):
    """Turns `totals` (int64 or float64) from weights to sums. `marks` is as in core/trail.pxd; `waiting` is zeros."""

    cdef tuple owners
    cdef Trail trail
    cdef const uint8_t* marks
    cdef uint32_t* waiting
    cdef void* totals
    cdef bint are_floats
    cdef int64_t[256] gaps  # by mark, from a cell to its parent; 0 where that depends on the cell
    cdef int64_t cells, counted, scanned, walker

    def __init__(self, Graph graph, cnp.ndarray marks, LinkTrail links, cnp.ndarray waiting, cnp.ndarray totals):
        cdef const Moves* moves = graph.terrain.moves
        cdef int move
        cdef int64_t rows
        self.owners = graph, marks, links, waiting, totals
        self.trail = trail_of(&graph.terrain, given_mark, NULL, links)
        self.marks, self.waiting = <uint8_t*>data_of(marks), <uint32_t*>data_of(waiting)
        self.totals, self.are_floats = data_of(totals), cnp.PyArray_ISFLOAT(totals)
        self.cells, self.walker = cnp.PyArray_SIZE(marks), -1
        if not (moves.wrap_rows or moves.wrap_cols or moves.wrap_layers or moves.row_parity or moves.col_parity):
            for move in range(moves.count):
                rows = moves.down[0][move] + (moves.deep[move] * graph.terrain.layer_rows if moves.is_volume else 0)
                if -graph.terrain.rows < rows < graph.terrain.rows:
                    self.gaps[FIRST_MOVE + move] = -(rows * graph.terrain.cols + moves.right[0][move])

    cdef inline int64_t parent_of(self, int64_t at) noexcept nogil:
        cdef int64_t[2] cell
        cdef int64_t gap = self.gaps[self.marks[at]]
        if gap:
            return at + gap
        cell[0], cell[1] = at // self.trail.terrain.cols, at % self.trail.terrain.cols
        self.trail.marks = <void*>(self.marks + at)
        step_back(&self.trail, cell)
        return cell[0] * self.trail.terrain.cols + cell[1]

    cdef int run(self, int64_t until) except -1 nogil:
        cdef const uint8_t* marks = self.marks
        cdef uint32_t* waiting = self.waiting
        cdef int64_t at, parent, scanned = self.scanned, budget = until - self.explored
        self.explored = until
        if self.counted < self.cells:
            for at in range(self.counted, min(self.counted + budget, self.cells)):
                if marks[at] >= BY_LINK:
                    waiting[self.parent_of(at)] += 1
            self.counted += budget
            return False
        at = self.walker
        for _ in range(budget):
            if at < 0:
                if scanned == self.cells:
                    return True
                scanned += 1
                if waiting[scanned - 1]:
                    continue
                at = scanned - 1
            if marks[at] < BY_LINK:
                at = -1
                continue
            parent = self.parent_of(at)
            if self.are_floats:
                (<double*>self.totals)[parent] += (<double*>self.totals)[at]
            else:
                (<int64_t*>self.totals)[parent] += (<int64_t*>self.totals)[at]
            waiting[parent] -= 1
            at = parent if parent < scanned and not waiting[parent] else -1  # the scan will come to a later one
        self.scanned, self.walker = scanned, at
        return False
