# The unit-step field by the plain queue: for any moves, and for mazes, whose front is too thin for blocks.
#
# A cell's bit in `unseen` is cleared as it is queued, so none is queued twice, and one look at the 3 x 3 bits about a
# cell tells which moves are worth taking. Seeds join the queue when the wave comes to their distance.

cimport cython
cimport numpy as cnp
from libc.stdint cimport int16_t, int32_t, int64_t, uint32_t
from libc.stdlib cimport free

from gridwave._kernels.core cimport (
    Buffer, Edge, Graph, Kernel, Moves, Plane, Terrain, append, around, data_of, flip, is_compact_at, is_set,
    list_unseen_moves, lowest_bit, neighbours, parity, plane_of, reserve,
)


cdef struct Reached:
    int32_t row, col
    int64_t distance


@cython.final
cdef class QueueSteps(Kernel):
    """Clears each cell reached in `unseen`, a copy of the graph's plane, and writes its distance.

    `field`, of int16 or int32, comes filled with -1, or is None. `seeds` holds (row, col, distance),
    by distance.
    """

    cdef tuple owners
    cdef Plane unseen
    cdef int16_t* field16
    cdef int32_t* field32
    cdef const int64_t* seed
    cdef const int64_t* last_seed
    cdef int64_t limit
    cdef Buffer queue

    def __init__(self, Graph graph, cnp.ndarray seeds, int64_t limit, cnp.ndarray unseen, cnp.ndarray field):
        self.use(graph)
        self.owners, self.limit = (seeds, unseen, field), limit
        self.unseen = plane_of(unseen)
        self.seed = <int64_t*>data_of(seeds)
        self.last_seed = self.seed + cnp.PyArray_SIZE(seeds)
        if field is not None and cnp.PyArray_ITEMSIZE(field) == 2:
            self.field16 = <int16_t*>data_of(field)
        elif field is not None:
            self.field32 = <int32_t*>data_of(field)

    def __dealloc__(self):
        free(self.queue.start)

    cdef int run(self, int64_t until) except -1 nogil:
        cdef bint empty
        while self.explored < until:
            empty = self.queue.head == self.queue.tail
            if self.seed == self.last_seed:
                if empty:
                    return True
                self.spread(until, self.limit + 1)
            elif empty or (<Reached*>self.queue.head).distance + 1 >= self.seed[2]:
                self.plant()
            else:
                self.spread(until, self.seed[2] - 1)
        return False

    cdef int plant(self) except -1 nogil:
        """Queue the next seed. Its place is behind the cells one step nearer, and before their children."""
        cdef const int64_t* seed = self.seed
        if is_set(self.unseen, seed[0], seed[1]):
            flip(self.unseen, seed[0], seed[1])
            (<Reached*>append(&self.queue, sizeof(Reached)))[0] = Reached(seed[0], seed[1], seed[2])
        self.seed += 3
        self.explored += 1
        return 0

    cdef int spread(self, int64_t until, int64_t pause) except -1 nogil:
        """Expand cells until the slice ends, the queue is empty, or its head is at distance `pause`."""
        cdef Terrain terrain = self.graph.terrain
        cdef const Moves* moves = terrain.moves
        cdef Plane unseen = self.unseen
        cdef Edge* edges = self.edges
        cdef Reached cell
        cdef uint32_t mask
        cdef int i, line, count
        cdef int64_t row, col, limit = self.limit
        cdef int16_t* field16 = self.field16
        cdef int32_t* field32 = self.field32
        reserve(&self.queue, (4096 + terrain.most_edges) * sizeof(Reached))
        cdef Reached* head = <Reached*>self.queue.head
        cdef Reached* tail = <Reached*>self.queue.tail
        cdef Reached* full = <Reached*>self.queue.end - terrain.most_edges
        cdef Reached* last = head + min(until - self.explored, full - head)
        while head != tail and head != last and tail < full and head.distance < pause:
            cell = head[0]
            head += 1
            if field32 != NULL:
                field32[cell.row * terrain.cols + cell.col] = cell.distance
            elif field16 != NULL:
                field16[cell.row * terrain.cols + cell.col] = cell.distance
            if cell.distance == limit:
                continue
            if is_compact_at(&terrain, cell.row, cell.col):
                line = parity(moves, cell.row, cell.col)
                mask = moves.landing[line][around(unseen, cell.row, cell.col)]
                if moves.sides_needed:
                    mask &= moves.legal[line][around(terrain.open, cell.row, cell.col)]
                while mask:
                    i = lowest_bit(mask)
                    mask &= mask - 1
                    row, col = cell.row + moves.down[line][i], cell.col + moves.right[line][i]
                    flip(unseen, row, col)
                    tail[0] = Reached(row, col, cell.distance + 1)
                    tail += 1
            else:
                if moves.is_volume:
                    count = list_unseen_moves(&terrain, unseen, cell.row, cell.col, edges)
                else:
                    count = neighbours(&terrain, cell.row, cell.col, edges)
                for i in range(count):
                    if is_set(unseen, edges[i].row, edges[i].col):
                        flip(unseen, edges[i].row, edges[i].col)
                        tail[0] = Reached(edges[i].row, edges[i].col, cell.distance + 1)
                        tail += 1
        self.explored += head - <Reached*>self.queue.head
        self.queue.head, self.queue.tail = <char*>head, <char*>tail
        return 0
