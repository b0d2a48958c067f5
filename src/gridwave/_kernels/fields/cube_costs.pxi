# The block field for 6, 18 and 26 moves over cell costs, a cube at a time (cube_costs.h).

cimport numpy as cnp
from libc.math cimport INFINITY
from libc.stdint cimport int64_t, uint32_t
from libc.string cimport memcpy

from gridwave._kernels.core cimport Graph, Moves, Terrain, lowest_bit


cdef extern from "fields/cube_costs.h" nogil:
    enum:
        FACES_ONLY "GW_FACES_ONLY"
        BY_CELL_ENTERED "GW_BY_CELL_ENTERED"

    ctypedef struct Cube "gw_cube":
        pass

    ctypedef struct CubeBlock "gw_cube_block":
        Cube distance[2]
        Cube cost[2]
        double lengths[8]
        double share_here, share_there
        void* between
        int rule

    ctypedef struct Spread "gw_spread":
        uint32_t along[3]

    double* cube_line "GW_CUBE_LINE"(Cube cube, int layer, int line) noexcept
    uint32_t settle_cube "gw_settle_cube"(bint vectors, CubeBlock* block, Spread entered) noexcept


cdef class CubeCosts(CostBlocks):
    cdef CubeBlock* block
    # For each neighbouring cube, the least of the shared cells that gained. On each axis, 1 stands for all cells.
    cdef double gains[3][3][3]

    def __init__(self, Schedule schedule, Graph graph, cnp.ndarray seeds, double limit, cnp.ndarray field, goal):
        CostBlocks.__init__(self, schedule, graph, seeds, limit, field, goal, SIDE)
        cdef const Moves* moves = graph.terrain.moves
        cdef int move, axes
        self.block = <CubeBlock*>self.new_block(sizeof(CubeBlock))
        self.block.between = NULL
        self.block.share_here, self.block.share_there = self.terrain.share_here, self.terrain.share_there
        for move in range(moves.count):
            axes = (moves.deep[move] != 0) | (moves.down[0][move] != 0) << 1 | (moves.right[0][move] != 0) << 2
            self.block.lengths[axes] = self.terrain.lengths[move]

    cdef int visit(self, int64_t row, int64_t col) except -1 nogil:
        cdef const Terrain* terrain = &self.terrain
        cdef int64_t deep = row // self.down, down = row % self.down
        cdef int64_t front = deep * self.stride, top = down * self.stride, left = col * self.stride
        cdef int layer, layers = min(terrain.layers - front, <int64_t>SIDE)
        cdef int rows = min(terrain.layer_rows - top, <int64_t>SIDE), cols = min(terrain.cols - left, <int64_t>SIDE)
        cdef Window[SIDE] windows
        cdef bint has_walls = False
        cdef Spread everywhere
        for layer in range(SIDE):
            windows[layer] = Window((front + layer) * terrain.layer_rows + top, left, rows * (layer < layers), cols)
        for layer in range(SIDE):
            if layer + 2 < SIDE:
                look_ahead_at(terrain, self.field, windows[layer + 2])
            has_walls |= self.load(windows[layer], layer)
        self.choose_offers(has_walls)
        everywhere.along = [(1 << layers) - 1, (1 << rows) - 1, (1 << cols) - 1]
        cdef uint32_t gained = settle_cube(self.vectors, self.block, everywhere)
        for layer in range(27):
            self.gains[layer // 9][layer // 3 % 3][layer % 3] = INFINITY
        for layer in range(layers):
            if gained >> layer & 1:
                self.store(windows[layer], layer)
        self.wake_neighbours(deep, down, col)
        for layer in range(layers if terrain.links.count else 0):
            self.follow_links(windows[layer])
        self.explored += layers * rows * cols // 4 + 1  # about four visits settle a cube
        return 0

    cdef void choose_offers(self, bint has_walls) noexcept nogil:
        self.block.rule = self.rule_for(has_walls)

    cdef inline int rule_for(self, bint has_walls) noexcept nogil:
        if self.terrain.moves.count == 6:
            return FACES_ONLY
        if has_walls and self.terrain.moves.sides_needed:
            return self.terrain.moves.sides_needed
        return BY_CELL_ENTERED if self.terrain.share_here == 0 else 0

    cdef bint load(self, Window window, int layer) noexcept nogil:
        """Fetch a layer's distances and costs, and say whether it has a wall. Off the map, all is wall."""
        cdef uint32_t walls, any_walls = 0
        cdef double* distance
        cdef double* cost
        cdef int64_t at
        cdef int i, j
        for i in range(SIDE):
            distance, cost = cube_line(self.block.distance[0], layer, i), cube_line(self.block.cost[0], layer, i)
            at = (window.top + i) * self.terrain.cols + window.left
            if i < window.rows and window.cols == SIDE:  # a constant, for the compiler
                memcpy(distance, self.field + at, SIDE * sizeof(double))
                copy_floats(self.terrain.costs, at, SIDE, cost)
            else:
                for j in range(SIDE):
                    distance[j] = cost[j] = INFINITY
                if i >= window.rows:
                    continue
                memcpy(distance, self.field + at, window.cols * sizeof(double))
                copy_floats(self.terrain.costs, at, window.cols, cost)
            walls = ~line_bits(self.terrain.open, window, i) & ((1 << window.cols) - 1)
            any_walls |= walls
            while walls:
                cost[lowest_bit(walls)] = INFINITY
                walls &= walls - 1
        return any_walls != 0

    cdef void store(self, Window window, int layer) noexcept nogil:
        """Write a layer to the field, and note what the cells on the cube's faces gained."""
        cdef double* known = self.field + window.top * self.terrain.cols + window.left
        cdef const double* found
        cdef double least, limit = self.limit
        cdef int i, j, z = side_of(layer), y
        cdef bint is_aimed = self.marks.table != NULL
        for i in range(window.rows):
            found, y = cube_line(self.block.distance[0], layer, i), side_of(i)
            if found[0] < known[0]:
                self.note(z, y, 0, self.least_aimed(found, known, 1) if is_aimed else found[0])
            if window.cols == SIDE and found[SIDE - 1] < known[SIDE - 1]:
                least = self.least_aimed(found + SIDE - 1, known + SIDE - 1, 1) if is_aimed else found[SIDE - 1]
                self.note(z, y, 2, least)
            if (z != 1 or y != 1) and is_aimed:
                self.note(z, y, 1, self.least_aimed(found, known, window.cols))
            elif z != 1 or y != 1:
                least = INFINITY
                for j in range(window.cols):
                    least = min(least, found[j] if found[j] < known[j] else INFINITY)
                self.note(z, y, 1, least)
            for j in range(window.cols):
                known[j] = found[j] if found[j] <= limit else INFINITY
            known += self.terrain.cols

    cdef inline void note(self, int z, int y, int x, double distance) noexcept nogil:
        self.gains[z][y][x] = min(self.gains[z][y][x], distance)
        self.gains[1][y][x] = min(self.gains[1][y][x], distance)
        self.gains[z][1][x] = min(self.gains[z][1][x], distance)
        self.gains[1][1][x] = min(self.gains[1][1][x], distance)

    cdef int wake_neighbours(self, int64_t deep, int64_t down, int64_t across) except -1 nogil:
        cdef int z, y, x, axes, most_axes = 1 if self.terrain.moves.count == 6 else 3
        for z in range(3):
            for y in range(3):
                for x in range(3):
                    axes = (z != 1) + (y != 1) + (x != 1)
                    if 0 < axes <= most_axes and self.gains[z][y][x] <= self.limit:
                        self.wake_at(deep + z - 1, down + y - 1, across + x - 1, self.gains[z][y][x])
        return 0


cdef inline int side_of(int line) noexcept nogil:
    """0 for a cube's first layer or row, 2 for its last, and 1 between."""
    return (line > 0) + (line == SIDE - 1)
