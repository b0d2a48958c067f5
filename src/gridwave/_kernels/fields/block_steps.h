/* Settles one 16 x 16 block of a unit-step field. The body, in block_steps_body.h, is compiled once for each
   kind of lanes. */
#include "fields/lanes.h"

enum { GW_TOP, GW_BOTTOM, GW_LEFT, GW_RIGHT };
/* A visit's `corners`. 0 to 2 are the open side cells that a diagonal needs. Among fences, it reads `exits`. */
enum { GW_NO_DIAGONALS = 3, GW_FOUR_EXITS, GW_EIGHT_EXITS };

typedef struct {
    uint16_t open[16];    /* a row of bits each */
    uint16_t edge[4][16]; /* the best known along each side, offers from the neighbours included */
} gw_step_block;

typedef struct {
    gw_step_block *block, *beside[4]; /* NULL off the map */
    int32_t *cells;            /* the block's part of the field */
    int64_t stride;
    int blank;                 /* `cells` has never been written */
    int corners;
    uint16_t exits[8][16];     /* for each move, the cells that it can leave: a row of bits each */
    int32_t base;              /* lanes count from here */
    uint16_t limit;            /* and stop here */
    uint16_t offered[4];       /* out: the least distance that improved each neighbour, or GW_FAR */
    int at_limit;              /* out: some cell is at the limit */
} gw_visit;

/* For each side, the exits toward it: straight on, a lane up, and a lane down. */
static const int gw_exits_toward[4][3] = {{1, 6, 7}, {0, 4, 5}, {3, 5, 7}, {2, 4, 6}};

static const uint16_t gw_lane_bits[16] = {
    1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 1024, 2048, 4096, 8192, 16384, 32768};

#define V(name) name##_portable
#define GW_TARGET
#include "fields/block_steps_body.h"
#undef V
#undef GW_TARGET

/* One copy serves every corner rule: a copy for each would take longer to compile than all the other kernels. */
static void gw_settle_portable(gw_visit *visit) { settle_portable(visit, visit->corners); }

#ifdef GW_X86
#define V(name) name##_avx2
#define GW_TARGET GW_AVX2
#include "fields/block_steps_body.h"
#undef V
#undef GW_TARGET

GW_AVX2 static void gw_settle_avx2(gw_visit *visit) {
    switch (visit->corners) { /* a constant each, so that the compiler drops the other rules */
    case 0: settle_avx2(visit, 0); break;
    case 1: settle_avx2(visit, 1); break;
    case 2: settle_avx2(visit, 2); break;
    case GW_NO_DIAGONALS: settle_avx2(visit, GW_NO_DIAGONALS); break;
    default: settle_avx2(visit, visit->corners == GW_FOUR_EXITS ? GW_FOUR_EXITS : GW_EIGHT_EXITS);
    }
}
#endif

#define gw_settle(vectors, visit) GW_CHOOSE(vectors, gw_settle)(visit)
