# What the planners of a fleet see: the open cells as numbered vertices, the arcs between them, and each agent's
# distance to its goal from every vertex.

cimport numpy as cnp
from libc.stdint cimport int32_t, int64_t, uint16_t, uint32_t, uint64_t
from libc.stdlib cimport free

from gridwave._kernels.core cimport Cell, Edge, Graph, Terrain, allocate, data_of, length_of, neighbours


cdef enum:
    NOBODY = -1  # in place of an agent, a vertex or a crossing
    ENDLESS = 1 << 30  # as a tick, and as the distance from where a goal is out of reach


cdef struct Roads:
    int32_t agents, vertices, crossings, most_arcs
    const int64_t* first_arc  # of each vertex, and one more
    const int32_t* heads
    const int32_t* crossed  # for each arc, the number of its crossing or NOBODY; NULL if no arc has one
    const int32_t* goals
    const uint16_t* narrow  # the distances, by agent and vertex, in one of two widths
    const uint32_t* wide
    bint is_symmetric


cdef class Fleet:
    cdef Roads roads
    cdef tuple owners

    def __init__(self, network, cnp.ndarray goals, cnp.ndarray distances):
        cdef Roads* roads = &self.roads
        self.owners = network, goals, distances
        roads.agents, roads.vertices = length_of(goals), len(network.places)
        roads.crossings, roads.most_arcs = network.crossings, network.most_arcs
        roads.first_arc = <int64_t*>data_of(network.first_arc)
        roads.heads = <int32_t*>data_of(network.heads)
        roads.crossed = <int32_t*>data_of(network.crossed)
        roads.goals = <int32_t*>data_of(goals)
        roads.is_symmetric = network.is_symmetric
        if cnp.PyArray_ITEMSIZE(distances) == 2:
            roads.narrow = <uint16_t*>data_of(distances)
        else:
            roads.wide = <uint32_t*>data_of(distances)


cdef inline int32_t to_go(const Roads* roads, int64_t agent, int32_t vertex) noexcept nogil:
    cdef int64_t at = agent * roads.vertices + vertex
    if roads.narrow != NULL:
        return <int32_t>roads.narrow[at] if roads.narrow[at] != 0xFFFF else <int32_t>ENDLESS
    return min(roads.wide[at], <uint32_t>ENDLESS)


cdef inline int32_t arcs_from(const Roads* roads, int32_t vertex) noexcept nogil:
    return roads.first_arc[vertex + 1] - roads.first_arc[vertex]


cdef inline int32_t crossing_on(const Roads* roads, int64_t arc) noexcept nogil:
    return roads.crossed[arc] if roads.crossed != NULL else NOBODY


cdef inline int32_t crossing_between(const Roads* roads, int32_t tail, int32_t head) noexcept nogil:
    cdef int64_t arc
    for arc in range(roads.first_arc[tail], roads.first_arc[tail + 1] if roads.crossed != NULL else 0):
        if roads.heads[arc] == head:
            return roads.crossed[arc]
    return NOBODY


cdef inline uint64_t scrambled(uint64_t word) noexcept nogil:
    """SplitMix64's mixer. A generator of our own gives one plan for one seed on every system."""
    word = (word ^ word >> 30) * 0xBF58476D1CE4E5B9ULL
    word = (word ^ word >> 27) * 0x94D049BB133111EBULL
    return word ^ word >> 31


cdef inline uint32_t random_below(uint64_t* state, uint32_t bound) noexcept nogil:
    state[0] += 0x9E3779B97F4A7C15ULL
    return (scrambled(state[0]) >> 32) * bound >> 32


def list_arcs(Graph graph, cnp.ndarray places, cnp.ndarray vertices, cnp.ndarray counts, cnp.ndarray arcs):
    """For the cells at some flat `places`, count their arcs, and write each one's head and crossing. Return how many.

    `vertices`, of int32, numbers the cells. The other arrays are of int64.
    """
    cdef const Terrain* terrain = &graph.terrain
    cdef const int64_t* place = <int64_t*>data_of(places)
    cdef const int32_t* vertex_at = <int32_t*>data_of(vertices)
    cdef int64_t* count = <int64_t*>data_of(counts)
    cdef int64_t* out = <int64_t*>data_of(arcs)
    cdef Edge* edges = <Edge*>allocate(terrain.most_edges * sizeof(Edge), False)
    cdef int64_t i, edge, known, first, head, total = 0
    cdef Cell tail
    for i in range(length_of(places)):
        tail, first = Cell(place[i] // terrain.cols, place[i] % terrain.cols), total
        for edge in range(neighbours(terrain, tail.row, tail.col, edges)):
            head, known = vertex_at[edges[edge].row * terrain.cols + edges[edge].col], first
            while known < total and out[2 * known] != head:  # links, and moves around a short wrap, can repeat
                known += 1
            if known == total and head != vertex_at[place[i]]:
                out[2 * total] = head
                out[2 * total + 1] = crossing_of(terrain, tail, Cell(edges[edge].row, edges[edge].col))
                total += 1
        count[i] = total - first
    free(edges)
    return total
