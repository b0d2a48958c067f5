/* Settles one block of a field whose steps are priced by their two cells and three lengths. */
#include "fields/cost_lines.h"

enum { GW_STRAIGHT_ONLY = 3 };

typedef struct {
    gw_lines distance[2];             /* by rows, and by columns */
    gw_lines leaving[2], entering[2]; /* the two shares of a step's cost; entering a wall costs inf */
    double straight[2], diagonal;     /* lengths: from a row to the next, from a column to the next */
    int corners;                      /* the open side cells that a diagonal needs, or GW_STRAIGHT_ONLY */
} gw_cost_block;

GW_INLINE int gw_sweep_costs(gw_cost_block *block, int turned, int way, int corners) {
    const double straight = block->straight[turned], diagonal = block->diagonal;
    uint64_t changed[GW_SIDE] = {0}, any = 0;
    for (int step = 1, line = way > 0 ? 1 : GW_SIDE - 2; step < GW_SIDE; step++, line += way) {
        const double *__restrict from = GW_LINE(block->distance[turned], line - way);
        const double *__restrict leaving = GW_LINE(block->leaving[turned], line - way);
        const double *__restrict behind = GW_LINE(block->entering[turned], line - way);
        const double *__restrict entering = GW_LINE(block->entering[turned], line);
        double *__restrict to = GW_LINE(block->distance[turned], line);
        GW_INDEPENDENT
        for (int j = 0; j < GW_SIDE; j++) {
            double best = from[j] + straight * (leaving[j] + entering[j]);
            for (int aside = -1; aside <= 1 && corners != GW_STRAIGHT_ONLY; aside += 2) {
                double offer = from[j + aside] + diagonal * (leaving[j + aside] + entering[j]);
                if (corners) offer += gw_corner_toll(behind[j], entering[j + aside], corners);
                best = GW_LEAST(offer, best);
            }
            gw_lower(&to[j], best, &changed[j]);
        }
    }
    for (int j = 0; j < GW_SIDE; j++) any |= changed[j];
    return any != 0;
}

#define GW_SWEEP_BY_RULE \
    switch (((gw_cost_block *)block)->corners) { /* a constant each, so that the compiler drops the other rules */ \
    case 0: return gw_sweep_costs(block, turned, way, 0); \
    case 1: return gw_sweep_costs(block, turned, way, 1); \
    case 2: return gw_sweep_costs(block, turned, way, 2); \
    default: return gw_sweep_costs(block, turned, way, GW_STRAIGHT_ONLY); \
    }

static int gw_sweep_costs_portable(void *block, int turned, int way) { GW_SWEEP_BY_RULE }
#ifdef GW_X86
GW_AVX2 static int gw_sweep_costs_avx2(void *block, int turned, int way) { GW_SWEEP_BY_RULE }
#endif

static void gw_settle_costs(int vectors, gw_cost_block *block) {
    gw_turn(vectors, &block->leaving[0], &block->leaving[1]);
    gw_turn(vectors, &block->entering[0], &block->entering[1]);
    gw_sweep_until_quiet(vectors, GW_CHOOSE(vectors, gw_sweep_costs), block, block->distance);
}
