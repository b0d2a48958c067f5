# The map between its cells' centres: whether a line there is clear, and what it costs.
#
# A point is (layer, row, col) in whole 1024ths of a cell, so a test of clearness is exact, and so is the point as a
# float. Distances, costs and heights are interpolated from the cells that are less than one cell from it.
#
# The graph runs down the field: a cell's successors are those that it may have been reached from.

cimport numpy as cnp
from libc.math cimport INFINITY, sqrt
from libc.stdint cimport int64_t, uint8_t
from libc.stdlib cimport llabs

from gridwave._kernels.core cimport Edge, Floats, Graph, Moves, Terrain, are_given, data_of, float_at, is_set


cdef extern from "core/pace.h" nogil:
    void gw_times(int pace, double steepest, double rise, double length, double* there, double* back) noexcept


cdef enum:
    BITS = 10
    ONE = 1 << BITS
    HALF = ONE // 2
    LONGEST_LINE = 1 << 19  # in steps, so that a product of two of its spans fits in int64


cdef struct Point:
    int64_t at[3]


cdef struct Ground:
    const Terrain* terrain
    Edge* edges
    Floats field
    uint8_t* marks  # those of core/trail.pxd
    int first_axis  # 1 on a flat map
    int64_t sizes[3]
    int64_t strides[3]
    int move_to[27]
    int64_t measured_row
    double unit  # of length, which keeps the squares in range
    double metric[3][3]  # the products of the axes' steps


cdef void lay_out(Ground* ground, Graph graph, Edge* edges, cnp.ndarray field, cnp.ndarray marks) noexcept:
    cdef const Terrain* terrain = &graph.terrain
    cdef Point offset
    cdef int move
    ground.terrain, ground.edges, ground.marks = terrain, edges, <uint8_t*>data_of(marks)
    ground.field = Floats(NULL, <double*>data_of(field))
    ground.first_axis = not terrain.moves.is_volume
    ground.sizes[0], ground.sizes[1], ground.sizes[2] = terrain.layers, terrain.layer_rows, terrain.cols
    ground.strides[0], ground.strides[1], ground.strides[2] = terrain.layer_rows * terrain.cols, terrain.cols, 1
    for move in range(terrain.moves.count):
        offset = offset_of(ground, move)
        ground.move_to[13 + 9 * offset.at[0] + 3 * offset.at[1] + offset.at[2]] = move
    ground.measured_row = -1
    measure(ground, 0)


cdef inline Point point(int64_t layer, int64_t row, int64_t col) noexcept nogil:
    cdef Point made
    made.at[0], made.at[1], made.at[2] = layer, row, col
    return made


cdef inline Point offset_of(const Ground* ground, int move) noexcept nogil:
    cdef const Moves* moves = ground.terrain.moves
    return point(moves.deep[move], moves.down[0][move], moves.right[0][move])


cdef inline Point shifted(Point start, Point offset, int64_t times) noexcept nogil:
    cdef int axis
    for axis in range(3):
        start.at[axis] += times * offset.at[axis]
    return start


cdef inline Point cell_of(Point spot) noexcept nogil:
    return point((spot.at[0] + HALF) >> BITS, (spot.at[1] + HALF) >> BITS, (spot.at[2] + HALF) >> BITS)


cdef inline Point centre_of(Point cell) noexcept nogil:
    return point(cell.at[0] * ONE, cell.at[1] * ONE, cell.at[2] * ONE)


cdef inline bint is_centre(Point spot) noexcept nogil:
    return not (spot.at[0] | spot.at[1] | spot.at[2]) & (ONE - 1)


cdef inline int64_t span(Point a, Point b) noexcept nogil:
    """How far apart two points are along the axis where that is most."""
    return max(llabs(a.at[0] - b.at[0]), llabs(a.at[1] - b.at[1]), llabs(a.at[2] - b.at[2]))


cdef inline int64_t place_of(const Ground* ground, Point cell) noexcept nogil:
    return cell.at[0] * ground.strides[0] + cell.at[1] * ground.strides[1] + cell.at[2]


cdef inline double distance_of(const Ground* ground, Point cell) noexcept nogil:
    return ground.field.wide[place_of(ground, cell)]


cdef inline void measure(Ground* ground, int64_t row) noexcept nogil:
    """Take the metric from the lengths of the moves. In degrees those differ by row."""
    cdef const Terrain* terrain = ground.terrain
    cdef int[3] codes = [9, 3, 1]
    cdef int i, j
    cdef double along, across
    row = row if terrain.lengths_per_row else 0
    if row == ground.measured_row:
        return
    cdef const double* lengths = terrain.lengths + row * terrain.lengths_per_row
    ground.measured_row, ground.unit = row, lengths[0]
    for i in range(ground.first_axis, 3):
        along = (lengths[ground.move_to[13 + codes[i]]] + lengths[ground.move_to[13 - codes[i]]]) / (2 * ground.unit)
        ground.metric[i][i] = along * along
        for j in range(i + 1, 3):
            along = lengths[ground.move_to[13 + codes[i] + codes[j]]] / ground.unit
            across = lengths[ground.move_to[13 + codes[i] - codes[j]]] / ground.unit
            ground.metric[i][j] = ground.metric[j][i] = (along * along - across * across) / 4


