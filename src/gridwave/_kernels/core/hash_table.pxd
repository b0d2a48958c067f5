# A hash table from a pair of words to a pointer. It is kept sparse, so that the first probe nearly always hits.

from libc.stdint cimport int64_t, uint64_t


cdef struct Slot:
    uint64_t first, second
    void* value  # NULL in an empty slot


cdef struct Table:
    Slot* slots
    int64_t count, size
    int shift


cdef int grow_table(Table* table) except -1 nogil


cdef inline int open_table(Table* table, int bits) except -1 nogil:
    table.slots = <Slot*>allocate(sizeof(Slot) << bits, True)
    advise_large(table.slots, sizeof(Slot) << bits)
    table.size, table.shift = <int64_t>1 << bits, 64 - bits
    return 0


cdef inline uint64_t home(Table* table, uint64_t first, uint64_t second) noexcept nogil:
    return (first * 0x9E3779B97F4A7C15ULL + second * 0xC2B2AE3D27D4EB4FULL) >> table.shift


cdef inline Slot* probe(Table* table, uint64_t first, uint64_t second) noexcept nogil:
    cdef uint64_t at = home(table, first, second)
    while (table.slots[at].first ^ first) | (table.slots[at].second ^ second) and table.slots[at].value != NULL:
        at = (at + 1) & (table.size - 1)
    return table.slots + at


cdef inline int insert(Table* table, uint64_t first, uint64_t second, void* value) except -1 nogil:
    if 3 * table.count >= table.size:
        grow_table(table)
    probe(table, first, second)[0] = Slot(first, second, value)
    table.count += 1
    return 0
