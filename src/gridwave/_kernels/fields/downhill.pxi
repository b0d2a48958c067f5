# Routes that need no tree, in a field with one source, no links, and no step that adds nothing.
#
# A cell's parent is its nearer neighbour with the least step cost plus distance. Of equals it is the nearest; then
# the one fewest rows and columns from the source, which keeps a route from zigzagging where diagonals cost 1; then the
# last move.

cimport cython
cimport numpy as cnp
from libc.math cimport INFINITY
from libc.stdint cimport int16_t, int32_t, int64_t, int8_t, uint32_t, uint8_t
from libc.stdlib cimport llabs

from gridwave._kernels.core cimport (
    Edge, FIRST_MOVE, Graph, MAX_MOVES, Moves, ROOT, Terrain, UNSEEN, are_given, around, data_of, heed_signals,
    in_stack, layer_of, length_of, parity, prefetch, successors, trail_of, walk_back,
)


cdef enum:
    CELLS_AHEAD = 8  # in a list of scattered cells, how early one's distances are fetched


cdef double[2] UNLESS_NEARER = [INFINITY, 0]


cdef struct Distances:
    # A field of float64, or of any signed integer
    const char* values
    int64_t cols
    int size
    bint are_floats


cdef Distances distances_of(cnp.ndarray field, int64_t cols) noexcept:
    return Distances(<char*>data_of(field), cols, cnp.PyArray_ITEMSIZE(field), cnp.PyArray_ISFLOAT(field))


cdef inline const char* address_of(const Distances* field, int64_t row, int64_t col) noexcept nogil:
    return field.values + (row * field.cols + col) * field.size


cdef inline double distance_at(const Distances* field, int64_t row, int64_t col) noexcept nogil:
    """inf where unreached."""
    cdef const char* value = address_of(field, row, col)
    cdef int64_t whole
    if field.are_floats:
        return (<const double*>value)[0]
    if field.size == 4:
        whole = (<const int32_t*>value)[0]
    elif field.size == 2:
        whole = (<const int16_t*>value)[0]
    else:
        whole = (<const int64_t*>value)[0] if field.size == 8 else (<const int8_t*>value)[0]
    return <double>whole if whole >= 0 else <double>INFINITY


cdef struct Hill:
    const Terrain* opposite  # its edges lead from a cell to those that it may have been reached from
    Distances field
    int64_t layer, row, col  # of the source, with its row counted within its layer
    bint is_plain  # a flat map with moves to neighbours only, and no link, fence or wrapped edge
    bint has_even_steps  # on a plain map, so any nearer neighbour is as good as another; and the field is of int32
    uint8_t ranked[2][3][3][8]  # on a plain map, see `ranked_moves`


cdef inline int64_t gap(int64_t a, int64_t b, int64_t size, bint wraps) noexcept nogil:
    cdef int64_t direct = llabs(a - b)
    return min(direct, size - direct) if wraps else direct


cdef inline int64_t lines_from_source(const Hill* hill, int64_t row, int64_t col) noexcept nogil:
    cdef const Terrain* terrain = hill.opposite
    cdef int64_t layer, lines = gap(col, hill.col, terrain.cols, terrain.moves.wrap_cols)
    if terrain.moves.is_volume:
        layer = layer_of(terrain, row)
        row -= layer * terrain.layer_rows
        lines += gap(layer, hill.layer, terrain.layers, terrain.moves.wrap_layers)
    return lines + gap(row, hill.row, terrain.layer_rows, terrain.moves.wrap_rows)


cdef inline const uint8_t* ranked_moves(const Hill* hill, int line, int64_t row, int64_t col) noexcept nogil:
    """The moves, from the least wanted to the most where all else is equal. It depends on which way the source lies."""
    return hill.ranked[line][1 + (row > hill.row) - (row < hill.row)][1 + (col > hill.col) - (col < hill.col)]


cdef void rank_moves(Hill* hill, int line, int64_t row, int64_t col) noexcept nogil:
    cdef const Moves* moves = hill.opposite.moves
    cdef uint8_t* ranked = <uint8_t*>ranked_moves(hill, line, row, col)
    cdef int lines, move
    for lines in range(4, -1, -1):
        for move in range(moves.count):
            if lines_from_source(hill, row + moves.down[line][move], col + moves.right[line][move]) == lines:
                ranked[0] = move
                ranked += 1


cdef inline void step_evenly(const Hill* hill, int64_t* cell) noexcept nogil:
    """Move a cell that isn't on the map's edge to its parent, with no branch."""
    cdef const Moves* moves = hill.opposite.moves
    cdef int64_t i, move, down, right, takes, row = cell[0], col = cell[1], to_row = row, to_col = col
    cdef int line = parity(moves, row, col)
    cdef const uint8_t* ranked = ranked_moves(hill, line, row, col)
    cdef const int32_t* here = <const int32_t*>address_of(&hill.field, row, col)
    cdef uint32_t distance = max(here[0], 0), legal = moves.legal[line][around(hill.opposite.open, row, col)]
    for i in range(moves.count):
        move = ranked[i]
        down, right = moves.down[line][move], moves.right[line][move]
        takes = -<int64_t>((<uint32_t>here[down * hill.field.cols + right] < distance) & legal >> move)
        to_row ^= (to_row ^ (row + down)) & takes
        to_col ^= (to_col ^ (col + right)) & takes
    cell[0], cell[1] = to_row, to_col


