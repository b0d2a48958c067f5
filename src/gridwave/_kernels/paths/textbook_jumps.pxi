# Jump point search as the textbook has it: A* whose successors are jump points, each found a cell at a time.

cimport cython
from libc.math cimport sqrt
from libc.stdint cimport int32_t

from gridwave._kernels.core cimport Cell, Edge, Terrain, around, find_page, place_in_page


cdef inline int way_between(Cell tail, Cell head) noexcept nogil:
    cdef int way, down = (head.row > tail.row) - (head.row < tail.row)
    cdef int right = (head.col > tail.col) - (head.col < tail.col)
    for way in range(8):
        if DOWN[way] == down and RIGHT[way] == right:
            return way
    return ANY_WAY


@cython.final
cdef class TextbookJumps(Textbook):
    """Its costs are in cells, and its `cells` are the jump points alone."""

    cdef int list_successors(self, int side, Cell cell) except -1 nogil:
        cdef int way, count = 0, ways = self.ways_on(cell, way_between(note_of(&self.fronts[0], cell).parent, cell))
        cdef int32_t steps
        cdef double length
        for way in range(8):
            steps = self.jump(cell, way) if ways >> way & 1 else 0
            if steps:
                length = steps + (sqrt(2) - 1) * steps * (way >= 4)
                self.edges[count] = Edge(cell.row + steps * DOWN[way], cell.col + steps * RIGHT[way], way, length)
                count += 1
        return count

    cdef inline int ways_on(self, Cell cell, int came) noexcept nogil:
        cdef const Terrain* terrain = self.fronts[0].terrain
        return ONWARD[terrain.moves.sides_needed][came][around(terrain.open, cell.row, cell.col)]

    cdef int32_t jump(self, Cell cell, int way) except -1 nogil:
        """The steps to the next jump point in a way that is open, or 0 if there is none."""
        cdef int turn, ways, natural = ONWARD[0][way][511]  # the ways on across open ground
        cdef int32_t steps = 0
        cdef Note* notes
        while True:
            cell = Cell(cell.row + DOWN[way], cell.col + RIGHT[way])
            steps += 1
            self.scanned += 1
            ways, notes = self.ways_on(cell, way), <Note*>find_page(self.fronts[0].notes, cell.row, cell.col)
            if ways & ~natural or notes != NULL and notes[place_in_page(cell.row, cell.col)].is_goal:
                return steps
            for turn in range(4 if way >= 4 else 0):
                if ways >> turn & 1 and self.jump(cell, turn):
                    return steps
            if not ways >> way & 1:
                return 0
