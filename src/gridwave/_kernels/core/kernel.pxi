# The base of every kernel that can take long: it works a slice at a time, without the GIL.

from libc.stdint cimport int64_t


cdef class Kernel:
    cdef int run(self, int64_t until) except -1 nogil:
        """Work until `explored` reaches `until`, and return whether the job is finished."""
        return True

    def advance(self, int64_t budget):
        """Explore about `budget` more cells, and return whether the job is finished."""
        cdef bint finished
        with nogil:
            finished = self.run(self.explored + budget)
        return finished
