# A*'s lower bound on the cost to come: the largest of a few weighted sums of the distances to the goals' box.
#
# A path that takes a link goes at least to the box of the links' tails, and on from the best of the links.

from libc.math cimport INFINITY
from libc.stdint cimport INT32_MAX, int64_t

from gridwave._kernels.core cimport Cell, Links, Moves, Terrain, layer_of

include "ends.pxi"


cdef enum:
    MOST_SUMS = 7  # as many as MoveGeometry.bound gives for a volume. A flat map has two.


cdef struct Box:
    int64_t front, back, top, bottom, left, right


cdef struct Bound:
    int sums
    double per_layer[MOST_SUMS]
    double per_row[MOST_SUMS]
    double per_col[MOST_SUMS]
    Box goals, links
    double beyond_links  # inf if there are none


cdef int set_bound(Bound* bound, const Terrain* terrain, tuple prices, goals) except -1:
    """Each of `prices` is the least cost of a layer, of a row and of a column."""
    cdef const Links* links = &terrain.links
    cdef int64_t i, link
    cdef Cell goal
    cdef double onward
    bound.sums = len(prices)
    for i in range(bound.sums):
        bound.per_layer[i], bound.per_row[i], bound.per_col[i] = prices[i]
    bound.goals = bound.links = Box(INT32_MAX, 0, INT32_MAX, 0, INT32_MAX, 0)
    bound.beyond_links = INFINITY
    for i in range(len(goals)):
        goal = end_at(goals, i, terrain)
        take_in(&bound.goals, terrain, goal.row, goal.col)
    for link in range(links.count):
        take_in(&bound.links, terrain, links.places[link] // terrain.cols, links.places[link] % terrain.cols)
        onward = cost_to(&bound.goals, bound, terrain, links.heads[2 * link], links.heads[2 * link + 1])
        bound.beyond_links = min(bound.beyond_links, links.costs[link] / terrain.link_unit + onward)
    return 0


cdef inline void take_in(Box* box, const Terrain* terrain, int64_t row, int64_t col) noexcept:
    cdef int64_t layer = layer_of(terrain, row)
    row -= layer * terrain.layer_rows
    box.front, box.back = min(box.front, layer), max(box.back, layer)
    box.top, box.bottom = min(box.top, row), max(box.bottom, row)
    box.left, box.right = min(box.left, col), max(box.right, col)


cdef inline int64_t gap(int64_t at, int64_t low, int64_t high, int64_t size, bint wrap) noexcept nogil:
    cdef int64_t direct = max(low - at, at - high, 0)
    return min(direct, size - (high - low) - direct) if wrap else direct


cdef inline double cost_to(
    const Box* box, const Bound* bound, const Terrain* terrain, int64_t row, int64_t col
) noexcept nogil:
    if terrain.moves.is_volume:
        return cost_in_volume(box, bound, terrain, row, col)
    cdef double rows = gap(row, box.top, box.bottom, terrain.rows, terrain.moves.wrap_rows)
    cdef double cols = gap(col, box.left, box.right, terrain.cols, terrain.moves.wrap_cols)
    return max(bound.per_row[0] * rows + bound.per_col[0] * cols, bound.per_row[1] * rows + bound.per_col[1] * cols)


cdef double cost_in_volume(
    const Box* box, const Bound* bound, const Terrain* terrain, int64_t row, int64_t col
) noexcept nogil:
    cdef const Moves* moves = terrain.moves
    cdef int64_t layer = layer_of(terrain, row)
    cdef double layers = gap(layer, box.front, box.back, terrain.layers, moves.wrap_layers)
    cdef double rows = gap(row - layer * terrain.layer_rows, box.top, box.bottom, terrain.layer_rows, moves.wrap_rows)
    cdef double cols = gap(col, box.left, box.right, terrain.cols, moves.wrap_cols), most = 0
    cdef int i
    for i in range(bound.sums):
        most = max(most, bound.per_layer[i] * layers + bound.per_row[i] * rows + bound.per_col[i] * cols)
    return most


cdef inline double cost_to_come(const Bound* bound, const Terrain* terrain, int64_t row, int64_t col) noexcept nogil:
    cdef double direct = cost_to(&bound.goals, bound, terrain, row, col)
    if direct <= bound.beyond_links:
        return direct
    return min(direct, cost_to(&bound.links, bound, terrain, row, col) + bound.beyond_links)
