/* Settles one square block of a field of costs. The loops are plain, for the compiler to turn into vector
   code: once for any CPU, and once for AVX2. Both do the same sums, so both give the same bits. */
#include <math.h>
#include "core/cpu.h"

enum { GW_SIDE = 16, GW_PAD = 4, GW_STRAIGHT_ONLY = 3 };

/* A block by rows, or by columns. A line has a wall at each end, so that it can be read one cell aside. */
typedef double gw_lines[GW_SIDE + 1][GW_SIDE + GW_PAD];
#define GW_LINE(lines, i) ((lines)[i] + GW_PAD)

typedef struct {
    gw_lines distance[2];
    gw_lines leaving[2], entering[2]; /* the two shares of a step's cost; entering a wall costs inf */
    double straight[2], diagonal;     /* lengths: from a row to the next, from a column to the next */
    int corners;                      /* the open side cells that a diagonal needs, or GW_STRAIGHT_ONLY */
} gw_cost_block;

#define GW_LEAST(a, b) ((a) < (b) ? (a) : (b))

GW_INLINE void gw_turn(const gw_lines from, gw_lines to) {
    for (int i = 0; i < GW_SIDE; i++)
        for (int j = 0; j < GW_SIDE; j++) GW_LINE(to, i)[j] = GW_LINE(from, j)[i];
}

/* Offer each line the moves from the line before it, and say whether anything gained. */
GW_INLINE int gw_sweep(gw_cost_block *block, int turned, int way, int corners) {
    const double straight = block->straight[turned], diagonal = block->diagonal;
    uint64_t changed[GW_SIDE] = {0}, any = 0;
    for (int step = 1; step < GW_SIDE; step++) {
        const int line = way > 0 ? step : GW_SIDE - 1 - step;
        const double *__restrict from = GW_LINE(block->distance[turned], line - way);
        const double *__restrict leaving = GW_LINE(block->leaving[turned], line - way);
        const double *__restrict behind = GW_LINE(block->entering[turned], line - way);
        const double *__restrict entering = GW_LINE(block->entering[turned], line);
        double *__restrict to = GW_LINE(block->distance[turned], line);
        GW_NO_UNROLL
        for (int j = 0; j < GW_SIDE; j++) {
            double best = from[j] + straight * (leaving[j] + entering[j]);
            for (int aside = -1; aside <= 1 && corners != GW_STRAIGHT_ONLY; aside += 2) {
                double offer = from[j + aside] + diagonal * (leaving[j + aside] + entering[j]);
                double one = behind[j], other = entering[j + aside];
                if (corners) offer += (corners == 1 ? GW_LEAST(one, other) : one > other ? one : other) == INFINITY ? INFINITY : 0;
                best = GW_LEAST(offer, best);
            }
            best = GW_LEAST(best, to[j]);
            changed[j] |= gw_load64((const uint8_t *)&best) ^ gw_load64((const uint8_t *)&to[j]);
            to[j] = best;
        }
    }
    for (int j = 0; j < GW_SIDE; j++) any |= changed[j];
    return any != 0;
}

/* A sweep leaves its own direction settled, so three quiet ones after it end the work. */
GW_INLINE void gw_relax(gw_cost_block *block, int corners) {
    gw_turn(block->leaving[0], block->leaving[1]);
    gw_turn(block->entering[0], block->entering[1]);
    for (int turned = 0, quiet = -1, is_stale = 1;; turned ^= 1) {
        for (int way = 1; way >= -1 && quiet < 3; way -= 2) {
            int changed = way > 0 ? gw_sweep(block, turned, 1, corners) : gw_sweep(block, turned, -1, corners);
            quiet = changed ? 0 : quiet + 1;
            is_stale |= changed;
        }
        if (is_stale && (quiet < 3 || turned)) gw_turn(block->distance[turned], block->distance[!turned]);
        if (quiet == 3) return;
        is_stale = 0;
    }
}

#define GW_RELAX_BY_RULE(block) \
    switch (block->corners) { /* a constant each, so that the compiler drops the other rules */ \
    case 0: gw_relax(block, 0); break; \
    case 1: gw_relax(block, 1); break; \
    case 2: gw_relax(block, 2); break; \
    default: gw_relax(block, GW_STRAIGHT_ONLY); \
    }

static void gw_relax_portable(gw_cost_block *block) { GW_RELAX_BY_RULE(block) }
#ifdef GW_X86
GW_AVX2 static void gw_relax_avx2(gw_cost_block *block) { GW_RELAX_BY_RULE(block) }
#endif

#define gw_relax_block(vectors, block) GW_CHOOSE(vectors, gw_relax)(block)
