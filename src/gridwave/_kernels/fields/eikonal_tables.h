/* Settles one block of an eikonal field on heights, or in a frame whose cells aren't equal rectangles.

   The octile moves are priced as in block_tables.h. Each wedge adds three points between its two neighbours. */
#include "fields/block_tables.h"
#include "fields/wedges.h"

enum { GW_POINTS = 3, GW_LEVEL = -1 };

typedef struct {
    /* What it costs to arrive from each point, as each sweep reads it: by the sweep, the wedge and the point. */
    gw_lines prices[2][2][2][GW_POINTS];
    gw_lines unturned;
    gw_table_block *moves;
} gw_point_block;

#define GW_SHARE(point) (((point) + 1.0) / (GW_POINTS + 1))

/* `straight` and `diagonal` are the moves that arrive from the wedge's two neighbours. */
GW_INLINE void gw_price_point(
    const gw_table_block *block, int straight, int diagonal, double share, int pace, gw_lines *prices
) {
    const int a = -GW_SHIFT(straight), b = -GW_SHIFT(diagonal), down = gw_table_down[diagonal];
    const double steepest = block->steepest, sign = block->is_reversed ? -1 : 1;
    for (int i = 0; i < GW_SIDE; i++) {
        double *price = GW_LINE(*prices, i);
        if (i - down < 0 || i - down >= GW_SIDE) {
            for (int j = 0; j < GW_SIDE; j++) price[j] = INFINITY;
            continue;
        }
        const double gap = straight < 2 ? block->lengths[2][i - down] : block->lengths[down > 0][i];
        const double length =
            gw_point_length(block->lengths[straight ^ 1][i], block->lengths[diagonal ^ 1][i], gap, share);
        const double *heights = GW_LINE(block->heights, i);
        const double *leaving = GW_LINE(block->leaving, i), *entering = GW_LINE(block->entering, i);
        const double *from_a = GW_LINE(block->tables[0][straight], i), *from_b = GW_LINE(block->tables[0][diagonal], i);
        GW_INDEPENDENT
        for (int j = 0; j < GW_SIDE; j++) {
            double time = length, back;
            if (pace != GW_LEVEL) {
                double rise = (1 - share) * (heights[j] - heights[j + a]) + share * (heights[j] - heights[j + b]);
                gw_times(pace, steepest, sign * rise, length, &time, &back);
            }
            time *= (1 - share) * leaving[j + a] + share * leaving[j + b] + entering[j];
            /* Unless one of the two steps is allowed, this might reach a cell that octile moves don't. */
            int is_open = ((from_a[j] < INFINITY) | (from_b[j] < INFINITY)) & (entering[j + b - a] < INFINITY);
            price[j] = is_open & (time < INFINITY) ? time : INFINITY;
        }
    }
}

GW_INLINE int gw_sweep_points(gw_point_block *points, int turned, int way) {
    gw_table_block *block = points->moves;
    const int *moves = gw_moves_swept[turned][way < 0];
    const gw_lines *tables = block->tables[turned];
    uint64_t changed[GW_SIDE] = {0}, any = 0;
    for (int step = 1, line = way > 0 ? 1 : GW_SIDE - 2; step < GW_SIDE; step++, line += way) {
        const double *from = GW_LINE(block->distance[turned], line - way), *steps[3], *prices[2][GW_POINTS];
        double *to = GW_LINE(block->distance[turned], line);
        for (int k = 0; k < 3; k++) steps[k] = GW_LINE(tables[moves[k]], line);
        for (int wedge = 0; wedge < 2; wedge++)
            for (int k = 0; k < GW_POINTS; k++)
                prices[wedge][k] = GW_LINE(points->prices[turned][way < 0][wedge][k], line);
        GW_INDEPENDENT
        for (int j = 0; j < GW_SIDE; j++) {
            double known = to[j], best = GW_LEAST(from[j] + steps[0][j], known);
            for (int wedge = 0; wedge < 2; wedge++) {
                double b = from[j + 2 * wedge - 1], between = INFINITY;
                best = GW_LEAST(b + steps[1 + wedge][j], best);
                for (int k = 0; k < GW_POINTS; k++) {
                    double offer = gw_point_offer(from[j], b, GW_SHARE(k), prices[wedge][k][j]);
                    offer = gw_if_worthwhile(offer, prices[wedge][k][j], known);
                    between = GW_LEAST(offer, between);
                }
                best = GW_LEAST(between, best);
            }
            gw_lower(&to[j], best, &changed[j]);
        }
    }
    for (int j = 0; j < GW_SIDE; j++) any |= changed[j];
    return any != 0;
}

#define GW_POINT_FUNCTIONS(target, kind) \
    target static void gw_price_point_##kind( \
        const gw_table_block *block, int straight, int diagonal, double share, int pace, gw_lines *prices \
    ) { \
        if (pace == GW_LEVEL) gw_price_point(block, straight, diagonal, share, GW_LEVEL, prices); \
        else if (pace == GW_TOBLER) gw_price_point(block, straight, diagonal, share, GW_TOBLER, prices); \
        else gw_price_point(block, straight, diagonal, share, GW_NAISMITH, prices); \
    } \
    target static int gw_sweep_points_##kind(void *points, int turned, int way) { \
        return gw_sweep_points(points, turned, way); \
    }

GW_POINT_FUNCTIONS(, portable)
#ifdef GW_X86
GW_POINT_FUNCTIONS(GW_AVX2, avx2)
#endif

static void gw_settle_points(int vectors, gw_point_block *points, int pace) {
    gw_table_block *block = points->moves;
    for (int sweep = 0; sweep < 4; sweep++) {
        const int turned = sweep >> 1, *moves = gw_moves_swept[turned][sweep & 1];
        for (int wedge = 0; wedge < 2; wedge++) {
            for (int k = 0; k < GW_POINTS; k++) {
                gw_lines *prices = &points->prices[turned][sweep & 1][wedge][k];
                gw_lines *by_rows = turned ? &points->unturned : prices;
                GW_CHOOSE(vectors, gw_price_point)(block, moves[0], moves[1 + wedge], GW_SHARE(k), pace, by_rows);
                if (turned) gw_turn(vectors, by_rows, prices);
            }
        }
    }
    for (int move = 2; move < 8; move++) gw_turn(vectors, &block->tables[0][move], &block->tables[1][move]);
    gw_sweep_until_quiet(vectors, GW_CHOOSE(vectors, gw_sweep_points), points, block->distance);
}
