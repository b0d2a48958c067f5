/* Eight 16-bit distances, of which lanes.h makes its portable sixteen: as SSE2, as NEON, and as plain C.

   add          stops at GW_FAR
   one_on       a's lanes from its second, and then b's first
   seven_on     a's last lane, and then b's first seven
   zip          the lanes of a and b in turns: those of their low halves, or of their high ones
   narrow       cells as distances above `base`; those below it become 0, and -1 becomes GW_FAR
   widen        the way back; with `keep_lower`, a cell that is lower already stays as it is */
#include "core/vectors.h"

#define GW_FAR 0xFFFF

#if defined(GW_SSE2)
typedef __m128i gw_half;

#define half_either _mm_or_si128
#define half_both _mm_and_si128
#define half_differ _mm_xor_si128
#define half_equal _mm_cmpeq_epi16
#define half_add _mm_adds_epu16
#define half_zip_low _mm_unpacklo_epi16
#define half_zip_high _mm_unpackhi_epi16
#define half_splat(value) _mm_set1_epi16((short)(value))
#define half_load(from) _mm_loadu_si128((const __m128i *)(from))
#define half_store(to, a) _mm_storeu_si128((__m128i *)(to), a)
#define half_one_on(a, b) _mm_or_si128(_mm_srli_si128(a, 2), _mm_slli_si128(b, 14))
#define half_seven_on(a, b) _mm_or_si128(_mm_srli_si128(a, 14), _mm_slli_si128(b, 2))

/* SSE2 has no unsigned minimum, but it has a subtraction that stops at zero. */
GW_INLINE gw_half half_least(gw_half a, gw_half b) { return _mm_sub_epi16(b, _mm_subs_epu16(b, a)); }
GW_INLINE int half_any(gw_half a) { return _mm_movemask_epi8(half_equal(a, _mm_setzero_si128())) != 0xFFFF; }

GW_INLINE uint16_t half_lowest(gw_half a) {
    a = half_least(a, _mm_srli_si128(a, 8));
    a = half_least(a, _mm_srli_si128(a, 4));
    return (uint16_t)_mm_cvtsi128_si32(half_least(a, _mm_srli_si128(a, 2)));
}

/* SSE2 packs only to signed lanes, so the values are moved into that range and back. Packing keeps a sign. */
GW_INLINE gw_half half_narrow(const int32_t *cells, int32_t base) {
    const __m128i floor = _mm_set1_epi32(base), middle = _mm_set1_epi32(0x8000);
    __m128i low = half_load(cells), high = half_load(cells + 4);
    __m128i unreached = _mm_srai_epi16(_mm_packs_epi32(low, high), 15);
    low = _mm_sub_epi32(low, floor);
    high = _mm_sub_epi32(high, floor);
    __m128i below = _mm_srai_epi16(_mm_packs_epi32(low, high), 15);
    __m128i moved = _mm_packs_epi32(_mm_sub_epi32(low, middle), _mm_sub_epi32(high, middle));
    return half_either(_mm_andnot_si128(below, half_differ(moved, half_splat(0x8000))), unreached);
}

GW_INLINE void half_widen(gw_half a, int32_t base, int32_t *cells, int keep_lower) {
    const __m128i zero = _mm_setzero_si128(), sign = _mm_set1_epi32(INT32_MIN);
    const __m128i unreached = half_equal(a, half_splat(GW_FAR));
    for (int i = 0; i < 2; i++) {
        __m128i wide = _mm_add_epi32(i ? half_zip_high(a, zero) : half_zip_low(a, zero), _mm_set1_epi32(base));
        wide = half_either(wide, i ? half_zip_high(unreached, unreached) : half_zip_low(unreached, unreached));
        if (keep_lower) {
            __m128i old = half_load(cells + 4 * i);
            __m128i is_lower = _mm_cmpgt_epi32(half_differ(wide, sign), half_differ(old, sign));
            wide = half_differ(wide, half_both(half_differ(wide, old), is_lower));
        }
        half_store(cells + 4 * i, wide);
    }
}

#elif defined(GW_NEON)
typedef uint16x8_t gw_half;

