# Along a corridor a search needs no queue: there is one way on, so it can price the cells ahead of their turn and
# queue only the last. It runs ahead over unseen cells alone, so a cheaper way in costs each one more visit at most.

from libc.stdint cimport int64_t, uint32_t


cdef enum:
    LONGEST_RUN = 256  # cells, so that the other fronts keep up


cdef struct Walker:
    int64_t row, col, last_row, last_col
    int move
    double cost  # so far


cdef inline bint step_on(const Terrain* terrain, Walker* at) noexcept nogil:
    """Take the way on, if there is just one besides the way back."""
    cdef const Moves* moves = terrain.moves
    cdef int64_t row = at.row, col = at.col, down = at.last_row - row, right = at.last_col - col
    cdef int line = parity(moves, row, col)
    cdef uint32_t mask
    cdef Edge edge
    if not is_compact_at(terrain, row, col) or not (-1 <= down <= 1 and -1 <= right <= 1):
        if not only_edge(terrain, row, col, at.last_row, at.last_col, &edge):
            return False
        at[0] = Walker(edge.row, edge.col, row, col, edge.move, at.cost + edge.cost)
        return True
    mask = moves.legal[line][around(terrain.open, row, col)] & ~moves.landing[line][1 << (4 + 3 * down + right)]
    if mask != 1u << (at.move & 31):  # straight on is a branch of its own, so that the processor can guess it
        if not mask or mask & (mask - 1):
            return False
        at.move = lowest_bit(mask)
    at.row, at.col = row + moves.down[line][at.move], col + moves.right[line][at.move]
    at.last_row, at.last_col = row, col
    at.cost += step_cost(terrain, row, at.move, cell_cost(terrain, row, col), cell_cost(terrain, at.row, at.col))
    return True


cdef inline bint only_edge(
    const Terrain* terrain, int64_t row, int64_t col, int64_t last_row, int64_t last_col, Edge* only
) noexcept nogil:
    cdef Edge[MAX_MOVES] edges
    cdef int i, count = 0
    if is_marked(terrain.links.tails, row, col):
        return False
    for i in range(list_edges(terrain, row, col, edges, False)):
        if edges[i].row != last_row or edges[i].col != last_col:
            only[0] = edges[i]
            count += 1
    return count == 1
