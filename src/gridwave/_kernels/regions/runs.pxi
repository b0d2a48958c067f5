# Connected components, by union-find over runs of set bits.
#
# Runs are numbered from 1 in row order, and never listed: the number of a cell's run is the count of starts up
# to it. A set's root is its lowest run, so labels come out in order of first cell. Each method works on a range,
# which lets the caller share rows among threads and see Ctrl-C between calls. Rows are those of a volume's stack.

cimport cython
cimport numpy as cnp
from libc.stdint cimport int32_t, int64_t, uint32_t, uint64_t
from libc.stdlib cimport free

from gridwave._kernels.core cimport (
    Edge, Graph, Plane, allocate, count_bits, data_of, heed_signals, in_c_order, in_stack, is_set, length_of,
    lowest_bit, neighbours, plane_of, row_words, vectors_enabled, wrapped,
)


cdef extern from "regions/paint.h" nogil:
    void gw_paint(
        bint vectors, uint64_t open, uint64_t starts, const uint32_t* label, int count, int32_t* out
    ) noexcept


cdef inline uint64_t left_of(const uint64_t* word) noexcept nogil:
    """For each cell of a word, the bit of its left neighbour."""
    return word[0] << 1 | (word - 1)[0] >> 63


cdef inline uint64_t starts_in(const uint64_t* word) noexcept nogil:
    return word[0] & ~left_of(word)


cdef inline uint64_t contacts_of(const uint64_t* one, const uint64_t* other, bint diagonals) noexcept nogil:
    """Two runs that touch, in rows side by side, are marked once: where the later of them starts."""
    cdef uint64_t contacts = starts_in(one) & other[0] | starts_in(other) & one[0]
    if diagonals:
        contacts |= starts_in(one) & left_of(other) | starts_in(other) & left_of(one)
    return contacts


cdef inline uint32_t root_of(uint32_t* parents, uint32_t run) noexcept nogil:
    while parents[run] != run:
        parents[run] = parents[parents[run]]
        run = parents[run]
    return run


cdef inline void unite(uint32_t* parents, uint32_t one, uint32_t other) noexcept nogil:
    # Two blind hops reach most roots, which spares the loops their mispredictions.
    one, other = root_of(parents, parents[parents[one]]), root_of(parents, parents[parents[other]])
    parents[max(one, other)] = min(one, other)


