# The route from one cell down to a source, between the cells' centres.
#
# It takes the best stride for as long as that gains. Where none does, it settles on a cell that is nearer than the last
# one that it stood on, going back if it must; and from a cell it can always go to the parent. So it ends.
#
# The field's own error makes that line wander by a cell or so. A second pass puts a straight line in place of each
# stretch for which that is clear and no dearer.

cimport cython
cimport numpy as cnp
from libc.math cimport INFINITY, fabs
from libc.stdint cimport int64_t
from libc.stdlib cimport free, llabs

from gridwave._kernels.core cimport Buffer, Graph, Kernel, ROOT, append, data_of, heed_signals


cdef struct Stop:
    Point spot
    double cost  # of the stride to it


@cython.final
cdef class Descent(Kernel):
    """`marks` has the sources' ROOT. It gives way at a tie, unless a `Forest` has filled in the rest."""

    cdef tuple owners
    cdef Ground ground
    cdef Buffer stops, bends, chain
    cdef int64_t anchor  # the last stop that is a cell's centre
    cdef int64_t straightened  # the stop that `bends` ends with

    def __init__(self, Graph graph, cnp.ndarray field, cnp.ndarray marks, tuple cell):
        self.use(graph)
        self.owners = field, marks
        lay_out(&self.ground, graph, self.edges, field, marks)
        layer, row, col = cell if len(cell) == 3 else (0, *cell)
        self.go(centre_of(point(layer, row, col)), 0)

    def __dealloc__(self):
        free(self.stops.start)
        free(self.bends.start)
        free(self.chain.start)

    cdef inline int64_t last(self) noexcept nogil:
        return <Stop*>self.stops.tail - <Stop*>self.stops.head - 1

    cdef inline Point spot(self, int64_t stop) noexcept nogil:
        return (<Stop*>self.stops.head)[stop].spot

    cdef int go(self, Point spot, double cost) except -1 nogil:
        (<Stop*>append(&self.stops, sizeof(Stop)))[0] = Stop(spot, cost)
        if is_centre(spot):
            self.anchor = self.last()
        return 0

    cdef int run(self, int64_t until) except -1 nogil:
        cdef Point here
        while self.explored < until and not self.gave_way:
            self.explored += 16
            here = self.spot(self.last())
            if not (is_centre(here) and self.ground.marks[place_of(&self.ground, cell_of(here))] == ROOT):
                self.descend(here)
                continue
            (<Point*>append(&self.bends, sizeof(Point)))[0] = self.spot(self.straightened)
            if self.straightened == self.last():
                return True
            self.straightened = self.farthest_from(self.straightened)
        return self.gave_way

    cdef int descend(self, Point here) except -1 nogil:
        cdef Ground* ground = &self.ground
        cdef Point cell = cell_of(here)
        cdef double distance = value_at(ground, ground.field, here)
        cdef Stride best = Stride(here, INFINITY, INFINITY)
        if ground.marks[place_of(ground, cell)] == ROOT and distance_of(ground, cell) <= distance:
            if try_stride(ground, here, centre_of(cell), &best):
                return self.go(best.end, best.cost)
        best = best_stride(ground, here)
        # A gain must be more than rounding, and a fair part of its cost.
        if best.total < INFINITY and self.last() - self.anchor < LONGEST_LINE:
            if distance - value_at(ground, ground.field, best.end) > 0.25 * best.cost + 1e-14 * fabs(distance):
                return self.go(best.end, best.cost)
        while self.last() > self.anchor:
            best = self.landing()
            if best.total < INFINITY:
                return self.go(best.end, best.cost)
            self.stops.tail -= sizeof(Stop)
        return self.go_to_parent(cell_of(self.spot(self.anchor)))

    cdef Stride landing(self) noexcept nogil:
        """The best stride from the last stop to a cell beside it that is nearer than the anchor."""
        cdef Point corner, here = self.spot(self.last())
        cdef Stride best = Stride(here, INFINITY, INFINITY)
        cdef double bar = distance_of(&self.ground, cell_of(self.spot(self.anchor)))
        cdef int sides, axis
        for sides in range(8):
            for axis in range(3):
                corner.at[axis] = (here.at[axis] + (ONE - 1) * (sides >> axis & 1)) >> BITS
            if distance_of(&self.ground, corner) < bar:
                try_stride(&self.ground, here, centre_of(corner), &best)
        return best

    cdef int go_to_parent(self, Point cell) except -1 nogil:
        cdef Ground* ground = &self.ground
        cdef int i, mark = ground.marks[place_of(ground, cell)] or own_mark(ground, cell)
        for i in range(list_ways(ground, cell)):
            if mark_of(ground, ground.edges[i].move) == mark:
                return self.go(centre_of(parent_by(ground, cell, mark)), ground.edges[i].cost)
        self.gave_way = True
        return 0

    cdef bint is_shortcut(self, int64_t first, int64_t last) noexcept nogil:
        cdef double cost = 0
        cdef int64_t stop
        self.explored += last - first
        if last - first > LONGEST_LINE or not is_clear(&self.ground, self.spot(first), self.spot(last)):
            return False
        for stop in range(first + 1, last + 1):
            cost += (<Stop*>self.stops.head)[stop].cost
        return line_cost(&self.ground, self.spot(first), self.spot(last)) <= cost * (1 + 1e-9)

    cdef int64_t farthest_from(self, int64_t first) noexcept nogil:
        """A far stop that a straight line serves, by doubling and then halving."""
        cdef int64_t trial, good = first + 1, bad = self.last() + 1
        while good + 1 < bad:
            trial = min(2 * good - first, self.last()) if bad > self.last() else (good + bad) // 2
            if self.is_shortcut(first, trial):
                good = trial
            else:
                bad = trial
        return good

    def points(self):
        """The line, from the cell to its source."""
        cdef const Point* bends = <Point*>self.bends.head
        cdef int first = self.ground.first_axis, axis
        cdef cnp.npy_intp[2] shape = [<Point*>self.bends.tail - bends, 3 - first]
        points = cnp.PyArray_EMPTY(2, shape, cnp.NPY_FLOAT64, 0)
        cdef double* out = <double*>data_of(points)
        cdef int64_t i
        for i in range(shape[0]):
            for axis in range(first, 3):
                out[i * shape[1] + axis - first] = <double>bends[i].at[axis] / ONE
        return points

    def cells(self):
        """A chain of neighbours along the line, in the stack."""
        cdef const Point* bends = <Point*>self.bends.head
        cdef int64_t i
        self.chain.tail = self.chain.head
        self.link(cell_of(bends[0]))
        for i in range(1, <Point*>self.bends.tail - bends):
            heed_signals(i)
            self.follow(bends[i - 1], bends[i])
        cdef const Point* chain = <Point*>self.chain.head
        cdef cnp.npy_intp[2] shape = [<Point*>self.chain.tail - chain, 2]
        cells = cnp.PyArray_EMPTY(2, shape, cnp.NPY_INT64, 0)
        cdef int64_t* out = <int64_t*>data_of(cells)
        for i in range(shape[0]):
            out[2 * i], out[2 * i + 1] = chain[i].at[0] * self.ground.sizes[1] + chain[i].at[1], chain[i].at[2]
        return cells

    cdef int follow(self, Point start, Point end) except -1:
        """Link each cell that a line enters."""
        cdef Point gaps, cell = cell_of(start), goal = cell_of(end), line = shifted(end, start, -1)
        cdef int axis, axes
        while span(cell, goal):
            axes = 0
            for axis in range(3):
                gaps.at[axis] = llabs(cell.at[axis] * ONE + (HALF if line.at[axis] > 0 else -HALF) - start.at[axis])
                axes |= (cell.at[axis] != goal.at[axis]) << axis
            axes = soonest(line, gaps, axes)
            for axis in range(3):
                cell.at[axis] += (axes >> axis & 1) * (1 if line.at[axis] > 0 else -1)
            self.link(cell)
        return 0

    cdef int link(self, Point cell) except -1:
        """Add a cell to the chain, in place of any that a diagonal can skip."""
        cdef Point before
        while self.chain.tail - self.chain.head >= 2 * <int64_t>sizeof(Point):
            before = (<Point*>self.chain.tail - 2)[0]
            if span(before, cell) > 1 or not is_box_open(&self.ground, before, cell):
                break
            self.chain.tail -= sizeof(Point)
        if self.chain.tail == self.chain.head or span((<Point*>self.chain.tail - 1)[0], cell):
            (<Point*>append(&self.chain, sizeof(Point)))[0] = cell
        return 0
