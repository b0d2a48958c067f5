/* The local update of an eikonal field on a flat map.

   A wedge is a cell, a straight neighbour at distance `a`, and a diagonal one beside that at `b`. A cell takes the
   least of its octile offers and of those from between the two neighbours of each wedge whose whole square is open.
   No offer is below a distance that it comes of, so a field that is cut short is part of the whole one. */
#ifndef GW_WEDGES_H
#define GW_WEDGES_H
#include <math.h>
#include "core/cpu.h"

/* Where cells are rectangles, and the ground is level. `price` is that of the straight step. `aspect` is its length
   over the gap between the neighbours, and `sine` is that gap over the diagonal's length.

   A price whose square is lost to a float's range offers too much, or NaN, and leaves the octile offers. */
GW_INLINE double gw_wedge_offer(double a, double b, double price, double aspect, double sine) {
    double lead = (a - b) * aspect, most = price * sine;
    lead = lead > 0 ? lead : 0;
    lead = lead < most ? lead : most;
    return a + sqrt((price * price + 1e-300) - lead * lead);
}

/* The `b` for that offer: raised by what the diagonal step pays more than the straight one for the cell it leaves. */
GW_INLINE double gw_wedge_far_end(double b, double leaving_a, double leaving_b, double diagonal) {
    double more = leaving_b - leaving_a;
    return b + diagonal * (more > 0 ? more : 0);
}

/* On any other map, offers come from a few points: this one is `share` of the way from `a` to `b`. On steep ground
   the sum can be below one of those, so it is held a little above both. */
GW_INLINE double gw_point_offer(double a, double b, double share, double price) {
    double offer = a + share * (b - a) + price, least = (a > b ? a : b) + price * (1.0 / 64);
    return offer > least ? offer : least;
}

/* How far that point is from the cell, by Stewart's theorem. */
GW_INLINE double gw_point_length(double straight, double diagonal, double gap, double share) {
    double near = straight / diagonal, across = gap / diagonal;
    return diagonal * sqrt((1 - share) * (near * near - share * across * across) + share);
}

/* An offer from a wedge, or inf if it would gain less than a billionth of a step. */
GW_INLINE double gw_if_worthwhile(double offer, double price, double known) {
    return offer + 1e-9 * price < known ? offer : INFINITY;
}

#endif
