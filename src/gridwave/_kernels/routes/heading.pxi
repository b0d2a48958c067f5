# The best way on from a point: the stride whose cost, plus the distance at its end, is least.
#
# Its end lies on the box of the neighbours of the point's cell. The search starts at the best of those neighbours, and
# slides along the box by ever smaller amounts. So it suits heights, where the best way is not down the gradient.

from libc.math cimport INFINITY
from libc.stdint cimport int64_t

from gridwave._kernels.core cimport successors


cdef struct Stride:
    Point end
    double cost, total


cdef inline int list_ways(const Ground* ground, Point cell) noexcept nogil:
    return successors(ground.terrain, cell.at[0] * ground.sizes[1] + cell.at[1], cell.at[2], ground.edges)


cdef inline double distance_after(const Ground* ground, Edge edge) noexcept nogil:
    return ground.field.wide[edge.row * ground.terrain.cols + edge.col]


cdef inline bint try_stride(Ground* ground, Point start, Point end, Stride* best) noexcept nogil:
    """Keep a stride if it is clear, and the best so far."""
    if not is_on_map(ground, end) or not span(start, end):
        return False
    cdef double cost, distance = value_at(ground, ground.field, end)
    if not distance < best.total:  # nor is it, then, beside a wall
        return False
    cost = line_cost(ground, start, end)  # which means nothing unless it is clear, but is quicker to find
    if not (distance + cost < best.total and is_clear(ground, start, end)):
        return False
    best[0] = Stride(end, cost, distance + cost)
    return True


cdef void slide(Ground* ground, Point start, Stride* best, int64_t finest) noexcept nogil:
    cdef Point end, middle, centre = centre_of(cell_of(start))
    cdef int64_t amount = HALF
    cdef int way
    while amount >= finest:
        middle = best.end
        for way in range(2 * ground.first_axis, 6):
            end = middle
            end.at[way >> 1] += amount if way & 1 else -amount
            if span(end, centre) == ONE:
                try_stride(ground, start, end, best)
        if not (ground.first_axis == 0 and span(middle, best.end)):  # a face has two axes to settle
            amount >>= 1


cdef Stride best_stride(Ground* ground, Point start) noexcept nogil:
    """Its total is inf if there is none."""
    cdef Point cell = cell_of(start), centre = centre_of(cell)
    cdef Stride best = Stride(start, INFINITY, INFINITY)
    cdef Edge edge
    cdef int i
    if is_centre(start):  # its moves include the diagonals of a looser corner rule
        for i in range(list_ways(ground, cell)):
            edge = ground.edges[i]
            if distance_after(ground, edge) + edge.cost < best.total:
                best.end = shifted(centre, offset_of(ground, edge.move), ONE)
                best.cost, best.total = edge.cost, distance_after(ground, edge) + edge.cost
    else:
        for i in range(ground.terrain.moves.count):
            try_stride(ground, start, shifted(centre, offset_of(ground, i), ONE), &best)
    if best.total < INFINITY:
        slide(ground, start, &best, 4)
    try_stride(ground, start, centre, &best)
    return best
