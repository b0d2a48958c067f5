# A plane holds one bit per cell, in a (rows + 2, words + 2) array of uint64. A row of zeros above and
# below, and a word of zeros at each side, block the border: no loop needs a bounds test.

cimport numpy as cnp
from libc.stdint cimport int64_t, uint32_t, uint64_t, uint8_t


cdef struct Plane:
    uint8_t* origin  # the byte of cell (0, 0)
    int64_t stride  # bytes from a row to the next


cdef inline Plane plane_of(cnp.ndarray words) noexcept:
    cdef Plane plane
    plane.stride = cnp.PyArray_DIM(words, 1) * 8
    plane.origin = <uint8_t*>data_of(words) + plane.stride + 8
    return plane


cdef inline uint64_t* row_words(Plane plane, int64_t row) noexcept nogil:
    return <uint64_t*>(plane.origin + row * plane.stride)


cdef inline bint is_set(Plane plane, int64_t row, int64_t col) noexcept nogil:
    return plane.origin[row * plane.stride + (col >> 3)] >> (col & 7) & 1


cdef inline void flip(Plane plane, int64_t row, int64_t col) noexcept nogil:
    plane.origin[row * plane.stride + (col >> 3)] ^= 1 << (col & 7)


cdef inline uint32_t around(Plane plane, int64_t row, int64_t col) noexcept nogil:
    """The 3 x 3 cells about (row, col), in row order from bit 0."""
    cdef const uint8_t* middle = plane.origin + row * plane.stride + ((col - 1) >> 3)
    cdef uint64_t rows = (
        load16(middle - plane.stride) | load16(middle) << 16 | <uint64_t>load16(middle + plane.stride) << 32
    )
    rows = rows >> ((col - 1) & 7) & 0x700070007ULL
    return (rows | rows >> 13 | rows >> 26) & 511
