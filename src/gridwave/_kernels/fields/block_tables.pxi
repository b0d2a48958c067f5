# The block field for heights, move costs, fences and 16 moves, which prices a block first (block_tables.h).

cimport numpy as cnp
from libc.math cimport INFINITY
from libc.stdint cimport int64_t, uint32_t

from gridwave._kernels.core cimport Floats, Graph, Moves, Plane, Terrain, are_given, lowest_bit, plane_of


cdef extern from "fields/block_tables.h" nogil:
    const int TABLE_DOWN "gw_table_down"[16]
    const int TABLE_RIGHT "gw_table_right"[16]

    ctypedef struct TableBlock "gw_table_block":
        Lines tables[2][16]
        Lines leaving, entering, cost, heights
        double lengths[16][SIDE]
        double steepest
        int moves, sides_needed, is_reversed, by_mean

    void slopes_to_tables "gw_slopes_to_tables"(bint vectors, TableBlock* block, int pace) noexcept
    void lengths_to_tables "gw_lengths_to_tables"(bint vectors, TableBlock* block) noexcept
    void cells_to_tables "gw_cells_to_tables"(bint vectors, TableBlock* block) noexcept
    void settle_tables "gw_settle_tables"(bint vectors, TableBlock* block) noexcept


cdef class BlockTables(BlockField):
    """Where there are fences, `exits` holds a plane for each of 4 or 8 moves, of the cells that it can leave."""

    cdef TableBlock* block
    cdef cnp.ndarray exit_planes
    cdef Plane exits[8]  # in the block's order of moves
    cdef int numbers[16]  # and what the graph calls each of those

    def __init__(self, Schedule schedule, Graph graph, cnp.ndarray seeds, double limit, cnp.ndarray field, goal, exits):
        BlockField.__init__(self, schedule, graph, seeds, limit, field, goal, sizeof(TableBlock))
        cdef const Moves* moves = graph.terrain.moves
        cdef int move, number
        self.block = <TableBlock*>self.distance
        self.block.moves = moves.count
        self.block.steepest = graph.terrain.steepest
        self.block.is_reversed = graph.terrain.is_reversed
        self.block.by_mean = graph.terrain.share_here == 0.5
        self.exit_planes = exits
        for move in range(moves.count):
            for number in range(moves.count):
                if moves.down[0][number] == TABLE_DOWN[move] and moves.right[0][number] == TABLE_RIGHT[move]:
                    self.numbers[move] = number
            if exits is not None:
                self.exits[move] = plane_of(exits[exit_number(TABLE_DOWN[move], TABLE_RIGHT[move])])
        self.load_lengths(Window(0, 0, 1, 1))

    cdef void settle(self, Window window) noexcept nogil:
        self.price(window)
        settle_tables(self.vectors, self.block)

    cdef void price(self, Window window) noexcept nogil:
        cdef const Terrain* terrain = &self.terrain
        cdef TableBlock* block = self.block
        cdef bint has_walls = self.load(window, &block.leaving, &block.entering)
        if terrain.lengths_per_row:
            self.load_lengths(window)
        if are_given(terrain.move_costs):
            self.load_move_costs(window)
        elif are_given(terrain.heights):
            self.load_lines(window, terrain.heights, &block.heights)
            slopes_to_tables(self.vectors, block, terrain.pace)
        else:
            lengths_to_tables(self.vectors, block)
        if has_walls or are_given(terrain.costs):
            block.sides_needed = terrain.moves.sides_needed if has_walls else 0
            if block.sides_needed or terrain.moves.slides:
                self.load_costs(window)
            cells_to_tables(self.vectors, block)
        if terrain.has_fences:
            self.close_fenced_moves(window)

    cdef void load_lengths(self, Window window) noexcept nogil:
        cdef const double* lengths
        cdef int move, i
        for i in range(SIDE):
            lengths = self.terrain.lengths + (window.top + min(i, window.rows - 1)) * self.terrain.lengths_per_row
            for move in range(self.block.moves):
                self.block.lengths[move][i] = lengths[self.numbers[move]]

    cdef void load_lines(self, Window window, Floats floats, Lines* lines) noexcept nogil:
        cdef int64_t at = window.top * self.terrain.cols + window.left
        cdef int i
        for i in range(window.rows):
            if window.cols == SIDE:  # a constant, for the compiler
                copy_floats(floats, at + i * self.terrain.cols, SIDE, line_of(lines[0], i))
            else:
                copy_floats(floats, at + i * self.terrain.cols, window.cols, line_of(lines[0], i))

    cdef void load_costs(self, Window window) noexcept nogil:
        cdef uint32_t walls
        cdef int i
        self.load_lines(window, self.terrain.costs, &self.block.cost)
        for i in range(SIDE):
            walls = ~line_bits(self.terrain.open, window, i) & 0xFFFF
            while walls:
                line_of(self.block.cost, i)[lowest_bit(walls)] = INFINITY
                walls &= walls - 1

    cdef void load_move_costs(self, Window window) noexcept nogil:
        cdef Floats costs = self.terrain.move_costs
        cdef int64_t at
        cdef double* table
        cdef int i, j, move, count = self.block.moves
        for i in range(window.rows):
            for move in range(count):
                at = ((window.top + i) * self.terrain.cols + window.left) * count + self.numbers[move]
                if self.terrain.is_reversed:  # a cell's move is then the price of arriving there the opposite way
                    table = line_of(self.block.tables[0][move ^ 1], i)
                else:
                    table = line_of(self.block.tables[0][move], i + TABLE_DOWN[move]) + TABLE_RIGHT[move]
                if costs.wide != NULL:
                    for j in range(window.cols):
                        table[j] = costs.wide[at + j * count]
                else:
                    for j in range(window.cols):
                        table[j] = costs.narrow[at + j * count]

    cdef void close_fenced_moves(self, Window window) noexcept nogil:
        cdef uint32_t closed
        cdef double* table
        cdef int i, move
        for move in range(self.block.moves):
            for i in range(window.rows):
                closed = line_bits(self.terrain.open, window, i) & ~line_bits(self.exits[move], window, i)
                table = line_of(self.block.tables[0][move], i + TABLE_DOWN[move]) + TABLE_RIGHT[move]
                while closed:
                    table[lowest_bit(closed)] = INFINITY
                    closed &= closed - 1


cdef inline int exit_number(int down, int right) noexcept nogil:
    """A move's place among the exits: down, up, right, left, and then the diagonals, downward first."""
    if down and right:
        return 4 + 2 * (down < 0) + (right < 0)
    return down < 0 if down else 2 + (right < 0)
