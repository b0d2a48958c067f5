# Builds the structs of graph.pxd, and keeps alive the arrays that they point into.

cimport numpy as cnp
from libc.stdint cimport int64_t


MOST_MOVES = MAX_MOVES


cdef class MoveTable:
    def __init__(self, even, odd, stagger, wrap, int sides_needed, bint slides):
        cdef Moves* moves = &self.moves
        cdef int line, move, down, right
        moves.count, moves.sides_needed = len(even), sides_needed
        moves.row_parity, moves.col_parity = stagger
        moves.is_volume = len(wrap) == 3
        moves.wrap_layers, moves.wrap_rows, moves.wrap_cols = wrap if moves.is_volume else (False, *wrap)
        moves.slides = slides
        moves.compact = moves.count <= 8 and not moves.is_volume
        for line, offsets in enumerate((even, odd)):
            for move, offset in enumerate(offsets):
                moves.deep[move], down, right = offset if moves.is_volume else (0, *offset)
                moves.down[line][move], moves.right[line][move] = down, right
                moves.compact &= -1 <= down <= 1 and -1 <= right <= 1
        find_opposites(moves)
        if moves.compact:
            fill_masks(moves)
        if moves.is_volume:
            fill_ways(moves)


cdef void find_opposites(Moves* moves) noexcept:
    """Moves that all have opposites serve as their own reverse. Others are reversed one by one, in their order."""
    cdef int line, move, other, landing, found = 0
    for line in range(2):
        for move in range(moves.count):
            landing = line ^ parity(moves, moves.down[line][move], moves.right[line][move])
            for other in range(moves.count):
                if moves.down[landing][other] == -moves.down[line][move] and moves.deep[other] == -moves.deep[move]:
                    if moves.right[landing][other] == -moves.right[line][move]:
                        moves.undo[line][move] = other
                        found += 1
    for move in range(moves.count if found < 2 * moves.count else 0):
        moves.undo[0][move] = moves.undo[1][move] = move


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


cdef class LinkTable:
    def __init__(self, cnp.ndarray tails, cnp.ndarray places, cnp.ndarray heads, cnp.ndarray costs, int most):
        self.owners = tails, places, heads, costs
        self.most_from_one_cell = most
        self.links.tails = plane_of(tails)
        self.links.count = length_of(places)
        self.links.places = <int64_t*>data_of(places)
        self.links.heads = <int64_t*>data_of(heads)
        self.links.costs = <double*>data_of(costs)


cdef Floats floats_of(cnp.ndarray array) noexcept:
    if cnp.PyArray_ITEMSIZE(array) == 4:
        return Floats(<float*>data_of(array), NULL)
    return Floats(NULL, <double*>data_of(array))


cdef class Graph:
    """Walls and moves. Whatever else the map has is added before any kernel sees it."""

    def __init__(self, cnp.ndarray words, tuple shape, MoveTable table, cnp.ndarray lengths, bint is_reversed):
        cdef Terrain* terrain = &self.terrain
        self.owners = [words, table, lengths]
        terrain.open = plane_of(words)
        terrain.layers = shape[0] if table.moves.is_volume else 1
        terrain.layer_rows, terrain.cols = shape[table.moves.is_volume], shape[table.moves.is_volume + 1]
        terrain.rows = terrain.layers * terrain.layer_rows
        terrain.moves = &table.moves
        terrain.most_edges = table.moves.count
        terrain.lengths = <double*>data_of(lengths)
        terrain.lengths_per_row = table.moves.count if length_of(lengths) > 1 else 0
        terrain.share_there = 1
        terrain.is_reversed = is_reversed
        terrain.is_plain = not table.moves.slides

    def add_costs(self, cnp.ndarray costs, bint by_mean):
        self.owners.append(costs)
        self.terrain.costs = floats_of(costs)
        self.terrain.share_here = 0.5 if by_mean else self.terrain.is_reversed
        self.terrain.share_there = 1 - self.terrain.share_here

    def add_move_costs(self, cnp.ndarray table):
        self.owners.append(table)
        self.terrain.move_costs = floats_of(table)
        self.terrain.is_plain = False

    def add_heights(self, cnp.ndarray heights, int pace, double steepest):
        self.owners.append(heights)
        self.terrain.heights = floats_of(heights)
        self.terrain.pace = pace
        self.terrain.steepest = steepest
        self.terrain.is_plain = False

    def add_fences(self, dict sides):
        cdef int down, right
        self.owners.append(sides)
        for (down, right), words in sides.items():
            self.terrain.fences[1 + down][1 + right] = plane_of(words)
        self.terrain.has_fences = True
        self.terrain.is_plain = False

    def add_links(self, LinkTable table, double unit):
        self.owners.append(table)
        self.terrain.links = table.links
        self.terrain.link_unit = unit
        self.terrain.most_edges += table.most_from_one_cell

    def add_avoided(self, cnp.ndarray words):
        self.owners.append(words)
        self.terrain.avoided = plane_of(words)
