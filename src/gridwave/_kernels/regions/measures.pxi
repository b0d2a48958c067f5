# Measures regions from their labels, a band of rows at a time. Row 0 of each table is the background's.
# A volume's rows are counted through its layers, stacked.

cimport numpy as cnp
from libc.stdint cimport INT64_MAX, int32_t, int64_t, uint32_t
from libc.string cimport memcpy, memset

from gridwave._kernels.core cimport count_bits, data_of, highest_bit, in_c_order, lowest_bit, vectors_enabled


cdef extern from "regions/labelled.h" nogil:
    uint32_t labelled "gw_labelled"(const int32_t* cells, int32_t label) noexcept


cdef inline int64_t sum_of_places(uint32_t bits, bint vectors) noexcept nogil:
    """Each mask picks the places that have one binary digit set."""
    return (
        count_bits(bits & 0xAAAAAAAAU, vectors) + 2 * count_bits(bits & 0xCCCCCCCCU, vectors)
        + 4 * count_bits(bits & 0xF0F0F0F0U, vectors) + 8 * count_bits(bits & 0xFF00FF00U, vectors)
        + 16 * count_bits(bits & 0xFFFF0000U, vectors)
    )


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
    cdef int64_t stacked_row, layer, row, left, label, first, area
    cdef uint32_t waiting, found
    cdef int32_t padded[32]
    cdef const int32_t* cells
    cdef int64_t* box
    cdef double* total
    cdef bint is_first, vectors = vectors_enabled()
    memset(padded, 0, sizeof(padded))
    with nogil:
        for stacked_row in range(top, bottom):
            layer, row = stacked_row // rows, stacked_row % rows
            for left in range(0, cols, 32):
                cells = lines + stacked_row * cols + left
                if left + 32 > cols:
                    cells = <int32_t*>memcpy(padded, cells, 4 * (cols - left))
                waiting = ~labelled(cells, 0)
                while waiting:  # each region among these cells counts once, however many runs it has there
                    first = lowest_bit(waiting)
                    label = cells[first]
                    found = labelled(cells, label)
                    waiting ^= found
                    area = count_bits(found, vectors)
                    # Both point at the region's entry for rows, which follows a volume's entry for layers.
                    box, total = boxes + 2 * axes * label + axes - 2, sums + axes * label + axes - 2
                    is_first = areas[label] == 0
                    areas[label] += area
                    total[0] += row * area
                    total[1] += left * area + sum_of_places(found, vectors)
                    extend(box, axes, row, row + 1, is_first)
                    extend(box + 1, axes, left + first, left + highest_bit(found) + 1, is_first)
                    if axes == 3:
                        (total - 1)[0] += layer * area
                        extend(box - 1, axes, layer, layer + 1, is_first)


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
