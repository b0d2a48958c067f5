# Every way of leaving a cell, and its price. `successors` has a quicker way for the plainest maps, and else asks here.

from libc.stdint cimport int64_t


cdef int list_edges(const Terrain* terrain, int64_t row, int64_t col, Edge* edges, bint onto_walls) noexcept nogil:
    """As `successors`. With `onto_walls` it also lists the moves that a rule might allow by breaking a wall."""
    cdef const Moves* moves = terrain.moves
    cdef int move, count = 0, line = parity(moves, row, col)
    cdef int64_t down, right, to_row, to_col
    cdef double there, here = cost_if_broken(terrain, row, col)
    for move in range(moves.count):
        down, right = moves.down[line][move], moves.right[line][move]
        to_row = wrapped(row + down, terrain.rows) if moves.wrap_rows else row + down
        to_col = wrapped(col + right, terrain.cols) if moves.wrap_cols else col + right
        if not (0 <= to_row < terrain.rows and 0 <= to_col < terrain.cols):
            continue
        if not (onto_walls or is_set(terrain.open, to_row, to_col)):
            continue
        if moves.sides_needed and down * down == 1 and right * right == 1:
            if is_set(terrain.open, row, to_col) + is_set(terrain.open, to_row, col) < moves.sides_needed:
                continue
        there = cost_if_broken(terrain, to_row, to_col)
        edges[count] = Edge(to_row, to_col, move, step_cost(terrain, row, move, here, there))
        count += 1
    return count


cdef inline double cost_if_broken(const Terrain* terrain, int64_t row, int64_t col) noexcept nogil:
    return cell_cost(terrain, row, col) if is_set(terrain.open, row, col) else 1
