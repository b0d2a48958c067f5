# Gives each reached cell a neighbour as its parent, so that the parents lead to the sources along the true routes.
#
# Always taking the move nearest to the true heading would bend routes as the grid does, and carry them into the wrong
# catchment. So a heading that is 30% of the way to a diagonal takes the diagonal on 30% of the lines that it crosses,
# which the golden ratio spreads evenly.
#
# A parent is strictly nearer, except at ties, as on free ground. Those cells wait, and a flood then joins each to a
# neighbour that already has a parent. So there is no cycle.

cimport cython
cimport numpy as cnp
from libc.math cimport INFINITY, fabs
from libc.stdint cimport int32_t, int64_t, uint32_t, uint8_t
from libc.stdlib cimport free

from gridwave._kernels.core cimport (
    Buffer, FIRST_MOVE, Graph, Kernel, ROOT, UNSEEN, append, are_given, data_of, heed_signals, length_of,
)


cdef inline int mark_of(const Ground* ground, int move) noexcept nogil:
    """A mark names the move from the parent."""
    return FIRST_MOVE + ground.terrain.moves.undo[0][move]


cdef inline Point parent_by(const Ground* ground, Point cell, int mark) noexcept nogil:
    return shifted(cell, offset_of(ground, mark - FIRST_MOVE), -1)


cdef void down_the_gradient(const Ground* ground, double here, const int* ways, double* heading) noexcept nogil:
    """Differences are central, but for beside a wall or on a ridge. `ways` holds each offset's edge, or -1."""
    cdef int[3] codes = [9, 3, 1]
    cdef double[3] falls = [0, 0, 0]
    cdef double before, after
    cdef int axis, way
    for axis in range(ground.first_axis, 3):
        way = ways[13 - codes[axis]]
        before = distance_after(ground, ground.edges[way]) - here if way >= 0 else INFINITY
        way = ways[13 + codes[axis]]
        after = distance_after(ground, ground.edges[way]) - here if way >= 0 else INFINITY
        if 0 <= before + after < INFINITY:
            falls[axis] = (before - after) / 2
        elif min(before, after) < 0:
            falls[axis] = before if before <= after else -after
    # Only a flat map's axes can be askew.
    cdef double skew = ground.metric[1][2], area = ground.metric[1][1] * ground.metric[2][2] - skew * skew
    heading[0] = 0 if ground.first_axis else falls[0] / ground.metric[0][0]
    heading[1] = (falls[1] * ground.metric[2][2] - falls[2] * skew) / area
    heading[2] = (falls[2] * ground.metric[1][1] - falls[1] * skew) / area


cdef inline int dithered(Point cell, const double* heading) noexcept nogil:
    """The offset, as an index among 27, that stands for a heading at this cell."""
    cdef int axis, code = 0, main = 0
    for axis in range(1, 3):
        if fabs(heading[axis]) > fabs(heading[main]):
            main = axis
    cdef double bar = (<uint32_t>(cell.at[main] * 2654435769LL) + 0.5) / 4294967296.0 * fabs(heading[main])
    for axis in range(3):
        code = 3 * code + 1 + (heading[axis] > bar) - (heading[axis] < -bar)
    return code


cdef int own_mark(Ground* ground, Point cell) noexcept nogil:
    """The mark of a reached cell that is no source, if its neighbours tell it. It is UNSEEN at a tie."""
    cdef double there, least = INFINITY, here = distance_of(ground, cell)
    cdef const Edge* edges = ground.edges
    cdef double[3] heading
    cdef int[27] ways
    cdef int i, best = -1
    cdef Point offset, centre = centre_of(cell)
    cdef Stride stride
    for i in range(27):
        ways[i] = -1
    for i in range(list_ways(ground, cell)):
        offset, there = offset_of(ground, edges[i].move), distance_after(ground, edges[i])
        ways[13 + 9 * offset.at[0] + 3 * offset.at[1] + offset.at[2]] = i
        if there <= here and (there + edges[i].cost < least or there + edges[i].cost == least and there < here):
            best, least = i, there + edges[i].cost
    if best < 0 or distance_after(ground, edges[best]) == here:
        return UNSEEN
    if are_given(ground.terrain.heights):
        stride = Stride(shifted(centre, offset_of(ground, edges[best].move), ONE), edges[best].cost, least)
        slide(ground, centre, &stride, 32)
        for i in range(3):
            heading[i] = stride.end.at[i] - centre.at[i]
    else:
        measure(ground, cell.at[1])
        down_the_gradient(ground, here, ways, heading)
    i = ways[dithered(cell, heading)]
    if i >= 0:  # on rough ground the heading means little, and its move may waste much
        there = distance_after(ground, edges[i])
        if there < here and there + edges[i].cost - least <= 0.5 * min(edges[i].cost, edges[best].cost):
            best = i
    return mark_of(ground, edges[best].move)


