# Measures regions from their labels, a band of rows at a time. Row 0 of each table is the background's.
# A volume's rows are counted through its layers, stacked.

cimport numpy as cnp
from libc.stdint cimport INT64_MAX, int32_t, int64_t, uint8_t
from libc.stdlib cimport free

from gridwave._kernels.core cimport allocate, data_of, in_c_order, list_set, vectors_enabled


cdef inline void extend(int64_t* box, int axes, int64_t start, int64_t end, bint is_first) noexcept nogil:
    """Along the axis whose start `box` points at."""
    box[0] = min(box[0] | -<int64_t>is_first & INT64_MAX, start)
    box[axes] = max(box[axes], end)


def tally_rows(
    labels, int64_t top, int64_t bottom, cnp.ndarray area_table, cnp.ndarray box_table, cnp.ndarray sum_table
):
    """Add these rows to each region's area, its box, and the sums of its cells' coordinates. All start zeroed."""
    labels = in_c_order(labels, cnp.NPY_INT32)
    cdef const int32_t* lines = <int32_t*>data_of(labels)
    cdef int64_t* areas = <int64_t*>data_of(area_table)
    cdef int64_t* boxes = <int64_t*>data_of(box_table)
    cdef double* sums = <double*>data_of(sum_table)
    cdef int axes = cnp.PyArray_NDIM(labels)
    cdef int64_t rows = cnp.PyArray_DIM(labels, axes - 2), cols = cnp.PyArray_DIM(labels, axes - 1)
    cdef int64_t stacked_row, layer, row, col, i, count, label, start, area, doubled_sum, end = 0
    cdef int32_t* starts = <int32_t*>allocate(10 * cols, False)
    cdef int32_t* ends = starts + cols
    cdef uint8_t* is_start = <uint8_t*>(ends + cols)
    cdef uint8_t* is_end = is_start + cols
    cdef const int32_t* line
    cdef int64_t* box
    cdef double* total
    cdef bint is_first, vectors = vectors_enabled()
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
                # Both point at the region's entry for rows, which follows a volume's entry for layers.
                box, total = boxes + 2 * axes * label + axes - 2, sums + axes * label + axes - 2
                is_first = areas[label] == 0
                areas[label] += area
                total[0] += row * area
                total[1] += doubled_sum >> 1
                extend(box, axes, row, row + 1, is_first)
                extend(box + 1, axes, start, end, is_first)
                if axes == 3:
                    (total - 1)[0] += layer * area
                    extend(box - 1, axes, layer, layer + 1, is_first)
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