@cython.final
cdef class Runs:
    """The runs of a plane. With `starts`, a plane too, runs begin there instead of after each gap.

    `ranks`, of uint32, has room for a count per word. Call `count`, `attach`, the joins, then `number`.
    """

    cdef tuple owners
    cdef Plane open, cuts
    cdef int64_t rows, cols, across, layer_rows
    cdef uint32_t* ranks
    cdef uint32_t* parents  # after `number`, the labels
    cdef bint vectors
    cdef readonly int64_t runs, labels

    def __init__(self, cnp.ndarray words, cnp.ndarray starts, shape, cnp.ndarray ranks):
        self.owners, self.open, self.vectors = (words, starts, ranks), plane_of(words), vectors_enabled()
        self.rows, self.layer_rows, self.cols = length_of(words) - 2, shape[len(shape) - 2], shape[len(shape) - 1]
        self.across, self.ranks = (self.cols + 63) >> 6, <uint32_t*>data_of(ranks)
        if starts is not None:
            self.cuts = plane_of(starts)

    cdef inline uint64_t starts(self, int64_t row, int64_t word) noexcept nogil:
        if self.cuts.origin != NULL:
            return row_words(self.cuts, row)[word]
        return starts_in(row_words(self.open, row) + word)

    cdef inline uint32_t run_at(self, int64_t row, int64_t col) noexcept nogil:
        cdef uint64_t before = self.starts(row, col >> 6) << (63 - (col & 63))
        return self.ranks[row * self.across + (col >> 6)] + count_bits(before, self.vectors)

    def count(self, int64_t top, int64_t bottom):
        """Count the runs of these rows, which follow those counted so far."""
        cdef int64_t row, word, runs = self.runs
        with nogil:
            for row in range(top, bottom):
                for word in range(self.across):
                    self.ranks[row * self.across + word] = runs
                    runs += count_bits(self.starts(row, word), self.vectors)
            self.ranks[bottom * self.across] = self.runs = runs

    def attach(self, cnp.ndarray parents):
        """Take a uint32 array with room for a number per run, one before and eight after."""
        self.owners, self.parents = (*self.owners[:3], parents), <uint32_t*>data_of(parents)

    def separate(self, int64_t top, int64_t bottom):
        """Make each run of these rows a set of its own."""
        cdef int64_t run
        cdef uint32_t* parents = self.parents
        with nogil:
            for run in range(self.ranks[top * self.across] + 1, <int64_t>self.ranks[bottom * self.across] + 1):
                parents[run] = run

    def join_rows(self, int64_t top, int64_t bottom, bint diagonals, bint untouched):
        """Join each of these rows to the one above in its layer. `untouched` rows have been joined to nothing yet."""
        cdef int64_t row
        with nogil:
            for row in range(top, bottom):
                if row % self.layer_rows:
                    self.join_row(row, diagonals, untouched)

    cdef void join_row(self, int64_t row, bint diagonals, bint untouched) noexcept nogil:
        cdef const uint64_t* above = row_words(self.open, row - 1)
        cdef const uint64_t* below = row_words(self.open, row)
        cdef uint32_t* parents = self.parents
        cdef uint64_t starts_above, starts_below, contacts, firsts, up_to
        cdef uint32_t rank_above, rank_below
        cdef bint vectors = self.vectors
        cdef int64_t word
        for word in range(self.across):
            starts_above, starts_below = starts_in(above + word), starts_in(below + word)
            contacts = contacts_of(above + word, below + word, diagonals)
            # A carry from a run's start stops at its first contact, which needs no search for roots.
            firsts = ((below[word] & ~contacts) + starts_below) & contacts if untouched else 0
            contacts ^= firsts
            rank_above = self.ranks[(row - 1) * self.across + word]
            rank_below = self.ranks[row * self.across + word]
            while firsts:
                up_to = firsts ^ (firsts - 1)
                firsts &= firsts - 1
                parents[rank_below + count_bits(starts_below & up_to, vectors)] = parents[
                    rank_above + count_bits(starts_above & up_to, vectors)
                ]
            while contacts:
                up_to = contacts ^ (contacts - 1)
                contacts &= contacts - 1
                unite(
                    parents,
                    rank_above + count_bits(starts_above & up_to, vectors),
                    rank_below + count_bits(starts_below & up_to, vectors),
                )

    def join_layers(self, int64_t top, int64_t bottom, int neighbours):
        """Join each of these rows to those that it touches in the layer before, under 6, 18 or 26 neighbours."""
        cdef int64_t row, behind, place
        with nogil:
            for row in range(top, bottom):
                behind, place = row - self.layer_rows, row % self.layer_rows
                # Row -1 is the plane's border, which makes no detour.
                self.join_pair(row, behind, neighbours > 6, row - 1 if place else -1, behind - 1, True)
                if neighbours > 6 and place > 0:
                    self.join_pair(row, behind - 1, neighbours == 26, row - 1, behind, False)
                if neighbours > 6 and place < self.layer_rows - 1:
                    self.join_pair(row, behind + 1, neighbours == 26, row + 1, behind, False)

    cdef inline void join_pair(
        self, int64_t row, int64_t other, bint diagonals, int64_t via, int64_t other_via, bint needs_both
    ) noexcept nogil:
        """Join two rows, but not where a detour through one of two more rows, or both, joins the same runs."""
        cdef const uint64_t* here = row_words(self.open, row)
        cdef const uint64_t* there = row_words(self.open, other)
        cdef uint64_t contacts, first, second, up_to
        cdef int64_t word
        for word in range(self.across):
            first, second = row_words(self.open, via)[word], row_words(self.open, other_via)[word]
            contacts = contacts_of(here + word, there + word, diagonals)
            contacts &= ~(first & second if needs_both else first | second)
            while contacts:
                up_to = contacts ^ (contacts - 1)
                contacts &= contacts - 1
                unite(
                    self.parents,
                    self.ranks[row * self.across + word] + count_bits(starts_in(here + word) & up_to, self.vectors),
                    self.ranks[other * self.across + word] + count_bits(starts_in(there + word) & up_to, self.vectors),
                )

    def join_cells(self, cnp.ndarray joined, int64_t top, int64_t down, int64_t right):
        """Join each cell set in `joined`, a plane of the rows from `top`, to the one at an offset, wrapped."""
        cdef Plane marked = plane_of(joined)
        cdef int64_t row, word, col, rows = cnp.PyArray_DIM(joined, 0) - 2
        cdef int64_t seam = wrapped(-right, self.cols)  # the column whose move lands on column 0
        cdef uint64_t fresh
        with nogil:
            for row in range(top, top + rows):
                for word in range(self.across):
                    # Along one run, a move beside the last joins the same two runs again.
                    fresh = self.starts(row, word) | ~left_of(row_words(marked, row - top) + word)
                    fresh |= <uint64_t>(word == seam >> 6) << (seam & 63)
                    fresh &= row_words(marked, row - top)[word]
                    while fresh:
                        col = 64 * word + lowest_bit(fresh)
                        fresh &= fresh - 1
                        unite(
                            self.parents,
                            self.run_at(row, col),
                            self.run_at(wrapped(row + down, self.rows), wrapped(col + right, self.cols)),
                        )

    def join_edges(self, Graph graph, cnp.ndarray values, int64_t top, int64_t bottom):
        """Join each set cell of these rows to its successors, or to those of the same value in an int64 array."""
        cdef const int64_t* value = <int64_t*>data_of(values)
        cdef Edge* edges = <Edge*>allocate(graph.terrain.most_edges * sizeof(Edge), False)
        cdef int64_t row, col
        cdef int i
        with nogil:
            for row in range(top, bottom):
                for col in range(self.cols):
                    if not is_set(self.open, row, col):
                        continue
                    for i in range(neighbours(&graph.terrain, row, col, edges)):
                        if value and value[row * self.cols + col] != value[edges[i].row * self.cols + edges[i].col]:
                            continue
                        unite(self.parents, self.run_at(row, col), self.run_at(edges[i].row, edges[i].col))
        free(edges)

    def number(self, int64_t top, int64_t bottom):
        """Replace the parents of these rows' runs by labels. The rows above must have theirs."""
        cdef uint32_t* parents = self.parents
        cdef uint32_t parent, is_root, labels = self.labels
        cdef int64_t run
        with nogil:
            for run in range(self.ranks[top * self.across] + 1, <int64_t>self.ranks[bottom * self.across] + 1):
                parent = parents[run]
                is_root = parent == run
                labels += is_root
                parents[run] = parents[parent] ^ (parents[parent] ^ labels) & -is_root
        self.labels = labels

    def paint(self, int64_t top, cnp.ndarray band):
        """Write the labels of the rows from `top` into `band`, a C-ordered int32 array."""
        cdef int32_t* out = <int32_t*>data_of(band)
        cdef int64_t row, word, rows = cnp.PyArray_DIM(band, 0)
        with nogil:
            for row in range(top, top + rows):
                for word in range(self.across):
                    gw_paint(
                        self.vectors,
                        row_words(self.open, row)[word],
                        self.starts(row, word),
                        self.parents + self.ranks[row * self.across + word],
                        min(64, self.cols - 64 * word),
                        out + (row - top) * self.cols + 64 * word,
                    )

    def joins(self, list starts, list goals):
        """Whether any of some set cells shares its label with any of these others."""
        cdef int64_t i, row, col
        cdef uint32_t label
        starts, goals = in_stack(starts, self.layer_rows), in_stack(goals, self.layer_rows)
        if len(starts) > 1:
            return not self.labels_of(starts).isdisjoint(self.labels_of(goals))
        row, col = starts[0]
        label = self.parents[self.run_at(row, col)]
        for i, (row, col) in enumerate(goals):
            heed_signals(i)
            if self.parents[self.run_at(row, col)] == label:
                return True
        return False

    cdef set labels_of(self, list cells):
        cdef int64_t i
        labels = set()
        for i, (row, col) in enumerate(cells):
            heed_signals(i)
            labels.add(self.parents[self.run_at(row, col)])
        return labels

    def join_pairs(self, cnp.ndarray firsts, cnp.ndarray seconds):
        """Join set cells, pair by pair. The arrays are C-ordered, of int64."""
        cdef const int64_t* a = <int64_t*>data_of(firsts)
        cdef const int64_t* b = <int64_t*>data_of(seconds)
        cdef int64_t i
        for i in range(0, 2 * length_of(firsts), 2):
            unite(self.parents, self.run_at(a[i], a[i + 1]), self.run_at(b[i], b[i + 1]))

    def labels_at(self, cells, cnp.ndarray labels):
        """Write the label of each cell, or 0, into an array of uint32."""
        cells = in_c_order(cells, cnp.NPY_INT64)
        cdef const int64_t* cell = <int64_t*>data_of(cells)
        cdef uint32_t* out = <uint32_t*>data_of(labels)
        cdef int64_t i, row, col
        for i in range(length_of(cells)):
            row, col = cell[2 * i], cell[2 * i + 1]
            out[i] = self.parents[self.run_at(row, col)] if is_set(self.open, row, col) else 0
