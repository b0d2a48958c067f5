/* One step of a wave from a brick: 4 x 4 x 4 cells in a word, with bit 16 * layer + 4 * row + col for each. */
#include "core/cpu.h"

typedef struct { uint64_t unseen, offered; } gw_brick;
/* A brick on the front, where its first cell lies in the field, and its cells that are on the front */
typedef struct { gw_brick *brick; int64_t at; uint64_t cells; } gw_front;
/* How far apart neighbouring bricks are through the layers and down the rows: among bricks, and in the field */
typedef struct { int64_t bricks[2], cells[2]; } gw_strides;

#define GW_FIRST_COL 0x1111111111111111u
#define GW_FIRST_ROW 0x000F000F000F000Fu

/* Some cells, and those beside them along an axis, as they fall in the brick before (0), this one (1) or the next. */
GW_INLINE uint64_t gw_widened(uint64_t cells, int part, int stride, uint64_t first) {
    const uint64_t last = first << 3 * stride;
    if (part != 1) return part ? (cells & last) >> 3 * stride : (cells & first) << 3 * stride;
    return cells | (cells & ~last) << stride | (cells & ~first) >> stride;
}

/* Offer cells to one of the 27 bricks about this one, which joins the next front with its first gain. */
GW_INLINE gw_front *gw_offer_part(
    const gw_front *from, const gw_strides *strides, gw_front *next, int z, int y, int x, int most_axes
) {
    if ((z != 1) + (y != 1) + (x != 1) > most_axes) return next;
    const uint64_t still = x == 1 && y == 1 ? from->cells : 0, across = gw_widened(from->cells, x, 1, GW_FIRST_COL);
    const uint64_t square = gw_widened(across, y, 4, GW_FIRST_ROW);
    const uint64_t cross = (y == 1 ? across : 0) | (x == 1 ? gw_widened(from->cells, y, 4, GW_FIRST_ROW) : 0);
    /* A move that changes layer has one axis fewer left. */
    uint64_t cells = gw_widened(most_axes == 1 ? still : most_axes == 2 ? cross : square, z, 16, 0xFFFF);
    if (z == 1) cells |= most_axes == 1 ? cross : square;
    gw_brick *brick = from->brick + (z - 1) * strides->bricks[0] + (y - 1) * strides->bricks[1] + (x - 1);
    cells &= brick->unseen;
    next->brick = brick;
    next->at = from->at + (z - 1) * strides->cells[0] + (y - 1) * strides->cells[1] + (x - 1) * 4;
    next += (cells != 0) & (brick->offered == 0);
    brick->unseen ^= cells;
    brick->offered |= cells;
    return next;
}

#define GW_OFFER_ROW(z, y) \
    for (int x = 0; x < 3; x++) next = gw_offer_part(&from, &strides, next, z, y, x, most_axes);
#define GW_OFFER_LAYER(z) GW_OFFER_ROW(z, 0) GW_OFFER_ROW(z, 1) GW_OFFER_ROW(z, 2)

GW_INLINE gw_front *gw_offer_all(gw_front from, gw_strides strides, gw_front *next, int most_axes) {
    GW_OFFER_LAYER(0) GW_OFFER_LAYER(1) GW_OFFER_LAYER(2)
    return next;
}

/* `next` has room for 28 more. Return its new end. */
GW_INLINE gw_front *gw_step_from(gw_front from, gw_strides strides, gw_front *next, int moves) {
    switch (moves) { /* a constant each, so that the compiler drops the bricks that can't be reached */
    case 6: return gw_offer_all(from, strides, next, 1);
    case 18: return gw_offer_all(from, strides, next, 2);
    default: return gw_offer_all(from, strides, next, 3);
    }
}
