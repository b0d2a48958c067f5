# A lower bound on the cost to come, from a prepared grid's table (grid/landmarks.py).
#
# No step raises a column of the table by more than it costs. So a path costs at least the goal's value less the cell's,
# and where travel is the same both ways, the reverse too. The bound is rounded down by more than float32 loses.
# It never overestimates, but it may fall by a hair more than a step costs: a search must be able to reopen a cell.

from libc.float cimport FLT_MIN
from libc.math cimport INFINITY, fabs
from libc.stdint cimport int64_t

from gridwave._kernels.core cimport data_of


cdef extern from "paths/landmarks.h" nogil:
    float gw_farthest_outside(const float* values, const float* low, const float* high, int count) noexcept


cdef enum:
    MOST_LANDMARKS = 16
    SURE_BITS = 21  # of float32's 24


cdef struct Landmarks:
    const float* table  # NULL on a grid that has none
    int64_t cols
    int count
    bint is_symmetric
    double scale
    float low[MOST_LANDMARKS]  # the range of the goals' values
    float high[MOST_LANDMARKS]


cdef int set_landmarks(Landmarks* marks, landmarks, int64_t cols, double unit) except -1:
    """`landmarks` may be None, and must outlive the search. Bounds come in multiples of `unit`."""
    marks.table = NULL
    if landmarks is not None:
        marks.table, marks.count, marks.cols = <const float*>data_of(landmarks.table), landmarks.table.shape[1], cols
        marks.is_symmetric = landmarks.is_symmetric
        marks.scale = min(<double>landmarks.unit / unit, 1e270) * (1 - 1.0 / (1 << SURE_BITS))
        forget_goals(marks)
    return 0


cdef inline const float* landmarks_at(const Landmarks* marks, int64_t row, int64_t col) noexcept nogil:
    return marks.table + (row * marks.cols + col) * marks.count


cdef inline void forget_goals(Landmarks* marks) noexcept nogil:
    cdef int i
    for i in range(marks.count):
        marks.low[i], marks.high[i] = INFINITY, -INFINITY if marks.is_symmetric else INFINITY


cdef inline void add_goal(Landmarks* marks, int64_t row, int64_t col) noexcept nogil:
    cdef const float* values = landmarks_at(marks, row, col)
    cdef double doubt
    cdef int i
    for i in range(marks.count):
        doubt = fabs(values[i]) / (1 << SURE_BITS) + FLT_MIN
        marks.low[i] = min(marks.low[i], <float>(values[i] - doubt))
        marks.high[i] = max(marks.high[i], <float>(values[i] + doubt))


cdef inline double landmark_bound(const Landmarks* marks, int64_t row, int64_t col) noexcept nogil:
    """To the nearest goal. It is finite, but may be huge where there is no way."""
    return gw_farthest_outside(landmarks_at(marks, row, col), marks.low, marks.high, marks.count) * marks.scale
