# The edges of a cell in a volume. The corner rule is a test on the 27 bits of the cube around it.

cimport numpy as cnp
from libc.math cimport INFINITY
from libc.stdint cimport int64_t, uint32_t
from libc.stdlib cimport llabs


cdef void fill_ways(Moves* moves) noexcept:
    cdef int[3] strides
    cdef int move, way, first, second
    cdef uint32_t box, head
    cdef bint some_jump = False
    for move in range(moves.count):
        if max(llabs(moves.deep[move]), llabs(moves.down[0][move]), llabs(moves.right[0][move])) > 1:
            some_jump = True  # and its ways stay empty
            continue
        strides[0], strides[1], strides[2] = 9 * moves.deep[move], 3 * moves.down[0][move], moves.right[0][move]
        box, head = 0, 1 << (13 + strides[0] + strides[1] + strides[2])
        for way in range(MOST_WAYS if moves.sides_needed else 0):
            first, second = strides[way // 2], strides[(way // 2 + 1 + way % 2) % 3]
            moves.ways[move][way] = (1 << (13 + first) | 1 << (13 + first + second)) & ~(head | 1 << 13)
            box |= moves.ways[move][way]
        for way in range(MOST_WAYS if moves.sides_needed == 2 else 0):
            moves.ways[move][way] = box
        moves.needs[move] = box | head
        moves.move_to[lowest_bit(head)] = move
        moves.heads |= head
    moves.heads *= not some_jump
    moves.are_simple = not some_jump and moves.sides_needed != 1


cdef list in_stack(list cells, int64_t layer_rows):
    """Cells as (row, col) in the stack."""
    if not cells or len(cells[0]) == 2:
        return cells
    cdef int64_t i
    stacked = []
    for i, (layer, row, col) in enumerate(cells):
        heed_signals(i)
        stacked.append((layer * layer_rows + row, col))
    return stacked


def out_of_stack(cells, int64_t layer_rows):
    """An array of cells in the stack, as (layer, row, col)."""
    cells = in_c_order(cells, cnp.NPY_INT64)
    cdef cnp.npy_intp[2] shape = [length_of(cells), 3]
    result = cnp.PyArray_EMPTY(2, shape, cnp.NPY_INT64, 0)
    cdef const int64_t* cell = <int64_t*>data_of(cells)
    cdef int64_t* out = <int64_t*>data_of(result)
    cdef int64_t _
    for _ in range(shape[0]):
        out[0], out[1], out[2] = cell[0] // layer_rows, cell[0] % layer_rows, cell[1]
        out, cell = out + 3, cell + 2
    return result


cdef inline bint shift(const Terrain* terrain, int64_t* place, int deep, int down, int right) noexcept nogil:
    """Move a (layer, row, col), and say whether it stays in the volume."""
    cdef const Moves* moves = terrain.moves
    place[0] = wrapped(place[0] + deep, terrain.layers) if moves.wrap_layers else place[0] + deep
    place[1] = wrapped(place[1] + down, terrain.layer_rows) if moves.wrap_rows else place[1] + down
    place[2] = wrapped(place[2] + right, terrain.cols) if moves.wrap_cols else place[2] + right
    return 0 <= place[0] < terrain.layers and 0 <= place[1] < terrain.layer_rows and 0 <= place[2] < terrain.cols


cdef inline bint is_by_a_seam(const Terrain* terrain, int64_t layer, int64_t row, int64_t col) noexcept nogil:
    return (
        terrain.moves.wrap_layers and not 0 < layer < terrain.layers - 1
        or terrain.moves.wrap_rows and not 0 < row < terrain.layer_rows - 1
        or terrain.moves.wrap_cols and not 0 < col < terrain.cols - 1
    )


cdef inline uint32_t cube_around(
    const Terrain* terrain, Plane plane, int64_t layer, int64_t row, int64_t col
) noexcept nogil:
    """The set cells among the 27 about one that isn't by a seam. `row` is within its layer."""
    cdef int64_t middle = layer * terrain.layer_rows + row
    cdef uint32_t cube = around(plane, middle, col) << 9
    if layer > 0:
        cube |= around(plane, middle - terrain.layer_rows, col)
    if layer < terrain.layers - 1:
        cube |= around(plane, middle + terrain.layer_rows, col) << 18
    # In the stack, a layer's first and last rows lie against those of other layers.
    return cube & ~(0o007007007 * (row == 0) | 0o700700700 * (row == terrain.layer_rows - 1))


cdef uint32_t cube_across_seams(const Terrain* terrain, int64_t layer, int64_t row, int64_t col) noexcept nogil:
    cdef int64_t[3] place
    cdef uint32_t cube = 0
    cdef int bit
    for bit in range(27):
        place[0], place[1], place[2] = layer, row, col
        if shift(terrain, place, bit // 9 - 1, bit // 3 % 3 - 1, bit % 3 - 1):
            cube |= is_set(terrain.open, place[0] * terrain.layer_rows + place[1], place[2]) << bit
    return cube


cdef inline bint has_a_way(const uint32_t* ways, uint32_t cube) noexcept nogil:
    cdef int way
    for way in range(MOST_WAYS):
        if cube & ways[way] == ways[way]:
            return True
    return False


cdef int list_volume_moves(
    const Terrain* terrain, int64_t row, int64_t col, Edge* edges, bint onto_walls
) noexcept nogil:
    """List the moves that stay in the volume and obey the corner rule, without their costs."""
    cdef const Moves* moves = terrain.moves
    cdef int64_t layer = layer_of(terrain, row), layer_row = row - layer * terrain.layer_rows, to_row
    cdef bint by_a_seam = is_by_a_seam(terrain, layer, layer_row, col)
    cdef int64_t[3] place
    cdef int move, count = 0
    cdef uint32_t cube
    if by_a_seam:
        cube = cube_across_seams(terrain, layer, layer_row, col)
    else:
        cube = cube_around(terrain, terrain.open, layer, layer_row, col)
    if moves.are_simple and not (by_a_seam or onto_walls):
        for move in range(moves.count):
            edges[count].row = row + moves.deep[move] * terrain.layer_rows + moves.down[0][move]
            edges[count].col, edges[count].move = col + moves.right[0][move], move
            count += cube & moves.needs[move] == moves.needs[move]
        return count
    for move in range(moves.count):
        place[0], place[1], place[2] = layer, layer_row, col
        if shift(terrain, place, moves.deep[move], moves.down[0][move], moves.right[0][move]):
            to_row = place[0] * terrain.layer_rows + place[1]
            if may_enter(terrain, to_row, place[2], onto_walls) and has_a_way(moves.ways[move], cube):
                edges[count].row, edges[count].col, edges[count].move = to_row, place[2], move
                count += 1
    return count


cdef int list_unseen_moves(const Terrain* terrain, Plane unseen, int64_t row, int64_t col, Edge* edges) noexcept nogil:
    """As `neighbours`, in any order, and it may leave out cells that aren't `unseen`. Those are most of 26."""
    cdef const Moves* moves = terrain.moves
    cdef int64_t layer = layer_of(terrain, row), layer_row = row - layer * terrain.layer_rows
    if not (moves.heads and terrain.is_plain) or is_by_a_seam(terrain, layer, layer_row, col):
        return list_moves(terrain, row, col, edges)
    if is_marked(terrain.links.tails, row, col):
        return list_moves(terrain, row, col, edges)
    cdef uint32_t heads = moves.heads & cube_around(terrain, unseen, layer, layer_row, col)
    cdef uint32_t cube = cube_around(terrain, terrain.open, layer, layer_row, col) if heads else 0
    cdef int move, count = 0
    while heads:
        move = moves.move_to[lowest_bit(heads)]
        heads &= heads - 1
        edges[count].row = row + moves.deep[move] * terrain.layer_rows + moves.down[0][move]
        edges[count].col = col + moves.right[0][move]
        count += has_a_way(moves.ways[move], cube)
    return count


cdef int list_volume_edges(
    const Terrain* terrain, int64_t row, int64_t col, Edge* edges, bint onto_walls
) noexcept nogil:
    """The same with their costs, less those that move costs forbid."""
    cdef double there, length, here = terrain.share_here * cost_if_broken(terrain, row, col)
    cdef int i, count = 0
    cdef Stride stride
    cdef Edge edge
    for i in range(list_volume_moves(terrain, row, col, edges, onto_walls)):
        edge = edges[i]
        length = terrain.lengths[edge.move]
        if are_given(terrain.move_costs):
            stride = Stride(row, col, edge.row, edge.col, 0, 0, edge.move)
            if terrain.is_reversed:
                stride = Stride(edge.row, edge.col, row, col, 0, 0, terrain.moves.undo[0][edge.move])
            length = price(terrain, &stride, length)
        there = cost_if_broken(terrain, edge.row, edge.col) if onto_walls else cell_cost(terrain, edge.row, edge.col)
        edges[count] = Edge(edge.row, edge.col, edge.move, length * (here + terrain.share_there * there))
        count += length < INFINITY
    return count
