/* Sixteen 16-bit distances, and the few operations that block_steps.h needs: as two halves, and as AVX2.
   GW_FAR, the largest value, means unreached; a wall's mask is GW_FAR too. */
#include "fields/half_lanes.h"

typedef struct { gw_half half[2]; } lanes_portable;

GW_INLINE lanes_portable gw_halves(gw_half low, gw_half high) {
    lanes_portable out;
    out.half[0] = low;
    out.half[1] = high;
    return out;
}

#define GW_BY_HALVES(name) \
    GW_INLINE lanes_portable name##_portable(lanes_portable a, lanes_portable b) { \
        return gw_halves(half_##name(a.half[0], b.half[0]), half_##name(a.half[1], b.half[1])); \
    }

GW_BY_HALVES(least)
GW_BY_HALVES(either)
GW_BY_HALVES(both)
GW_BY_HALVES(differ)
GW_BY_HALVES(equal)
GW_BY_HALVES(add)
GW_INLINE lanes_portable splat_portable(uint16_t value) { return gw_halves(half_splat(value), half_splat(value)); }
GW_INLINE lanes_portable load_portable(const uint16_t *from) { return gw_halves(half_load(from), half_load(from + 8)); }
GW_INLINE int any_portable(lanes_portable a) { return half_any(half_either(a.half[0], a.half[1])); }
GW_INLINE uint16_t lowest_portable(lanes_portable a) { return half_lowest(half_least(a.half[0], a.half[1])); }
#define step_portable(a, wall) add_portable(a, either_portable(wall, splat_portable(1)))

GW_INLINE void store_portable(uint16_t *to, lanes_portable a) {
    half_store(to, a.half[0]);
    half_store(to + 8, a.half[1]);
}

GW_INLINE lanes_portable from_left_portable(lanes_portable a) {
    return gw_halves(half_seven_on(half_splat(GW_FAR), a.half[0]), half_seven_on(a.half[0], a.half[1]));
}

GW_INLINE lanes_portable from_right_portable(lanes_portable a) {
    return gw_halves(half_one_on(a.half[0], a.half[1]), half_one_on(a.half[1], half_splat(GW_FAR)));
}

GW_INLINE void gw_zip_rows(const gw_half *from, gw_half *to) {
    for (int i = 0; i < 4; i++) {
        to[2 * i] = half_zip_low(from[i], from[i + 4]);
        to[2 * i + 1] = half_zip_high(from[i], from[i + 4]);
    }
}

/* A quarter at a time. Zipping rows i and i + 4, three times over, turns eight rows of eight. */
static void transpose_portable(const lanes_portable *from, lanes_portable *to) {
    for (size_t quarter = 0; quarter < 4; quarter++) {
        const size_t down = quarter >> 1, across = quarter & 1;
        gw_half a[8], b[8];
        for (int i = 0; i < 8; i++) a[i] = from[8 * down + i].half[across];
        gw_zip_rows(a, b);
        gw_zip_rows(b, a);
        gw_zip_rows(a, b);
        for (int i = 0; i < 8; i++) to[8 * across + i].half[down] = b[i];
    }
}

GW_INLINE lanes_portable narrow_portable(const int32_t *cells, int32_t base) {
    return gw_halves(half_narrow(cells, base), half_narrow(cells + 8, base));
}

GW_INLINE void widen_portable(lanes_portable a, int32_t base, int32_t *cells, int keep_lower) {
    half_widen(a.half[0], base, cells, keep_lower);
    half_widen(a.half[1], base, cells + 8, keep_lower);
}

#ifdef GW_X86
typedef __m256i lanes_avx2;

