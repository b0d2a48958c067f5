# The exact Euclidean distance to the nearest wall, for rectangular cells, in two passes.
#
# The first finds each cell's distance, in rows, to a wall in its own column. In the second, each column
# offers a row the parabola (x - column)^2 + that distance^2, and the row takes their lower envelope.

from libc.math cimport INFINITY, sqrt
from libc.stdint cimport int64_t, uint8_t
from libc.stdlib cimport free

from gridwave._kernels.core cimport allocate


def sweep_columns(const uint8_t[:, ::1] is_open, double[::1] gaps, double[:, ::1] out, bint upward):
    """Carry `gaps`, the rows since each column's last wall, through a band. Going up, keep the lesser."""
    cdef int64_t i, row, col, rows = out.shape[0], cols = out.shape[1]
    cdef double* gap = &gaps[0]
    cdef const uint8_t* cell
    cdef double* line
    with nogil:
        for i in range(rows):
            row = rows - 1 - i if upward else i
            cell, line = &is_open[row, 0], &out[row, 0]
            for col in range(cols):
                gap[col] = (gap[col] + 1) * cell[col]
                line[col] = min(line[col], gap[col]) if upward else gap[col]


def sweep_rows(double[:, ::1] out, double height, double width, double far, bint edge):
    """Turn a band's column gaps into distances. A gap of `far` or more means no wall in that column."""
    cdef int64_t row, col, top, cols = out.shape[1]
    cdef double depth, level, aspect = (height / width) ** 2
    cdef double* line
    cdef double* columns = <double*>allocate(3 * (cols + 3) * sizeof(double), False)
    cdef double* levels = columns + cols + 3  # each parabola's value at x = 0
    cdef double* depths = levels + cols + 3
    with nogil:
        for row in range(out.shape[0]):
            line, top = &out[row, 0], -1
            for col in range(-edge, cols + edge):
                depth = line[col] if 0 <= col < cols else 0
                if depth >= far:
                    continue
                depth = depth * depth * aspect
                level = depth + <double>col * col
                while top > 0 and (levels[top] - levels[top - 1]) * (col - columns[top]) >= (
                    (level - levels[top]) * (columns[top] - columns[top - 1])
                ):
                    top -= 1
                top += 1
                columns[top], levels[top], depths[top] = col, level, depth
            if top < 0:
                for col in range(cols):
                    line[col] = INFINITY
                continue
            for col in range(cols - 1, -1, -1):
                while top > 0 and levels[top] - levels[top - 1] >= 2 * col * (columns[top] - columns[top - 1]):
                    top -= 1
                line[col] = (col - columns[top]) * (col - columns[top]) + depths[top]
            for col in range(cols):
                line[col] = sqrt(line[col]) * width
    free(columns)
