# The exact Euclidean distance to the nearest wall, for rectangular cells, in two passes.
#
# The first finds each cell's distance, in rows, to a wall in its own column. In the second, each column
# offers a row the parabola (x - column)^2 + that distance^2, and the row takes their lower envelope.

cimport numpy as cnp
from libc.math cimport INFINITY, sqrt
from libc.stdint cimport int64_t, uint8_t
from libc.stdlib cimport free

from gridwave._kernels.core cimport allocate, data_of, length_of


def sweep_columns(cnp.ndarray is_open, cnp.ndarray gaps, cnp.ndarray out, bint upward):
    """Carry `gaps`, the rows since each column's last wall, through a band. Going up, keep the lesser."""
    cdef int64_t i, row, col, rows = length_of(out), cols = length_of(gaps)
    cdef double* gap = <double*>data_of(gaps)
    cdef const uint8_t* cells = <uint8_t*>data_of(is_open)
    cdef double* lines = <double*>data_of(out)
    cdef const uint8_t* cell
    cdef double* line
    with nogil:
        for i in range(rows):
            row = rows - 1 - i if upward else i
            cell, line = cells + row * cols, lines + row * cols
            for col in range(cols):
                gap[col] = (gap[col] + 1) * cell[col]
                line[col] = min(line[col], gap[col]) if upward else gap[col]


def sweep_rows(cnp.ndarray out, double height, double width, double far, bint edge):
    """Turn a band's column gaps into distances. A gap of `far` or more means no wall in that column."""
    cdef int64_t row, col, top, rows = length_of(out), cols = cnp.PyArray_DIM(out, 1)
    cdef double* lines = <double*>data_of(out)
    cdef double depth, level, aspect = (height / width) ** 2
    cdef double* line
    cdef double* columns = <double*>allocate(3 * (cols + 3) * sizeof(double), False)
    cdef double* levels = columns + cols + 3  # each parabola's value at x = 0
    cdef double* depths = levels + cols + 3
    with nogil:
        for row in range(rows):
            line, top = lines + row * cols, -1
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
