# The base of every kernel that can take long: it works a slice at a time, without the GIL.

from libc.stdint cimport int64_t
from libc.stdlib cimport free


cdef class Kernel:
    def __dealloc__(self):
        free(self.edges)

    cdef int use(self, Graph graph) except -1:
        """Get ready to ask this graph for successors."""
        self.graph = graph
        self.edges = <Edge*>allocate(graph.terrain.most_edges * sizeof(Edge), False)
        if graph.terrain.links.count:
            self.link_trail = LinkTrail()
        return 0

    cdef int run(self, int64_t until) except -1 nogil:
        """Work until `explored` reaches `until`, and return whether the job is finished."""
        return True

    def advance(self, int64_t budget):
        """Explore about `budget` more cells, and return whether the job is finished."""
        cdef bint finished
        with nogil:
            finished = self.run(self.explored + budget)
        return finished
