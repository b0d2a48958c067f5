# The exact Euclidean distance to the nearest wall, for rectangular cells, an axis at a time.
#
# Two sweeps along the first axis find each cell's distance, in cells, to a wall straight before or behind it.
# The other axes follow (envelope.pxi) a layer at a time, while it is in the cache. A map's layers are its rows.

cimport numpy as cnp
from libc.math cimport INFINITY, sqrt
from libc.stdint cimport int64_t, uint8_t

from gridwave._kernels.core cimport data_of, length_of


def sweep_first_axis(cnp.ndarray is_open, cnp.ndarray gaps, cnp.ndarray out, bint backward):
    """Carry `gaps`, the layers since the last wall at each place, through a band. Going back, keep the lesser."""
    cdef int64_t i, layer, at, layers = length_of(out), size = cnp.PyArray_SIZE(gaps)
    cdef double* gap = <double*>data_of(gaps)
    cdef const uint8_t* cells = <uint8_t*>data_of(is_open)
    cdef double* lines = <double*>data_of(out)
    cdef const uint8_t* cell
    cdef double* line
    with nogil:
        for i in range(layers):
            layer = layers - 1 - i if backward else i
            cell, line = cells + layer * size, lines + layer * size
            for at in range(size):
                gap[at] = (gap[at] + 1) * cell[at]
                line[at] = min(line[at], gap[at]) if backward else gap[at]


def sweep_other_axes(cnp.ndarray out, tuple sizes, tuple wrap, double far, bint edge):
    """Turn a band's gaps into distances. A gap of `far` or more means that there is no wall that way."""
    cdef int axes = cnp.PyArray_NDIM(out)
    cdef int64_t rows = cnp.PyArray_DIM(out, 1) if axes == 3 else 1, cols = cnp.PyArray_DIM(out, axes - 1)
    cdef int64_t layer, row, at, layers = length_of(out)
    cdef double* cells = <double*>data_of(out)
    cdef double* line
    cdef double width = sizes[axes - 1], aspect = (sizes[0] / width) ** 2  # the work is done in widths
    cdef Envelope across = Envelope(cols, 1, 1, wrap[axes - 1], edge, False)
    cdef Envelope down = Envelope(rows, cols, (sizes[1] / width) ** 2, wrap[1], edge, False) if axes == 3 else None
    with nogil:
        for layer in range(layers):
            for at in range(rows * cols):
                cells[at] = cells[at] * cells[at] * aspect + (INFINITY if cells[at] >= far else 0)
            if axes == 3:
                down.lower_columns(cells, cols)
            for row in range(rows):
                line = cells + row * cols
                across.lower_row(line)
                for at in range(cols):
                    line[at] = sqrt(line[at]) * width
            cells += rows * cols


def sweep_to_faces(cnp.ndarray squares, double height, bint wraps, bint edge):
    """Carry a band of a volume's squared distances, which are to the walls' faces, along its second axis."""
    cdef int64_t layer, layers = length_of(squares)
    cdef int64_t rows = cnp.PyArray_DIM(squares, 1), cols = cnp.PyArray_DIM(squares, 2)
    cdef double* cells = <double*>data_of(squares)
    cdef Envelope down = Envelope(rows, cols, height * height, wraps, edge, True)
    with nogil:
        for layer in range(layers):
            down.lower_columns(cells + layer * rows * cols, cols)
