/* One step of a wave from a brick: 4 x 4 x 4 cells in a word, with bit 16 * layer + 4 * row + col for each. */
#include "core/cpu.h"

typedef struct { uint64_t unseen, offered; } gw_brick;
/* A brick on the front, where its first cell lies in the field, and its cells that are on the front */
typedef struct { gw_brick *brick; int64_t at; uint64_t cells; } gw_front;
/* How far apart neighbouring bricks are through the layers and down the rows */
typedef struct { int64_t layer, row; } gw_strides;

#define GW_FIRST_COL 0x1111111111111111u
#define GW_FIRST_ROW 0x000F000F000F000Fu
#define GW_FIRST_LAYER 0xFFFFu

/* Some cells, and those beside them along an axis, as they fall in the brick before (0), this one (1) or the next. */
GW_INLINE uint64_t gw_widened(uint64_t cells, int part, int stride, uint64_t first) {
    const uint64_t last = first << 3 * stride;
    if (part != 1) return part ? (cells & last) >> 3 * stride : (cells & first) << 3 * stride;
    return cells | (cells & ~last) << stride | (cells & ~first) >> stride;
}

/* Where moves that may cut corners lead, in one of the 27 bricks about this one. */
GW_INLINE uint64_t gw_cutting(uint64_t from, int z, int y, int x, int most_axes) {
    const uint64_t still = x == 1 && y == 1 ? from : 0, across = gw_widened(from, x, 1, GW_FIRST_COL);
    const uint64_t square = gw_widened(across, y, 4, GW_FIRST_ROW);
    const uint64_t cross = (y == 1 ? across : 0) | (x == 1 ? gw_widened(from, y, 4, GW_FIRST_ROW) : 0);
    /* A move that changes layer has one axis fewer left. */
    const uint64_t cells = gw_widened(most_axes == 1 ? still : most_axes == 2 ? cross : square, z, 16, GW_FIRST_LAYER);
    return z != 1 ? cells : cells | (most_axes == 1 ? cross : square);
}

/* A move that cuts no corner stays in a box of open cells, two long on each of its axes, and any two cells of such a
   box are a move apart. So a step finds the open boxes that hold a cell of the front, and fills them, axis by axis.
   A box is known by its first cell, and its axes are a sum of these. */
enum { GW_X = 1, GW_Y = 2, GW_Z = 4 };
typedef struct { uint64_t xy, xz, yz, xyz; } gw_boxes;
/* A brick's cells on the front, and the boxes of the 2 x 2 x 2 bricks that end with it */
typedef struct { uint64_t cells; const gw_boxes *boxes; gw_strides strides; int most_axes; } gw_step;

/* The cells that are set, as is the next along an axis, which may be in the next brick. */
GW_INLINE uint64_t gw_paired(uint64_t cells, uint64_t next, int stride, uint64_t first) {
    return cells & ((cells & ~first) >> stride | (next & first) << 3 * stride);
}

/* The open boxes that begin in a brick, while all its open cells are unseen. */
static gw_boxes gw_open_boxes(const gw_brick *brick, gw_strides strides) {
    uint64_t x[2], y[2], xy[2];
    if (!brick->unseen) return (gw_boxes){0, 0, 0, 0}; /* as in the border, which has no next brick */
    for (int z = 0; z < 2; z++) {
        const gw_brick *upper = brick + z * strides.layer, *lower = upper + strides.row;
        x[z] = gw_paired(upper[0].unseen, upper[1].unseen, 1, GW_FIRST_COL);
        y[z] = gw_paired(upper[0].unseen, lower[0].unseen, 4, GW_FIRST_ROW);
        xy[z] = gw_paired(x[z], gw_paired(lower[0].unseen, lower[1].unseen, 1, GW_FIRST_COL), 4, GW_FIRST_ROW);
    }
    return (gw_boxes){xy[0], gw_paired(x[0], x[1], 16, GW_FIRST_LAYER), gw_paired(y[0], y[1], 16, GW_FIRST_LAYER),
                      gw_paired(xy[0], xy[1], 16, GW_FIRST_LAYER)};
}

/* Some cells and those just before them along an axis, as they fall in the brick before (0) or this one (1). */
GW_INLINE uint64_t gw_backward(uint64_t cells, int part, int stride, uint64_t first) {
    return part ? cells | (cells & ~first) >> stride : (cells & first) << 3 * stride;
}

/* The cells of those two bricks and the ones just after them, as they fall in either, or in the next (2). */
GW_INLINE uint64_t gw_forward(uint64_t before, uint64_t cells, int part, int stride, uint64_t first) {
    const uint64_t last = first << 3 * stride;
    if (part != 1) return part ? (cells & last) >> 3 * stride : before;
    return cells | (cells & ~last) << stride | before >> 3 * stride;
}

/* The open boxes that hold a cell of the front. One with a single axis needs no test, since no wall is unseen. */
GW_INLINE uint64_t gw_holding(const gw_step *step, int axes, int z, int y, int x) {
    const gw_boxes *open = step->boxes + 4 * z + 2 * y + x;
    uint64_t cells = step->cells;
    if (axes & GW_X) cells = gw_backward(cells, x, 1, GW_FIRST_COL);
    if (axes & GW_Y) cells = gw_backward(cells, y, 4, GW_FIRST_ROW);
    if (axes & GW_Z) cells = gw_backward(cells, z, 16, GW_FIRST_LAYER);
    switch (axes) {
    case GW_X + GW_Y: return cells & open->xy;
    case GW_X + GW_Z: return cells & open->xz;
    case GW_Y + GW_Z: return cells & open->yz;
    case GW_X + GW_Y + GW_Z: return step->most_axes == 3 ? cells & open->xyz : 0;
    default: return cells;
    }
}

