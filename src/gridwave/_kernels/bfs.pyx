"""The textbook breadth-first path, in half a byte per cell explored (a whole byte past 13 moves)."""

cimport cython
cimport numpy as cnp
from libc.stdint cimport int32_t, int64_t, uint8_t
from libc.stdlib cimport free

from gridwave._kernels.board cimport MAX_MOVES, Board, Hop, Terrain, hops_from, new_cells, undo_move
from gridwave._kernels.buffer cimport Buffer, append
from gridwave._kernels.kernel cimport Kernel
from gridwave._kernels.pages cimport Pages, borrow_pages, place_in_page, return_pages, touch_page

cnp.import_array()


cdef struct Reached:
    int32_t row, col
    int64_t steps


cdef struct Mark:
    # 0 is unseen, all ones an unseen goal; else the arriving move's number plus one.
    uint8_t* byte
    int shift


@cython.final
cdef class BreadthFirst(Kernel):
    """Searches from an open cell to the nearest of the open `goals`, for at most `limit` steps."""

    cdef Board board
    cdef Pages* pages
    cdef Buffer queue
    cdef int halves, goal_mark
    cdef int64_t limit
    cdef Reached end
    cdef readonly bint found

    def __init__(self, Board board, int32_t row, int32_t col, goals, int64_t limit):
        cdef int32_t goal_row, goal_col
        cdef Mark mark
        self.board, self.limit = board, limit
        self.halves = board.terrain.moves.count <= 13
        self.goal_mark = 15 if self.halves else 255
        self.pages = borrow_pages(board.terrain.rows, board.terrain.cols, 4 if self.halves else 8)
        for goal_row, goal_col in goals:
            self.locate(goal_row, goal_col, &mark)
            mark.byte[0] |= self.goal_mark << mark.shift
        self.visit(Hop(row, col, 0), 0)

    def __dealloc__(self):
        return_pages(self.pages)
        free(self.queue.start)

    cdef inline int locate(self, int64_t row, int64_t col, Mark* mark) except -1 nogil:
        """Find a cell's mark, and return its value."""
        cdef int place = place_in_page(row, col)
        mark.byte = <uint8_t*>touch_page(self.pages, row, col) + (place >> self.halves)
        mark.shift = (place & self.halves) << 2
        return mark.byte[0] >> mark.shift & self.goal_mark

    cdef inline int visit(self, Hop hop, int64_t steps) except -1 nogil:
        cdef Mark mark
        cdef int seen = self.locate(hop.row, hop.col, &mark)
        if seen == 0 or seen == self.goal_mark:
            mark.byte[0] ^= (seen ^ (hop.move + 1)) << mark.shift
            (<Reached*>append(&self.queue, sizeof(Reached)))[0] = Reached(hop.row, hop.col, steps)
            if seen and not self.found:
                self.found, self.end = True, Reached(hop.row, hop.col, steps)
        return 0

    cdef int run(self, int64_t until) except -1 nogil:
        cdef Hop[MAX_MOVES] hops
        cdef Reached cell
        cdef int i
        while self.explored < until:
            if self.found or self.queue.head == self.queue.tail:
                return True
            cell = (<Reached*>self.queue.head)[0]
            if cell.steps == self.limit:
                return True
            self.queue.head += sizeof(Reached)
            self.explored += 1
            for i in range(hops_from(&self.board.terrain, cell.row, cell.col, hops)):
                self.visit(hops[i], cell.steps + 1)
        return False

    def cells(self):
        cdef const Terrain* terrain = &self.board.terrain
        cdef Hop cell = Hop(self.end.row, self.end.col, 0)
        cdef Mark mark
        cdef int64_t i
        cells = new_cells(self.end.steps + 1)
        cdef int64_t* out = <int64_t*>cnp.PyArray_DATA(cells)
        for i in range(self.end.steps, -1, -1):
            out[2 * i], out[2 * i + 1] = cell.row, cell.col
            if i:
                cell = undo_move(terrain, cell.row, cell.col, self.locate(cell.row, cell.col, &mark) - 1)
        return cells
