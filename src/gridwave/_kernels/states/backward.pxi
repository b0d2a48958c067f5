# Dijkstra against the direction of a list of transitions: the cost from each node to the nearest end.

cimport cython
cimport numpy as cnp
from libc.stdint cimport int64_t
from libc.stdlib cimport free

from gridwave._kernels.core cimport Buffer, Entry, Kernel, allocate, data_of, heap_pop, heap_push, length_of


@cython.final
cdef class Backward(Kernel):
    """Fills `remaining`, a float64 array full of inf, from the transitions that a finished search has listed."""

    cdef tuple owners
    cdef const Transition* transitions
    cdef int64_t* latest  # each node's last transition in, counted from 1
    cdef int64_t* earlier  # and for each transition, the one before it into the same node
    cdef double* remaining
    cdef int64_t count, chained
    cdef Buffer heap

    def __init__(self, StateDijkstra search, ends, cnp.ndarray remaining):
        cdef int64_t end
        self.owners = search, remaining
        self.transitions = <Transition*>search.transitions.head
        self.count = <Transition*>search.transitions.tail - self.transitions
        self.remaining = <double*>data_of(remaining)
        self.latest = <int64_t*>allocate(length_of(remaining) * sizeof(int64_t), True)
        self.earlier = <int64_t*>allocate(self.count * sizeof(int64_t), False)
        for end in ends:
            self.remaining[end] = 0
            heap_push(&self.heap, Entry(0, end, 0))

    def __dealloc__(self):
        free(self.latest)
        free(self.earlier)
        free(self.heap.start)

    cdef int run(self, int64_t until) except -1 nogil:
        cdef Entry node
        cdef Transition step
        cdef int64_t number
        while self.explored < until:
            self.explored += 1
            if self.chained < self.count:
                step = self.transitions[self.chained]
                self.earlier[self.chained] = self.latest[step.target]
                self.chained += 1
                self.latest[step.target] = self.chained
                continue
            if self.heap.head == self.heap.tail:
                return True
            node = heap_pop(&self.heap)
            number = self.latest[node.row] if node.key == self.remaining[node.row] else 0
            while number:
                step = self.transitions[number - 1]
                number = self.earlier[number - 1]
                if node.key + step.cost < self.remaining[step.source]:
                    self.remaining[step.source] = node.key + step.cost
                    heap_push(&self.heap, Entry(node.key + step.cost, step.source, 0))
        return False