#define half_least vminq_u16
#define half_either vorrq_u16
#define half_both vandq_u16
#define half_differ veorq_u16
#define half_equal vceqq_u16
#define half_add vqaddq_u16
#define half_zip_low vzip1q_u16
#define half_zip_high vzip2q_u16
#define half_splat vdupq_n_u16
#define half_load vld1q_u16
#define half_store vst1q_u16
#define half_lowest vminvq_u16
#define half_one_on(a, b) vextq_u16(a, b, 1)
#define half_seven_on(a, b) vextq_u16(a, b, 7)
#define half_any(a) (vmaxvq_u32(vreinterpretq_u32_u16(a)) != 0)

GW_INLINE gw_half half_narrow(const int32_t *cells, int32_t base) {
    const uint32x4_t floor = vdupq_n_u32((uint32_t)base);
    uint32x4_t low = vld1q_u32((const uint32_t *)cells), high = vld1q_u32((const uint32_t *)cells + 4);
    return vqmovn_high_u32(vqmovn_u32(vqsubq_u32(low, floor)), vqsubq_u32(high, floor));
}

GW_INLINE void half_widen(gw_half a, int32_t base, int32_t *cells, int keep_lower) {
    for (int i = 0; i < 2; i++) {
        uint32_t *four = (uint32_t *)cells + 4 * i;
        uint32x4_t wide = vmovl_u16(i ? vget_high_u16(a) : vget_low_u16(a));
        wide = vorrq_u32(vaddq_u32(wide, vdupq_n_u32((uint32_t)base)), vceqq_u32(wide, vdupq_n_u32(GW_FAR)));
        vst1q_u32(four, keep_lower ? vminq_u32(wide, vld1q_u32(four)) : wide);
    }
}

#else
typedef struct { uint16_t lane[8]; } gw_half;

#define GW_EACH_LANE(value) \
    gw_half out; \
    for (int i = 0; i < 8; i++) out.lane[i] = (uint16_t)(value); \
    return out
#define GW_LANEWISE(name, value) GW_INLINE gw_half half_##name(gw_half a, gw_half b) { GW_EACH_LANE(value); }

GW_LANEWISE(least, a.lane[i] < b.lane[i] ? a.lane[i] : b.lane[i])
GW_LANEWISE(either, a.lane[i] | b.lane[i])
GW_LANEWISE(both, a.lane[i] & b.lane[i])
GW_LANEWISE(differ, a.lane[i] ^ b.lane[i])
GW_LANEWISE(equal, a.lane[i] == b.lane[i] ? GW_FAR : 0)
GW_LANEWISE(add, a.lane[i] + b.lane[i] < GW_FAR ? a.lane[i] + b.lane[i] : GW_FAR)
GW_LANEWISE(zip_low, (i & 1 ? b : a).lane[i / 2])
GW_LANEWISE(zip_high, (i & 1 ? b : a).lane[4 + i / 2])
GW_LANEWISE(one_on, i < 7 ? a.lane[i + 1] : b.lane[0])
GW_LANEWISE(seven_on, i > 0 ? b.lane[i - 1] : a.lane[7])
GW_INLINE gw_half half_splat(uint16_t value) { GW_EACH_LANE(value); }
GW_INLINE gw_half half_load(const uint16_t *from) { GW_EACH_LANE(from[i]); }
GW_INLINE void half_store(uint16_t *to, gw_half a) { memcpy(to, a.lane, sizeof a); }
GW_INLINE int half_any(gw_half a) { return gw_load64((uint8_t *)a.lane) || gw_load64((uint8_t *)(a.lane + 4)); }

GW_INLINE uint16_t half_lowest(gw_half a) {
    uint16_t low = GW_FAR;
    for (int i = 0; i < 8; i++) low = a.lane[i] < low ? a.lane[i] : low;
    return low;
}

GW_INLINE gw_half half_narrow(const int32_t *cells, int32_t base) {
    GW_EACH_LANE(cells[i] < 0 ? GW_FAR : cells[i] < base ? 0 : cells[i] - base);
}

GW_INLINE void half_widen(gw_half a, int32_t base, int32_t *cells, int keep_lower) {
    for (int i = 0; i < 8; i++) {
        uint32_t value = a.lane[i] == GW_FAR ? UINT32_MAX : (uint32_t)base + a.lane[i];
        cells[i] = keep_lower && (uint32_t)cells[i] < value ? cells[i] : (int32_t)value;
    }
}
#endif
