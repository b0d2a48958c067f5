# The map as a kernel sees it: which moves leave a cell, where they land, and what they cost.

cimport numpy as cnp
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
    const double* lengths  # per move, or per row and move
    int64_t lengths_per_row
    const float* cost32  # at most one of the two is set
    const double* cost64
    double share_here, share_there  # of a step's cost, by the cell left and the cell entered


cdef struct Edge:
    int32_t row, col, move


cdef class MoveTable:
    cdef Moves moves


cdef class Graph:
    cdef Terrain terrain
    cdef readonly cnp.ndarray words
    cdef tuple owners


cdef inline int parity(const Moves* moves, int64_t row, int64_t col) noexcept nogil:
    return row & moves.row_parity | col & moves.col_parity


cdef inline bint is_compact_at(const Terrain* terrain, int64_t row, int64_t col) noexcept nogil:
    if terrain.moves.wrap_rows | terrain.moves.wrap_cols:
        if not (0 < row < terrain.rows - 1 and 0 < col < terrain.cols - 1):
            return False
    return terrain.moves.compact


cdef inline int64_t wrapped(int64_t place, int64_t size) noexcept nogil:
    return place if 0 <= place < size else (place % size + size) % size


cdef inline bint try_move(const Terrain* terrain, int64_t row, int64_t col, int move, Edge* edge) noexcept nogil:
    """Whether a move stays on the map and obeys the corner rule. It may still land on a wall."""
    cdef const Moves* moves = terrain.moves
    cdef int64_t down = moves.down[parity(moves, row, col)][move], to_row = row + down
    cdef int64_t right = moves.right[parity(moves, row, col)][move], to_col = col + right
    if moves.wrap_rows:
        to_row = wrapped(to_row, terrain.rows)
    if moves.wrap_cols:
        to_col = wrapped(to_col, terrain.cols)
    if not (0 <= to_row < terrain.rows and 0 <= to_col < terrain.cols):
        return False
    edge.row, edge.col, edge.move = to_row, to_col, move
    if moves.sides_needed and down * down == 1 and right * right == 1:
        return is_set(terrain.open, row, to_col) + is_set(terrain.open, to_row, col) >= moves.sides_needed
    return True


cdef inline int successors(const Terrain* terrain, int64_t row, int64_t col, Edge* edges) noexcept nogil:
    """List the legal moves from a cell, in order, and return their number."""
    cdef const Moves* moves = terrain.moves
    cdef int move, count = 0, line = parity(moves, row, col)
    cdef uint32_t mask
    if is_compact_at(terrain, row, col):
        mask = moves.legal[line][around(terrain.open, row, col)]
        while mask:
            move = lowest_bit(mask)
            mask &= mask - 1
            edges[count] = Edge(row + moves.down[line][move], col + moves.right[line][move], move)
            count += 1
        return count
    for move in range(moves.count):
        if try_move(terrain, row, col, move, &edges[count]):
            count += is_set(terrain.open, edges[count].row, edges[count].col)
    return count


cdef inline Edge undo_move(const Terrain* terrain, int64_t row, int64_t col, int move) noexcept nogil:
    """The cell from which `move` arrives at (row, col)."""
    cdef const Moves* moves = terrain.moves
    # Along the staggered axis, a hex move's offset is the same from either kind of line.
    cdef int line = parity(moves, row - moves.down[0][move], col - moves.right[0][move])
    return Edge(
        wrapped(row - moves.down[line][move], terrain.rows),
        wrapped(col - moves.right[line][move], terrain.cols),
        move,
    )


cdef inline double cell_cost(const Terrain* terrain, int64_t row, int64_t col) noexcept nogil:
    if terrain.cost64 != NULL:
        return terrain.cost64[row * terrain.cols + col]
    return terrain.cost32[row * terrain.cols + col] if terrain.cost32 != NULL else 1


cdef inline double step_cost(
    const Terrain* terrain, int64_t row, int move, double here, double there
) noexcept nogil:
    cdef double length = terrain.lengths[row * terrain.lengths_per_row + move]
    return length * (terrain.share_here * here + terrain.share_there * there)
