# The wave through time, 64 cells at once: where a traveller can be at each tick, among masks alone.
#
# A front lists the words that hold any of its cells. A word's exits are learnt from `neighbours` when the wave first
# reaches it, so that corners, fences, hexes, wraps and links need no code here.
#
# To be at a cell under the same mask as before gains nothing. So the wave marks its cells in the masks as shut,
# and always ends. The last mask, unless they repeat, follows itself, and there this is a breadth-first search.

cimport cython
cimport numpy as cnp
from libc.stdint cimport int32_t, int64_t, uint64_t
from libc.stdlib cimport free
from libc.string cimport memcpy

from gridwave._kernels.core cimport (
    Arena, Buffer, Cell, Graph, Kernel, LINK, Terrain, allocate, append, count_bits, data_of, free_arena, is_set,
    length_of, lowest_bit, neighbours, new_cells, reserve, take,
)


cdef struct Exit:
    # Some cells of one word step to another word, where their bits lie `turn` higher, round the end
    uint64_t tails  # 0 ends a list
    int64_t word
    int32_t turn


cdef struct Word:
    Exit* exits  # the wait comes first
    uint64_t arriving, goals
    int64_t listed  # 1 + the last tick at which it was among those reached


cdef struct Patch:
    # A part of a front. One with no cells lies before each front.
    int64_t word
    uint64_t cells


cdef inline uint64_t turned(uint64_t bits, int turn) noexcept nogil:
    return bits << (turn & 63) | bits >> (-turn & 63)


