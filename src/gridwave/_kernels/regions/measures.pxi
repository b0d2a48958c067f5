# Measures regions from their labels, a band of rows at a time. Row 0 of each table is the background's.

from libc.stdint cimport int32_t, int64_t, uint8_t
from libc.stdlib cimport free

from gridwave._kernels.core cimport allocate, list_set, vectors_enabled


cdef struct Tally:
    int64_t area
    double row_sum, col_sum
    int32_t top, left, bottom, right


def tally_rows(const int32_t[:, ::1] labels, int64_t top, int64_t bottom, Tally[::1] tallies):
    """Add these rows to `tallies`, which start zeroed. `top` and `left` hold their complements."""
    cdef int64_t row, col, i, count, label, start, area, doubled_sum, end = 0, cols = labels.shape[1]
    cdef int32_t* starts = <int32_t*>allocate(10 * cols, False)
    cdef int32_t* ends = starts + cols
    cdef uint8_t* is_start = <uint8_t*>(ends + cols)
    cdef uint8_t* is_end = is_start + cols
    cdef const int32_t* line
    cdef Tally* tally
    cdef bint vectors = vectors_enabled()
    with nogil:
        for row in range(top, bottom):
            line = &labels[row, 0]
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


def count_edges(const int32_t[:, ::1] labels, int64_t top, int64_t bottom, int64_t[::1] perimeters):
    """Add each edge between unlike cells, above or to the left of these rows' cells, to both sides."""
    cdef int64_t row, col
    with nogil:
        for row in range(top, bottom):
            for col in range(labels.shape[1]):
                if row and labels[row, col] != labels[row - 1, col]:
                    perimeters[labels[row, col]] += 1
                    perimeters[labels[row - 1, col]] += 1
                if col and labels[row, col] != labels[row, col - 1]:
                    perimeters[labels[row, col]] += 1
                    perimeters[labels[row, col - 1]] += 1
