/* The loops that mark a run of cells with their parents (downhill_tree.pxi), for the compiler to vectorise.

   Each tries moves for every cell of the run, and takes one over the moves tried before where it is no worse. */
#include <math.h>

#include "core/cpu.h"

enum { GW_RUN = 1024 };

typedef struct {
    int64_t count;
    uint8_t legal[GW_RUN]; /* a mask of moves */
    /* Of the rows above, at and below the run, from the column before it */
    double costs[3][GW_RUN + 2], distances[3][GW_RUN + 2];
    double least[GW_RUN], dearest[GW_RUN], wide_marks[GW_RUN];
} gw_run;

typedef struct {
    int64_t gaps[4];
    int32_t bits[4], marks[4]; /* a step with no bit is never taken */
} gw_four_steps;

/* Where steps are even, any nearer neighbour is as good as another.
   `are_all` says that there are no other moves than these, and that only a wall bars one. */
GW_INLINE void gw_try_steps(const gw_run *run, const int32_t *here, gw_four_steps steps, uint8_t *marks, int are_all) {
    int64_t count = run->count;
    GW_INDEPENDENT
    for (int64_t i = 0; i < count; i++) {
        /* Unsigned, an unreached cell is never nearer. With the top bit flipped, a signed comparison tells. */
        int32_t distance = (here[i] > 0 ? here[i] : 0) ^ INT32_MIN, mark = are_all ? 0 : marks[i];
        for (int k = 0; k < 4; k++) {
            int is_nearer = (here[i + steps.gaps[k]] ^ INT32_MIN) < distance;
            mark = is_nearer & (are_all | ((run->legal[i] & steps.bits[k]) != 0)) ? steps.marks[k] : mark;
        }
        marks[i] = (uint8_t)mark;
    }
}

GW_INLINE void gw_try_cost(
    gw_run *run, const double *here, const double *there, const double *costs_there, int move, int mark,
    double length, double share_here, double share_there
) {
    int64_t count = run->count;
    GW_INDEPENDENT
    for (int64_t i = 0; i < count; i++) {
        double cost = length * (share_here * run->costs[1][i + 1] + share_there * costs_there[i]);
        double least = run->least[i], dearest = run->dearest[i], total = there[i] + cost, was = run->wide_marks[i];
        double legal = run->legal[i] >> move & 1;
        int takes = (legal > 0) & (there[i] < here[i]) & (here[i] < INFINITY) & (total < INFINITY)
            & ((total < least) | ((total == least) & (cost >= dearest)));
        run->least[i] = takes ? total : least;
        run->dearest[i] = takes ? cost : dearest;
        run->wide_marks[i] = takes ? mark : was;
    }
}

#define GW_DOWNHILL_LOOPS(target, kind)                                                                        \
    target static void gw_try_steps_##kind(                                                                    \
        const gw_run *run, const int32_t *here, gw_four_steps steps, uint8_t *marks, int are_all               \
    ) { are_all ? gw_try_steps(run, here, steps, marks, 1) : gw_try_steps(run, here, steps, marks, 0); }       \
    target static void gw_try_cost_##kind(                                                                     \
        gw_run *run, const double *here, const double *there, const double *costs_there, int move, int mark,   \
        double length, double share_here, double share_there                                                   \
    ) { gw_try_cost(run, here, there, costs_there, move, mark, length, share_here, share_there); }

GW_DOWNHILL_LOOPS(, portable)
#ifdef GW_X86
GW_DOWNHILL_LOOPS(GW_AVX2, avx2)
#endif

#define gw_run_try_steps(vectors, ...) GW_CHOOSE(vectors, gw_try_steps)(__VA_ARGS__)
#define gw_run_try_cost(vectors, ...) GW_CHOOSE(vectors, gw_try_cost)(__VA_ARGS__)
