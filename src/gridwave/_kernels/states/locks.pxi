# Doors and keys, which the kernels follow by themselves: each new set of keys would else be a round of questions.

from libc.stdint cimport int32_t, uint64_t


cdef struct Lock:
    uint64_t needs, gives  # to enter a tile, and on entering it: a bit for each key


cdef struct Holding:
    # A state of the other rules, with the keys held in it
    uint64_t keys
    int32_t number
    int32_t group  # within which it can be dominated, or -1


HOLDING_FIELDS = [("keys", "u8"), ("number", "i4"), ("group", "i4")]
