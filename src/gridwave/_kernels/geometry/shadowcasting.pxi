# Symmetric shadowcasting, in the four quadrants about an eye.
#
# A quadrant is read in lines across it, at depths 1, 2 and so on. A beam is the light between two slopes. Where a line
# has walls under it, each run of open cells passes a narrower beam on. An open cell is seen if its centre is lit, and a
# wall if any of its width is. Slopes are fractions of whole numbers, so ties are exact.
#
# Lines are read a word at a time, to the left and right from the transposed plane. While a beam meets no wall it is
# painted as one piece, so that the mask is always written along its rows.

cimport cython
cimport numpy as cnp
from libc.math cimport INFINITY, ceil, floor, sqrt
from libc.stdint cimport int64_t, uint64_t, uint8_t
from libc.stdlib cimport free
from libc.string cimport memset

from gridwave._kernels.core cimport Buffer, Kernel, Plane, append, data_of, lowest_bit, plane_of, row_words


cdef enum:
    MOST_LINES = 4096  # of one beam, before the slice may end


cdef struct Slope:
    int64_t across, deep  # deep > 0


cdef struct Beam:
    Slope low, high
    int64_t depth
    int axis, way  # its depth runs along this axis, forward (1) or back (-1)


cdef inline int64_t floored(int64_t top, int64_t bottom) noexcept nogil:
    """The quotient, rounded down. `bottom` is positive."""
    return top // bottom if top >= 0 else -((bottom - 1 - top) // bottom)


cdef inline int64_t run_end(const uint64_t* words, int64_t first, int64_t stop, bint is_open) noexcept nogil:
    """Where a run of open cells, or of walls, ends: at `stop` at the latest, which is past `first`."""
    cdef uint64_t same = -<uint64_t>is_open
    cdef int64_t word = first >> 6
    cdef uint64_t others = (words[word] ^ same) & (~<uint64_t>0 << (first & 63))
    while not others:
        word += 1
        if word << 6 >= stop:
            return stop
        others = words[word] ^ same
    return min((word << 6) + lowest_bit(others), stop)


