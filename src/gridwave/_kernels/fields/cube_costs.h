/* Settles one cube of a volume whose steps are priced by their two cells and their length.

   A sweep offers each plane the moves from the plane before it, a line of cells at a time. Lines run along columns,
   which serves for sweeps through the layers and down the rows. For sweeps across the columns, each layer is turned.
   As in cost_lines.h, these are plain loops for the compiler to vectorise. */
#ifndef GW_CUBE_COSTS_H
#define GW_CUBE_COSTS_H
#include "fields/cost_lines.h"

enum { GW_SHEET = (GW_SIDE + 1) * GW_PITCH };
enum { GW_LAYERS, GW_ROWS, GW_COLS };
/* A cube's `rule`. 0 to 2 are as `sides_needed`. */
enum { GW_FACES_ONLY = 3, GW_BY_CELL_ENTERED, GW_NO_MOVES };

/* In a margin of inf, which lets it be read one cell aside */
typedef struct { double cells[(GW_SIDE + 3) * GW_SHEET]; } gw_cube;
#define GW_CUBE_LINE(cube, layer, line) ((cube).cells + ((layer) + 1) * GW_SHEET + ((line) + 1) * GW_PITCH + GW_PAD)

/* What the lines of a sweep have in common */
typedef struct {
    ptrdiff_t back, aside;
    double share_here, share_there;
    double squares[3];    /* of the steps ahead, aside and by a lane */
    double per_square[3]; /* 1 over those of the steps within a plane: diagonal, aside and by a lane */
} gw_heading;

/* Makes a line offers from between the cells of the plane behind, and says whether it gained: eikonal_cubes.h */
typedef int gw_offer_between(double *to, const double *cost, const gw_heading *heading, uint64_t *changed);

typedef struct {
    gw_cube distance[2], cost[2]; /* as they lie, and turned. A wall costs inf. */
    double lengths[8];            /* by the axes that a move changes, a bit for each; inf if there is no such move */
    double share_here, share_there;
    gw_offer_between *between; /* or NULL */
    int rule;
} gw_cube_block;

/* A bit for each layer, row and column that holds a cell of some kind */
typedef struct { uint32_t along[3]; } gw_spread;

/* The dearest cell on the ways round a diagonal that must be open: on the best way, or on all. `here` is the cost of
   the cell that the diagonal enters, which lies `back`, `aside` and `lane` from the one that it leaves. */
GW_INLINE double gw_dearest_beside(const double *here, ptrdiff_t back, ptrdiff_t aside, ptrdiff_t lane, int rule) {
    if (!aside || !lane) {
        double one = here[back], other = here[aside + lane];
        return rule == 1 ? GW_LEAST(one, other) : GW_MOST(one, other);
    }
    double a = here[back], b = here[aside], c = here[lane];
    double ab = here[back + aside], ac = here[back + lane], bc = here[aside + lane];
    if (rule == 2) return GW_MOST(GW_MOST(GW_MOST(a, b), GW_MOST(c, ab)), GW_MOST(ac, bc));
    double by_a = GW_MOST(a, GW_LEAST(ab, ac)), by_b = GW_MOST(b, GW_LEAST(ab, bc));
    double by_c = GW_MOST(c, GW_LEAST(ac, bc));
    return GW_LEAST(GW_LEAST(by_a, by_b), by_c);
}

/* The parts of `gw_offer_line`, for a move from `side` lines and `lane` lanes aside in the plane behind */
#define GW_TAKE(value) { double offer = (value); best = GW_LEAST(offer, best); }
#define GW_STEP(side, lane, length) (from[(side) * aside + (lane)] + \
    (length) * (share_here * cost[back + (side) * aside + (lane) + j] + share_there * cost[j]))
#define GW_DIAGONAL(side, lane, length) GW_TAKE(GW_STEP(side, lane, length) + \
    (rule && gw_dearest_beside(cost + j, back, (side) * aside, lane, rule) == INFINITY ? INFINITY : 0))

