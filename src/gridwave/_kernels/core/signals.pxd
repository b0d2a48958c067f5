# Ctrl-C in a loop that has no slices, such as one over millions of a caller's cells.

from libc.stdint cimport int64_t


cdef enum:
    HEED_EVERY = 1 << 18  # rounds of a loop. A look takes the GIL, for which it may have to wait.


cdef int run_signal_handlers() except -1 nogil


cdef inline int heed_signals(int64_t done) except -1 nogil:
    """Now and then, raise what the handler of a waiting signal raises. `done` counts a loop's rounds."""
    if done & (HEED_EVERY - 1) == HEED_EVERY - 1:
        run_signal_handlers()
    return 0
