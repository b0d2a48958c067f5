# A search remembers how it arrived at each cell in a byte or less: one of these marks, or FIRST_MOVE + the move.

cimport numpy as cnp
from libc.stdint cimport int64_t


cdef enum:
    UNSEEN = 0
    ROOT = 1
    BY_LINK = 2  # which is FIRST_MOVE + LINK
    FIRST_MOVE = 3


cdef class LinkTrail:
    # For each cell that was reached by a link, where that came from
    cdef Table tails

    cdef int note(self, Edge edge, int64_t row, int64_t col) except -1 nogil


ctypedef int (*MarkAt)(void* marks, int64_t row, int64_t col) noexcept nogil


cdef struct Trail:
    const Terrain* terrain
    MarkAt mark_at
    void* marks
    Table* link_tails


cdef Trail trail_of(const Terrain* terrain, MarkAt mark_at, void* marks, LinkTrail links) noexcept
cdef bint step_back(const Trail* trail, int64_t* cell) noexcept nogil
cdef cnp.ndarray walk_back(Trail trail, int64_t row, int64_t col, bint outward)
cdef cnp.ndarray cells_in(const Buffer* cells, bint reverse)
