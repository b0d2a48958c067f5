/* The offers from between cells, with which the sweeps of cube_costs.h solve the eikonal equation.

   The nine cells behind a cell make eight triangles. Each has the cell straight behind, one beside that, and a corner.
   Distance is linear on a triangle, which offers the least that a straight line from any point of it comes to. That
   needs the box of eight cells round the line open, or the square of four for a line from the triangle's first edge.
   No offer is below a distance that it draws on, so the field doesn't depend on the order of the cubes. */
#include "fields/cube_costs.h"

#define GW_LEAST_GAIN 1e-9 /* as a share of a cell's own step */

/* The offer of a triangle, whose second cell lies along the axis `first`. `pace` is the cost of a unit of length.

   `p` and `q` are in proportion to how far the best line leans along each axis. Where it would leave the triangle
   they are pooled, which puts it on the long edge. Any of the cells may be inf: GW_MOST turns NaN to 0. */
GW_INLINE double gw_triangle_offer(
    const gw_heading *heading, int first, double behind, double beside, double corner, double pace
) {
    const double ahead = heading->squares[0], one = heading->squares[first], other = heading->squares[3 - first];
    const double speed = 1 / pace;
    double pooled = (behind - corner) * heading->per_square[0] * speed;
    double p = (behind - beside) * heading->per_square[first] * speed;
    double q = (beside - corner) * heading->per_square[3 - first] * speed;
    pooled = GW_MOST(pooled, 0);
    p = GW_MOST(p, pooled);
    q = GW_MOST(q, 0);
    q = GW_LEAST(q, pooled);
    const double on_edge = 1 - other * (q * q), within = on_edge - one * (p * p);
    const double edge_needs = (ahead + one) * (q * q), within_needs = ahead * (p * p);
    double from = on_edge >= edge_needs ? beside : corner;
    double square = on_edge >= edge_needs ? (ahead + one) * on_edge : ahead + one + other;
    from = within >= within_needs ? behind : from;
    square = within >= within_needs ? ahead * within : square;
    return from + pace * sqrt(square);
}

GW_INLINE uint64_t gw_differ(double a, double b) {
    return gw_load64((const uint8_t *)&a) ^ gw_load64((const uint8_t *)&b);
}

enum { GW_NO_WALLS, GW_WALLS, GW_SHARED_COSTS };

/* The distance of the cell behind at `side` and `lane`, or inf if there is a wall in the box between them */
GW_INLINE double gw_if_clear(
    const double *to, const double *cost, ptrdiff_t back, ptrdiff_t side, ptrdiff_t lane, int kind
) {
    const double distance = to[back + side + lane];
    if (kind == GW_NO_WALLS) return distance;
    double dearest = GW_MOST(cost[back], cost[side]);
    if (lane) {
        const double near = GW_MOST(cost[lane], cost[side + lane]), far = GW_MOST(cost[back + side], cost[back + lane]);
        dearest = GW_MOST(dearest, near);
        dearest = GW_MOST(dearest, far);
    }
    return dearest == INFINITY ? INFINITY : distance;
}

/* Where only the cell entered is charged, the best offer of the triangles on one of two opposite sides.

   All have one pace, so the nearer corner will do. That of the `nearer` side is the best of both sides, unless the
   other has a nearer corner, which sets `doubt`. */
GW_INLINE double gw_either_side_offer(
    const double *to, const double *cost, const gw_heading *heading, int first, ptrdiff_t side, double corner_before,
    double corner_after, int nearer, uint64_t *doubt, int kind
) {
    const ptrdiff_t back = heading->back;
    const double before = gw_if_clear(to, cost, back, -side, 0, kind);
    const double after = gw_if_clear(to, cost, back, side, 0, kind);
    const double beside = nearer ? GW_LEAST(before, after) : before < after ? after : before;
    const double by_nearer = before < after ? corner_before : corner_after;
    const double by_other = before < after ? corner_after : corner_before, least = GW_LEAST(by_other, by_nearer);
    *doubt |= gw_differ(least, by_nearer);
    return gw_triangle_offer(heading, first, to[back], beside, nearer ? by_nearer : by_other, cost[0]);
}

/* Where the cell left is charged too, the best offer of the two triangles that share the cell at `side`, and of their
   common edge. A line leaves the dearest of the cells that it starts between. */
GW_INLINE double gw_side_offer(
    const double *to, const double *cost, const gw_heading *heading, int first, ptrdiff_t side, ptrdiff_t across,
    double left, double right
) {
    const ptrdiff_t back = heading->back;
    const double behind = to[back], beside = gw_if_clear(to, cost, back, side, 0, GW_SHARED_COSTS);
    const double own = heading->share_there * cost[0], share = heading->share_here;
    const double edge = GW_MOST(cost[back], cost[back + side]);
    const double by_left = GW_MOST(edge, cost[back + side - across]);
    const double by_right = GW_MOST(edge, cost[back + side + across]);
    double best = INFINITY;
    GW_TAKE(gw_triangle_offer(heading, first, behind, beside, INFINITY, own + share * edge))
    GW_TAKE(gw_triangle_offer(heading, first, behind, beside, left, own + share * by_left))
    GW_TAKE(gw_triangle_offer(heading, first, behind, beside, right, own + share * by_right))
    return best;
}

