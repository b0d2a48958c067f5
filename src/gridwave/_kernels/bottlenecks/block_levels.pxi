# A bottleneck field by blocks, for 4 and 8 moves on a flat map (block_levels.h). No level is ever rounded, so it is
# the flood's field, in whatever order the blocks come.

cimport cython
cimport numpy as cnp
from libc.float cimport DBL_MAX
from libc.math cimport INFINITY
from libc.stdint cimport uint32_t

from gridwave._kernels.core cimport Graph


cdef extern from "bottlenecks/block_levels.h" nogil:
    enum:
        NO_DIAGONALS "GW_NO_DIAGONALS"

    ctypedef struct LevelBlock "gw_level_block":
        Lines values[2]
        Lines walls[2]
        int corners

    void settle_levels "gw_settle_levels"(bint vectors, LevelBlock* block) noexcept


@cython.final
cdef class BlockLevels(BlockField):
    """Fills `field` with the levels of `sign` times `values`. `seeds` holds (row, col, level)."""

    cdef LevelBlock* block

    def __init__(
        self, Schedule schedule, Graph graph, cnp.ndarray values, double sign, cnp.ndarray seeds, cnp.ndarray field
    ):
        BlockField.__init__(self, schedule, graph, seeds, DBL_MAX, field, None, sizeof(LevelBlock))
        self.block = <LevelBlock*>self.distance
        self.owners += (values,)
        # A block loads the values as if they were the costs of entering its cells.
        self.terrain.costs, self.terrain.share_there = floats_of(values), sign

    cdef void settle(self, Window window) noexcept nogil:
        cdef bint has_walls = self.load(window, self.block.walls, self.block.values)
        if self.terrain.moves.count == 4:
            self.block.corners = NO_DIAGONALS
        elif has_walls and self.terrain.moves.sides_needed:
            self.block.corners = self.terrain.moves.sides_needed
            self.load_walls(window)
        else:
            self.block.corners = 0
        settle_levels(self.vectors, self.block)

    cdef void load_walls(self, Window window) noexcept nogil:
        """The values can't tell them, since an open cell's may be inf."""
        cdef uint32_t are_open
        cdef int i, j
        for i in range(SIDE):
            are_open = line_bits(self.terrain.open, window, i)
            for j in range(SIDE):
                line_of(self.block.walls[0], i)[j] = -INFINITY if are_open >> j & 1 else INFINITY
