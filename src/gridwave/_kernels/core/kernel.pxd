# The base of every kernel that works in slices (kernel.pxi).

from libc.stdint cimport int64_t


cdef class Kernel:
    cdef readonly int64_t explored
    cdef readonly bint gave_way  # it stopped short, and another kernel is to do the job
    cdef Graph graph
    cdef Edge* edges  # room for those of one cell
    cdef readonly LinkTrail link_trail  # if the graph has links

    cdef int use(self, Graph graph) except -1
    cdef int run(self, int64_t until) except -1 nogil