/* Whether a line could gain. Most sweeps run against the front, and find nothing lower behind. */
GW_INLINE int gw_may_gain(const double *to, const double *cost, const gw_heading *heading) {
    const ptrdiff_t aside = heading->aside;
    const double step = sqrt(heading->squares[0]), here = step * heading->share_here;
    const double there = step * heading->share_there;
    uint64_t any = 0;
    GW_INDEPENDENT
    for (int j = 0; j < GW_SIDE; j++) {
        const double *from = to + heading->back + j;
        double best = from[0];
        GW_TAKE(GW_LEAST(from[-1], from[1]))
        GW_TAKE(GW_LEAST(from[-aside], from[aside]))
        GW_TAKE(GW_LEAST(from[-aside - 1], from[-aside + 1]))
        GW_TAKE(GW_LEAST(from[aside - 1], from[aside + 1]))
        const double leaving = here * cost[heading->back + j], least = best + (there * cost[j] + leaving);
        any |= gw_differ(GW_LEAST(least, to[j]), to[j]);
    }
    return any != 0;
}

GW_INLINE int gw_offer_triangles(
    double *line, const double *costs, gw_heading heading, uint64_t *changed, int nearer, uint64_t *doubt, int kind
) {
    const ptrdiff_t back = heading.back, aside = heading.aside;
    const double least_gain = GW_LEAST_GAIN * sqrt(heading.squares[0]);
    uint64_t any = 0;
    GW_INDEPENDENT
    for (int j = 0; j < GW_SIDE; j++) {
        const double *to = line + j, *cost = costs + j;
        const double up_left = gw_if_clear(to, cost, back, -aside, -1, kind);
        const double up_right = gw_if_clear(to, cost, back, -aside, 1, kind);
        const double down_left = gw_if_clear(to, cost, back, aside, -1, kind);
        const double down_right = gw_if_clear(to, cost, back, aside, 1, kind);
        double best = to[0];
        if (kind == GW_SHARED_COSTS) {
            GW_TAKE(gw_side_offer(to, cost, &heading, 1, -aside, 1, up_left, up_right))
            GW_TAKE(gw_side_offer(to, cost, &heading, 1, aside, 1, down_left, down_right))
            GW_TAKE(gw_side_offer(to, cost, &heading, 2, -1, aside, up_left, down_left))
            GW_TAKE(gw_side_offer(to, cost, &heading, 2, 1, aside, up_right, down_right))
        } else {
            const double up = GW_LEAST(up_left, up_right), down = GW_LEAST(down_left, down_right);
            const double left = GW_LEAST(up_left, down_left), right = GW_LEAST(up_right, down_right);
            GW_TAKE(gw_either_side_offer(to, cost, &heading, 1, aside, up, down, nearer, doubt, kind))
            GW_TAKE(gw_either_side_offer(to, cost, &heading, 2, 1, left, right, nearer, doubt, kind))
        }
        best = best + least_gain * cost[0] < to[0] ? best : to[0];
        const uint64_t gained = gw_differ(best, to[0]);
        line[j] = best;
        changed[j] |= gained;
        any |= gained;
    }
    return any != 0;
}

#define GW_BETWEEN(target, name, kind) \
    target static int name(double *to, const double *cost, const gw_heading *heading, uint64_t *changed) { \
        uint64_t doubt = 0; \
        if (!gw_may_gain(to, cost, heading)) return 0; \
        const int gained = gw_offer_triangles(to, cost, *heading, changed, 1, &doubt, kind); \
        return gained | (doubt && gw_offer_triangles(to, cost, *heading, changed, 0, &doubt, kind)); \
    }
#define GW_ALL_BETWEEN(target, cpu) \
    GW_BETWEEN(target, gw_between_open_##cpu, GW_NO_WALLS) \
    GW_BETWEEN(target, gw_between_walls_##cpu, GW_WALLS) \
    GW_BETWEEN(target, gw_between_shared_##cpu, GW_SHARED_COSTS)

GW_ALL_BETWEEN(, portable)
#ifdef GW_X86
GW_ALL_BETWEEN(GW_AVX2, avx2)
#endif

/* Add the offers from between cells to a cube whose `rule` is set, and drop the moves if those offers include them. */
static void gw_offer_between_cells(int vectors, gw_cube_block *block, int has_walls) {
    if (block->share_here != 0) {
        block->between = GW_CHOOSE(vectors, gw_between_shared);
        return;
    }
    block->between = has_walls ? GW_CHOOSE(vectors, gw_between_walls) : GW_CHOOSE(vectors, gw_between_open);
    if (!has_walls || block->rule == 2) block->rule = GW_NO_MOVES;
}