cdef int mark_at_tie(const Ground* ground, Point cell, bint only_best) noexcept nogil:
    """The mark for the best neighbour that is nearer, or as near and not waiting."""
    cdef double there, total, least = INFINITY, least_of_all = INFINITY, here = distance_of(ground, cell)
    cdef int i, mark = UNSEEN
    cdef Edge edge
    for i in range(list_ways(ground, cell)):
        edge = ground.edges[i]
        there = distance_after(ground, edge)
        if there <= here:
            total = there + edge.cost
            least_of_all = min(least_of_all, total)
            if (total < least or not mark) and (there < here or ground.marks[edge.row * ground.sizes[2] + edge.col]):
                mark, least = mark_of(ground, edge.move), total
    return UNSEEN if only_best and least > least_of_all else mark


def plant(Graph graph, cnp.ndarray roots, cnp.ndarray marks, cnp.ndarray nearest):
    """Write `roots`, each (row, col, index) in the stack, into `marks` and `nearest` (or None). The first wins."""
    cdef const int64_t* root = <int64_t*>data_of(roots)
    cdef int64_t i, place
    for i in range(length_of(roots) - 1, -1, -1):
        heed_signals(i)
        place = root[3 * i] * graph.terrain.cols + root[3 * i + 1]
        (<uint8_t*>data_of(marks))[place] = ROOT
        if nearest is not None:
            (<int32_t*>data_of(nearest))[place] = root[3 * i + 2]


cdef enum:  # the scans of the map, in order
    OWN_PARENTS, BEST_TIES, OTHER_TIES, CATCHMENTS


@cython.final
cdef class Forest(Kernel):
    """Fills in `marks` and `nearest` (or None). They begin as 0 and -1, but for what `plant` wrote."""

    cdef tuple owners
    cdef Ground ground
    cdef int32_t* nearest
    cdef int scan
    cdef bint has_ties
    cdef Point cell
    cdef Buffer queue

    def __init__(self, Graph graph, cnp.ndarray field, cnp.ndarray marks, cnp.ndarray nearest):
        self.use(graph)
        self.owners = field, marks, nearest
        self.nearest = <int32_t*>data_of(nearest)
        lay_out(&self.ground, graph, self.edges, field, marks)

    def __dealloc__(self):
        free(self.queue.start)

    cdef int run(self, int64_t until) except -1 nogil:
        cdef bint is_scanned
        while self.explored < until:
            self.explored += 1
            is_scanned = self.cell.at[0] == self.ground.sizes[0]
            # The best ties are flooded from all their shores at once.
            if self.queue.head != self.queue.tail and (is_scanned or self.scan == OTHER_TIES):
                self.queue.head += sizeof(Point)
                self.join((<Point*>self.queue.head - 1)[0])
            elif not is_scanned:
                self.visit(self.cell)
                self.move_on()
            else:
                self.scan = self.scan + 1 if self.has_ties or self.scan == CATCHMENTS else CATCHMENTS
                self.cell.at[0] = 0
                if self.scan >= CATCHMENTS + (self.nearest != NULL):
                    return True
        return False

    cdef inline void move_on(self) noexcept nogil:
        cdef int axis = 2
        self.cell.at[2] += 1
        while axis and self.cell.at[axis] == self.ground.sizes[axis]:
            self.cell.at[axis] = 0
            axis -= 1
            self.cell.at[axis] += 1

    cdef inline bint is_waiting(self, Point cell) noexcept nogil:
        return not self.ground.marks[place_of(&self.ground, cell)] and distance_of(&self.ground, cell) < INFINITY

    cdef inline int visit(self, Point cell) except -1 nogil:
        cdef int mark
        if self.scan == CATCHMENTS:
            self.label(cell)
        elif not self.is_waiting(cell):
            pass
        elif self.scan == OWN_PARENTS:
            mark = own_mark(&self.ground, cell)
            self.ground.marks[place_of(&self.ground, cell)] = mark
            self.has_ties |= not mark
        elif mark_at_tie(&self.ground, cell, self.scan == BEST_TIES):
            (<Point*>append(&self.queue, sizeof(Point)))[0] = cell
        return 0

    cdef int join(self, Point cell) except -1 nogil:
        cdef int move, mark = mark_at_tie(&self.ground, cell, self.scan == BEST_TIES) if self.is_waiting(cell) else 0
        cdef Point beside
        if not mark:
            return 0
        self.ground.marks[place_of(&self.ground, cell)] = mark
        for move in range(self.ground.terrain.moves.count):
            beside = shifted(cell, offset_of(&self.ground, move), 1)
            if is_on_map(&self.ground, centre_of(beside)) and self.is_waiting(beside):
                (<Point*>append(&self.queue, sizeof(Point)))[0] = beside
        return 0

    cdef inline void label(self, Point cell) noexcept nogil:
        """Climb to a cell whose source is known, and then again, to pass that on."""
        cdef const Ground* ground = &self.ground
        cdef Point top = cell
        cdef int64_t place = place_of(ground, top)
        while self.nearest[place] < 0 and ground.marks[place] >= FIRST_MOVE:
            top = parent_by(ground, top, ground.marks[place])
            place = place_of(ground, top)
        while span(cell, top):
            self.nearest[place_of(ground, cell)] = self.nearest[place]
            cell = parent_by(ground, cell, ground.marks[place_of(ground, cell)])
