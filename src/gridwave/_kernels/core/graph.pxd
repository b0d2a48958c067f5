# The map as a kernel sees it. A general kernel calls `successors` and knows nothing else. Predecessors are the
# successors in a reversed graph, on which travel from a cell costs what travel to it really does.

from libc.stdint cimport int32_t, int64_t, uint32_t, uint8_t


cdef enum:
    MAX_MOVES = 250  # a move's number, and a few marks, fit in a byte


cdef struct Moves:
    int count
    int sides_needed  # open cells beside a one-cell diagonal
    bint wrap_rows, wrap_cols
    # Hex offsets differ between odd and even lines; these pick the line that counts.
    int32_t row_parity, col_parity
    int32_t down[2][MAX_MOVES]
    int32_t right[2][MAX_MOVES]
    # When every move stays within the 3 x 3 block, that block's bits index a mask of moves.
    bint compact
    uint8_t legal[2][512]
    uint8_t landing[2][512]  # as `legal`, but blind to corners


cdef struct Terrain:
    Plane open
    int64_t rows, cols
    const Moves* moves
    int most_edges  # from any one cell
    const double* lengths  # per move, or per row and move
    int64_t lengths_per_row
    const float* cost32  # at most one of the two is set
    const double* cost64
    double share_here, share_there  # of a step's cost, by the cell left and the cell entered


cdef struct Cell:
    int32_t row, col


cdef struct Edge:
    int32_t row, col, move
    double cost


cdef class MoveTable:
    cdef Moves moves


cdef class Graph:
    cdef Terrain terrain
    cdef tuple owners


cdef int list_edges(const Terrain* terrain, int64_t row, int64_t col, Edge* edges, bint onto_walls) noexcept nogil


cdef inline int parity(const Moves* moves, int64_t row, int64_t col) noexcept nogil:
    return row & moves.row_parity | col & moves.col_parity


cdef inline bint is_compact_at(const Terrain* terrain, int64_t row, int64_t col) noexcept nogil:
    if terrain.moves.wrap_rows | terrain.moves.wrap_cols:
        if not (0 < row < terrain.rows - 1 and 0 < col < terrain.cols - 1):
            return False
    return terrain.moves.compact


cdef inline int64_t wrapped(int64_t place, int64_t size) noexcept nogil:
    return place if 0 <= place < size else (place % size + size) % size


cdef inline double cell_cost(const Terrain* terrain, int64_t row, int64_t col) noexcept nogil:
    if terrain.cost64 != NULL:
        return terrain.cost64[row * terrain.cols + col]
    return terrain.cost32[row * terrain.cols + col] if terrain.cost32 != NULL else 1


cdef inline double step_cost(
    const Terrain* terrain, int64_t row, int move, double here, double there
) noexcept nogil:
    cdef double length = terrain.lengths[row * terrain.lengths_per_row + move]
    return length * (terrain.share_here * here + terrain.share_there * there)


cdef inline int neighbours(const Terrain* terrain, int64_t row, int64_t col, Edge* edges) noexcept nogil:
    """As `successors`, for a search that counts steps: the costs may be left out."""
    if not is_compact_at(terrain, row, col):
        return list_edges(terrain, row, col, edges, False)
    cdef const Moves* moves = terrain.moves
    cdef int move, count = 0, line = parity(moves, row, col)
    cdef uint32_t mask = moves.legal[line][around(terrain.open, row, col)]
    while mask:
        move = lowest_bit(mask)
        mask &= mask - 1
        edges[count].row, edges[count].col = row + moves.down[line][move], col + moves.right[line][move]
        edges[count].move = move
        count += 1
    return count


cdef inline int successors(const Terrain* terrain, int64_t row, int64_t col, Edge* edges) noexcept nogil:
    """List the edges from an open cell with their costs, in the order of the moves, and return their number."""
    if not is_compact_at(terrain, row, col):
        return list_edges(terrain, row, col, edges, False)
    cdef const Moves* moves = terrain.moves
    cdef int move, count = 0, line = parity(moves, row, col)
    cdef uint32_t mask = moves.legal[line][around(terrain.open, row, col)]
    cdef int64_t to_row, to_col
    cdef double there, here = cell_cost(terrain, row, col)
    while mask:
        move = lowest_bit(mask)
        mask &= mask - 1
        to_row, to_col = row + moves.down[line][move], col + moves.right[line][move]
        there = cell_cost(terrain, to_row, to_col)
        edges[count] = Edge(to_row, to_col, move, step_cost(terrain, row, move, here, there))
        count += 1
    return count
