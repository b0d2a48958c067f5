/* Which of 32 cells have a label, as bits. */
#include "core/vectors.h"

GW_INLINE uint32_t gw_labelled_among_16(const int32_t *cells, int32_t label) {
#if defined(GW_SSE2)
#define GW_FOUR(i) _mm_cmpeq_epi32(_mm_loadu_si128((const __m128i *)cells + i), _mm_set1_epi32(label))
    return (uint32_t)_mm_movemask_epi8(
        _mm_packs_epi16(_mm_packs_epi32(GW_FOUR(0), GW_FOUR(1)), _mm_packs_epi32(GW_FOUR(2), GW_FOUR(3))));
#elif defined(GW_NEON)
#define GW_FOUR(i) vmovn_u32(vceqq_s32(vld1q_s32(cells + 4 * i), vdupq_n_s32(label)))
    static const uint16_t bits[16] = {1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 1024, 2048, 4096, 8192, 16384, 32768};
    return vaddvq_u16(vorrq_u16(
        vandq_u16(vcombine_u16(GW_FOUR(0), GW_FOUR(1)), vld1q_u16(bits)),
        vandq_u16(vcombine_u16(GW_FOUR(2), GW_FOUR(3)), vld1q_u16(bits + 8))));
#else
    uint32_t found = 0;
    for (int i = 0; i < 16; i++) found |= (uint32_t)(cells[i] == label) << i;
    return found;
#endif
}

GW_INLINE uint32_t gw_labelled(const int32_t *cells, int32_t label) {
    return gw_labelled_among_16(cells, label) | gw_labelled_among_16(cells + 16, label) << 16;
}