#define least_avx2 _mm256_min_epu16
#define either_avx2 _mm256_or_si256
#define both_avx2 _mm256_and_si256
#define differ_avx2 _mm256_xor_si256
#define equal_avx2 _mm256_cmpeq_epi16
#define splat_avx2(value) _mm256_set1_epi16((short)(value))
#define load_avx2(from) _mm256_loadu_si256((const __m256i *)(from))
#define store_avx2(to, a) _mm256_storeu_si256((__m256i *)(to), a)
#define step_avx2(a, wall) _mm256_adds_epu16(a, either_avx2(wall, splat_avx2(1)))

GW_AVX2 GW_INLINE __m256i from_left_avx2(__m256i a) {
    return _mm256_alignr_epi8(a, _mm256_permute2x128_si256(a, splat_avx2(GW_FAR), 0x02), 14);
}

GW_AVX2 GW_INLINE __m256i from_right_avx2(__m256i a) {
    return _mm256_alignr_epi8(_mm256_permute2x128_si256(a, splat_avx2(GW_FAR), 0x21), a, 2);
}

GW_AVX2 GW_INLINE int any_avx2(__m256i a) { return !_mm256_testz_si256(a, a); }

GW_AVX2 GW_INLINE uint16_t lowest_avx2(__m256i a) {
    __m128i half = _mm_min_epu16(_mm256_castsi256_si128(a), _mm256_extracti128_si256(a, 1));
    return (uint16_t)_mm_cvtsi128_si32(_mm_minpos_epu16(half));
}

/* Rows i and i + 8 share a register, so that two 8 x 8 blocks turn at once. */
GW_AVX2 GW_INLINE void transpose_avx2(const __m256i *from, __m256i *to) {
    for (int half = 0; half < 2; half++, to += 8) {
        __m256i a[8], b[8];
        for (int i = 0; i < 8; i++)
            a[i] = half ? _mm256_permute2x128_si256(from[i], from[i + 8], 0x31)
                        : _mm256_permute2x128_si256(from[i], from[i + 8], 0x20);
        for (int i = 0; i < 4; i++) {
            b[i] = _mm256_unpacklo_epi16(a[2 * i], a[2 * i + 1]);
            b[i + 4] = _mm256_unpackhi_epi16(a[2 * i], a[2 * i + 1]);
        }
        for (int i = 0; i < 4; i++) {
            a[(i & 2) * 2 + (i & 1)] = _mm256_unpacklo_epi32(b[2 * i], b[2 * i + 1]);
            a[(i & 2) * 2 + (i & 1) + 2] = _mm256_unpackhi_epi32(b[2 * i], b[2 * i + 1]);
        }
        for (int i = 0; i < 8; i += 2) {
            to[i] = _mm256_unpacklo_epi64(a[i], a[i + 1]);
            to[i + 1] = _mm256_unpackhi_epi64(a[i], a[i + 1]);
        }
    }
}

GW_AVX2 GW_INLINE __m256i narrow_avx2(const int32_t *cells, int32_t base) {
    __m256i half[2], floor = _mm256_set1_epi32(base);
    for (int i = 0; i < 2; i++) {
        half[i] = _mm256_sub_epi32(_mm256_max_epu32(load_avx2(cells + 8 * i), floor), floor);
        half[i] = _mm256_min_epu32(half[i], _mm256_set1_epi32(GW_FAR));
    }
    return _mm256_permute4x64_epi64(_mm256_packus_epi32(half[0], half[1]), 0xD8);
}

GW_AVX2 GW_INLINE void widen_avx2(__m256i a, int32_t base, int32_t *cells, int keep_lower) {
    for (int i = 0; i < 2; i++) {
        __m256i wide = _mm256_cvtepu16_epi32(i ? _mm256_extracti128_si256(a, 1) : _mm256_castsi256_si128(a));
        __m256i far = _mm256_cmpeq_epi32(wide, _mm256_set1_epi32(GW_FAR));
        wide = either_avx2(_mm256_add_epi32(wide, _mm256_set1_epi32(base)), far);
        store_avx2(cells + 8 * i, keep_lower ? _mm256_min_epu32(wide, load_avx2(cells + 8 * i)) : wide);
    }
}
#endif
