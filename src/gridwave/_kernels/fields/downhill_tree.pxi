# Marks every cell with the parent that downhill.pxi chooses, a run of a row at a time.
#
# Within a run that keeps to one side of the source, the moves rank alike for every cell where all else is equal.
# So they are tried in that order, the least wanted first, each on the whole run. Other cells are marked one by one.

cimport cython
cimport numpy as cnp
from libc.math cimport INFINITY
from libc.stdint cimport int32_t, int64_t, uint8_t
from libc.string cimport memset

from gridwave._kernels.core cimport (
    FIRST_MOVE, Kernel, Moves, Terrain, around, cell_cost, data_of, parity, vectors_enabled,
)


cdef extern from "fields/downhill.h" nogil:
    enum: RUN "GW_RUN"

    ctypedef struct RowRun "gw_run":
        int64_t count
        uint8_t legal[RUN]
        double costs[3][RUN + 2]
        double distances[3][RUN + 2]
        double least[RUN]
        double dearest[RUN]
        double wide_marks[RUN]

    ctypedef struct FourSteps "gw_four_steps":
        int64_t gaps[4]
        int32_t bits[4]
        int32_t marks[4]

    void gw_run_try_steps(
        bint vectors, const RowRun* run, const int32_t* here, FourSteps steps, uint8_t* marks, bint are_all
    ) noexcept
    void gw_run_try_cost(
        bint vectors, RowRun* run, const double* here, const double* there, const double* costs_there, int move,
        int mark, double length, double share_here, double share_there,
    ) noexcept


@cython.final
cdef class DownhillTree(Kernel):
    """Fills `parents` (zeroed bytes) with every cell's mark."""

    cdef Downhill downhill
    cdef cnp.ndarray owner
    cdef uint8_t* parents
    cdef int64_t row, col
    cdef bint vectors, turns_corners
    cdef RowRun cells

    def __init__(self, Downhill downhill, cnp.ndarray parents):
        cdef const Moves* moves = downhill.hill.opposite.moves
        self.downhill = downhill
        self.owner = parents
        self.parents = <uint8_t*>data_of(parents)
        self.vectors = vectors_enabled()
        for move in range(moves.count if downhill.hill.is_plain and moves.sides_needed else 0):
            self.turns_corners |= moves.down[0][move] != 0 and moves.right[0][move] != 0
        memset(self.cells.legal, 255, RUN)  # a wall is unreached, so it is never nearer

    cdef int run(self, int64_t until) except -1 nogil:
        cdef Hill* hill = &self.downhill.hill
        cdef int64_t rows = hill.opposite.rows, cols = hill.opposite.cols, count
        while self.row < rows:
            if self.explored >= until:
                return False
            if hill.is_plain and 0 < self.row < rows - 1 and 0 < self.col < cols - 1 and self.col != hill.col:
                count = min(<int64_t>RUN, (hill.col if self.col < hill.col else cols - 1) - self.col)
                self.mark_run(hill, count)
            else:
                count = 1
                self.parents[self.row * cols + self.col] = mark_down(hill, self.row, self.col)
            self.explored += count
            self.col += count
            if self.col == cols:
                self.row, self.col = self.row + 1, 0
        return True

    cdef void mark_run(self, const Hill* hill, int64_t count) noexcept nogil:
        cdef const Terrain* terrain = hill.opposite
        cdef const Moves* moves = terrain.moves
        cdef int line = parity(moves, self.row, 0)
        cdef int64_t i, row = self.row, col = self.col
        self.cells.count = count
        for i in range(count if self.turns_corners else 0):
            self.cells.legal[i] = moves.legal[line][around(terrain.open, row, col + i)]
        if hill.has_even_steps:
            self.mark_steps(hill, line, moves.count <= 4 and not self.turns_corners)
        else:
            self.mark_costs(hill, line, terrain.lengths + row * terrain.lengths_per_row)

    cdef void mark_steps(self, const Hill* hill, int line, bint are_all) noexcept nogil:
        cdef const Moves* moves = hill.opposite.moves
        cdef int64_t cols = hill.opposite.cols
        cdef const int32_t* here = <const int32_t*>address_of(&hill.field, self.row, self.col)
        cdef const uint8_t* ranked = ranked_moves(hill, line, self.row, self.col)
        cdef FourSteps steps
        cdef int first, i, move
        for first in range(0, moves.count, 4):
            memset(&steps, 0, sizeof(steps))
            for i in range(min(4, moves.count - first)):
                move = ranked[first + i]
                steps.gaps[i] = moves.down[line][move] * cols + moves.right[line][move]
                steps.bits[i], steps.marks[i] = 1 << move, FIRST_MOVE + moves.undo[line][move]
            gw_run_try_steps(self.vectors, &self.cells, here, steps, self.parents + self.row * cols + self.col, are_all)

    cdef void mark_costs(self, const Hill* hill, int line, const double* lengths) noexcept nogil:
        cdef Terrain terrain = hill.opposite[0]  # copies, which no write below can change
        cdef Distances field = hill.field
        cdef const Moves* moves = terrain.moves
        cdef RowRun* run = &self.cells
        cdef int64_t i, count = run.count, row = self.row, col = self.col
        cdef uint8_t* parents = self.parents + row * terrain.cols + col
        cdef const double* distances[3]
        cdef int move, down, right
        for down in range(3):
            for i in range(count + 2):
                run.costs[down][i] = cell_cost(&terrain, row + down - 1, col + i - 1)
            if field.are_floats:
                distances[down] = <const double*>address_of(&field, row + down - 1, col - 1)
            else:
                distances[down] = run.distances[down]
                for i in range(count + 2):
                    run.distances[down][i] = distance_at(&field, row + down - 1, col + i - 1)
        for i in range(count):
            run.least[i], run.dearest[i], run.wide_marks[i] = INFINITY, 0, 0
        for i in range(moves.count):
            move = ranked_moves(hill, line, row, col)[i]
            down, right = 1 + moves.down[line][move], 1 + moves.right[line][move]
            gw_run_try_cost(
                self.vectors, run, distances[1] + 1, distances[down] + right, run.costs[down] + right, move,
                FIRST_MOVE + moves.undo[line][move], lengths[move], terrain.share_here, terrain.share_there,
            )
        for i in range(count):
            parents[i] = <int32_t>run.wide_marks[i]
