/* The loops of a field of steps with no wall (row_steps.pxi), written plainly for the compiler to vectorise. */
#include "core/cpu.h"

enum { GW_NO_SOURCE = 1 << 30 };

/* For each byte of sources, each of its eight cells' steps to the nearest of them. */
typedef struct { int32_t steps[256][8]; } gw_byte_steps;

GW_INLINE int32_t gw_fewer(int32_t a, int32_t b) { return a < b ? a : b; }

static void gw_fill_byte_steps(gw_byte_steps *table) {
    for (int cell = 0; cell < 8; cell++) {
        table->steps[0][cell] = GW_NO_SOURCE;
        for (int byte = 1; byte < 256; byte++) {
            int gap = gw_lowest_bit(byte) - cell;
            table->steps[byte][cell] = gw_fewer(table->steps[byte & (byte - 1)][cell], gap < 0 ? -gap : gap);
        }
    }
}

/* Each cell's steps to a source in its own row. `ahead` is scratch, with a place for each byte. */
GW_INLINE void gw_along(
    const gw_byte_steps *table, const uint8_t *sources, int64_t cols, int32_t *__restrict ahead, int32_t *__restrict row
) {
    int64_t whole = cols >> 3;
    int32_t next = GW_NO_SOURCE, last = -GW_NO_SOURCE; /* the columns of the sources on either side of a byte */
    for (int64_t at = whole; at >= 0; at--) {
        int32_t first = (int32_t)(8 * at) + gw_lowest_bit(sources[at] | 256);
        ahead[at] = next;
        next = sources[at] ? first : next;
    }
    for (int64_t at = 0; at < whole; at++) {
        const int32_t *within = table->steps[sources[at]];
        int32_t col = (int32_t)(8 * at), behind = col - last, before = ahead[at] - col, final = col + 7 - within[7];
        GW_INDEPENDENT
        for (int i = 0; i < 8; i++) row[8 * at + i] = gw_fewer(within[i], gw_fewer(behind + i, before - i));
        last = sources[at] ? final : last;
    }
    for (int64_t col = 8 * whole; col < cols; col++)
        row[col] = gw_fewer(table->steps[sources[whole]][col & 7], (int32_t)col - last);
}

/* Lower a row by one step from the row `beside` it: straight across, and if `is_wide`, a column either way too. */
GW_INLINE void gw_across(const int32_t *__restrict beside, int64_t cols, int is_wide, int32_t *__restrict row) {
    if (!is_wide || cols == 1) {
        for (int64_t col = 0; col < cols; col++) row[col] = gw_fewer(row[col], beside[col] + 1);
        return;
    }
    row[0] = gw_fewer(row[0], gw_fewer(beside[0], beside[1]) + 1);
    for (int64_t col = 1; col < cols - 1; col++)
        row[col] = gw_fewer(row[col], gw_fewer(beside[col], gw_fewer(beside[col - 1], beside[col + 1])) + 1);
    row[cols - 1] = gw_fewer(row[cols - 1], gw_fewer(beside[cols - 2], beside[cols - 1]) + 1);
}

#define GW_ROW_LOOPS(target, kind)                                                                             \
    target static void gw_along_##kind(                                                                        \
        const gw_byte_steps *table, const uint8_t *sources, int64_t cols, int32_t *ahead, int32_t *row         \
    ) { gw_along(table, sources, cols, ahead, row); }                                                          \
    target static void gw_across_##kind(const int32_t *beside, int64_t cols, int is_wide, int32_t *row) {      \
        gw_across(beside, cols, is_wide, row);                                                                 \
    }

GW_ROW_LOOPS(, portable)
#ifdef GW_X86
GW_ROW_LOOPS(GW_AVX2, avx2)
#endif

#define gw_steps_along(vectors, ...) GW_CHOOSE(vectors, gw_along)(__VA_ARGS__)
#define gw_steps_across(vectors, ...) GW_CHOOSE(vectors, gw_across)(__VA_ARGS__)