/* Each of these fills the boxes that have its axis, and adds those that don't. */
GW_INLINE uint64_t gw_fill_x(const gw_step *step, int axes, int z, int y, int x) {
    const uint64_t before = gw_holding(step, axes + GW_X, z, y, 0), here = gw_holding(step, axes + GW_X, z, y, 1);
    return gw_forward(before, here, x, 1, GW_FIRST_COL) | (x == 1 ? gw_holding(step, axes, z, y, 1) : 0);
}

GW_INLINE uint64_t gw_fill_y(const gw_step *step, int axes, int z, int y, int x) {
    const uint64_t before = gw_fill_x(step, axes + GW_Y, z, 0, x), here = gw_fill_x(step, axes + GW_Y, z, 1, x);
    return gw_forward(before, here, y, 4, GW_FIRST_ROW) | (y == 1 ? gw_fill_x(step, axes, z, 1, x) : 0);
}

GW_INLINE uint64_t gw_fill_z(const gw_step *step, int z, int y, int x) {
    const uint64_t before = gw_fill_y(step, GW_Z, 0, y, x), here = gw_fill_y(step, GW_Z, 1, y, x);
    return gw_forward(before, here, z, 16, GW_FIRST_LAYER) | (z == 1 ? gw_fill_y(step, 0, 1, y, x) : 0);
}

/* Offer cells to one of the 27 bricks about this one. Return its bit among them, if this is its first gain. */
GW_INLINE uint32_t gw_offer_part(gw_brick *from, const gw_step *step, uint64_t cells, int z, int y, int x) {
    if ((z != 1) + (y != 1) + (x != 1) > step->most_axes) return 0;
    gw_brick *brick = from + (z - 1) * step->strides.layer + (y - 1) * step->strides.row + (x - 1);
    const gw_brick was = *brick;
    cells &= was.unseen;
    brick->unseen = was.unseen ^ cells;
    brick->offered = was.offered | cells;
    return (uint32_t)((cells != 0) & (was.offered == 0)) << (9 * z + 3 * y + x);
}

#define GW_ROW(PART, z, y) (PART(z, y, 0) | PART(z, y, 1) | PART(z, y, 2))
#define GW_LAYER(PART, z) (GW_ROW(PART, z, 0) | GW_ROW(PART, z, 1) | GW_ROW(PART, z, 2))
#define GW_ALL(PART) (GW_LAYER(PART, 0) | GW_LAYER(PART, 1) | GW_LAYER(PART, 2))
#define GW_CUTTING(z, y, x) gw_offer_part(from, &step, gw_cutting(step.cells, z, y, x, most_axes), z, y, x)
#define GW_IN_BOXES(z, y, x) gw_offer_part(from, &step, gw_fill_z(&step, z, y, x), z, y, x)

GW_INLINE void gw_fetch_about(const gw_brick *brick, gw_strides strides, int most_axes) {
    for (int z = -1; z <= 1; z++)
        for (int y = -1; y <= 1; y++)
            if (!z || !y || most_axes > 1) gw_prefetch(brick + z * strides.layer + y * strides.row);
}

GW_INLINE void gw_offer_all(const gw_front *front, int count, gw_strides strides, uint32_t *joining, int most_axes) {
    for (int i = 0; i < count; i++) {
        gw_brick *from = front[i].brick;
        const gw_step step = {front[i].cells, NULL, strides, most_axes};
        gw_fetch_about(front[i + 6 < count ? i + 6 : i].brick, strides, most_axes);
        joining[i] = GW_ALL(GW_CUTTING);
    }
}

GW_INLINE void gw_offer_in_boxes(const gw_front *front, int count, gw_strides strides, uint32_t *joining,
                                 int most_axes, const gw_brick *bricks, const gw_boxes *boxes) {
    for (int i = 0; i < count; i++) {
        gw_brick *from = front[i].brick;
        const gw_brick *ahead = front[i + 4 < count ? i + 4 : i].brick;
        gw_boxes copy[8]; /* which no store to a brick can change, so that the 27 parts share their work */
        for (int part = 0; part < 4; part++) {
            const int64_t back = (part < 2) * strides.layer + !(part & 1) * strides.row;
            gw_prefetch(boxes + (ahead - bricks) - back - 1);
            gw_prefetch(boxes + (ahead - bricks) - back);
            copy[2 * part] = boxes[from - bricks - back - 1];
            copy[2 * part + 1] = boxes[from - bricks - back];
        }
        const gw_step step = {front[i].cells, copy, strides, most_axes};
        gw_fetch_about(ahead, strides, most_axes);
        joining[i] = GW_ALL(GW_IN_BOXES);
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

/* The same for 18 or 26 moves that cut no corner. Each of the `bricks` has its `boxes`. */
static void gw_step_in_boxes(const gw_front *front, int count, gw_strides strides, uint32_t *joining, int moves,
                             const gw_brick *bricks, const gw_boxes *boxes) {
    if (moves == 18) gw_offer_in_boxes(front, count, strides, joining, 2, bricks, boxes);
    else gw_offer_in_boxes(front, count, strides, joining, 3, bricks, boxes);
}