cdef inline const Edge* edge_down(const Hill* hill, int64_t row, int64_t col, Edge* edges) noexcept nogil:
    """The edge to a cell's parent, among the `edges` that it lists; or NULL."""
    cdef double there, total, least = INFINITY, here = distance_at(&hill.field, row, col)
    cdef int[MAX_MOVES] ties
    cdef int i, count = 0
    cdef int64_t lines, fewest
    cdef Edge* best
    cdef Edge* other
    if here == INFINITY:
        return NULL
    for i in range(successors(hill.opposite, row, col, edges)):  # with no branch, since none could be foreseen
        there = distance_at(&hill.field, edges[i].row, edges[i].col)
        total = there + edges[i].cost + UNLESS_NEARER[there < here]
        count *= total >= least
        least = min(least, total)
        ties[count] = i
        count += total == least
    if least == INFINITY:
        return NULL
    best = edges + ties[0]
    fewest = lines_from_source(hill, best.row, best.col)
    for i in range(1, count):
        other = edges + ties[i]
        lines = lines_from_source(hill, other.row, other.col)
        if other.cost > best.cost or other.cost == best.cost and lines <= fewest:  # the dearer step ends nearer
            best, fewest = other, lines
    return best


cdef int mark_down(void* hill, int64_t row, int64_t col) noexcept nogil:
    """A cell's mark, as in core/trail.pxd."""
    cdef Edge[MAX_MOVES] edges
    cdef const Edge* edge = edge_down(<Hill*>hill, row, col, edges)
    cdef const Terrain* terrain = (<Hill*>hill).opposite
    if edge == NULL:
        return UNSEEN if distance_at(&(<Hill*>hill).field, row, col) == INFINITY else ROOT
    return FIRST_MOVE + terrain.moves.undo[parity(terrain.moves, row, col)][edge.move]


@cython.final
cdef class Downhill:
    """The routes of a field that was filled on `graph`."""

    cdef Graph graph
    cdef tuple owners
    cdef Hill hill

    def __init__(self, Graph graph, Graph opposite, cnp.ndarray field, tuple source):
        self.graph = graph
        self.owners = opposite, field
        self.hill.opposite = &opposite.terrain
        self.hill.field = distances_of(field, graph.terrain.cols)
        self.hill.layer, self.hill.row, self.hill.col = source if len(source) == 3 else (0, *source)
        cdef const Terrain* terrain = &opposite.terrain
        cdef const Moves* moves = terrain.moves
        cdef int i
        if terrain.is_plain and moves.compact and not (
            moves.is_volume or moves.wrap_rows or moves.wrap_cols or moves.col_parity
        ):
            self.hill.is_plain = True
            for i in range(18):
                rank_moves(&self.hill, i // 9, self.hill.row + i // 3 % 3 - 1, self.hill.col + i % 3 - 1)
            self.hill.has_even_steps = self.hill.field.size == 4 and not (
                self.hill.field.are_floats or are_given(terrain.costs) or terrain.lengths_per_row
            )
            for i in range(moves.count):
                self.hill.has_even_steps &= terrain.lengths[i] == terrain.lengths[0]

    def climb(self, cell, bint outward):
        """The cells from a reached cell to the source, or if `outward`, from the source to that cell."""
        ((row, col),) = in_stack([cell], self.graph.terrain.layer_rows)
        return walk_back(trail_of(&self.graph.terrain, mark_down, &self.hill, None), row, col, outward)

    def step_cells(self, cnp.ndarray cells):
        """Move each cell of a C-ordered int64 array to its parent, if it has one."""
        cdef const Hill* hill = &self.hill
        cdef int64_t* cell = <int64_t*>data_of(cells)
        cdef int64_t i, row, col, count = length_of(cells)
        cdef Edge[MAX_MOVES] edges
        cdef const Edge* edge
        with nogil:
            for i in range(count):
                heed_signals(i)
                if i + CELLS_AHEAD < count:
                    row, col = cell[2 * CELLS_AHEAD], cell[2 * CELLS_AHEAD + 1]
                    prefetch(address_of(&hill.field, max(row - 1, 0), col))
                    prefetch(address_of(&hill.field, row, col))
                    prefetch(address_of(&hill.field, min(row + 1, hill.opposite.rows - 1), col))
                if hill.has_even_steps and 0 < cell[0] < hill.opposite.rows - 1 and 0 < cell[1] < hill.field.cols - 1:
                    step_evenly(hill, cell)
                else:
                    edge = edge_down(hill, cell[0], cell[1], edges)
                    if edge != NULL:
                        cell[0], cell[1] = edge.row, edge.col
                cell += 2
