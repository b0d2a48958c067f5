# The unit-step field of a map with no wall, in a few passes over its rows, however many sources it has.
#
# With nothing in the way a route's moves can come in any order: along the source's row, then from row to row, then
# from layer to layer. So each row starts from its own sources, and a pass each way along each other axis ends it.

cimport cython
cimport numpy as cnp
from libc.stdint cimport int32_t, int64_t, uint64_t, uint8_t
from libc.stdlib cimport free

from gridwave._kernels.core cimport Graph, Kernel, Plane, allocate, data_of, plane_of, row_words, vectors_enabled


cdef extern from "fields/row_steps.h" nogil:
    ctypedef struct ByteSteps "gw_byte_steps":
        pass

    void gw_fill_byte_steps(ByteSteps* table) noexcept
    void gw_steps_along(
        bint vectors, const ByteSteps* table, const uint8_t* sources, int64_t cols, int32_t* ahead, int32_t* row
    ) noexcept
    void gw_steps_across(bint vectors, const int32_t* beside, int64_t cols, bint is_wide, int32_t* row) noexcept


cdef enum:
    DOWN_ROWS, UP_ROWS, DOWN_LAYERS, UP_LAYERS, CUT_OFF, ALL_PASSES


cdef ByteSteps byte_steps
gw_fill_byte_steps(&byte_steps)


def has_no_wall(Graph graph):
    cdef int64_t row, word, whole = graph.terrain.cols >> 6
    cdef uint64_t rest = (<uint64_t>1 << (graph.terrain.cols & 63)) - 1
    cdef const uint64_t* words
    for row in range(graph.terrain.rows):
        words = row_words(graph.terrain.open, row)
        for word in range(whole):
            if ~words[word]:
                return False
        if ~words[whole] & rest:
            return False
    return True


@cython.final
cdef class RowSteps(Kernel):
    """Fills `field`, of int32, from a plane of sources. A move may change `axes` coordinates at once.

    The map's sides add up to less than 2**29. `limit` is less too, or is None if every cell will be reached.
    """

    cdef tuple owners
    cdef Plane sources
    cdef int32_t* field
    cdef int32_t* ahead
    cdef int32_t limit
    cdef int64_t rows, cols, layer_rows, rows_done
    cdef int axes, stage
    cdef bint vectors, cuts_off

    def __init__(self, Graph graph, cnp.ndarray sources, int axes, limit, cnp.ndarray field):
        self.owners, self.axes, self.vectors = (sources, field), axes, vectors_enabled()
        self.sources, self.field = plane_of(sources), <int32_t*>data_of(field)
        self.rows, self.cols = graph.terrain.rows, graph.terrain.cols
        self.layer_rows = self.rows // graph.terrain.layers
        self.cuts_off, self.limit = limit is not None, limit or 0
        self.ahead = <int32_t*>allocate((self.cols // 8 + 1) * sizeof(int32_t), False)

    def __dealloc__(self):
        free(self.ahead)

    cdef int run(self, int64_t until) except -1 nogil:
        cdef int passes = (2 if self.layer_rows == self.rows else 4) + self.cuts_off
        while self.explored < until:
            self.visit(self.rows - 1 - self.rows_done if self.stage in (UP_ROWS, UP_LAYERS) else self.rows_done)
            self.explored += max(self.cols // passes, 1)
            self.rows_done += 1
            if self.rows_done == self.rows:
                self.rows_done, self.stage = 0, self.stage + 1
                if self.stage == DOWN_LAYERS and self.layer_rows == self.rows:
                    self.stage = CUT_OFF
                if self.stage == (ALL_PASSES if self.cuts_off else CUT_OFF):
                    return True
        return False

    cdef inline void visit(self, int64_t row) noexcept nogil:
        cdef int64_t col, other, cols = self.cols, in_layer = row % self.layer_rows
        cdef int32_t limit = self.limit
        cdef int32_t* cells = self.field + row * cols
        cdef bint has_above = in_layer > 0, has_below = in_layer < self.layer_rows - 1
        if self.stage == DOWN_ROWS:
            gw_steps_along(self.vectors, &byte_steps, <uint8_t*>row_words(self.sources, row), cols, self.ahead, cells)
            if has_above:
                self.step_from(row - 1, 1, cells)
        elif self.stage == UP_ROWS:
            if has_below:
                self.step_from(row + 1, 1, cells)
        elif self.stage == CUT_OFF:
            for col in range(cols):
                cells[col] = cells[col] if cells[col] <= limit else -1
        else:
            other = row - self.layer_rows if self.stage == DOWN_LAYERS else row + self.layer_rows
            if 0 <= other < self.rows:
                self.step_from(other, 1, cells)
                if has_above:
                    self.step_from(other - 1, 2, cells)
                if has_below:
                    self.step_from(other + 1, 2, cells)

    cdef inline void step_from(self, int64_t row, int axes_changed, int32_t* cells) noexcept nogil:
        if axes_changed <= self.axes:
            gw_steps_across(self.vectors, self.field + row * self.cols, self.cols, axes_changed < self.axes, cells)
