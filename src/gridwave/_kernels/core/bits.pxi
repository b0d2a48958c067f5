# Whole-plane operations: packing, unpacking, editing and counting.

cimport numpy as cnp
from cpython.long cimport PyLong_AsLongLongAndOverflow
from libc.stdint cimport int32_t, int64_t, uint64_t, uint8_t
from libc.stdlib cimport free
from libc.string cimport memcpy


cdef extern from "core/bits.h" nogil:
    void gw_pack(bint vectors, const uint8_t* cells, int64_t count, uint8_t* bits) noexcept
    void gw_unpack(bint vectors, const uint8_t* bits, int64_t count, uint8_t* cells) noexcept


cdef inline int64_t rows_each(cnp.ndarray band) noexcept:
    """The plane's rows in each place along a band's first axis: one, or those of a layer."""
    return cnp.PyArray_DIM(band, 1) if cnp.PyArray_NDIM(band) == 3 else 1


def pack_rows(cnp.ndarray band, cnp.ndarray words, int64_t top):
    """Set the plane's rows or layers from `top` on where `band`, a C-ordered array of bytes, isn't zero."""
    cdef Plane plane = plane_of(words)
    cdef const uint8_t* cells = <uint8_t*>data_of(band)
    cdef int64_t row, rows = length_of(band) * rows_each(band), cols = cnp.PyArray_DIM(band, cnp.PyArray_NDIM(band) - 1)
    cdef bint vectors = vectors_enabled()
    top *= rows_each(band)
    with nogil:
        for row in range(rows):
            gw_pack(vectors, cells + row * cols, cols, <uint8_t*>row_words(plane, top + row))


def unpack_rows(cnp.ndarray words, int64_t top, cnp.ndarray band):
    """Fill `band`, a C-ordered boolean array, from the plane's rows or layers from `top` on."""
    cdef Plane plane = plane_of(words)
    cdef uint8_t* cells = <uint8_t*>data_of(band)
    cdef int64_t row, rows = length_of(band) * rows_each(band), cols = cnp.PyArray_DIM(band, cnp.PyArray_NDIM(band) - 1)
    cdef bint vectors = vectors_enabled()
    top *= rows_each(band)
    with nogil:
        for row in range(rows):
            gw_unpack(vectors, <uint8_t*>row_words(plane, top + row), cols, cells + row * cols)


def open_among(cnp.ndarray words, tuple shape, list cells):
    """Those of some cells on the map whose bits are set."""
    cdef Plane plane = plane_of(words)
    cdef int64_t i
    found = []
    for i, (row, col) in enumerate(in_stack(cells, shape[1])):
        heed_signals(i)
        if is_set(plane, row, col):
            found.append(cells[i])
    return found


def is_open_cell(cnp.ndarray words, tuple shape, cell):
    """Whether this is a tuple of plain ints that names a set cell. Anything else needs a closer look."""
    cdef int64_t axis, size, row = 0, col = 0
    cdef int overflow
    if type(cell) is not tuple or len(<tuple>cell) != len(shape):
        return False
    for axis in range(len(shape)):
        if type((<tuple>cell)[axis]) is not int:
            return False
        row = row * <int64_t>shape[1] + col
        col, size = PyLong_AsLongLongAndOverflow((<tuple>cell)[axis], &overflow), shape[axis]
        if not 0 <= col < size:
            return False
    return is_set(plane_of(words), row, col)


def one_cell(int64_t row, int64_t col):
    cells = new_cells(1)
    (<int64_t*>data_of(cells))[0], (<int64_t*>data_of(cells))[1] = row, col
    return cells


def first_outside(cnp.ndarray cells, shape):
    """The index of the first cell that is off the map, or -1. The array is C-ordered, of int64."""
    cdef const int64_t* cell = <int64_t*>data_of(cells)
    cdef int64_t i, axes = len(shape), first = shape[0], second = shape[1], last = shape[axes - 1]
    for i in range(length_of(cells)):
        if not (0 <= cell[0] < first and 0 <= cell[1] < second and 0 <= cell[axes - 1] < last):
            return i
        cell += axes
    return -1


def get_bits(cnp.ndarray words, cells):
    cells = in_c_order(cells, cnp.NPY_INT64)
    cdef Plane plane = plane_of(words)
    cdef const int64_t* cell = <int64_t*>data_of(cells)
    cdef cnp.npy_intp i, count = length_of(cells)
    bits = cnp.PyArray_EMPTY(1, &count, cnp.NPY_BOOL, 0)
    cdef uint8_t* out = <uint8_t*>data_of(bits)
    for i in range(count):
        out[i] = is_set(plane, cell[2 * i], cell[2 * i + 1])
    return bits


