# A search remembers how it arrived at each cell in a byte or less: one of these marks, or FIRST_MOVE + the move.

cimport numpy as cnp
from libc.stdint cimport int64_t


cdef enum:
    UNSEEN = 0
    ROOT = 1
    FIRST_MOVE = 2


ctypedef int (*MarkAt)(void* marks, int64_t row, int64_t col) noexcept nogil

cdef cnp.ndarray walk_back(const Terrain* terrain, MarkAt mark_at, void* marks, int64_t row, int64_t col, bint outward)
cdef cnp.ndarray cells_in(const Buffer* trail, bint reverse)
