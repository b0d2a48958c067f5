# Goals in order along each row, or each column, so that a scan can tell whether it passes one.

from libc.stdint cimport int64_t

from gridwave._kernels.core cimport Buffer, append


cdef int list_by_line(Buffer* goals, list places) except -1:
    """`places` are pairs of a line and a place along it."""
    cdef int64_t line, at
    for line, at in sorted(places):
        (<int64_t*>append(goals, sizeof(int64_t)))[0] = line << 32 | at
    return 0


cdef int64_t steps_to_goal(const Buffer* goals, int64_t line, int64_t at, int sign) noexcept nogil:
    """The steps to the first goal at or beyond a place, going the way of `sign`; -1 if the line has none."""
    cdef const int64_t* places = <int64_t*>goals.head
    cdef int64_t middle, low = 0, count = <int64_t*>goals.tail - places, high = count, place = line << 32 | at
    while low < high:
        middle = (low + high) >> 1
        if places[middle] < place + (sign < 0):
            low = middle + 1
        else:
            high = middle
    low -= sign < 0
    return sign * (places[low] - place) if 0 <= low < count and places[low] >> 32 == line else -1