cdef int64_t list_set(bint vectors, const uint8_t* flags, int64_t count, int32_t* places) noexcept nogil:
    """Write the places of the flags that aren't zero, and return their number."""
    cdef int64_t word, found = 0
    cdef uint64_t bits
    for word in range((count + 63) >> 6):
        bits = 0
        gw_pack(vectors, flags + 64 * word, min(64, count - 64 * word), <uint8_t*>&bits)
        while bits:
            places[found] = 64 * word + lowest_bit(bits)
            bits, found = bits & (bits - 1), found + 1
    return found


def list_cells(cnp.ndarray mask, cnp.ndarray cells):
    """Write the cells of a C-ordered mask, as many as `cells` has room for."""
    cdef int64_t row, i, rows = length_of(mask), cols = cnp.PyArray_DIM(mask, 1), room = length_of(cells)
    cdef const uint8_t* flags = <uint8_t*>data_of(mask)
    cdef int64_t* out = <int64_t*>data_of(cells)
    cdef int32_t* places = <int32_t*>allocate(cols * sizeof(int32_t), False)
    cdef bint vectors = vectors_enabled()
    with nogil:
        for row in range(rows):
            for i in range(min(list_set(vectors, flags + row * cols, cols, places), room)):
                out[0], out[1] = row, places[i]
                out += 2
                room -= 1
    free(places)


cdef void write_bits(Plane plane, cnp.ndarray cells, bint value, bint transposed) noexcept:
    cdef const int64_t* cell = <int64_t*>data_of(cells)
    cdef int64_t i, row, col
    for i in range(length_of(cells)):
        row, col = cell[2 * i + transposed], cell[2 * i + 1 - transposed]
        if is_set(plane, row, col) != value:
            flip(plane, row, col)


def set_bits(cnp.ndarray words, cells, bint value):
    write_bits(plane_of(words), in_c_order(cells, cnp.NPY_INT64), value, False)


def with_bits(cnp.ndarray words, cells, bint value, bint transposed):
    """A copy of the plane with some cells set or cleared."""
    cdef cnp.ndarray copy = cnp.PyArray_EMPTY(2, cnp.PyArray_DIMS(words), cnp.NPY_UINT64, 0)
    memcpy(data_of(copy), data_of(words), cnp.PyArray_NBYTES(words))
    write_bits(plane_of(copy), in_c_order(cells, cnp.NPY_INT64), value, transposed)
    return copy


def transpose_rows(cnp.ndarray words, int64_t top, cnp.ndarray transposed):
    """Write the 64 rows from `top`, a multiple of 64, as columns of `transposed`."""
    cdef Plane source = plane_of(words), target = plane_of(transposed)
    cdef int64_t i, word, rows = cnp.PyArray_DIM(words, 0) - 2, cols = cnp.PyArray_DIM(transposed, 0) - 2
    cdef uint64_t[64] block
    with nogil:
        for word in range((cols + 63) >> 6):
            for i in range(64):
                block[i] = row_words(source, top + i)[word] if top + i < rows else 0
            transpose_block(block)
            for i in range(min(64, cols - 64 * word)):
                row_words(target, 64 * word + i)[top >> 6] = block[i]


cdef void transpose_block(uint64_t* block) noexcept nogil:
    """Swap the two off-diagonal quarters of the block, then of each quarter, and so on."""
    cdef uint64_t differ, low = 0xFFFFFFFFULL
    cdef int i, half = 32
    while half:
        for i in range(64):
            if not i & half:
                differ = (block[i] >> half ^ block[i + half]) & low
                block[i] ^= differ << half
                block[i + half] ^= differ
        half >>= 1
        low ^= low << half


def roominess(cnp.ndarray words):
    """The share of set cells that are the corner of a set 2 x 2 block, judged from 48 rows at most."""
    cdef Plane plane = plane_of(words)
    cdef int64_t sample, word, row, cells = 0, blocks = 0, rows = cnp.PyArray_DIM(words, 0) - 2
    cdef uint64_t both
    for sample in range(min(rows, 48)):
        # By the golden ratio, since evenly spaced rows could fall in step with a pattern in the map.
        row = sample if rows <= 48 else (sample * 40503 & 0xFFFF) * rows >> 16
        for word in range(plane.stride // 8 - 2):
            both = row_words(plane, row)[word] & row_words(plane, row + 1)[word]
            cells += count_bits(row_words(plane, row)[word], False)
            blocks += count_bits(both & both >> 1, False)
    return <double>blocks / max(cells, 1)
