# Cython's names for what cpu.h defines.

from libc.stdint cimport int64_t, uint32_t, uint64_t, uint8_t


cdef extern from "core/cpu.h" nogil:
    int lowest_bit "gw_lowest_bit"(uint64_t word) noexcept
    int highest_bit "gw_highest_bit"(uint64_t word) noexcept
    int count_bits "gw_count_bits"(uint64_t word, bint vectors) noexcept
    uint64_t load64 "gw_load64"(const uint8_t* data) noexcept
    uint32_t load16 "gw_load16"(const uint8_t* data) noexcept
    void prefetch "gw_prefetch"(const void* address) noexcept
    void advise_large "gw_advise_large"(void* start, int64_t size) noexcept
    bint has_vectors "gw_has_vectors"() noexcept

cpdef bint vectors_enabled() noexcept
