# The block fields for travel in any direction on a flat map. wedges.h says what a cell is offered.
#
# The octile offers are among those, with the same sums, so no distance is above the octile one. The least gains are
# ignored, so the order of the blocks may change the last few digits.

cimport cython
cimport numpy as cnp
from libc.stdlib cimport free

from gridwave._kernels.core cimport Graph, allocate, are_given


cdef extern from "fields/eikonal_costs.h" nogil:
    enum:
        ALL_OPEN "GW_ALL_OPEN"

    ctypedef struct EikonalBlock "gw_eikonal_block":
        Lines leaving[2]
        Lines entering[2]
        double straight[2]
        double diagonal
        int corners

    void settle_eikonal "gw_settle_eikonal"(bint vectors, EikonalBlock* block) noexcept


cdef extern from "fields/eikonal_tables.h" nogil:
    enum:
        LEVEL_GROUND "GW_LEVEL"

    ctypedef struct PointBlock "gw_point_block":
        TableBlock* moves

    void settle_points "gw_settle_points"(bint vectors, PointBlock* points, int pace) noexcept


@cython.final
cdef class EikonalCosts(BlockField):
    """For level ground whose cells are rectangles. `lengths` are those of a move down, across and diagonally."""

    cdef EikonalBlock* block

    def __init__(
        self, Schedule schedule, Graph graph, cnp.ndarray seeds, double limit, cnp.ndarray field, goal, lengths
    ):
        BlockField.__init__(self, schedule, graph, seeds, limit, field, goal, sizeof(EikonalBlock))
        self.block = <EikonalBlock*>self.distance
        self.block.straight[0], self.block.straight[1], self.block.diagonal = lengths

    cdef void settle(self, Window window) noexcept nogil:
        cdef bint has_walls = self.load(window, self.block.leaving, self.block.entering)
        self.block.corners = self.terrain.moves.sides_needed if has_walls else ALL_OPEN
        settle_eikonal(self.vectors, self.block)


@cython.final
cdef class EikonalTables(BlockTables):
    """For heights under a named pace, sheared cells, and lengths that vary by row."""

    cdef char* point_room
    cdef PointBlock* points

    def __init__(self, Schedule schedule, Graph graph, cnp.ndarray seeds, double limit, cnp.ndarray field, goal):
        BlockTables.__init__(self, schedule, graph, seeds, limit, field, goal, None)
        self.point_room = <char*>allocate(sizeof(PointBlock) + 64, True)
        self.points = <PointBlock*>(self.point_room + (-<size_t>self.point_room & 63))
        self.points.moves = self.block

    def __dealloc__(self):
        free(self.point_room)

    cdef void settle(self, Window window) noexcept nogil:
        self.price(window)
        settle_points(self.vectors, self.points, self.terrain.pace if are_given(self.terrain.heights) else LEVEL_GROUND)
