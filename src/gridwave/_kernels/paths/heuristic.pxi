# A*'s lower bound on the cost to come: the larger of two weighted sums of the distances to the goals' box.
#
# A path that takes a link goes at least to the box of the links' tails, and on from the best of the links.

from libc.math cimport INFINITY
from libc.stdint cimport INT32_MAX, int64_t

from gridwave._kernels.core cimport Links, Terrain


cdef struct Box:
    int64_t top, bottom, left, right


cdef struct Bound:
    double per_row[2]
    double per_col[2]
    Box goals, links
    double beyond_links  # inf if there are none


cdef int set_bound(Bound* bound, const Terrain* terrain, tuple prices, list goals) except -1:
    cdef const Links* links = &terrain.links
    cdef int64_t link, row, col
    cdef double onward
    bound.per_row[0], bound.per_col[0], bound.per_row[1], bound.per_col[1] = prices
    bound.goals = bound.links = Box(INT32_MAX, 0, INT32_MAX, 0)
    bound.beyond_links = INFINITY
    for row, col in goals:
        take_in(&bound.goals, row, col)
    for link in range(links.count):
        take_in(&bound.links, links.places[link] // terrain.cols, links.places[link] % terrain.cols)
        onward = cost_to(&bound.goals, bound, terrain, links.heads[2 * link], links.heads[2 * link + 1])
        bound.beyond_links = min(bound.beyond_links, links.costs[link] / terrain.link_unit + onward)
    return 0


cdef inline void take_in(Box* box, int64_t row, int64_t col) noexcept:
    box[0] = Box(min(box.top, row), max(box.bottom, row), min(box.left, col), max(box.right, col))


cdef inline int64_t gap(int64_t at, int64_t low, int64_t high, int64_t size, bint wrap) noexcept nogil:
    cdef int64_t direct = max(low - at, at - high, 0)
    return min(direct, size - (high - low) - direct) if wrap else direct


cdef inline double cost_to(
    const Box* box, const Bound* bound, const Terrain* terrain, int64_t row, int64_t col
) noexcept nogil:
    cdef double rows = gap(row, box.top, box.bottom, terrain.rows, terrain.moves.wrap_rows)
    cdef double cols = gap(col, box.left, box.right, terrain.cols, terrain.moves.wrap_cols)
    return max(bound.per_row[0] * rows + bound.per_col[0] * cols, bound.per_row[1] * rows + bound.per_col[1] * cols)


cdef inline double cost_to_come(const Bound* bound, const Terrain* terrain, int64_t row, int64_t col) noexcept nogil:
    cdef double direct = cost_to(&bound.goals, bound, terrain, row, col)
    if direct <= bound.beyond_links:
        return direct
    return min(direct, cost_to(&bound.links, bound, terrain, row, col) + bound.beyond_links)
