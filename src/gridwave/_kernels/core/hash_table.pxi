# The slow path of `insert`.

from libc.stdint cimport int64_t
from libc.stdlib cimport free


cdef int grow_table(Table* table) except -1 nogil:
    """Move to twice as many slots. If that fails, the table is as it was."""
    cdef Table spare = table[0]
    cdef int64_t i
    open_table(&spare, 65 - table.shift)
    try:
        for i in range(table.size):
            heed_signals(i)
            if table.slots[i].value != NULL:
                probe(&spare, table.slots[i].first, table.slots[i].second)[0] = table.slots[i]
        table[0], spare = spare, table[0]
    finally:
        free(spare.slots)
    return 0
