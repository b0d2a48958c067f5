# The block field for 4 and 8 moves over cell costs, which prices each step as it sweeps (block_costs.h).

cimport cython
cimport numpy as cnp

from gridwave._kernels.core cimport Graph


cdef extern from "fields/block_costs.h" nogil:
    enum:
        STRAIGHT_ONLY "GW_STRAIGHT_ONLY"

    ctypedef struct CostBlock "gw_cost_block":
        Lines leaving[2]
        Lines entering[2]
        double straight[2]
        double diagonal
        int corners

    void settle_costs "gw_settle_costs"(bint vectors, CostBlock* block) noexcept


@cython.final
cdef class BlockCosts(BlockField):
    """`lengths` are those of a move down, across and diagonally."""

    cdef CostBlock* block

    def __init__(
        self, Schedule schedule, Graph graph, cnp.ndarray seeds, double limit, cnp.ndarray field, goal, lengths
    ):
        BlockField.__init__(self, schedule, graph, seeds, limit, field, goal, sizeof(CostBlock))
        self.block = <CostBlock*>self.distance
        self.block.straight[0], self.block.straight[1], self.block.diagonal = lengths

    cdef void settle(self, Window window) noexcept nogil:
        cdef bint has_walls = self.load(window, self.block.leaving, self.block.entering)
        self.block.corners = self.terrain.moves.sides_needed if has_walls else 0
        if self.terrain.moves.count == 4:
            self.block.corners = STRAIGHT_ONLY
        settle_costs(self.vectors, self.block)
