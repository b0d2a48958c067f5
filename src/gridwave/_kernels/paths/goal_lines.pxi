# Goals in order along each row, or each column, so that a scan can tell whether it passes one.

from libc.stdint cimport int64_t


cdef struct GoalLines:
    const int64_t* places  # each is a line << 32 | a place along it, in order
    int64_t count


cdef int64_t steps_to_goal(const GoalLines* goals, int64_t line, int64_t at, int sign) noexcept nogil:
    """The steps to the first goal at or beyond a place, going the way of `sign`; -1 if the line has none."""
    cdef const int64_t* places = goals.places
    cdef int64_t middle, low = 0, count = goals.count, high = count, place = line << 32 | at
    while low < high:
        middle = (low + high) >> 1
        if places[middle] < place + (sign < 0):
            low = middle + 1
        else:
            high = middle
    low -= sign < 0
    return sign * (places[low] - place) if 0 <= low < count and places[low] >> 32 == line else -1
