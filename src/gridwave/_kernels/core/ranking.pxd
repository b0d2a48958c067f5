# A binary heap that settles every tie, as Python's heapq does with tuples. A traced search uses it, so that its
# order is its twin's. The other searches use frontier.pxd, which is quicker and takes equals in any order.

from libc.math cimport floor, frexp, ldexp
from libc.stdint cimport int64_t


cdef struct Rank:
    double key, tiebreak, to_come
    int64_t item


cdef inline bint outranks(const Rank* one, const Rank* other) noexcept nogil:
    if one.key != other.key:
        return one.key < other.key
    if one.tiebreak != other.tiebreak:
        return one.tiebreak < other.tiebreak
    return one.to_come < other.to_come if one.to_come != other.to_come else one.item < other.item


cdef inline double rounded(double key) noexcept nogil:
    """To 13 digits, so that sums of the same steps in another order tie. A whole number never changes."""
    cdef int exponent
    cdef double digits = floor(ldexp(frexp(key, &exponent), 43) + 0.5)
    return ldexp(digits, exponent - 43) if exponent <= 43 else key


cdef inline int push_rank(Buffer* heap, Rank rank) except -1 nogil:
    cdef Rank* last = <Rank*>append(heap, sizeof(Rank))
    cdef Rank* ranks = <Rank*>heap.head
    cdef int64_t at = last - ranks
    while at > 0 and outranks(&rank, &ranks[(at - 1) >> 1]):
        ranks[at] = ranks[(at - 1) >> 1]
        at = (at - 1) >> 1
    ranks[at] = rank
    return 0


cdef inline Rank pop_rank(Buffer* heap) noexcept nogil:
    heap.tail -= sizeof(Rank)
    cdef Rank* ranks = <Rank*>heap.head
    cdef Rank first = ranks[0], last = (<Rank*>heap.tail)[0]
    cdef int64_t at = 0, child = 1, count = <Rank*>heap.tail - ranks
    while child < count:
        child += child + 1 < count and outranks(&ranks[child + 1], &ranks[child])
        if not outranks(&ranks[child], &last):
            break
        ranks[at] = ranks[child]
        at, child = child, 2 * child + 1
    ranks[at] = last
    return first