cdef inline double length_along(const Ground* ground, Point line) noexcept nogil:
    cdef double square = 0
    cdef int i, j
    for i in range(ground.first_axis, 3):
        for j in range(ground.first_axis, 3):
            square += ground.metric[i][j] * line.at[i] * line.at[j]
    return sqrt(max(square, 0.0)) * ground.unit / ONE


cdef double value_at(const Ground* ground, Floats values, Point spot) noexcept nogil:
    """Interpolated, with no look at a cell that has no weight: it may be a wall, or off the map."""
    cdef int64_t[8] places
    cdef double[8] weights
    cdef int axis, i, count = 1
    cdef double share, total = 0
    places[0] = place_of(ground, point(spot.at[0] >> BITS, spot.at[1] >> BITS, spot.at[2] >> BITS))
    weights[0] = 1
    for axis in range(3):
        if spot.at[axis] & (ONE - 1):
            share = <double>(spot.at[axis] & (ONE - 1)) / ONE
            for i in range(count):
                places[count + i], weights[count + i] = places[i] + ground.strides[axis], weights[i] * share
                weights[i] *= 1 - share
            count *= 2
    for i in range(count):
        total += weights[i] * float_at(values, places[i])
    return total


cdef inline bint is_box_open(const Ground* ground, Point a, Point b) noexcept nogil:
    """Whether all the cells from one to another are open."""
    cdef int64_t layer, row, col
    for layer in range(min(a.at[0], b.at[0]), max(a.at[0], b.at[0]) + 1):
        for row in range(min(a.at[1], b.at[1]), max(a.at[1], b.at[1]) + 1):
            for col in range(min(a.at[2], b.at[2]), max(a.at[2], b.at[2]) + 1):
                if not is_set(ground.terrain.open, layer * ground.sizes[1] + row, col):
                    return False
    return True


cdef inline bint is_on_map(const Ground* ground, Point spot) noexcept nogil:
    cdef int axis
    for axis in range(3):
        if not 0 <= spot.at[axis] <= (ground.sizes[axis] - 1) * ONE:
            return False
    return True


cdef inline int soonest(Point line, Point gaps, int axes) noexcept nogil:
    """Of some axes, as bits, those along which a line is first to cover its gap."""
    cdef int axis, first = 0, found = 0
    cdef int64_t lead
    for axis in range(3):
        if axes >> axis & 1:
            lead = gaps.at[first] * llabs(line.at[axis]) - gaps.at[axis] * llabs(line.at[first]) if found else 1
            if lead > 0:
                first, found = axis, 0
            if lead >= 0:
                found |= 1 << axis
    return found


cdef bint is_clear(const Ground* ground, Point start, Point end) noexcept nogil:
    """Whether each box of cells' centres that a line passes through is open. Both ends are on the map."""
    cdef Point behind, ahead, gaps, line = shifted(end, start, -1)
    cdef int axis, axes
    for axis in range(3):
        behind.at[axis], ahead.at[axis] = start.at[axis] >> BITS, (start.at[axis] + ONE - 1) >> BITS
        if line.at[axis] > 0:
            ahead.at[axis] = behind.at[axis] + 1
        elif line.at[axis] < 0:
            behind.at[axis], ahead.at[axis] = ahead.at[axis], ahead.at[axis] - 1
    while is_box_open(ground, behind, ahead):
        axes = 0
        for axis in range(3):
            gaps.at[axis] = llabs(ahead.at[axis] * ONE - start.at[axis])
            axes |= (gaps.at[axis] < llabs(line.at[axis])) << axis
        if not axes:
            return True
        axes = soonest(line, gaps, axes)
        for axis in range(3):
            if axes >> axis & 1:
                behind.at[axis] = ahead.at[axis]
                ahead.at[axis] += 1 if line.at[axis] > 0 else -1
    return False


cdef double stride_cost(const Ground* ground, Point start, Point end, double length) noexcept nogil:
    """What a short, clear line costs, priced by its ends as a move is. It is inf if it is too steep."""
    cdef const Terrain* terrain = ground.terrain
    cdef double rise, there, back
    if are_given(terrain.heights):
        rise = value_at(ground, terrain.heights, end) - value_at(ground, terrain.heights, start)
        gw_times(terrain.pace, terrain.steepest, rise, length, &there, &back)
        length = back if terrain.is_reversed else there
    if not length < INFINITY:
        return INFINITY
    if not are_given(terrain.costs):
        return length
    there, back = value_at(ground, terrain.costs, end), value_at(ground, terrain.costs, start)
    return length * (terrain.share_here * back + terrain.share_there * there)


cdef double line_cost(Ground* ground, Point start, Point end) noexcept nogil:
    """What a clear line costs, in equal strides of a cell at most. Rounding keeps their ends in the line's boxes."""
    cdef Point here = start, there, line = shifted(end, start, -1)
    cdef int64_t i, count = (span(start, end) + ONE - 1) >> BITS
    cdef double total = 0
    cdef int axis
    for i in range(1, count + 1):
        for axis in range(3):
            there.at[axis] = start.at[axis] + line.at[axis] * i // count
        measure(ground, (here.at[1] + there.at[1] + ONE) >> (BITS + 1))
        total += stride_cost(ground, here, there, length_along(ground, line) / count)
        here = there
    return total
