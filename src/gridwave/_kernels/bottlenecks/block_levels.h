/* Settles one block of a bottleneck field: a cell's level is its own value or its lowest neighbour's level,
   whichever is higher. */
#include "fields/cost_lines.h"

enum { GW_NO_DIAGONALS = 3 };

typedef struct {
    gw_lines level[2];  /* by rows, and by columns */
    gw_lines values[2]; /* inf on a wall */
    gw_lines walls[2];  /* inf on a wall and else -inf, under a corner rule */
    int corners;        /* the open side cells that a diagonal needs, or GW_NO_DIAGONALS */
} gw_level_block;

GW_INLINE int gw_sweep_levels(gw_level_block *block, int turned, int way, int corners) {
    uint64_t changed[GW_SIDE] = {0}, any = 0;
    for (int step = 1, line = way > 0 ? 1 : GW_SIDE - 2; step < GW_SIDE; step++, line += way) {
        const double *__restrict from = GW_LINE(block->level[turned], line - way);
        const double *__restrict values = GW_LINE(block->values[turned], line);
        const double *__restrict behind = GW_LINE(block->walls[turned], line - way);
        const double *__restrict beside = GW_LINE(block->walls[turned], line);
        double *__restrict to = GW_LINE(block->level[turned], line);
        GW_INDEPENDENT
        for (int j = 0; j < GW_SIDE; j++) {
            double best = from[j];
            for (int aside = -1; aside <= 1 && corners != GW_NO_DIAGONALS; aside += 2) {
                double offer = from[j + aside];
                if (corners) {
                    const double one = behind[j], other = beside[j + aside];
                    const double gate = corners == 1 ? GW_LEAST(one, other) : GW_MOST(one, other);
                    offer = GW_MOST(gate, offer);
                }
                best = GW_LEAST(offer, best);
            }
            gw_lower(&to[j], GW_MOST(best, values[j]), &changed[j]);
        }
    }
    for (int j = 0; j < GW_SIDE; j++) any |= changed[j];
    return any != 0;
}

#define GW_SWEEP_LEVELS_BY_RULE \
    switch (((gw_level_block *)block)->corners) { /* a constant each, so that the compiler drops the other rules */ \
    case 0: return gw_sweep_levels(block, turned, way, 0); \
    case 1: return gw_sweep_levels(block, turned, way, 1); \
    case 2: return gw_sweep_levels(block, turned, way, 2); \
    default: return gw_sweep_levels(block, turned, way, GW_NO_DIAGONALS); \
    }

static int gw_sweep_levels_portable(void *block, int turned, int way) { GW_SWEEP_LEVELS_BY_RULE }
#ifdef GW_X86
GW_AVX2 static int gw_sweep_levels_avx2(void *block, int turned, int way) { GW_SWEEP_LEVELS_BY_RULE }
#endif

static void gw_settle_levels(int vectors, gw_level_block *block) {
    gw_turn(vectors, &block->values[0], &block->values[1]);
    if (block->corners == 1 || block->corners == 2) gw_turn(vectors, &block->walls[0], &block->walls[1]);
    gw_sweep_until_quiet(vectors, GW_CHOOSE(vectors, gw_sweep_levels), block, block->level);
}
