# Measures regions from their labels, a band of rows at a time. Row 0 of each table is the background's.
# A volume's rows are counted through its layers, stacked.

cimport numpy as cnp
from libc.stdint cimport int32_t, int64_t, uint8_t
from libc.stdlib cimport free

from gridwave._kernels.core cimport allocate, data_of, in_c_order, list_set, vectors_enabled


cdef struct Tally:
    int64_t area
    double row_sum, col_sum
    int32_t top, left, bottom, right


cdef struct LayerTally:  # apart, so that a map's tallies stay small
    double layer_sum
    int32_t front, back


TALLY_FIELDS = [
    ("area", "i8"), ("row_sum", "f8"), ("col_sum", "f8"), ("top", "i4"), ("left", "i4"), ("bottom", "i4"),
    ("right", "i4"),
]
LAYER_TALLY_FIELDS = [("layer_sum", "f8"), ("front", "i4"), ("back", "i4")]


def tally_rows(labels, int64_t top, int64_t bottom, cnp.ndarray table, cnp.ndarray layer_table):
    """Add these rows to a table of TALLY_FIELDS and, for a volume, to one of LAYER_TALLY_FIELDS.

    The tables start zeroed. `top`, `left` and `front` hold their complements.
    """
    labels = in_c_order(labels, cnp.NPY_INT32)
    cdef const int32_t* lines = <int32_t*>data_of(labels)
    cdef Tally* tallies = <Tally*>data_of(table)
    cdef LayerTally* layer_tallies = <LayerTally*>data_of(layer_table)
    cdef int axes = cnp.PyArray_NDIM(labels)
    cdef int64_t rows = cnp.PyArray_DIM(labels, axes - 2), cols = cnp.PyArray_DIM(labels, axes - 1)
    cdef int64_t stacked_row, layer, row, col, i, count, label, start, area, doubled_sum, end = 0
    cdef int32_t* starts = <int32_t*>allocate(10 * cols, False)
    cdef int32_t* ends = starts + cols
    cdef uint8_t* is_start = <uint8_t*>(ends + cols)
    cdef uint8_t* is_end = is_start + cols
    cdef const int32_t* line
    cdef Tally* tally
    cdef bint vectors = vectors_enabled()
    with nogil:
        for stacked_row in range(top, bottom):
            layer, row = stacked_row // rows, stacked_row % rows
            line = lines + stacked_row * cols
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
                tally.bottom, tally.right = max(tally.bottom, row + 1), max(tally.right, end)
                if layer_tallies:
                    layer_tallies[label].layer_sum += layer * area
                    layer_tallies[label].front = max(layer_tallies[label].front, 0x7FFFFFFF - layer)
                    layer_tallies[label].back = layer + 1
    free(starts)


def count_edges(labels, int64_t top, int64_t bottom, cnp.ndarray table):
    """Add each edge or face between unlike cells to both sides: those above, left of or before these rows' cells."""
    labels = in_c_order(labels, cnp.NPY_INT32)
    cdef int axes = cnp.PyArray_NDIM(labels)
    cdef int64_t row, col, rows = cnp.PyArray_DIM(labels, axes - 2), cols = cnp.PyArray_DIM(labels, axes - 1)
    cdef bint has_row_above
    cdef const int32_t* line = <int32_t*>data_of(labels) + top * cols
    cdef int64_t* perimeters = <int64_t*>data_of(table)
    with nogil:
        for row in range(top, bottom):
            has_row_above = row % rows != 0
            for col in range(cols):
                if has_row_above and line[col] != line[col - cols]:
                    perimeters[line[col]] += 1
                    perimeters[line[col - cols]] += 1
                if col and line[col] != line[col - 1]:
                    perimeters[line[col]] += 1
                    perimeters[line[col - 1]] += 1
            if row >= rows:
                for col in range(cols):
                    if line[col] != line[col - rows * cols]:
                        perimeters[line[col]] += 1
                        perimeters[line[col - rows * cols]] += 1
            line += cols
