# Dijkstra against the direction of a list of edges: the cost from each node to the nearest end.

cimport cython
from libc.stdint cimport int64_t, uint32_t
from libc.stdlib cimport free

from gridwave._kernels.core cimport Buffer, Entry, Kernel, heap_pop, heap_push


@cython.final
cdef class Backward(Kernel):
    """Fills `remaining`, which is full of inf. `latest` (zeroed) and `earlier` chain each node's edges in."""

    cdef const Transition[::1] edges
    cdef int64_t[::1] latest, earlier
    cdef double[::1] remaining
    cdef int64_t chained
    cdef Buffer heap

    def __init__(self, edges, ends, latest, earlier, remaining):
        cdef int64_t end
        self.edges, self.latest, self.earlier, self.remaining = edges, latest, earlier, remaining
        for end in ends:
            self.remaining[end] = 0
            heap_push(&self.heap, Entry(0, end, 0))

    def __dealloc__(self):
        free(self.heap.start)

    cdef int run(self, int64_t until) except -1 nogil:
        cdef Entry node
        cdef Transition edge
        cdef int64_t link
        while self.explored < until:
            self.explored += 1
            if self.chained < self.edges.shape[0]:
                edge = self.edges[self.chained]
                self.earlier[self.chained] = self.latest[edge.target]
                self.chained += 1
                self.latest[edge.target] = self.chained
                continue
            if self.heap.head == self.heap.tail:
                return True
            node = heap_pop(&self.heap)
            link = self.latest[node.row] if node.key == self.remaining[node.row] else 0
            while link:
                edge, link = self.edges[link - 1], self.earlier[link - 1]
                if node.key + edge.cost < self.remaining[edge.source]:
                    self.remaining[edge.source] = node.key + edge.cost
                    heap_push(&self.heap, Entry(node.key + edge.cost, edge.source, 0))
        return False
