"""Whole-plane operations: packing, unpacking, editing and counting."""

from gridwave._kernels.cpu cimport count_bits, vectors_enabled

cnp.import_array()


cdef extern from "bits.h" nogil:
    void gw_pack(bint vectors, const uint8_t* cells, int64_t count, uint8_t* bits) noexcept
    void gw_unpack(bint vectors, const uint8_t* bits, int64_t count, uint8_t* cells) noexcept


def pack_rows(cnp.ndarray band, cnp.ndarray words, int64_t top):
    """Set the plane's rows from `top` on where `band`, a C-ordered array of bytes, isn't zero."""
    cdef Plane plane = plane_of(words)
    cdef const uint8_t* cells = <uint8_t*>cnp.PyArray_DATA(band)
    cdef int64_t row, rows = cnp.PyArray_DIM(band, 0), cols = cnp.PyArray_DIM(band, 1)
    cdef bint vectors = vectors_enabled()
    with nogil:
        for row in range(rows):
            gw_pack(vectors, cells + row * cols, cols, <uint8_t*>row_words(plane, top + row))


def unpack_rows(cnp.ndarray words, int64_t top, cnp.ndarray band):
    """Fill `band`, a C-ordered boolean array, from the plane's rows from `top` on."""
    cdef Plane plane = plane_of(words)
    cdef uint8_t* cells = <uint8_t*>cnp.PyArray_DATA(band)
    cdef int64_t row, rows = cnp.PyArray_DIM(band, 0), cols = cnp.PyArray_DIM(band, 1)
    cdef bint vectors = vectors_enabled()
    with nogil:
        for row in range(rows):
            gw_unpack(vectors, <uint8_t*>row_words(plane, top + row), cols, cells + row * cols)


def get_bit(cnp.ndarray words, int64_t row, int64_t col):
    return is_set(plane_of(words), row, col)


def set_bits(cnp.ndarray words, cnp.ndarray cells, bint value):
    cdef Plane plane = plane_of(words)
    cdef const int64_t* cell = <int64_t*>cnp.PyArray_DATA(cells)
    cdef int64_t i
    for i in range(cnp.PyArray_DIM(cells, 0)):
        if is_set(plane, cell[2 * i], cell[2 * i + 1]) != value:
            flip(plane, cell[2 * i], cell[2 * i + 1])


def roominess(cnp.ndarray words):
    """The share of set cells that are the corner of a set 2 x 2 block, judged from 32 rows or so."""
    cdef Plane plane = plane_of(words)
    cdef int64_t word, row = 0, cells = 0, blocks = 0, rows = cnp.PyArray_DIM(words, 0) - 2
    cdef uint64_t both
    while row < rows:
        for word in range(plane.stride // 8 - 2):
            both = row_words(plane, row)[word] & row_words(plane, row + 1)[word]
            cells += count_bits(row_words(plane, row)[word], False)
            blocks += count_bits(both & both >> 1, False)
        row += rows // 32 | 1
    return <double>blocks / max(cells, 1)