@cython.final
cdef class TimedWave(Kernel):
    """Searches from `starts` at tick `depart` to the first of `goals`, by tick `deadline`. It writes in `masks`.

    Starts are places. Each goal is a place and the tick from which it counts, in order of those ticks.
    """

    cdef tuple owners
    cdef Masks masks
    cdef Word* words
    cdef Arena exits
    cdef Buffer new_exits
    cdef Buffer fronts  # all of them, for the walk back
    cdef int64_t* reached  # the words at which cells are arriving
    cdef int64_t reached_count
    cdef const int64_t* goals  # those that don't count yet
    cdef int64_t goals_left
    cdef int64_t patches_spread
    cdef int64_t depart, deadline, end
    cdef int64_t tick  # of the cells that are arriving
    cdef readonly bint found

    def __init__(
        self, Graph graph, cnp.ndarray starts, cnp.ndarray goals, cnp.ndarray masks, bint repeat,
        int64_t depart, int64_t deadline,
    ):
        cdef const int64_t* places = <int64_t*>data_of(starts)
        cdef int64_t i
        self.use(graph)
        self.owners = goals, masks
        self.masks = masks_of(masks, repeat)
        self.words = <Word*>allocate(self.masks.stride * sizeof(Word), True)
        self.reached = <int64_t*>allocate((self.masks.stride + 1) * sizeof(int64_t), False)
        self.goals, self.goals_left = <int64_t*>data_of(goals), length_of(goals)
        self.tick = self.depart = depart
        self.deadline = deadline
        for i in range(length_of(starts)):
            self.arrive(places[i] >> 6, <uint64_t>1 << (places[i] & 63))

    def __dealloc__(self):
        free(self.words)
        free(self.new_exits.start)
        free(self.fronts.start)
        free(self.reached)
        free_arena(&self.exits)

    cdef int run(self, int64_t until) except -1 nogil:
        cdef Patch* patch
        while self.explored < until:
            patch = <Patch*>self.fronts.head + self.patches_spread
            if patch != <Patch*>self.fronts.tail:
                self.spread(patch[0])
                self.patches_spread += 1
            elif self.reached_count == 0 or self.tick > self.deadline or self.add_front():
                return True
        return False

    cdef inline void arrive(self, int64_t word, uint64_t cells) noexcept nogil:
        self.words[word].arriving |= cells
        if self.words[word].listed <= self.tick:  # even if no cell arrives, since a test of that would be unpredictable
            self.words[word].listed = self.tick + 1
            self.reached[self.reached_count] = word
            self.reached_count += 1

    cdef inline int spread(self, Patch patch) except -1 nogil:
        cdef const Exit* way = self.words[patch.word].exits
        if way == NULL:
            way = self.words[patch.word].exits = self.list_exits(patch.word)
        while way.tails:
            self.arrive(way.word, turned(patch.cells & way.tails, way.turn))
            way += 1
        self.explored += count_bits(patch.cells, False)
        return 0

    cdef int add_front(self) except -1 nogil:
        """Keep the arriving cells that are open at this tick, and return whether a goal is among them."""
        cdef uint64_t* shut = mask_at(&self.masks, self.tick)
        cdef uint64_t cells
        cdef int64_t i, word
        while self.goals_left and self.goals[1] <= self.tick:
            self.words[self.goals[0] >> 6].goals |= <uint64_t>1 << (self.goals[0] & 63)
            self.goals += 2
            self.goals_left -= 1
        (<Patch*>append(&self.fronts, sizeof(Patch)))[0] = Patch(0, 0)
        self.patches_spread += 1
        for i in range(self.reached_count):
            word = self.reached[i]
            cells = self.words[word].arriving & ~shut[word]
            self.words[word].arriving = 0
            if cells & self.words[word].goals:
                self.found, self.end = True, 64 * word + lowest_bit(cells & self.words[word].goals)
                return True
            if cells:
                shut[word] |= cells
                (<Patch*>append(&self.fronts, sizeof(Patch)))[0] = Patch(word, cells)
        self.reached_count = 0
        self.tick += 1
        return False

    cdef Exit* list_exits(self, int64_t word) except NULL nogil:
        cdef const Terrain* terrain = &self.graph.terrain
        cdef Exit* exits
        cdef Cell cell
        cdef int64_t place, head, at = 0, count = 1, _
        cdef int i, turn
        reserve(&self.new_exits, (64 * <int64_t>terrain.most_edges + 2) * sizeof(Exit))
        exits = <Exit*>self.new_exits.head
        exits[0] = Exit(~<uint64_t>0, word, 0)
        for place in range(64 * word, min(64 * word + 64, terrain.rows * terrain.cols)):
            cell = cell_at(terrain, place)
            if not is_set(terrain.open, cell.row, cell.col):
                continue
            for i in range(neighbours(terrain, cell.row, cell.col, self.edges)):
                head = self.edges[i].row * terrain.cols + self.edges[i].col
                turn = (head - place) & 63
                # Moves come in the same order from each cell, so the exit wanted is most often the next one.
                for _ in range(count if self.edges[i].move != LINK else 0):
                    at = at + 1 if at + 1 < count else 0
                    if exits[at].word == head >> 6 and exits[at].turn == turn:
                        break
                else:
                    at = count
                    exits[at] = Exit(0, head >> 6, turn)
                    count += 1
                exits[at].tails |= <uint64_t>1 << (place & 63)
        exits[count].tails = 0
        return <Exit*>memcpy(take(&self.exits, (count + 1) * sizeof(Exit)), exits, (count + 1) * sizeof(Exit))

    cdef int64_t place_before(self, const Patch* front, int64_t place) noexcept:
        """A cell of a front from which `place` is reached: itself, if it can be."""
        cdef uint64_t tail, head = <uint64_t>1 << (place & 63)
        cdef const Patch* patch = front
        cdef const Exit* way
        while patch.cells:
            if patch.word == place >> 6 and patch.cells & head:
                return place
            patch += 1
        while front.cells:
            way = self.words[front.word].exits
            while way.tails:
                if way.word == place >> 6:
                    tail = turned(head, -way.turn) & way.tails & front.cells
                    if tail:
                        return 64 * front.word + lowest_bit(tail)
                way += 1
            front += 1
        return -1

    def arrivals(self):
        """The path that was found, as rows of a place and the tick of arrival there."""
        cdef cnp.ndarray rows = new_cells(self.tick - self.depart + 1)
        cdef int64_t* row = <int64_t*>data_of(rows)
        cdef const Patch* gap = <Patch*>self.fronts.tail - 1
        cdef int64_t step, place = self.end
        while gap.cells:
            gap -= 1
        for step in range(self.tick - self.depart, -1, -1):
            row[2 * step], row[2 * step + 1] = place, self.depart + step
            if step:
                gap -= 1
                while gap.cells:
                    gap -= 1
                place = self.place_before(gap + 1, place)
        return rows
