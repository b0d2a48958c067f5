/* Walking paces, in seconds a metre. Each has no branch and calls no library, so that loops over them become vector
   code, and every CPU gives the same bits. */
#ifndef GW_PACE_H
#define GW_PACE_H
#include <math.h>
#include "core/cpu.h"

enum { GW_TOBLER, GW_NAISMITH };

/* e to the x, for x of zero or more, within a few units in the last place. */
GW_INLINE double gw_exp(double x) {
    const double rounder = 6755399441055744.0; /* 1.5 * 2^52: adding it leaves a whole number in the low bits */
    x = x < 710 ? x : 710;
    double shifted = x * 1.4426950408889634 + rounder, twos = shifted - rounder, power;
    double r = (x - twos * 0.6931471803691238) - twos * 1.9082149292705877e-10, r2 = r * r, r4 = r2 * r2;
    /* Taylor's series, in three parts that don't wait for one another */
    double low = r + r2 * (1.0 / 2 + r * (1.0 / 6));
    double middle = (1.0 / 24 + r * (1.0 / 120)) + r2 * (1.0 / 720 + r * (1.0 / 5040));
    double high = (1.0 / 40320 + r * (1.0 / 362880)) + r2 * (1.0 / 3628800 + r * (1.0 / 39916800));
    uint64_t bits;
    memcpy(&bits, &shifted, 8);
    bits = (bits + 1023) << 52;
    memcpy(&power, &bits, 8);
    return (1 + (low + r4 * (middle + r4 * (high + r4 * (1.0 / 479001600))))) * power;
}

/* The pace up a slope of zero or more, and down it. Both come of one exponential. */
GW_INLINE void gw_paces(int pace, double slope, double *up, double *down) {
    if (pace == GW_TOBLER) { /* 0.6 exp(3.5 |s + 0.05|) */
        const double lead = 1.1912462166123581; /* exp(3.5 * 0.05) */
        double growth = gw_exp(3.5 * slope), gentle = 0.6 * lead / growth, steep = 0.6 / lead * growth;
        *up = 0.6 * lead * growth;
        *down = gentle > steep ? gentle : steep;
    } else {
        *up = 0.72 + 6 * slope;
        *down = 0.72 + (slope <= 0.2125 ? -1.9998 : 1.9998) * slope;
    }
}

/* The time that a step takes, and that the step back does. Both are inf if it is too steep, or its rise is NaN. */
GW_INLINE void gw_times(int pace, double steepest, double rise, double length, double *there, double *back) {
    double slope = fabs(rise) / length, up, down;
    gw_paces(pace, slope, &up, &down);
    up = slope <= steepest ? length * up : INFINITY;
    down = slope <= steepest ? length * down : INFINITY;
    *there = rise >= 0 ? up : down;
    *back = rise <= 0 ? up : down;
}

/* The same for a knight's move that slides, which is two halves, each with its own rise. */
GW_INLINE void gw_slide_times(
    int pace, double steepest, double rise, double next_rise, double length, double *there, double *back
) {
    double first, first_back, second, second_back;
    gw_times(pace, steepest, rise, 0.5 * length, &first, &first_back);
    gw_times(pace, steepest, next_rise, 0.5 * length, &second, &second_back);
    *there = first + second;
    *back = first_back + second_back;
}

#endif
