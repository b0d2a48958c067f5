# What each of 4 or 8 moves does to all the cells of a bitboard.

from libc.stdint cimport int64_t, uint32_t, uint64_t

from gridwave._kernels.core cimport Terrain


cdef struct Spill:
    uint64_t within
    uint64_t beyond[4]  # in the boards below, above, to the right and to the left


cdef struct Straight:  # some cells for each straight move
    uint64_t down, up, right, left


cdef inline uint64_t flood_four(uint64_t cells, Straight entries, int64_t rows, int64_t cols) noexcept nogil:
    """All the cells that moves toward the target reach, each move landing only on its `entries`.

    The target is so many rows and columns from the board's corner.
    """
    cdef uint64_t below, above, after, behind, before = 0
    cdef int _, vertical, sideways
    if <uint64_t>rows >= 8 and <uint64_t>cols >= 8:  # as for most boards, the same two moves lead on from every cell
        vertical, sideways = 8 if rows > 0 else 56, 1 if cols > 0 else 63
        below = (entries.down if rows > 0 else entries.up) & (~0ULL << 8 if rows > 0 else ~0ULL >> 8)
        after = (entries.right if cols > 0 else entries.left) & ~(FIRST_COL if cols > 0 else LAST_COL)
        while cells != before:
            for _ in range(4):  # a spare round costs less than a mispredicted end
                before = cells
                cells |= rotated(cells, vertical) & below | rotated(cells, sideways) & after
        return cells
    below, above = FIRST_ROWS[clamp(rows, 8)] << 8 & entries.down, ~FIRST_ROWS[clamp(rows + 1, 8)] >> 8 & entries.up
    after = rightward(FIRST_COLS[clamp(cols, 8)]) & entries.right
    behind = leftward(~FIRST_COLS[clamp(cols + 1, 8)]) & entries.left
    while cells != before:
        before = cells
        cells |= cells << 8 & below | cells >> 8 & above | cells << 1 & after | cells >> 1 & behind
    return cells


cdef inline void fence_off_seen(Bitboard* board, const Waiting* sides, uint64_t cells) noexcept nogil:
    """Fence these cells, which are about to be settled, from all but the unseen."""
    cdef uint64_t* fences = fences_of(board)
    fences[0] |= cells & ~(board.unseen >> 8 | sides[0].board.unseen << 56)
    fences[1] |= cells & ~(board.unseen << 8 | sides[1].board.unseen >> 56)
    fences[2] |= cells & ~(leftward(board.unseen) | sides[2].board.unseen << 7 & LAST_COL)
    fences[3] |= cells & ~(rightward(board.unseen) | sides[3].board.unseen >> 7 & FIRST_COL)


cdef inline void fence_off_others(Bitboard* board, uint64_t cell, int64_t down, int64_t right) noexcept nogil:
    """Leave a cell just this one way out."""
    cdef int move
    for move in range(4):
        fences_of(board)[move] |= 0 if DOWN[move] == down and RIGHT[move] == right else cell


cdef inline uint32_t fenced_ways(const Terrain* terrain, const Bitboard* board, uint64_t cell) noexcept nogil:
    """The moves that can't leave a cell, as a mask in the terrain's order."""
    cdef uint32_t block = 0
    cdef int move
    for move in range(4):
        block |= <uint32_t>(fences_of(board)[move] & cell != 0) << (4 + 3 * DOWN[move] + RIGHT[move])
    return terrain.moves.landing[0][block]


cdef inline void sort_eight_moves(int64_t rows, int64_t cols, uint64_t* toward, uint64_t* away) noexcept nogil:
    """For each move, the cells from which it leads a step toward the target, and a step away.

    The target is so many rows and columns from the board's corner. Turned by 45 degrees, with u = rows + cols and
    v = rows - cols, the steps to come are (|u| + |v|) / 2. A straight move changes both by 1, and a diagonal one by 2.
    """
    cdef uint64_t[4] u, v  # the cells where each is at least -1, 0, 1 and 2
    cdef int i
    for i in range(4):
        u[i] = FIRST_SUMS[clamp(rows + cols + 2 - i, 15)]
        v[i] = FIRST_DIFFERENCES[clamp(rows - cols + 9 - i, 15)]
    toward[0], away[0] = u[2] & v[2], ~(u[2] | v[2])
    toward[1], away[1] = ~(u[1] | v[1]), u[1] & v[1]
    toward[2], away[2] = u[2] & ~v[1], ~u[2] & v[1]
    toward[3], away[3] = ~u[1] & v[2], u[1] & ~v[2]
    toward[4], away[4] = u[3], ~u[2]
    toward[5], away[5] = v[3], ~v[2]
    toward[6], away[6] = ~v[0], v[1]
    toward[7], away[7] = ~u[0], u[1]


cdef inline void obey_corners(
    const Bitboard* board, const Waiting* sides, int sides_needed, uint64_t* legal
) noexcept nogil:
    """For each diagonal move, the cells from which the corner rule allows it."""
    cdef uint64_t one, other, here = open_cells(board)
    cdef uint64_t[4] beside = [  # the cells whose neighbour, by each straight move, is open
        here >> 8 | open_cells(sides[0].board) << 56,
        here << 8 | open_cells(sides[1].board) >> 56,
        leftward(here) | open_cells(sides[2].board) << 7 & LAST_COL,
        rightward(here) | open_cells(sides[3].board) >> 7 & FIRST_COL,
    ]
    cdef int i
    for i in range(4):
        one, other = beside[i >> 1], beside[2 + (i & 1)]
        legal[i] = one & other if sides_needed == 2 else one | other if sides_needed else ~0ULL


cdef inline uint64_t flood_eight(uint64_t cells, uint64_t unseen, const uint64_t* allowed) noexcept nogil:
    """All the unseen cells that can be reached from these, making each move only from its `allowed` cells."""
    cdef uint64_t down, up, before = 0
    while cells != before:
        before = cells
        down = cells & allowed[0] | rightward(cells & allowed[4]) | leftward(cells & allowed[5])
        up = cells & allowed[1] | rightward(cells & allowed[6]) | leftward(cells & allowed[7])
        cells |= (down << 8 | up >> 8 | rightward(cells & allowed[2]) | leftward(cells & allowed[3])) & unseen
    return cells


cdef inline Spill spill_eight(const uint64_t* leaving) noexcept nogil:
    """Where each move leads from the cells that are `leaving` by it, the four boards at the corners aside."""
    cdef uint64_t down = leaving[0] | rightward(leaving[4]) | leftward(leaving[5])
    cdef uint64_t up = leaving[1] | rightward(leaving[6]) | leftward(leaving[7])
    cdef Spill spill
    spill.within = down << 8 | up >> 8 | rightward(leaving[2]) | leftward(leaving[3])
    spill.beyond[0], spill.beyond[1] = down >> 56, up << 56
    spill.beyond[2] = (leaving[2] | leaving[4] << 8 | leaving[6] >> 8) >> 7 & FIRST_COL
    spill.beyond[3] = (leaving[3] | leaving[5] << 8 | leaving[7] >> 8) << 7 & LAST_COL
    return spill