/* Offer a line the moves from the plane at `back`. `lengths` are by whether a move also goes aside, and by a lane. */
GW_INLINE int gw_offer_line(
    double *to, const double *cost, ptrdiff_t back, ptrdiff_t aside, const double *lengths, double share_here,
    double share_there, uint64_t *changed, int rule
) {
    const double straight = lengths[0], by_line = lengths[1], by_lane = lengths[2], by_both = lengths[3];
    uint64_t any = 0;
    GW_INDEPENDENT
    for (int j = 0; j < GW_SIDE; j++) {
        const double *from = to + back + j;
        double best = to[j];
        if (rule == GW_BY_CELL_ENTERED) { /* moves of one length cost the same, so the nearest of them will do */
            double before = GW_LEAST(from[-aside - 1], from[-aside + 1]);
            double after = GW_LEAST(from[aside - 1], from[aside + 1]);
            GW_TAKE(from[0] + straight * cost[j])
            GW_TAKE(GW_LEAST(from[-aside], from[aside]) + by_line * cost[j])
            GW_TAKE(GW_LEAST(from[-1], from[1]) + by_lane * cost[j])
            GW_TAKE(GW_LEAST(before, after) + by_both * cost[j])
        } else {
            GW_TAKE(GW_STEP(0, 0, straight))
        }
        if (rule < GW_FACES_ONLY) {
            GW_DIAGONAL(-1, 0, by_line) GW_DIAGONAL(1, 0, by_line)
            GW_DIAGONAL(0, -1, by_lane) GW_DIAGONAL(0, 1, by_lane)
            GW_DIAGONAL(-1, -1, by_both) GW_DIAGONAL(-1, 1, by_both)
            GW_DIAGONAL(1, -1, by_both) GW_DIAGONAL(1, 1, by_both)
        }
        uint64_t gained = gw_load64((const uint8_t *)&best) ^ gw_load64((const uint8_t *)(to + j));
        to[j] = best;
        changed[j] |= gained;
        any |= gained;
    }
    return any != 0;
}

/* Sweep along an axis, from the cells that may be `fresh` and those that then gain. Return where those lie. */
GW_INLINE gw_spread gw_sweep_cube(gw_cube_block *block, int axis, int way, gw_spread fresh, int rule) {
    const int turned = axis == GW_COLS, lines = axis == GW_LAYERS ? GW_ROWS : GW_LAYERS;
    const int lanes = turned ? GW_ROWS : GW_COLS;
    const ptrdiff_t ahead = axis == GW_LAYERS ? GW_SHEET : GW_PITCH, aside = GW_SHEET + GW_PITCH - ahead;
    const double *all = block->lengths + (1 << axis), here = block->share_here, there = block->share_there;
    const double lengths[4] = {all[0], all[1 << lines], all[1 << lanes], all[1 << lines | 1 << lanes]};
    double *distance = GW_CUBE_LINE(block->distance[turned], 0, 0);
    const double *cost = GW_CUBE_LINE(block->cost[turned], 0, 0);
    const double squares[3] = {all[0] * all[0], block->lengths[1 << lines] * block->lengths[1 << lines],
                               block->lengths[1 << lanes] * block->lengths[1 << lanes]};
    const gw_heading heading = {
        -way * ahead, aside, here, there, {squares[0], squares[1], squares[2]},
        {1 / (squares[1] + squares[2]), 1 / squares[1], 1 / squares[2]}};
    gw_offer_between *const between = block->between;
    uint64_t changed[GW_SIDE] = {0};
    gw_spread gains = {{0, 0, 0}};
    uint32_t gained = 0;
    for (int step = 1, plane = way > 0 ? 1 : GW_SIDE - 2; step < GW_SIDE; step++, plane += way) {
        uint32_t due = gained | (fresh.along[axis] >> (plane - way) & 1 ? fresh.along[lines] : 0);
        if (rule != GW_FACES_ONLY) due = (due | due << 1 | due >> 1) & ((1u << GW_SIDE) - 1);
        for (gained = 0; due; due &= due - 1) {
            const int line = gw_lowest_bit(due);
            const ptrdiff_t at = plane * ahead + line * aside;
            if (between) gained |= (uint32_t)between(distance + at, cost + at, &heading, changed) << line;
            if (rule == GW_NO_MOVES) continue;
            gained |= (uint32_t)gw_offer_line(
                distance + at, cost + at, -way * ahead, aside, lengths, here, there, changed, rule) << line;
        }
        gains.along[axis] |= (uint32_t)(gained != 0) << plane;
        gains.along[lines] |= gained;
    }
    for (int j = 0; j < GW_SIDE; j++) gains.along[lanes] |= (uint32_t)(changed[j] != 0) << j;
    return gains;
}

