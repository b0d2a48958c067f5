# A search's starts or goals, as search/ends.py has them: a list of tuples, or if they are many, an array of int64.

cimport numpy as cnp
from libc.stdint cimport int64_t

from gridwave._kernels.core cimport Cell, Terrain, heed_signals


cdef Cell end_at(ends, Py_ssize_t index, const Terrain* terrain) except *:
    """One of them, in the stack. A loop over millions sees Ctrl-C here."""
    cdef tuple cell
    heed_signals(index)
    if type(ends) is list:
        cell = (<list>ends)[index]
        if len(cell) == 2:
            return Cell(cell[0], cell[1])
        return Cell(<int64_t>cell[0] * terrain.layer_rows + <int64_t>cell[1], cell[2])
    cdef cnp.ndarray array = ends
    cdef int64_t[3] place = [0, 0, 0]
    cdef int axis, axes = cnp.PyArray_DIM(array, 1)
    for axis in range(axes):
        place[3 - axes + axis] = (<int64_t*>cnp.PyArray_GETPTR2(array, index, axis))[0]
    return Cell(place[0] * terrain.layer_rows + place[1], place[2])
