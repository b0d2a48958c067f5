/* Sixteen 16-bit distances, and the few operations that block_steps.h needs: as AVX2, and as plain C.
   GW_FAR, the largest value, means unreached; a wall's mask is GW_FAR too. */
#include "core/vectors.h"

#define GW_FAR 0xFFFF

typedef struct { uint16_t lane[16]; } lanes_portable;

#define GW_EACH_LANE(value) \
    lanes_portable out; \
    for (int i = 0; i < 16; i++) out.lane[i] = (uint16_t)(value); \
    return out
#define GW_LANEWISE(name, value) \
    GW_INLINE lanes_portable name##_portable(lanes_portable a, lanes_portable b) { GW_EACH_LANE(value); }

GW_LANEWISE(least, a.lane[i] < b.lane[i] ? a.lane[i] : b.lane[i])
GW_LANEWISE(either, a.lane[i] | b.lane[i])
GW_LANEWISE(both, a.lane[i] & b.lane[i])
GW_LANEWISE(differ, a.lane[i] ^ b.lane[i])
GW_LANEWISE(equal, a.lane[i] == b.lane[i] ? GW_FAR : 0)
GW_INLINE lanes_portable splat_portable(uint16_t value) { GW_EACH_LANE(value); }
GW_INLINE lanes_portable load_portable(const uint16_t *from) { GW_EACH_LANE(from[i]); }
GW_INLINE void store_portable(uint16_t *to, lanes_portable a) { memcpy(to, a.lane, sizeof a); }
GW_INLINE lanes_portable step_portable(lanes_portable a, lanes_portable wall) {
    GW_EACH_LANE((a.lane[i] + (a.lane[i] != GW_FAR)) | wall.lane[i]);
}
GW_INLINE lanes_portable from_left_portable(lanes_portable a) { GW_EACH_LANE(i > 0 ? a.lane[i - 1] : GW_FAR); }
GW_INLINE lanes_portable from_right_portable(lanes_portable a) { GW_EACH_LANE(i < 15 ? a.lane[i + 1] : GW_FAR); }

GW_INLINE int any_portable(lanes_portable a) {
    uint64_t words[4];
    memcpy(words, a.lane, sizeof a);
    return (words[0] | words[1] | words[2] | words[3]) != 0;
}

GW_INLINE uint16_t lowest_portable(lanes_portable a) {
    uint16_t low = GW_FAR;
    for (int i = 0; i < 16; i++) low = a.lane[i] < low ? a.lane[i] : low;
    return low;
}

GW_INLINE void transpose_portable(const lanes_portable *from, lanes_portable *to) {
    for (int i = 0; i < 16; i++)
        for (int j = 0; j < 16; j++) to[i].lane[j] = from[j].lane[i];
}

/* Distances above `base`; those below it become 0, and -1 becomes GW_FAR. */
GW_INLINE lanes_portable narrow_portable(const int32_t *cells, int32_t base) {
    GW_EACH_LANE(cells[i] < 0 ? GW_FAR : cells[i] < base ? 0 : cells[i] - base);
}

GW_INLINE void widen_portable(lanes_portable a, int32_t base, int32_t *cells, int keep_lower) {
    for (int i = 0; i < 16; i++) {
        uint32_t value = a.lane[i] == GW_FAR ? UINT32_MAX : (uint32_t)base + a.lane[i];
        cells[i] = keep_lower && (uint32_t)cells[i] < value ? cells[i] : (int32_t)value;
    }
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
