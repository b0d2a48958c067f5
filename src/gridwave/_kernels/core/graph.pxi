# Builds the structs of graph.pxd, and keeps alive the arrays that they point into.

cimport numpy as cnp


MOST_MOVES = MAX_MOVES


cdef class MoveTable:
    def __init__(self, even, odd, stagger, wrap, int sides_needed):
        cdef Moves* moves = &self.moves
        cdef int line, move, down, right
        moves.count, moves.sides_needed = len(even), sides_needed
        moves.row_parity, moves.col_parity = stagger
        moves.wrap_rows, moves.wrap_cols = wrap
        moves.compact = moves.count <= 8
        for line, offsets in enumerate((even, odd)):
            for move, (down, right) in enumerate(offsets):
                moves.down[line][move], moves.right[line][move] = down, right
                moves.compact &= -1 <= down <= 1 and -1 <= right <= 1
        if moves.compact:
            fill_masks(moves)


cdef void fill_masks(Moves* moves) noexcept:
    cdef int line, move, block, down, right, sides
    for line in range(2):
        for move in range(moves.count):
            down, right = moves.down[line][move], moves.right[line][move]
            for block in range(512):
                if block >> (4 + 3 * down + right) & 1:
                    moves.landing[line][block] |= 1 << move
                    sides = (block >> (4 + 3 * down) & 1) + (block >> (4 + right) & 1)
                    if down == 0 or right == 0 or sides >= moves.sides_needed:
                        moves.legal[line][block] |= 1 << move


cdef class Graph:
    def __init__(
        self, cnp.ndarray words, shape, MoveTable table, cnp.ndarray lengths, cnp.ndarray cost,
        double share_here,
    ):
        cdef Terrain* terrain = &self.terrain
        self.owners = words, table, lengths, cost
        terrain.open = plane_of(words)
        terrain.rows, terrain.cols = shape
        terrain.moves = &table.moves
        terrain.most_edges = table.moves.count
        terrain.lengths = <double*>data_of(lengths)
        terrain.lengths_per_row = table.moves.count if cnp.PyArray_DIM(lengths, 0) > 1 else 0
        terrain.share_here, terrain.share_there = share_here, 1 - share_here
        if cost is not None and cnp.PyArray_ITEMSIZE(cost) == 4:
            terrain.cost32 = <float*>data_of(cost)
        elif cost is not None:
            terrain.cost64 = <double*>data_of(cost)
