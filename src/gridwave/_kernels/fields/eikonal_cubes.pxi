# The field of travel in any direction through a volume: cubes whose cells also take offers from between the cells
# behind them (eikonal_cubes.h). The graph has 26 moves, by length, and no links.

cimport cython


cdef extern from "fields/eikonal_cubes.h" nogil:
    void offer_between_cells "gw_offer_between_cells"(bint vectors, CubeBlock* block, bint has_walls) noexcept


@cython.final
cdef class EikonalCubes(CubeCosts):
    cdef void choose_offers(self, bint has_walls) noexcept nogil:
        self.block.rule = self.rule_for(has_walls)
        offer_between_cells(self.vectors, self.block, has_walls)
