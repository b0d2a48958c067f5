# The slow path of `heed_signals`.

from cpython.exc cimport PyErr_CheckSignals


cdef int run_signal_handlers() except -1 nogil:
    with gil:
        return PyErr_CheckSignals()
