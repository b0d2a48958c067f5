# Many short searches in one call, so that threads needn't pass the GIL between them for each.

cimport cython
cimport numpy as cnp
from libc.stdint cimport int64_t
from libc.stdlib cimport free
from libc.string cimport memcpy

from gridwave._kernels.core cimport Buffer, Kernel, append, data_of, in_c_order, new_cells


cdef class PairSearch(Kernel):
    """A search between two open cells that can start again without the GIL."""

    cdef readonly bint found
    cdef readonly double cost  # in cells; known once the path is measured

    cdef int begin(self, int64_t row, int64_t col, int64_t goal_row, int64_t goal_col) except -1 nogil:
        return 0

    cdef int64_t measure(self) noexcept nogil:
        """Set `cost`, and return the number of cells in the path."""
        return 0

    cdef void write(self, int64_t* cells, int64_t count) noexcept nogil:
        pass

    def cells(self):
        cdef int64_t count = self.measure()
        cells = new_cells(count)
        self.write(<int64_t*>data_of(cells), count)
        return cells


cdef struct Outcome:
    int64_t count, explored  # of the cells that follow it in the buffer; 0 for no path
    double cost
    void* copy  # where the cells are to go


cdef inline Outcome* next_outcome(Outcome* outcome) noexcept nogil:
    return <Outcome*>(<char*>(outcome + 1) + 16 * outcome.count)


@cython.final
cdef class PathBatch(Kernel):
    """Runs a search for each row of `ends`, which is two open cells. `search` has begun on the first."""

    cdef PairSearch search
    cdef cnp.ndarray owner
    cdef const int64_t* ends
    cdef const int64_t* last_ends
    cdef Buffer outcomes

    def __init__(self, PairSearch search, ends):
        self.search = search
        self.owner = in_c_order(ends, cnp.NPY_INT64)
        self.ends = <int64_t*>data_of(self.owner)
        self.last_ends = self.ends + cnp.PyArray_SIZE(self.owner)

    def __dealloc__(self):
        free(self.outcomes.start)

    cdef int run(self, int64_t until) except -1 nogil:
        cdef int64_t count, before
        cdef Outcome* outcome
        cdef bint finished
        while self.explored < until:
            before = self.search.explored
            finished = self.search.run(before + until - self.explored)
            self.explored += self.search.explored - before
            if finished:
                count = self.search.measure() if self.search.found else 0
                outcome = <Outcome*>append(&self.outcomes, sizeof(Outcome) + 16 * count)
                outcome[0] = Outcome(count, self.search.explored, self.search.cost, NULL)
                if count:
                    self.search.write(<int64_t*>(outcome + 1), count)
                self.ends += 4
                if self.ends == self.last_ends:
                    return True
                self.search.begin(self.ends[0], self.ends[1], self.ends[2], self.ends[3])
        return False

    def paths(self):
        """For each search, its cells, cost and count explored; or None."""
        cdef Outcome* outcome = <Outcome*>self.outcomes.head
        paths = []
        while <char*>outcome != self.outcomes.tail:
            cells = new_cells(outcome.count)
            outcome.copy = data_of(cells)
            paths.append((cells, outcome.cost, outcome.explored) if outcome.count else None)
            outcome = next_outcome(outcome)
        outcome = <Outcome*>self.outcomes.head
        with nogil:  # fresh memory is slow to touch, and the other workers needn't wait for that
            while <char*>outcome != self.outcomes.tail:
                if outcome.count:
                    memcpy(outcome.copy, outcome + 1, 16 * outcome.count)
                outcome = next_outcome(outcome)
        return paths
