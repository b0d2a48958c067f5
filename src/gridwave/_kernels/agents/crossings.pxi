# Two travellers collide if they share a cell, swap cells, or pass through one point on different diagonals.
#
# That point is numbered by the least corner of its square or cube, and by the axes that the diagonals change.

from libc.stdint cimport int64_t
from libc.stdlib cimport llabs

from gridwave._kernels.core cimport Cell, Moves, Terrain, layer_of


cdef int64_t crossing_of(const Terrain* terrain, Cell tail, Cell head) noexcept nogil:
    """A number for the middle of the square or cube that a step crosses, the same for all its diagonals. Else -1.

    It goes by the two cells alone, so a link between diagonal neighbours crosses too. Hexes have no diagonals.
    """
    cdef const Moves* moves = terrain.moves
    cdef int64_t tail_layer = layer_of(terrain, tail.row), head_layer = layer_of(terrain, head.row)
    cdef int64_t[3] tails = [tail_layer, tail.row - tail_layer * terrain.layer_rows, tail.col]
    cdef int64_t[3] heads = [head_layer, head.row - head_layer * terrain.layer_rows, head.col]
    cdef int64_t[3] sides = [terrain.layers, terrain.layer_rows, terrain.cols]
    cdef bint[3] wraps = [moves.wrap_layers, moves.wrap_rows, moves.wrap_cols]
    cdef int64_t gap, corner = 0
    cdef int axis, axes = 0
    for axis in range(3):
        gap = llabs(tails[axis] - heads[axis])
        if gap > 1 and not (wraps[axis] and gap == sides[axis] - 1):
            return -1
        corner = corner * sides[axis] + (max(tails[axis], heads[axis]) if gap > 1 else min(tails[axis], heads[axis]))
        axes |= (gap > 0) << axis
    return 8 * corner + axes if axes & (axes - 1) and not (moves.row_parity or moves.col_parity) else -1
