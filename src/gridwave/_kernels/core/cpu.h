/* Bit instructions, and the test for the vector instructions that the other headers use. */
#ifndef GW_CPU_H
#define GW_CPU_H

#include <stddef.h>
#include <stdint.h>
#include <string.h>

#if defined(__BYTE_ORDER__) && __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "gridwave's bit planes need a little-endian CPU"
#endif

#if UINTPTR_MAX < UINT64_MAX
#error "gridwave needs a 64-bit Python"
#endif

#if defined(__x86_64__) || defined(_M_X64)
#define GW_X86 1
#endif

#ifdef _MSC_VER
#include <intrin.h>
#define GW_INLINE static __forceinline
#define GW_AVX2
#define GW_INDEPENDENT
#define gw_prefetch(address) ((void)0)
GW_INLINE int gw_lowest_bit(uint64_t word) { unsigned long at; _BitScanForward64(&at, word); return (int)at; }
GW_INLINE int gw_highest_bit(uint64_t word) { unsigned long at; _BitScanReverse64(&at, word); return (int)at; }
#else
#define GW_INLINE static inline __attribute__((always_inline))
#define GW_AVX2 __attribute__((target("avx2,popcnt")))
/* Before a short loop whose rounds don't depend on one another. Unrolled whole, it would no longer be vectorised. */
#ifdef __clang__
#define GW_INDEPENDENT _Pragma("clang loop vectorize(assume_safety)")
#else
#define GW_INDEPENDENT _Pragma("GCC ivdep") _Pragma("GCC unroll 4")
#endif
#define gw_prefetch(address) __builtin_prefetch(address)
GW_INLINE int gw_lowest_bit(uint64_t word) { return __builtin_ctzll(word); }
#ifdef GW_X86
/* The compiler's bsr is slow on AMD. A CPU without lzcnt runs it as bsr; either way, the answer for 1 corrects it. */
GW_INLINE uint64_t gw_lzcnt(uint64_t word) { __asm__("lzcnt %0, %0" : "+r"(word) : : "cc"); return word; }
GW_INLINE int gw_highest_bit(uint64_t word) { return (int)(gw_lzcnt(word) ^ gw_lzcnt(1)); }
#else
GW_INLINE int gw_highest_bit(uint64_t word) { return 63 ^ __builtin_clzll(word); }
#endif
#endif

#ifdef __linux__
#include <sys/mman.h>
/* Large pages spare a large buffer most of its page faults. The advice covers the whole mapping, since
   a part with advice of its own could no longer be grown in place. */
static inline void gw_advise_large(void *start, int64_t size) {
    if (size >= 4 << 20) madvise((char *)start - (uintptr_t)start % 4096, size + (uintptr_t)start % 4096, MADV_HUGEPAGE);
}
#else
#define gw_advise_large(start, size) ((void)0)
#endif

/* Calls name_avx2 or name_portable. */
#ifdef GW_X86
#define GW_CHOOSE(vectors, name) ((vectors) ? name##_avx2 : name##_portable)
#else
#define GW_CHOOSE(vectors, name) name##_portable
#endif

static inline int gw_has_vectors(void) {
#if !defined(GW_X86)
    return 0;
#elif defined(_MSC_VER)
    int basic[4], extended[4];
    __cpuid(basic, 1);
    __cpuidex(extended, 7, 0);
    return (basic[2] >> 27 & 1) && (_xgetbv(0) & 6) == 6 && (extended[1] >> 5 & 1);
#else
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("popcnt");
#endif
}

/* The instruction is spelled out so that a loop compiled for any CPU can still use it. */
GW_INLINE int gw_count_bits(uint64_t word, int vectors) {
#if defined(GW_X86) && defined(_MSC_VER)
    if (vectors) return (int)__popcnt64(word);
#elif defined(GW_X86)
    if (vectors) { __asm__ volatile("popcnt %0, %0" : "+r"(word) : : "cc"); return (int)word; }
#endif
    word -= word >> 1 & 0x5555555555555555u;
    word = (word & 0x3333333333333333u) + (word >> 2 & 0x3333333333333333u);
    return (int)(((word + (word >> 4)) & 0x0F0F0F0F0F0F0F0Fu) * 0x0101010101010101u >> 56);
}

GW_INLINE uint64_t gw_load64(const uint8_t *bytes) { uint64_t word; memcpy(&word, bytes, 8); return word; }
GW_INLINE uint32_t gw_load16(const uint8_t *bytes) { uint16_t word; memcpy(&word, bytes, 2); return word; }

#endif
