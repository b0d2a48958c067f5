/* Bytes to bits and back, a row at a time. Cell i is bit i % 8 of byte i / 8. */
#include "core/vectors.h"

#if defined(GW_SSE2)
#define GW_BIT_OF_CELL _mm_set1_epi64x((int64_t)0x8040201008040201u)
#elif defined(GW_NEON)
#define GW_BIT_OF_CELL vreinterpretq_u8_u64(vdupq_n_u64(0x8040201008040201u))
#endif

static void gw_pack_portable(const uint8_t *cells, int64_t count, uint8_t *bits) {
    const uint64_t low = 0x7F7F7F7F7F7F7F7Fu;
#if defined(GW_SSE2)
    for (; count >= 16; count -= 16, cells += 16, bits += 2) {
        __m128i zeros = _mm_cmpeq_epi8(_mm_loadu_si128((const __m128i *)cells), _mm_setzero_si128());
        uint16_t word = (uint16_t)~_mm_movemask_epi8(zeros);
        memcpy(bits, &word, 2);
    }
#elif defined(GW_NEON)
    for (; count >= 32; count -= 32, cells += 32, bits += 4) {
        const uint8x16_t first = vld1q_u8(cells), second = vld1q_u8(cells + 16);
        uint8x16_t sums = vpaddq_u8(
            vandq_u8(vtstq_u8(first, first), GW_BIT_OF_CELL), vandq_u8(vtstq_u8(second, second), GW_BIT_OF_CELL));
        sums = vpaddq_u8(sums, sums);
        uint32_t word = vgetq_lane_u32(vreinterpretq_u32_u8(vpaddq_u8(sums, sums)), 0);
        memcpy(bits, &word, 4);
    }
#endif
    for (; count > 0; count -= 8, cells += 8) {
        uint64_t eight = 0;
        if (count >= 8) eight = gw_load64(cells); else memcpy(&eight, cells, (size_t)count);
        /* Set the top bit of each non-zero byte; the product gathers those eight bits. */
        eight = (((eight & low) + low) | eight) & ~low;
        *bits++ = (uint8_t)(eight * 0x0002040810204081u >> 56);
    }
}

static void gw_unpack_portable(const uint8_t *bits, int64_t count, uint8_t *cells) {
#if defined(GW_SSE2)
    for (; count >= 16; count -= 16, cells += 16, bits += 2) {
        __m128i bytes = _mm_cvtsi32_si128((int)gw_load16(bits));
        bytes = _mm_shuffle_epi32(_mm_shufflelo_epi16(_mm_unpacklo_epi8(bytes, bytes), 0x50), 0x50);
        _mm_storeu_si128((__m128i *)cells, _mm_min_epu8(_mm_and_si128(bytes, GW_BIT_OF_CELL), _mm_set1_epi8(1)));
    }
#elif defined(GW_NEON)
    for (; count >= 16; count -= 16, cells += 16, bits += 2) {
        uint8x16_t bytes = vcombine_u8(vld1_dup_u8(bits), vld1_dup_u8(bits + 1));
        vst1q_u8(cells, vminq_u8(vandq_u8(bytes, GW_BIT_OF_CELL), vdupq_n_u8(1)));
    }
#endif
    for (; count > 0; count -= 8, cells += 8) {
        uint64_t eight = *bits++ * 0x0101010101010101u & 0x8040201008040201u;
        eight = (eight + 0x7F7F7F7F7F7F7F7Fu) >> 7 & 0x0101010101010101u;
        if (count >= 8) memcpy(cells, &eight, 8); else memcpy(cells, &eight, (size_t)count);
    }
}

#ifdef GW_X86
GW_AVX2 static void gw_pack_avx2(const uint8_t *cells, int64_t count, uint8_t *bits) {
    for (; count >= 32; count -= 32, cells += 32, bits += 4) {
        __m256i zeros = _mm256_cmpeq_epi8(_mm256_loadu_si256((const __m256i *)cells), _mm256_setzero_si256());
        uint32_t word = ~(uint32_t)_mm256_movemask_epi8(zeros);
        memcpy(bits, &word, 4);
    }
    _mm256_zeroupper();
    gw_pack_portable(cells, count, bits);
}

GW_AVX2 static void gw_unpack_avx2(const uint8_t *bits, int64_t count, uint8_t *cells) {
    const __m256i byte_of_cell = _mm256_setr_epi64x(0, 0x0101010101010101, 0x0202020202020202, 0x0303030303030303);
    const __m256i bit_of_cell = _mm256_set1_epi64x((int64_t)0x8040201008040201u);
    for (; count >= 32; count -= 32, cells += 32, bits += 4) {
        int32_t word;
        memcpy(&word, bits, 4);
        __m256i set = _mm256_and_si256(_mm256_shuffle_epi8(_mm256_set1_epi32(word), byte_of_cell), bit_of_cell);
        _mm256_storeu_si256((__m256i *)cells, _mm256_min_epu8(set, _mm256_set1_epi8(1)));
    }
    _mm256_zeroupper();
    gw_unpack_portable(bits, count, cells);
}
#endif

#define gw_pack(vectors, ...) GW_CHOOSE(vectors, gw_pack)(__VA_ARGS__)
#define gw_unpack(vectors, ...) GW_CHOOSE(vectors, gw_unpack)(__VA_ARGS__)
