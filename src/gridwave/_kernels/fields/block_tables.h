/* Settles one block of a field in which each move from each cell has a price of its own.

   A table for each move holds what it costs to arrive at each cell that way. The tables are made for each visit and
   then thrown away, so a map of heights needs none of its own. */
#ifndef GW_BLOCK_TABLES_H
#define GW_BLOCK_TABLES_H
#include "core/pace.h"
#include "fields/cost_lines.h"

/* The first 4 or 8 of these, or all. Each odd one undoes the one before. */
static const int gw_table_down[16] = {1, -1, 0, 0, 1, -1, 1, -1, 2, -2, 2, -2, 1, -1, -1, 1};
static const int gw_table_right[16] = {0, 0, 1, -1, 1, -1, -1, 1, 1, -1, -1, 1, 2, -2, 2, -2};
/* The moves of each sweep: by rows and by columns; forward and back; and then straight on, a lane up, a lane down,
   and the two knight's moves that go two lines on. */
static const int gw_moves_swept[2][2][5] = {
    {{0, 4, 6, 8, 10}, {1, 7, 5, 11, 9}},
    {{2, 4, 7, 12, 14}, {3, 6, 5, 15, 13}},
};

typedef struct {
    gw_lines distance[2];             /* by rows, and by columns */
    gw_lines tables[2][16];           /* the same, and by move */
    gw_lines leaving, entering, cost; /* as in block_costs.h; a wall's cost is inf */
    gw_lines heights;
    double lengths[16][GW_SIDE]; /* by move, and by the row that it leaves */
    double steepest;
    int moves, sides_needed, is_reversed, by_mean;
} gw_table_block;

#define GW_SHIFT(move) (gw_table_down[move] * GW_PITCH + gw_table_right[move])
/* To the first cell that a knight's move crosses. The second is as far back from its end. */
#define GW_LONG_WAY(move) (gw_table_down[move] / 2 * GW_PITCH + gw_table_right[move] / 2)

GW_INLINE void gw_price_slopes(gw_table_block *block, int pace) {
    const double steepest = block->steepest, sign = block->is_reversed ? -1 : 1;
    for (int move = 0; move < block->moves; move += 2) {
        for (int i = 0; i < GW_SIDE - (gw_table_down[move] > 0); i++) {
            const double length = block->lengths[move][i];
            const double *from = GW_LINE(block->heights, i), *to = from + GW_SHIFT(move);
            double *there = GW_LINE(block->tables[0][move], i) + GW_SHIFT(move);
            double *back = GW_LINE(block->tables[0][move + 1], i);
            if (move >= 8) {
                const double *near = from + GW_LONG_WAY(move), *far = to - GW_LONG_WAY(move);
                GW_INDEPENDENT
                for (int j = 0; j < GW_SIDE; j++) {
                    double middle = 0.5 * (near[j] + far[j]), rise = sign * (middle - from[j]);
                    gw_slide_times(pace, steepest, rise, sign * (to[j] - middle), length, &there[j], &back[j]);
                }
                continue;
            }
            GW_INDEPENDENT
            for (int j = 0; j < GW_SIDE; j++)
                gw_times(pace, steepest, sign * (to[j] - from[j]), length, &there[j], &back[j]);
        }
    }
}

GW_INLINE void gw_price_lengths(gw_table_block *block) {
    for (int move = 0; move < block->moves; move++) {
        for (int i = 0; i < GW_SIDE; i++) {
            const double length = block->lengths[move ^ 1][i]; /* that of the move back */
            double *table = GW_LINE(block->tables[0][move], i);
            GW_INDEPENDENT
            for (int j = 0; j < GW_SIDE; j++) table[j] = length;
        }
    }
}

