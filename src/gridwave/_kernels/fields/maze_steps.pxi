# The 4-move field in a maze, where a wave is a few cells wide and every branch would be mispredicted.
#
# A byte for each cell says from which sides it may still be entered. The four bytes about a cell index a table
# of what to append to the queue, so the loop has no branch that depends on the map. The field is written afterwards,
# from a stretch of the queue, so that the wave never waits for it.

cimport cython
cimport numpy as cnp
from libc.stdint cimport int32_t, int64_t, uint32_t, uint64_t, uint8_t
from libc.stdlib cimport free

from gridwave._kernels.core cimport Buffer, Kernel, append, data_of, in_c_order, length_of, prefetch, reserve


cdef enum:
    FROM_ABOVE = 1
    FROM_BELOW = 2
    FROM_LEFT = 4
    FROM_RIGHT = 8


cdef inline int64_t count_of(int64_t sides) noexcept nogil:
    return 0x4332322132212110ULL >> 4 * sides & 7


@cython.final
cdef class MazeSteps(Kernel):
    """Fills `field`, of int32 and full of -1, from `sources` at distance 0. It has fewer than 2**31 cells.

    `unseen` is a byte for each cell, 15 if it is open, with a row of zeros above and below.
    """

    cdef tuple owners
    cdef uint8_t* unseen
    cdef int32_t* field
    cdef int64_t cols
    cdef uint64_t limit
    cdef uint64_t source  # the entry of any one
    cdef Buffer queue  # of a distance above a flat index, in one word
    cdef uint64_t onward[16][4]  # by the sides that can be entered: what to add to an entry for each

    def __init__(self, cnp.ndarray unseen, sources, int64_t limit, cnp.ndarray field):
        sources = in_c_order(sources, cnp.NPY_INT64)
        cdef const int64_t* source = <int64_t*>data_of(sources)
        cdef int64_t i, sides, offset
        self.owners, self.cols, self.limit = (unseen, field), cnp.PyArray_DIM(field, 1), limit
        self.unseen, self.field = <uint8_t*>data_of(unseen) + self.cols, <int32_t*>data_of(field)
        for i in range(cnp.PyArray_DIM(field, 0)):
            self.unseen[i * self.cols] &= ~FROM_LEFT  # the flat index joins each row to the next
            self.unseen[(i + 1) * self.cols - 1] &= ~FROM_RIGHT
        for sides in range(16):
            for i, offset in enumerate((self.cols, -self.cols, 1, -1)):
                self.onward[sides][count_of(sides & ((1 << i) - 1))] = (1LL << 32) + offset
        for i in range(length_of(sources)):
            self.source = source[2 * i] * self.cols + source[2 * i + 1]
            (<uint64_t*>append(&self.queue, 8))[0] = self.source

    def __dealloc__(self):
        free(self.queue.start)

    cdef int run(self, int64_t until) except -1 nogil:
        cdef uint8_t* cell
        cdef uint8_t* unseen = self.unseen
        cdef int32_t* field = self.field
        cdef uint64_t entry, first, second, third, fourth, limit = self.limit
        cdef uint64_t* head
        cdef uint64_t* tail
        cdef uint64_t* taken
        cdef int64_t _, i, sides, cols = self.cols
        cdef bint is_done = False
        cdef const uint64_t* onward
        while self.explored < until and not is_done:
            reserve(&self.queue, 4 * 256 * 8)
            head, tail = <uint64_t*>self.queue.head, <uint64_t*>self.queue.tail
            for _ in range(256):
                if head == tail or head[0] >> 32 > limit:
                    is_done = True
                    break
                entry, head = head[0], head + 1
                cell = unseen + <uint32_t>entry
                if cell[0]:
                    sides = (cell + cols)[0] & FROM_ABOVE | (cell - cols)[0] & FROM_BELOW
                    sides |= cell[1] & FROM_LEFT | (cell - 1)[0] & FROM_RIGHT
                    for i in range(-1, 2, 2):
                        prefetch(cell + 4 * i * cols)
                        prefetch(cell + 8 * i * cols)
                    prefetch(field + <uint32_t>entry)
                    onward = self.onward[sides]
                    first, second, third, fourth = onward[0], onward[1], onward[2], onward[3]
                    cell[0] = 0
                    tail[0], tail[1], tail[2], tail[3] = entry + first, entry + second, entry + third, entry + fourth
                    tail += count_of(sides)
                else:  # a repeat, whose distance may be too great. A source is harmless to write again.
                    (head - 1)[0] = self.source
            taken = <uint64_t*>self.queue.head
            for i in range(head - taken):
                field[<uint32_t>taken[i]] = <int32_t>(taken[i] >> 32)
            self.queue.head, self.queue.tail = <char*>head, <char*>tail
            self.explored += 256
        return is_done
