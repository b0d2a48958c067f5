# Union-find over cells that arrive one at a time. The smaller island joins the larger, and each search for a root
# halves its path. So even a question writes, and the caller must let in one thread at a time.
#
# `parents` has a border of water. An entry is 0 for water, minus the size for a root, or else the parent's index.

cimport numpy as cnp
from libc.stdint cimport int32_t, int64_t

from gridwave._kernels.core cimport data_of, length_of, prefetch


ctypedef fused Parent:
    int32_t
    int64_t


cdef inline int64_t island_of(Parent* parents, int64_t at) noexcept nogil:
    cdef int64_t parent
    while parents[at] > 0:
        parent = parents[at]
        if parents[parent] > 0:
            parents[at] = parents[parent]
        at = parents[at]
    return at


def find_root(cnp.ndarray parents, int64_t at):
    if cnp.PyArray_ITEMSIZE(parents) == 4:
        return island_of(<int32_t*>data_of(parents), at)
    return island_of(<int64_t*>data_of(parents), at)


cdef inline int add_cell(Parent* parents, int64_t cell, const int64_t* offsets, int sides) noexcept nogil:
    """Turn a cell into land, and return the change in the number of islands."""
    cdef int64_t other, root = cell
    cdef int side, change = 1
    if parents[cell]:
        return 0
    parents[cell] = -1
    for side in range(sides):
        other = island_of(parents, cell + offsets[side])
        if parents[other] and other != root:
            if parents[other] < parents[root]:
                root, other = other, root
            parents[root] += parents[other]
            parents[other] = root
            change -= 1
    return change


def add_cells(cnp.ndarray parents, cnp.ndarray cells, cnp.ndarray offsets, cnp.ndarray total, cnp.ndarray counts):
    """Add cells, given as flat indices, to `total[0]` islands. Write the count after each."""
    cdef char* start = <char*>data_of(parents)
    cdef const int64_t* cell = <int64_t*>data_of(cells)
    cdef const int64_t* offset = <int64_t*>data_of(offsets)
    cdef int64_t* count = <int64_t*>data_of(total)
    cdef int64_t* out = <int64_t*>data_of(counts)
    cdef int64_t i, size = cnp.PyArray_ITEMSIZE(parents), last = length_of(cells)
    cdef int sides = length_of(offsets)
    with nogil:
        for i in range(last):
            if i + 8 < last:
                prefetch(start + size * cell[i + 8])
                prefetch(start + size * (cell[i + 8] + offset[0]))
                prefetch(start + size * (cell[i + 8] + offset[1]))
            if size == 4:
                count[0] += add_cell(<int32_t*>start, cell[i], offset, sides)
            else:
                count[0] += add_cell(<int64_t*>start, cell[i], offset, sides)
            out[i] = count[0]