#define GW_CUBE_SWEEP(target, kind) \
    target static gw_spread gw_sweep_cube_##kind(gw_cube_block *block, int axis, int way, gw_spread fresh) { \
        switch (block->rule) { /* a constant each, so that the compiler drops the other rules */ \
        case 0: return gw_sweep_cube(block, axis, way, fresh, 0); \
        case 1: return gw_sweep_cube(block, axis, way, fresh, 1); \
        case 2: return gw_sweep_cube(block, axis, way, fresh, 2); \
        case GW_FACES_ONLY: return gw_sweep_cube(block, axis, way, fresh, GW_FACES_ONLY); \
        case GW_NO_MOVES: return gw_sweep_cube(block, axis, way, fresh, GW_NO_MOVES); \
        default: return gw_sweep_cube(block, axis, way, fresh, GW_BY_CELL_ENTERED); \
        } \
    }

GW_CUBE_SWEEP(, portable)
#ifdef GW_X86
GW_CUBE_SWEEP(GW_AVX2, avx2)
#endif

static void gw_turn_layers(int vectors, const gw_cube *from, gw_cube *to, uint32_t layers) {
    for (; layers; layers &= layers - 1) {
        const int layer = gw_lowest_bit(layers);
        GW_CHOOSE(vectors, gw_turn_square)(GW_CUBE_LINE(*from, layer, 0), GW_CUBE_LINE(*to, layer, 0));
    }
}

/* Sweep until no direction has a fresh cell to sweep from. Return the layers that gained. */
static uint32_t gw_settle_cube(int vectors, gw_cube_block *block, gw_spread entered) {
    const uint32_t all = (1u << GW_SIDE) - 1;
    uint32_t stale[2] = {0, all}, gained = 0; /* the layers in which each copy of the distances is behind the other */
    gw_spread fresh[6] = {entered, entered, entered, entered, entered, entered};
    gw_turn_layers(vectors, &block->cost[0], &block->cost[1], all);
    for (int sweep = 0, quiet = 0; quiet < 6; sweep = (sweep + 1) % 6) {
        const int axis = sweep / 2, turned = axis == GW_COLS;
        if (!fresh[sweep].along[0]) { quiet++; continue; }
        gw_turn_layers(vectors, &block->distance[!turned], &block->distance[turned], stale[turned]);
        gw_spread gains = GW_CHOOSE(vectors, gw_sweep_cube)(block, axis, sweep & 1 ? -1 : 1, fresh[sweep]);
        for (int other = 0; other < 6; other++)
            for (int i = 0; i < 3; i++) fresh[other].along[i] |= gains.along[i];
        fresh[sweep] = (gw_spread){{0, 0, 0}}; /* a sweep leaves its own direction settled */
        stale[turned] = 0;
        stale[!turned] |= gains.along[GW_LAYERS];
        gained |= gains.along[GW_LAYERS];
        quiet = 0;
    }
    gw_turn_layers(vectors, &block->distance[1], &block->distance[0], stale[0]);
    return gained;
}

#endif
