/* Writes the labels of 64 cells. `label` points at that of the last run to start before them. */
#include "core/vectors.h"

/* For four bits, how many are set up to each; and each as a mask. */
#define GW_COUNTS(n) {(n) & 1, ((n) & 1) + ((n) >> 1 & 1), ((n) & 1) + ((n) >> 1 & 1) + ((n) >> 2 & 1), \
                      ((n) & 1) + ((n) >> 1 & 1) + ((n) >> 2 & 1) + ((n) >> 3)}
#define GW_MASKS(n) {-((n) & 1), -((n) >> 1 & 1), -((n) >> 2 & 1), -((n) >> 3)}
#define GW_SIXTEEN(row) {row(0), row(1), row(2), row(3), row(4), row(5), row(6), row(7), \
                         row(8), row(9), row(10), row(11), row(12), row(13), row(14), row(15)}
static const uint8_t gw_counts_of_four[16][4] = GW_SIXTEEN(GW_COUNTS);
static const int32_t gw_masks_of_four[16][4] = GW_SIXTEEN(GW_MASKS);

/* Four cells at a time, which the compiler masks and stores as one vector. */
static void gw_paint_portable(uint64_t open, uint64_t starts, const uint32_t *label, int count, int32_t *out) {
    for (; count >= 4; count -= 4, open >>= 4, starts >>= 4, out += 4) {
        const uint8_t *runs = gw_counts_of_four[starts & 15];
        int32_t four[4];
        for (int i = 0; i < 4; i++) four[i] = (int32_t)label[runs[i]] & gw_masks_of_four[open & 15][i];
        label += runs[3];
        memcpy(out, four, sizeof four);
    }
    for (int i = 0; i < count; i++) {
        label += starts >> i & 1;
        out[i] = (int32_t)(*label & (0u - (uint32_t)(open >> i & 1)));
    }
}

#ifdef GW_X86
/* Eight cells belong to at most eight runs in a row: load those labels, and give each cell its own by
   counting the starts up to it. */
GW_AVX2 static void gw_paint_avx2(uint64_t open, uint64_t starts, const uint32_t *label, int count, int32_t *out) {
    const __m256i cell_bits = _mm256_setr_epi32(1, 2, 4, 8, 16, 32, 64, 128);
    const uint64_t ones = 0x0101010101010101u;
    if (count < 64) {
        gw_paint_portable(open, starts, label, count, out);
        return;
    }
    for (int i = 0; i < 8; i++, open >>= 8, starts >>= 8, out += 8) {
        uint64_t spread = (starts & 0xFE) * 0x0002040810204081u & ones, counts = spread * ones;
        label += starts & 1;
        __m256i runs = _mm256_cvtepu8_epi32(_mm_cvtsi64_si128((int64_t)counts));
        __m256i labels = _mm256_permutevar8x32_epi32(_mm256_loadu_si256((const __m256i *)label), runs);
        __m256i shown = _mm256_and_si256(_mm256_set1_epi32((int)open), cell_bits);
        _mm256_storeu_si256((__m256i *)out, _mm256_sign_epi32(labels, shown));
        label += counts >> 56;
    }
}
#endif

#define gw_paint(vectors, ...) GW_CHOOSE(vectors, gw_paint)(__VA_ARGS__)
