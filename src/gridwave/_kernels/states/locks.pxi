# Doors and keys, which the kernels follow by themselves: each new set of keys would else be a round of questions.

from libc.stdint cimport int32_t, int64_t, uint64_t, uintptr_t
from libc.stdlib cimport free

from gridwave._kernels.core cimport Buffer, Table, append, insert, open_table, probe

from gridwave.errors import TooLargeError


cdef enum:
    MOST_HOLDINGS = 1 << 29


cdef struct Lock:
    uint64_t needs, gives  # to enter a tile, and on entering it: a bit for each key


cdef struct Holding:
    # A state of the other rules, with the keys held in it
    uint64_t keys
    int32_t number
    int32_t group  # within which it can be dominated, or -1


HOLDING_FIELDS = [("keys", "u8"), ("number", "i4"), ("group", "i4")]


cdef struct Holdings:
    # Those that have turned up, in that order
    Buffer items
    Table places, groups


cdef int open_holdings(Holdings* holdings) except -1:
    open_table(&holdings.places, 8)
    return open_table(&holdings.groups, 4)


cdef void close_holdings(Holdings* holdings) noexcept:
    free(holdings.items.start)
    free(holdings.places.slots)
    free(holdings.groups.slots)


cdef inline int64_t numbered(Table* table, uint64_t first, uint64_t second) except -1 nogil:
    """The number of a pair of words, in the order in which they turned up."""
    cdef uintptr_t found = <uintptr_t>probe(table, first, second).value
    if not found:
        found = table.count + 1
        insert(table, first, second, <void*>found)
    return found - 1


cdef inline int64_t place_of(Holdings* holdings, Holding holding) except -1 nogil:
    """Add a holding if it is new. It comes with its state's group, which is split by the keys held."""
    cdef int64_t place = numbered(&holdings.places, holding.number, holding.keys)
    if place == <Holding*>holdings.items.tail - <Holding*>holdings.items.start:
        if place == MOST_HOLDINGS:
            with gil:
                raise TooLargeError("That is as many as a search can number.")
        if holding.group >= 0:
            holding.group = numbered(&holdings.groups, holding.group, holding.keys)
        (<Holding*>append(&holdings.items, sizeof(Holding)))[0] = holding
    return place
