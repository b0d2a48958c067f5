# Measures regions from their labels, a band of rows at a time. Row 0 of each table is the background's.

cimport numpy as cnp
from libc.stdint cimport int32_t, int64_t, uint8_t
from libc.stdlib cimport free

from gridwave._kernels.core cimport allocate, data_of, in_c_order, list_set, vectors_enabled


cdef struct Tally:
    int64_t area
    double row_sum, col_sum
    int32_t top, left, bottom, right


TALLY_FIELDS = [
    ("area", "i8"), ("row_sum", "f8"), ("col_sum", "f8"), ("top", "i4"), ("left", "i4"), ("bottom", "i4"),
    ("right", "i4"),
]


def tally_rows(labels, int64_t top, int64_t bottom, cnp.ndarray table):
    """Add these rows to a table of TALLY_FIELDS that starts zeroed. `top` and `left` hold their complements."""
    labels = in_c_order(labels, cnp.NPY_INT32)
    cdef const int32_t* lines = <int32_t*>data_of(labels)
    cdef Tally* tallies = <Tally*>data_of(table)
    cdef int64_t row, col, i, count, label, start, area, doubled_sum, end = 0, cols = cnp.PyArray_DIM(labels, 1)
    cdef int32_t* starts = <int32_t*>allocate(10 * cols, False)
    cdef int32_t* ends = starts + cols
    cdef uint8_t* is_start = <uint8_t*>(ends + cols)
    cdef uint8_t* is_end = is_start + cols
    cdef const int32_t* line
    cdef Tally* tally
    cdef bint vectors = vectors_enabled()
    with nogil:
        for row in range(top, bottom):
            line = lines + row * cols
            is_start[0], is_end[cols - 1] = line[0] != 0, line[cols - 1] != 0
            for col in range(1, cols):
                is_start[col] = (line[col] != line[col - 1]) & (line[col] != 0)
            for col in range(cols - 1):
                is_end[col] = (line[col] != line[col + 1]) & (line[col] != 0)
            count = list_set(vectors, is_start, cols, starts)
            list_set(vectors, is_end, cols, ends)
            i = 0
            while i < count:
                # One region's runs in a row add up in registers.
                label, start, area, doubled_sum = line[starts[i]], starts[i], 0, 0
                while i < count and line[starts[i]] == label:
                    end = ends[i] + 1
                    area, doubled_sum = area + end - starts[i], doubled_sum + (starts[i] + end - 1) * (end - starts[i])
                    i += 1
                tally = &tallies[label]
                tally.area += area
                tally.row_sum += row * area
                tally.col_sum += doubled_sum >> 1
                tally.top, tally.left = max(tally.top, 0x7FFFFFFF - row), max(tally.left, 0x7FFFFFFF - start)
                tally.bottom, tally.right = row + 1, max(tally.right, end)
    free(starts)


def count_edges(labels, int64_t top, int64_t bottom, cnp.ndarray table):
    """Add each edge between unlike cells, above or to the left of these rows' cells, to both sides."""
    labels = in_c_order(labels, cnp.NPY_INT32)
    cdef int64_t row, col, cols = cnp.PyArray_DIM(labels, 1)
    cdef const int32_t* line = <int32_t*>data_of(labels) + top * cols
    cdef int64_t* perimeters = <int64_t*>data_of(table)
    with nogil:
        for row in range(top, bottom):
            for col in range(cols):
                if row and line[col] != line[col - cols]:
                    perimeters[line[col]] += 1
                    perimeters[line[col - cols]] += 1
                if col and line[col] != line[col - 1]:
                    perimeters[line[col]] += 1
                    perimeters[line[col - 1]] += 1
            line += cols
