# Carries squared distances along one more axis.
#
# Each cell of a line offers the others the parabola weight * (x - cell)^2 + its own value, and the line takes
# their lower envelope. Where walls are near, looking outward from 16 cells at once is quickest (nearby.h).
# Where they are far, a stack of the parabolas does it in one scan, whatever the distance.

cimport cython
from libc.math cimport INFINITY
from libc.stdint cimport int64_t
from libc.stdlib cimport free
from libc.string cimport memcpy

from gridwave._kernels.core cimport allocate, vectors_enabled


cdef extern from "geometry/nearby.h" nogil:
    enum:
        LANES "GW_LANES"
        REACH "GW_REACH"
    bint gw_look_nearby(bint vectors, const double* cells, int64_t stride, const double* rises, double* out) noexcept


@cython.final
@cython.internal
cdef class Envelope:
    """For lines of `length` cells, up to `lanes` of them side by side.

    With `edge`, the outside is wall unless the line wraps. With `to_faces`, distances are to a cell's nearer face.
    """

    cdef int64_t length, overhang, rest
    cdef double weight, inset, outside
    cdef bint wraps, vectors
    cdef double rises[REACH + 2]
    cdef double* copy  # of the lines at hand, with REACH cells more at each end
    cdef double* stack

    def __init__(self, int64_t length, int64_t lanes, double weight, bint wraps, bint edge, bint to_faces):
        cdef int step
        self.length, self.weight, self.wraps = length, weight, wraps
        self.inset = 0.5 if to_faces else 0
        self.outside = 0 if edge else INFINITY
        # No cell is more than half a lap from its nearest wall, so that much of the far side is enough.
        self.overhang = length // 2 + 1 if wraps else 1
        self.vectors = vectors_enabled()
        for step in range(REACH + 2):
            self.rises[step] = weight * (step - self.inset) * (step - self.inset)
        self.copy = <double*>allocate((length + 2 * REACH) * min(lanes, LANES) * sizeof(double), False)
        self.stack = <double*>allocate(3 * (length + 2 * self.overhang) * sizeof(double), False)

    def __dealloc__(self):
        free(self.copy)
        free(self.stack)

    cdef void lower_row(self, double* row) noexcept nogil:
        cdef double* line = self.copy + REACH
        cdef int64_t at = 0, last = self.length - LANES
        memcpy(line, row, self.length * sizeof(double))
        if last >= 0 and self.is_worth_a_look(1):
            while gw_look_nearby(self.vectors, line + at, 1, self.rises, row + at):
                if at == last:
                    return
                at = min(at + LANES, last)
            self.rest = 16
        self.scan(line, 1, row, 1)

    cdef void lower_columns(self, double* layer, int64_t cols) noexcept nogil:
        cdef int64_t left = 0
        while left < cols:
            self.lower_strip(layer + left, min(LANES, cols - left), cols)
            left += LANES

    cdef void lower_strip(self, double* strip, int64_t lanes, int64_t cols) noexcept nogil:
        cdef double* lines = self.copy + REACH * lanes
        cdef int64_t row, lane
        for row in range(self.length):
            if lanes == LANES:  # a copy of known size needs no call
                memcpy(lines + row * LANES, strip + row * cols, LANES * sizeof(double))
            else:
                memcpy(lines + row * lanes, strip + row * cols, lanes * sizeof(double))
        if lanes == LANES and self.is_worth_a_look(LANES):
            for row in range(self.length):
                if not gw_look_nearby(self.vectors, lines + row * LANES, LANES, self.rises, strip + row * cols):
                    self.rest = 1
                    break
            else:
                return
        for lane in range(lanes):
            self.scan(lines + lane, lanes, strip + lane, cols)

    cdef inline bint is_worth_a_look(self, int64_t lanes) noexcept nogil:
        """If so, fill the margins of the copy. Lines are like their neighbours, so a look that fails earns a rest."""
        cdef double* lines = self.copy + REACH * lanes
        cdef double* after = lines + self.length * lanes
        cdef double outside = self.outside
        cdef int64_t i, size = self.length * lanes
        if self.rest:
            self.rest -= 1
            return False
        if self.wraps:
            for i in range(REACH * lanes):
                after[i], lines[-1 - i] = lines[i], lines[size - 1 - i]
        else:
            for i in range(REACH * lanes):
                after[i], self.copy[i] = outside, outside
        return True

    cdef inline double value_at(self, const double* line, int64_t stride, int64_t at) noexcept nogil:
        if 0 <= at < self.length:
            return line[at * stride]
        return line[(at + 2 * self.length) % self.length * stride] if self.wraps else self.outside

    cdef inline void scan(self, const double* line, int64_t stride, double* out, int64_t out_stride) noexcept nogil:
        cdef int64_t at, top = -1, length = self.length, room = length + 2 * self.overhang
        cdef int cell, first, end = length  # 32 bits convert to floats in vectors
        cdef double* places = self.stack
        cdef double* levels = places + room  # each parabola's value at x = 0, over the weight
        cdef double* depths = levels + room
        cdef double place, depth, level, crossing, weight = self.weight, inset = self.inset, flatten = 1 / weight
        for at in range(-self.overhang, length + self.overhang):
            depth = self.value_at(line, stride, at)
            if inset:  # the parabola stands on the face between two cells
                depth = min(depth, self.value_at(line, stride, at + 1))
            if depth == INFINITY:
                continue
            place = at + inset
            level = depth * flatten + place * place
            while top > 0 and (levels[top] - levels[top - 1]) * (place - places[top]) >= (
                (level - levels[top]) * (places[top] - places[top - 1])
            ):
                top -= 1
            top += 1
            places[top], levels[top], depths[top] = place, level, depth
        # With no wall the stack is empty, and `out` is inf already.
        while top >= 0:
            place, depth, first = places[top], depths[top], 0
            if top:  # it is the lowest from where it crosses the one before
                crossing = (levels[top] - levels[top - 1]) / (2 * (place - places[top - 1]))
                if crossing >= 0:
                    first = <int>crossing + 1 if crossing < end else end
            for cell in range(first, end):
                out[cell * out_stride] = min(weight * (cell - place) * (cell - place) + depth, line[cell * stride])
            top, end = top - 1, first
