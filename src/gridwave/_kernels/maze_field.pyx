"""The 4-move field in a maze, where a wave is a few cells wide and every branch would be mispredicted.

Each neighbour is written to the queue, and the tail moves past it only if it is unseen. That takes a byte
a cell, whose bits say from which sides the cell may still be entered.
"""

cimport cython
cimport numpy as cnp
from libc.stdint cimport int32_t, int64_t, uint8_t, uint32_t, uint64_t
from libc.stdlib cimport free

from gridwave._kernels.buffer cimport Buffer, append, reserve
from gridwave._kernels.cpu cimport prefetch
from gridwave._kernels.kernel cimport Kernel

cnp.import_array()


cdef enum:
    # A byte is 1 for an unseen cell, plus these in the first and last columns, which the flat index joins.
    NOT_FROM_LEFT = 2
    NOT_FROM_RIGHT = 4


@cython.final
cdef class MazeField(Kernel):
    """Fills `field`, of int32 and full of -1, from `sources` at distance 0. It has fewer than 2**31 cells.

    `unseen` is the mask of open cells as bytes, with a row of zeros above and below.
    """

    cdef tuple owners
    cdef uint8_t* unseen
    cdef int32_t* field
    cdef int64_t cols
    cdef uint64_t limit
    cdef Buffer queue  # of a distance above a flat index, in one word

    def __init__(self, cnp.ndarray unseen, const int64_t[:, :] sources, int64_t limit, cnp.ndarray field):
        cdef int64_t i
        self.owners, self.cols, self.limit = (unseen, field), cnp.PyArray_DIM(field, 1), limit
        self.unseen, self.field = <uint8_t*>cnp.PyArray_DATA(unseen) + self.cols, <int32_t*>cnp.PyArray_DATA(field)
        for i in range(cnp.PyArray_DIM(field, 0)):
            self.unseen[i * self.cols] |= NOT_FROM_LEFT * (self.unseen[i * self.cols] & 1)
            self.unseen[(i + 1) * self.cols - 1] |= NOT_FROM_RIGHT * (self.unseen[(i + 1) * self.cols - 1] & 1)
        for i in range(sources.shape[0]):
            (<uint64_t*>append(&self.queue, 8))[0] = sources[i, 0] * self.cols + sources[i, 1]

    def __dealloc__(self):
        free(self.queue.start)

    cdef int run(self, int64_t until) except -1 nogil:
        cdef uint8_t* cell
        cdef uint8_t* unseen = self.unseen
        cdef int32_t* field = self.field
        cdef uint64_t entry, cols = self.cols, limit = self.limit
        cdef uint64_t* head
        cdef uint64_t* tail
        cdef int64_t left, below, above, to_right, to_left
        while self.explored < until:
            reserve(&self.queue, 4 * 256 * 8)
            head, tail = <uint64_t*>self.queue.head, <uint64_t*>self.queue.tail
            for left in range(256):
                if head == tail or head[0] >> 32 > limit:
                    return True
                entry, head = head[0], head + 1
                cell = unseen + <uint32_t>entry
                if not cell[0]:
                    continue
                below, above = (cell + cols)[0] & 1, (cell - cols)[0] & 1
                to_right, to_left = cell[1] & (1 | NOT_FROM_LEFT) == 1, (cell - 1)[0] & (1 | NOT_FROM_RIGHT) == 1
                prefetch(cell + 3 * cols)
                prefetch(cell - 3 * cols)
                cell[0], field[<uint32_t>entry] = 0, entry >> 32
                entry += 1ULL << 32
                tail[0] = entry + cols
                tail[below] = entry - cols
                tail[below + above] = entry + 1
                tail[below + above + to_right] = entry - 1
                tail += below + above + to_right + to_left
            self.queue.head, self.queue.tail = <char*>head, <char*>tail
            self.explored += 256
        return False
