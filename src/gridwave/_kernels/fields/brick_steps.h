/* One step of a wave from a brick: 4 x 4 x 4 cells in a word, with bit 16 * layer + 4 * row + col for each. */
#include "core/cpu.h"

typedef struct { uint64_t unseen, offered; } gw_brick;
/* A brick on the front, where its first cell lies in the field, and its cells that are on the front */
typedef struct { gw_brick *brick; int64_t at; uint64_t cells; } gw_front;
/* How far apart neighbouring bricks are through the layers and down the rows */
typedef struct { int64_t layer, row; } gw_strides;

#define GW_FIRST_COL 0x1111111111111111u
#define GW_FIRST_ROW 0x000F000F000F000Fu

/* Some cells, and those beside them along an axis, as they fall in the brick before (0), this one (1) or the next. */
GW_INLINE uint64_t gw_widened(uint64_t cells, int part, int stride, uint64_t first) {
    const uint64_t last = first << 3 * stride;
    if (part != 1) return part ? (cells & last) >> 3 * stride : (cells & first) << 3 * stride;
    return cells | (cells & ~last) << stride | (cells & ~first) >> stride;
}

/* Offer cells to one of the 27 bricks about this one. Return its bit among them, if this is its first gain. */
GW_INLINE uint32_t gw_offer_part(const gw_front *from, const gw_strides *strides, int z, int y, int x, int most_axes) {
    if ((z != 1) + (y != 1) + (x != 1) > most_axes) return 0;
    const uint64_t still = x == 1 && y == 1 ? from->cells : 0, across = gw_widened(from->cells, x, 1, GW_FIRST_COL);
    const uint64_t square = gw_widened(across, y, 4, GW_FIRST_ROW);
    const uint64_t cross = (y == 1 ? across : 0) | (x == 1 ? gw_widened(from->cells, y, 4, GW_FIRST_ROW) : 0);
    /* A move that changes layer has one axis fewer left. */
    uint64_t cells = gw_widened(most_axes == 1 ? still : most_axes == 2 ? cross : square, z, 16, 0xFFFF);
    if (z == 1) cells |= most_axes == 1 ? cross : square;
    gw_brick *brick = from->brick + (z - 1) * strides->layer + (y - 1) * strides->row + (x - 1);
    const gw_brick was = *brick;
    cells &= was.unseen;
    brick->unseen = was.unseen ^ cells;
    brick->offered = was.offered | cells;
    return (uint32_t)((cells != 0) & (was.offered == 0)) << (9 * z + 3 * y + x);
}

#define GW_OFFER_PART(z, y, x) gw_offer_part(&from, &strides, z, y, x, most_axes)
#define GW_OFFER_ROW(z, y) (GW_OFFER_PART(z, y, 0) | GW_OFFER_PART(z, y, 1) | GW_OFFER_PART(z, y, 2))
#define GW_OFFER_LAYER(z) (GW_OFFER_ROW(z, 0) | GW_OFFER_ROW(z, 1) | GW_OFFER_ROW(z, 2))

GW_INLINE void gw_offer_all(const gw_front *front, int count, gw_strides strides, uint32_t *joining, int most_axes) {
    for (int i = 0; i < count; i++) {
        const gw_front from = front[i];
        const gw_brick *ahead = front[i + 6 < count ? i + 6 : i].brick;
        for (int z = -1; z <= 1; z++)
            for (int y = -1; y <= 1; y++)
                if (!z || !y || most_axes > 1) gw_prefetch(ahead + z * strides.layer + y * strides.row);
        joining[i] = GW_OFFER_LAYER(0) | GW_OFFER_LAYER(1) | GW_OFFER_LAYER(2);
    }
}

/* For each brick of a front, write which of those about it join the next front. They are listed later, since a store
   whose address depends on a brick would hold up the loads of all the bricks after it. */
static void gw_step_from(const gw_front *front, int count, gw_strides strides, uint32_t *joining, int moves) {
    switch (moves) { /* a constant each, so that the compiler drops the bricks that can't be reached */
    case 6: gw_offer_all(front, count, strides, joining, 1); break;
    case 18: gw_offer_all(front, count, strides, joining, 2); break;
    default: gw_offer_all(front, count, strides, joining, 3);
    }
}
