# The map as a kernel sees it. A general kernel calls `successors` and knows nothing else. Predecessors are the
# successors in a reversed graph, on which travel from a cell costs what travel to it really does.
#
# A volume is one tall map here, its stack: each layer's rows follow those of the one before.

from libc.stdint cimport int32_t, int64_t, uint32_t, uint8_t


cdef enum:
    MAX_MOVES = 250  # a move's number, and a few marks, fit in a byte
    MOST_WAYS = 6  # the orders of three straight moves
    LINK = -1  # in place of a move's number


cdef struct Moves:
    int count
    int sides_needed  # open cells beside a one-cell diagonal
    bint wrap_rows, wrap_cols
    # Hex offsets differ between odd and even lines; these pick the line that counts.
    int32_t row_parity, col_parity
    int32_t down[2][MAX_MOVES]
    int32_t right[2][MAX_MOVES]
    uint8_t undo[2][MAX_MOVES]  # in a reversed graph, the number of the real move that each stands for
    bint slides  # a knight's move crosses two cells, which must be open
    # When every move stays within the 3 x 3 block, that block's bits index a mask of moves.
    bint compact
    uint8_t legal[2][512]
    uint8_t landing[2][512]  # as `legal`, but blind to corners
    # In a volume, bit 13 + 9 * deep + 3 * down + right stands for a cell of the 3 x 3 x 3 cube about a move's tail.
    bint is_volume, wrap_layers
    int32_t deep[MAX_MOVES]
    uint32_t ways[MAX_MOVES][MOST_WAYS]  # all the cells of one of these must be open
    uint32_t needs[MAX_MOVES]  # the one way and the head, if the moves are simple
    uint32_t heads  # of all the moves, or 0 if one leaves the cube
    uint8_t move_to[27]
    bint are_simple  # each stays in the cube, and has one way


cdef struct Links:
    Plane tails  # the cells that links leave; its origin is NULL if there are none
    int64_t count
    const int64_t* places  # of their tails, as flat indices, in order
    const int64_t* heads
    const double* costs


cdef struct Floats:
    # An array of either type, or none
    const float* narrow
    const double* wide


cdef struct Terrain:
    Plane open
    int64_t rows, cols
    int64_t layers, layer_rows  # a flat map is one layer
    const Moves* moves
    int most_edges  # from any one cell
    const double* lengths  # per move, or per row and move
    int64_t lengths_per_row
    Floats costs
    double share_here, share_there  # of a step's cost, by the cell left and the cell entered
    bint is_reversed
    bint is_plain  # it has no fences, heights, move costs or moves that slide
    Floats move_costs  # by cell and move, in place of the lengths
    Floats heights
    int pace
    double steepest
    Plane fences[3][3]  # by 1 + down and 1 + right, the cells that can't be left that way. An origin may be NULL.
    bint has_fences
    Links links
    double link_unit  # links are priced in these
    Plane avoided  # the walls that can't be broken, or NULL


cdef struct Cell:
    int32_t row, col


cdef struct Edge:
    int32_t row, col, move
    double cost


cdef class MoveTable:
    cdef Moves moves


cdef class LinkTable:
    cdef Links links
    cdef int most_from_one_cell
    cdef tuple owners


cdef class Graph:
    cdef Terrain terrain
    cdef list owners


cdef int list_edges(const Terrain* terrain, int64_t row, int64_t col, Edge* edges, bint onto_walls) noexcept nogil
cdef int list_moves(const Terrain* terrain, int64_t row, int64_t col, Edge* edges) noexcept nogil
cdef int list_links(const Terrain* terrain, int64_t place, Edge* edges) noexcept nogil
cdef int list_unseen_moves(const Terrain* terrain, Plane unseen, int64_t row, int64_t col, Edge* edges) noexcept nogil
cdef list in_stack(list cells, int64_t layer_rows)


cdef inline int parity(const Moves* moves, int64_t row, int64_t col) noexcept nogil:
    return row & moves.row_parity | col & moves.col_parity


cdef inline bint is_marked(Plane plane, int64_t row, int64_t col) noexcept nogil:
    """As `is_set`, for a plane that may be absent."""
    return plane.origin != NULL and is_set(plane, row, col)


cdef inline bint is_fenced(const Terrain* terrain, int64_t row, int64_t col, int down, int right) noexcept nogil:
    return is_marked(terrain.fences[1 + down][1 + right], row, col)


cdef inline bint are_given(Floats floats) noexcept nogil:
    return floats.wide != NULL or floats.narrow != NULL


cdef inline double float_at(Floats floats, int64_t at) noexcept nogil:
    return floats.wide[at] if floats.wide != NULL else floats.narrow[at]


cdef inline void prefetch_float(Floats floats, int64_t at) noexcept nogil:
    if floats.wide != NULL:
        prefetch(floats.wide + at)
    elif floats.narrow != NULL:
        prefetch(floats.narrow + at)


cdef inline bint is_compact_at(const Terrain* terrain, int64_t row, int64_t col) noexcept nogil:
    if terrain.moves.wrap_rows | terrain.moves.wrap_cols:
        if not (0 < row < terrain.rows - 1 and 0 < col < terrain.cols - 1):
            return False
    return terrain.is_plain and terrain.moves.compact and not is_marked(terrain.links.tails, row, col)


cdef inline int64_t wrapped(int64_t place, int64_t size) noexcept nogil:
    return place if 0 <= place < size else (place % size + size) % size


cdef inline int64_t layer_of(const Terrain* terrain, int64_t row) noexcept nogil:
    return <uint32_t>row // <uint32_t>terrain.layer_rows  # which is quicker in 32 bits


cdef inline double cell_cost(const Terrain* terrain, int64_t row, int64_t col) noexcept nogil:
    return float_at(terrain.costs, row * terrain.cols + col) if are_given(terrain.costs) else 1


cdef inline double step_cost(
    const Terrain* terrain, int64_t row, int move, double here, double there
) noexcept nogil:
    cdef double length = terrain.lengths[row * terrain.lengths_per_row + move]
    return length * (terrain.share_here * here + terrain.share_there * there)


cdef inline double slide_cost(double share_here, double ends, double crossed) noexcept nogil:
    """The mean cost of the four cells of a knight's move that slides, or of the three that it enters.

    `ends` is as for any step, and `crossed` is the sum of the two between.
    """
    return (2 * ends + crossed) * 0.25 if share_here == 0.5 else (ends + crossed) * (1.0 / 3)


cdef inline int neighbours(const Terrain* terrain, int64_t row, int64_t col, Edge* edges) noexcept nogil:
    """As `successors`, for a search that counts steps: the costs may be left out."""
    if not is_compact_at(terrain, row, col):
        return list_moves(terrain, row, col, edges)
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
