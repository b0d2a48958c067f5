/* Settles one block of an eikonal field on level ground whose cells are rectangles. */
#include <float.h>
#include "fields/cost_lines.h"
#include "fields/wedges.h"

enum { GW_ALL_OPEN = 3 };

typedef struct {
    gw_lines distance[2];             /* by rows, and by columns */
    gw_lines leaving[2], entering[2]; /* the two shares of a step's cost; entering a wall costs inf */
    double straight[2], diagonal;     /* lengths: from a row to the next, from a column to the next */
    int corners;                      /* the open side cells that a diagonal needs, or GW_ALL_OPEN */
    unsigned unswept[2][2];           /* for each sweep, a bit for each line that has gained since it last passed */
} gw_eikonal_block;

/* The least that an offer past a cell may be: inf at a wall, and else no bound. GCC won't vectorise a test here. */
GW_INLINE double gw_floor_by(double entering) { return entering - DBL_MAX; }

/* Offers a line the ways from the one before it, notes in `changed` the cells that gained, and says whether any did. */
GW_INLINE int gw_offer_wedges(gw_eikonal_block *block, int turned, int line, int way, int corners, uint64_t *changed) {
    const double straight = block->straight[turned], gap = block->straight[!turned], diagonal = block->diagonal;
    const double aspect = straight / gap, sine = gap / diagonal;
    const double *__restrict from = GW_LINE(block->distance[turned], line - way);
    const double *__restrict leaving = GW_LINE(block->leaving[turned], line - way);
    const double *__restrict behind = GW_LINE(block->entering[turned], line - way);
    const double *__restrict entering = GW_LINE(block->entering[turned], line);
    double *__restrict to = GW_LINE(block->distance[turned], line);
    uint64_t gained = 0;
    GW_INDEPENDENT
    for (int j = 0; j < GW_SIDE; j++) {
        double price = straight * (leaving[j] + entering[j]), best = from[j] + price, ends[2];
        for (int aside = -1; aside <= 1; aside += 2) {
            double offer = from[j + aside] + diagonal * (leaving[j + aside] + entering[j]);
            double end = gw_wedge_far_end(from[j + aside], leaving[j], leaving[j + aside], diagonal);
            double beside = gw_floor_by(entering[j + aside]), before = gw_floor_by(behind[j]);
            if (corners == 1) offer = GW_MOST(offer, GW_LEAST(beside, before));
            if (corners == 2) offer = GW_MOST(offer, GW_MOST(beside, before));
            ends[aside > 0] = corners == GW_ALL_OPEN ? end : GW_MOST(end, beside);
            best = GW_LEAST(offer, best);
        }
        double offer = gw_wedge_offer(from[j], GW_LEAST(ends[0], ends[1]), price, aspect, sine), known = to[j];
        offer = gw_if_worthwhile(offer, price, known);
        uint64_t gain = 0;
        gw_lower(&to[j], GW_LEAST(best, offer), &gain);
        changed[j] |= gain;
        gained |= gain;
    }
    return gained != 0;
}

GW_INLINE int gw_sweep_eikonal(gw_eikonal_block *block, int turned, int way, int corners) {
    unsigned unswept = block->unswept[turned][way < 0], lines = 0, lanes = 0;
    uint64_t changed[GW_SIDE] = {0};
    for (int step = 1, line = way > 0 ? 1 : GW_SIDE - 2; step < GW_SIDE; step++, line += way) {
        if (!((unswept | lines) >> (line - way) & 1)) continue;
        lines |= (unsigned)gw_offer_wedges(block, turned, line, way, corners, changed) << line;
    }
    for (int j = 0; j < GW_SIDE && lines; j++) lanes |= (unsigned)(changed[j] != 0) << j;
    block->unswept[turned][way < 0] = 0;
    block->unswept[turned][way > 0] |= lines;
    block->unswept[!turned][0] |= lanes;
    block->unswept[!turned][1] |= lanes;
    return lanes != 0;
}

#define GW_EIKONAL_BY_RULE \
    switch (((gw_eikonal_block *)block)->corners) { /* a constant each, so that the compiler drops the other rules */ \
    case 0: return gw_sweep_eikonal(block, turned, way, 0); \
    case 1: return gw_sweep_eikonal(block, turned, way, 1); \
    case 2: return gw_sweep_eikonal(block, turned, way, 2); \
    default: return gw_sweep_eikonal(block, turned, way, GW_ALL_OPEN); \
    }

static int gw_sweep_eikonal_portable(void *block, int turned, int way) { GW_EIKONAL_BY_RULE }
#ifdef GW_X86
GW_AVX2 static int gw_sweep_eikonal_avx2(void *block, int turned, int way) { GW_EIKONAL_BY_RULE }
#endif

static void gw_settle_eikonal(int vectors, gw_eikonal_block *block) {
    for (int sweep = 0; sweep < 4; sweep++) block->unswept[sweep >> 1][sweep & 1] = (1 << GW_SIDE) - 1;
    gw_turn(vectors, &block->leaving[0], &block->leaving[1]);
    gw_turn(vectors, &block->entering[0], &block->entering[1]);
    gw_sweep_until_quiet(vectors, GW_CHOOSE(vectors, gw_sweep_eikonal), block, block->distance);
}
