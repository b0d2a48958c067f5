"""Measures regions from their labels, a band of rows at a time. Row 0 of each table is the background's."""

from libc.stdint cimport int32_t, int64_t
from libc.stdlib cimport free

from gridwave._kernels.buffer cimport allocate


cdef struct Tally:
    int64_t area
    double row_sum, col_sum
    int32_t top, left, bottom, right


def tally_rows(const int32_t[:, ::1] labels, int64_t top, int64_t bottom, Tally[::1] tallies):
    """Add these rows to `tallies`, which start zeroed. `top` and `left` hold their complements."""
    cdef int64_t row, col, i, count, start, end, cols = labels.shape[1]
    cdef int32_t* edges = <int32_t*>allocate((cols + 1) * sizeof(int32_t), True)
    cdef const int32_t* line
    cdef Tally* tally
    with nogil:
        for row in range(top, bottom):
            line, count = &labels[row, 0], 1
            for col in range(1, cols):  # without a branch, which noise would mispredict
                edges[count] = col
                count += line[col] != line[col - 1]
            edges[count] = cols
            for i in range(count):
                start, end = edges[i], edges[i + 1]
                tally = &tallies[line[start]]
                tally.area += end - start
                tally.row_sum += row * (end - start)
                tally.col_sum += (start + end - 1) * (end - start) >> 1
                tally.top, tally.left = max(tally.top, 0x7FFFFFFF - row), max(tally.left, 0x7FFFFFFF - start)
                tally.bottom, tally.right = row + 1, max(tally.right, end)
    free(edges)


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
