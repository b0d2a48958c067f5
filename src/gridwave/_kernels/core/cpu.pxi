# The choice between vector code and its portable twin.


import os

cdef bint enabled = has_vectors() and os.environ.get("GRIDWAVE_SIMD") != "0"


cpdef bint vectors_enabled() noexcept:
    return enabled


def enable_vectors(bint wanted):
    """Do what GRIDWAVE_SIMD does, in a running process, so that one test run covers both."""
    global enabled
    enabled = wanted and has_vectors()
