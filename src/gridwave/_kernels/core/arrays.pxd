# NumPy's arrays as pointers. A typed memoryview would add thousands of lines of C to each module.

cimport numpy as cnp
from libc.stdint cimport int64_t


cdef inline void* data_of(cnp.ndarray array) noexcept:
    """The items of a C-ordered array, or NULL for None."""
    return cnp.PyArray_DATA(array) if array is not None else NULL


cdef inline int64_t length_of(cnp.ndarray array) noexcept:
    return cnp.PyArray_DIM(array, 0)


cdef inline cnp.ndarray in_c_order(array, int type_number):
    """The array itself if it is C-ordered and of that type, and else a copy that is."""
    return cnp.PyArray_FROM_OTF(array, type_number, cnp.NPY_ARRAY_IN_ARRAY)


cdef inline cnp.ndarray new_cells(int64_t count):
    cdef cnp.npy_intp shape[2]
    shape[0], shape[1] = count, 2
    return cnp.PyArray_EMPTY(2, shape, cnp.NPY_INT64, 0)
