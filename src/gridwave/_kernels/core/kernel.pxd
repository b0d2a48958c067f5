from libc.stdint cimport int64_t


cdef class Kernel:
    cdef readonly int64_t explored
    cdef readonly bint gave_way  # it stopped short, and another kernel is to do the job

    cdef int run(self, int64_t until) except -1 nogil
