# One step of a crowd, whose units each need a cell of their own.
#
# They move one at a time, nearest first, and only onto a cell that is free by then. So none can swap with another.

cimport numpy as cnp
from libc.math cimport INFINITY
from libc.stdint cimport int64_t, uint64_t
from libc.stdlib cimport free
from libc.string cimport memcpy, memset

from gridwave._kernels.core cimport (
    Edge, Graph, HEED_EVERY, Plane, Terrain, allocate, data_of, flip, is_set, length_of, plane_of, prefetch,
    run_signal_handlers, successors,
)


cdef struct Turn:
    uint64_t rank
    int64_t unit


cdef inline uint64_t rank_of(const Distances* field, int64_t row, int64_t col) noexcept nogil:
    """A number that sorts as a reached cell's distance does."""
    cdef double distance = distance_at(field, row, col) + 0.0  # which turns -0 into 0
    cdef uint64_t bits
    if not field.are_floats:
        return <int64_t>distance
    memcpy(&bits, &distance, sizeof(bits))
    return ~bits if distance < 0 else bits | 1ULL << 63


cdef Turn* in_order(Turn* turns, Turn* spare, int64_t count) except NULL nogil:
    """A stable radix sort, by only those bytes in which the ranks differ. It returns the array that it ended in."""
    cdef int64_t[257] starts
    cdef uint64_t differing = 0
    cdef int64_t i
    cdef int byte, low_bit
    for i in range(count):
        differing |= turns[i].rank ^ turns[0].rank
    for low_bit in range(0, 64, 8):
        if not differing >> low_bit & 255:
            continue
        if count >= HEED_EVERY:
            run_signal_handlers()
        memset(starts, 0, sizeof(starts))
        for i in range(count):
            starts[1 + (turns[i].rank >> low_bit & 255)] += 1
        for byte in range(256):
            starts[byte + 1] += starts[byte]
        for i in range(count):
            byte = turns[i].rank >> low_bit & 255
            spare[starts[byte]] = turns[i]
            starts[byte] += 1
        turns, spare = spare, turns
    return turns


cdef void sidestep(
    const Terrain* terrain, const Distances* field, Plane taken, const int64_t* cell, int64_t* to, Edge* edges
) noexcept nogil:
    """Set `to` to the best free neighbour that is nearer, the first of equals; or if there is none, to the cell."""
    cdef double there, least = INFINITY, here = distance_at(field, cell[0], cell[1])
    cdef int i
    to[0], to[1] = cell[0], cell[1]
    for i in range(successors(terrain, cell[0], cell[1], edges)):
        if not is_set(taken, edges[i].row, edges[i].col):
            there = distance_at(field, edges[i].row, edges[i].col)
            if there < here and there + edges[i].cost < least:
                least = there + edges[i].cost
                to[0], to[1] = edges[i].row, edges[i].col


cdef inline int64_t begin_lot(int64_t lot, int64_t count) except -1 nogil:
    """Heed signals between lots of units, which costs their loop nothing. Return where this lot ends."""
    if lot:
        run_signal_handlers()
    return min((lot + 1) * HEED_EVERY, count)


def occupy(cnp.ndarray taken, cnp.ndarray cells):
    """Set the cells' bits in an empty plane. Return the index of the first that is a repeat, or -1."""
    cdef Plane plane = plane_of(taken)
    cdef const int64_t* cell = <int64_t*>data_of(cells)
    cdef int64_t i
    for i in range(length_of(cells)):
        if is_set(plane, cell[2 * i], cell[2 * i + 1]):
            return i
        flip(plane, cell[2 * i], cell[2 * i + 1])
    return -1


def step_crowd(
    Graph graph, cnp.ndarray field, cnp.ndarray taken, cnp.ndarray cells, cnp.ndarray wanted, cnp.ndarray scratch
):
    """Turn the cells that units want into those that they get. `scratch` has four words for each unit."""
    cdef Distances distances = distances_of(field, graph.terrain.cols)
    cdef Plane plane = plane_of(taken)
    cdef const int64_t* froms = <int64_t*>data_of(cells)
    cdef int64_t* tos = <int64_t*>data_of(wanted)
    cdef Turn* turns = <Turn*>data_of(scratch)
    cdef int64_t lot, i, movers = 0, count = length_of(cells)
    cdef const int64_t* cell
    cdef int64_t* to
    cdef Edge* edges = <Edge*>allocate(graph.terrain.most_edges * sizeof(Edge), False)
    try:
        with nogil:
            for lot in range(count // HEED_EVERY + 1):
                for i in range(lot * HEED_EVERY, begin_lot(lot, count)):
                    cell, to = froms + 2 * i, tos + 2 * i
                    if i + CELLS_AHEAD < count:
                        prefetch(address_of(&distances, cell[2 * CELLS_AHEAD], cell[2 * CELLS_AHEAD + 1]))
                    if (cell[0] ^ to[0]) | (cell[1] ^ to[1]):
                        turns[movers] = Turn(rank_of(&distances, cell[0], cell[1]), i)
                        movers += 1
            turns = in_order(turns, turns + count, movers)
            for lot in range(movers // HEED_EVERY + 1):
                for i in range(lot * HEED_EVERY, begin_lot(lot, movers)):
                    cell, to = froms + 2 * turns[i].unit, tos + 2 * turns[i].unit
                    if is_set(plane, to[0], to[1]):
                        sidestep(&graph.terrain, &distances, plane, cell, to, edges)
                    flip(plane, cell[0], cell[1])
                    flip(plane, to[0], to[1])
    finally:
        free(edges)