/* Multiply each price by what its cells cost, which makes it inf or NaN if a wall is in its way. */
GW_INLINE void gw_price_cells(gw_table_block *block) {
    const double weight = block->by_mean ? 2 : 1, share = block->by_mean ? 0.25 : 1.0 / 3; /* as in `slide_cost` */
    const int needed = block->sides_needed;
    for (int move = 0; move < block->moves; move++) {
        const int down = gw_table_down[move], right = gw_table_right[move], shift = GW_SHIFT(move);
        const int long_way = GW_LONG_WAY(move);
        for (int i = 0; i < GW_SIDE; i++) {
            const double *leaving = GW_LINE(block->leaving, i) - shift, *entering = GW_LINE(block->entering, i);
            const double *cost = GW_LINE(block->cost, i);
            double *table = GW_LINE(block->tables[0][move], i);
            if (move >= 8) {
                GW_INDEPENDENT
                for (int j = 0; j < GW_SIDE; j++) {
                    double crossed = cost[j - long_way] + cost[j - shift + long_way];
                    table[j] *= (weight * (leaving[j] + entering[j]) + crossed) * share;
                }
                continue;
            }
            GW_INDEPENDENT
            for (int j = 0; j < GW_SIDE; j++) table[j] *= leaving[j] + entering[j];
            if (move >= 4 && needed) {
                GW_INDEPENDENT
                for (int j = 0; j < GW_SIDE; j++)
                    table[j] += gw_corner_toll(cost[j - right], cost[j - down * GW_PITCH], needed);
            }
        }
    }
}

GW_INLINE int gw_sweep_tables(gw_table_block *block, int turned, int way, int count) {
    const gw_lines *tables = block->tables[turned];
    const int *moves = gw_moves_swept[turned][way < 0];
    uint64_t changed[GW_SIDE] = {0}, any = 0;
    for (int step = 1, line = way > 0 ? 1 : GW_SIDE - 2; step < GW_SIDE; step++, line += way) {
        const double *near = GW_LINE(block->distance[turned], line - way), *far = near - way * GW_PITCH;
        const double *prices[5];
        double *to = GW_LINE(block->distance[turned], line);
        for (int k = 0; k < count; k++) prices[k] = GW_LINE(tables[moves[k]], line);
        GW_INDEPENDENT
        for (int j = 0; j < GW_SIDE; j++) {
            double best = to[j];
            for (int k = count - 1; k >= 0; k--) {
                double offer = (k < 3 ? near : far)[j + (k == 0 ? 0 : k & 1 ? -1 : 1)] + prices[k][j];
                best = GW_LEAST(offer, best);
            }
            gw_lower(&to[j], best, &changed[j]);
        }
    }
    for (int j = 0; j < GW_SIDE; j++) any |= changed[j];
    return any != 0;
}

#define GW_TABLE_FUNCTIONS(target, kind) \
    target static void gw_price_slopes_##kind(gw_table_block *block, int pace) { \
        pace == GW_TOBLER ? gw_price_slopes(block, GW_TOBLER) : gw_price_slopes(block, GW_NAISMITH); \
    } \
    target static void gw_price_lengths_##kind(gw_table_block *block) { gw_price_lengths(block); } \
    target static void gw_price_cells_##kind(gw_table_block *block) { gw_price_cells(block); } \
    target static int gw_sweep_tables_##kind(void *block, int turned, int way) { \
        switch (((gw_table_block *)block)->moves) { \
        case 4: return gw_sweep_tables(block, turned, way, 1); \
        case 8: return gw_sweep_tables(block, turned, way, 3); \
        default: return gw_sweep_tables(block, turned, way, 5); \
        } \
    }

GW_TABLE_FUNCTIONS(, portable)
#ifdef GW_X86
GW_TABLE_FUNCTIONS(GW_AVX2, avx2)
#endif

#define gw_slopes_to_tables(vectors, ...) GW_CHOOSE(vectors, gw_price_slopes)(__VA_ARGS__)
#define gw_lengths_to_tables(vectors, block) GW_CHOOSE(vectors, gw_price_lengths)(block)
#define gw_cells_to_tables(vectors, block) GW_CHOOSE(vectors, gw_price_cells)(block)

static void gw_settle_tables(int vectors, gw_table_block *block) {
    for (int move = 2; move < block->moves; move++)
        if (move < 8 || move >= 12) gw_turn(vectors, &block->tables[0][move], &block->tables[1][move]);
    gw_sweep_until_quiet(vectors, GW_CHOOSE(vectors, gw_sweep_tables), block, block->distance);
}

#endif
