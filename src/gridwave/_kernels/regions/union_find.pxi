# Union-find over cells that arrive one at a time.

from libc.stdint cimport int32_t, int64_t

from gridwave._kernels.core cimport prefetch

ctypedef fused Link:
    int32_t
    int64_t

# `links` has a border of water. An entry is 0 for water, minus the size for a root, or else the parent's index.


cdef inline int64_t island_of(Link* links, int64_t at) noexcept nogil:
    cdef int64_t parent
    while links[at] > 0:
        parent = links[at]
        if links[parent] > 0:
            links[at] = links[parent]
        at = links[at]
    return at


def find_root(Link[::1] links, int64_t at):
    return island_of(&links[0], at)


def add_cells(
    Link[::1] links, const int64_t[::1] cells, const int64_t[::1] offsets, int64_t[::1] total,
    int64_t[::1] counts,
):
    """Add cells, given as flat indices, to `total[0]` islands. Write the count after each."""
    cdef int64_t i, side, root, other, count = total[0]
    with nogil:
        for i in range(cells.shape[0]):
            if i + 8 < cells.shape[0]:
                prefetch(&links[cells[i + 8]])
                prefetch(&links[cells[i + 8] + offsets[0]])
                prefetch(&links[cells[i + 8] + offsets[1]])
            root = cells[i]
            if not links[root]:
                links[root] = -1
                count += 1
                for side in range(offsets.shape[0]):
                    other = island_of(&links[0], cells[i] + offsets[side])
                    if links[other] and other != root:
                        if links[other] < links[root]:
                            root, other = other, root
                        links[root] += links[other]
                        links[other] = root
                        count -= 1
            counts[i] = count
        total[0] = count