@cython.final
cdef class Shadowcast(Kernel):
    """Marks in `seen` (zeroed booleans) what the eye sees, of the cells within an ellipse.

    Those are at the offsets where (right + shear * down)² + (tall * down)² <= reach², and within `box` on each axis.
    """

    cdef tuple owners
    cdef Plane[2] planes
    cdef int64_t[2] eye, before, after  # how many cells count on each side of the eye, by axis
    cdef uint8_t* seen
    cdef int64_t cols
    cdef double reach, tall, shear
    cdef Buffer beams

    def __init__(
        self, cnp.ndarray plane, cnp.ndarray transposed, cnp.ndarray seen, tuple eye, tuple box, tuple ellipse
    ):
        cdef int axis, way
        self.owners = plane, transposed, seen
        self.planes[0], self.planes[1] = plane_of(plane), plane_of(transposed)
        self.seen, self.cols = <uint8_t*>data_of(seen), cnp.PyArray_DIM(seen, 1)
        self.reach, self.tall, self.shear = ellipse
        for axis in range(2):
            self.eye[axis] = eye[axis]
            self.before[axis] = min(<int64_t>box[axis], self.eye[axis])
            self.after[axis] = min(<int64_t>box[axis], cnp.PyArray_DIM(seen, axis) - 1 - self.eye[axis])
            for way in range(-1, 2, 2):
                self.push(Beam(Slope(-1, 1), Slope(1, 1), 1, axis, way))
        self.seen[self.eye[0] * self.cols + self.eye[1]] = True

    def __dealloc__(self):
        free(self.beams.start)

    cdef int run(self, int64_t until) except -1 nogil:
        while self.beams.head != self.beams.tail:
            if self.explored >= until:
                return False
            self.beams.tail -= sizeof(Beam)
            self.follow((<Beam*>self.beams.tail)[0])
        return True

    cdef inline int push(self, Beam beam) except -1 nogil:
        (<Beam*>append(&self.beams, sizeof(Beam)))[0] = beam
        return 0

    cdef int follow(self, Beam beam) except -1 nogil:
        """Take a beam as far as the first line in which it meets a wall, and split it there."""
        cdef int other = 1 - beam.axis
        cdef int64_t deepest = self.after[beam.axis] if beam.way > 0 else self.before[beam.axis]
        cdef int64_t depth = beam.depth, middle = self.eye[other], first = 0, last = -1, end
        cdef const uint64_t* words = NULL
        cdef bint is_open = True
        cdef Beam part = beam
        while depth <= deepest:
            first = max(floored(2 * depth * beam.low.across + beam.low.deep, 2 * beam.low.deep), -self.before[other])
            last = min(-floored(beam.high.deep - 2 * depth * beam.high.across, 2 * beam.high.deep), self.after[other])
            if first > last:
                break
            self.explored += last - first + 1
            words = row_words(self.planes[beam.axis], self.eye[beam.axis] + beam.way * depth)
            is_open = run_end(words, middle + first, middle + last + 1, True) > middle + last
            if not is_open or depth - beam.depth == MOST_LINES:
                break
            depth += 1
        self.paint_centres(&beam, min(depth, deepest))
        if depth > deepest or first > last:
            return 0
        part.depth, is_open = depth + 1, True
        while first <= last:
            end = run_end(words, middle + first, middle + last + 1, is_open) - middle
            if end > first and is_open:
                part.high = beam.high if end > last else Slope(2 * end - 1, 2 * depth)
                self.push(part)
            elif end > first:
                self.paint(&beam, depth, depth, first, end - 1)
                part.low = Slope(2 * end - 1, 2 * depth)
            first, is_open = end, not is_open
        return 0

    cdef void paint_centres(self, const Beam* beam, int64_t deepest) noexcept nogil:
        """Paint the cells whose centres are in a beam, from its own depth to this one."""
        cdef Slope low = beam.low, high = beam.high
        cdef int64_t depth, across, near, far, first, last
        if beam.axis == 0 or deepest <= beam.depth:
            for depth in range(beam.depth, deepest + 1):
                first, last = -floored(-depth * low.across, low.deep), floored(depth * high.across, high.deep)
                self.paint(beam, depth, depth, first, last)
            return
        first = -floored(-(beam.depth if low.across > 0 else deepest) * low.across, low.deep)
        last = floored((deepest if high.across > 0 else beam.depth) * high.across, high.deep)
        for across in range(max(first, -self.before[0]), min(last, self.after[0]) + 1):
            near, far = beam.depth, deepest
            # No slope is 0, since none passes through the centre of a cell straight ahead.
            if low.across > 0:
                far = min(far, floored(across * low.deep, low.across))
            else:
                near = max(near, -floored(across * low.deep, -low.across))
            if high.across > 0:
                near = max(near, -floored(-across * high.deep, high.across))
            else:
                far = min(far, floored(-across * high.deep, -high.across))
            self.paint(beam, near, far, across, across)

    cdef void paint(self, const Beam* beam, int64_t near, int64_t far, int64_t first, int64_t last) noexcept nogil:
        """Paint a rectangle of a quadrant, as far as it is within the box and the ellipse."""
        cdef int64_t down, left, right
        cdef double half
        if beam.way < 0:
            near, far = -far, -near
        if beam.axis:
            near, far, first, last = first, last, near, far
        for down in range(max(near, -self.before[0]), min(far, self.after[0]) + 1):
            left, right = max(first, -self.before[1]), min(last, self.after[1])
            if self.reach != INFINITY:
                half = self.reach * self.reach - (self.tall * down) * (self.tall * down)
                if not half >= 0:
                    continue
                half = sqrt(half)
                left = <int64_t>min(max(ceil(-half - self.shear * down), <double>left), right + 1.0)
                right = <int64_t>max(min(floor(half - self.shear * down), <double>right), left - 1.0)
            if left <= right:
                memset(self.seen + (self.eye[0] + down) * self.cols + self.eye[1] + left, 1, right - left + 1)
