/* A square block of doubles, and the loop that sweeps it from all four sides until it is settled.

   The sweeps themselves are plain loops, for the compiler to turn into vector code: once for any CPU, and once for
   AVX2. Both do the same sums, so both give the same bits. */
#ifndef GW_COST_LINES_H
#define GW_COST_LINES_H
#include <math.h>
#include "core/vectors.h"

enum { GW_SIDE = 16, GW_PAD = 4, GW_PITCH = GW_SIDE + GW_PAD, GW_ORIGIN = 2 * GW_PITCH + GW_PAD };

/* A block by rows, or by columns, in a margin that lets it be read two cells aside. */
typedef struct { double cells[(GW_SIDE + 5) * GW_PITCH]; } gw_lines;
#define GW_LINE(lines, i) ((lines).cells + GW_ORIGIN + (i) * GW_PITCH)

/* NaN, which is 0 times inf, never wins as `a`. */
#define GW_LEAST(a, b) ((a) < (b) ? (a) : (b))
#define GW_MOST(a, b) ((a) > (b) ? (a) : (b))

GW_INLINE void gw_turn_two_by_two(const double *from, double *to) {
#if defined(GW_SSE2)
    __m128d even = _mm_loadu_pd(from), odd = _mm_loadu_pd(from + GW_PITCH);
    _mm_storeu_pd(to, _mm_unpacklo_pd(even, odd));
    _mm_storeu_pd(to + GW_PITCH, _mm_unpackhi_pd(even, odd));
#elif defined(GW_NEON)
    float64x2_t even = vld1q_f64(from), odd = vld1q_f64(from + GW_PITCH);
    vst1q_f64(to, vzip1q_f64(even, odd));
    vst1q_f64(to + GW_PITCH, vzip2q_f64(even, odd));
#else
    for (int i = 0; i < 2; i++)
        for (int j = 0; j < 2; j++) to[i * GW_PITCH + j] = from[j * GW_PITCH + i];
#endif
}

static void gw_turn_square_portable(const double *from, double *to) {
    for (int i = 0; i < GW_SIDE; i += 2)
        for (int j = 0; j < GW_SIDE; j += 2) gw_turn_two_by_two(from + i * GW_PITCH + j, to + j * GW_PITCH + i);
}

#ifdef GW_X86
/* This is _mm256_loadu2_m128d, which GCC lacks before version 10. */
GW_AVX2 GW_INLINE __m256d gw_load_pairs(const double *high, const double *low) {
    return _mm256_insertf128_pd(_mm256_castpd128_pd256(_mm_loadu_pd(low)), _mm_loadu_pd(high), 1);
}

/* Rows i and i + 2 share a register, so that one round of shuffles turns four rows of two columns. */
GW_AVX2 static void gw_turn_square_avx2(const double *from, double *to) {
    for (int i = 0; i < GW_SIDE; i += 4) {
        for (int j = 0; j < GW_SIDE; j += 2) {
            __m256d even = gw_load_pairs(from + (i + 2) * GW_PITCH + j, from + i * GW_PITCH + j);
            __m256d odd = gw_load_pairs(from + (i + 3) * GW_PITCH + j, from + (i + 1) * GW_PITCH + j);
            _mm256_storeu_pd(to + j * GW_PITCH + i, _mm256_unpacklo_pd(even, odd));
            _mm256_storeu_pd(to + (j + 1) * GW_PITCH + i, _mm256_unpackhi_pd(even, odd));
        }
    }
}
#endif

#define gw_turn(vectors, from, to) GW_CHOOSE(vectors, gw_turn_square)(GW_LINE(*(from), 0), GW_LINE(*(to), 0))

/* Lowers `to` to `best`, and notes in `changed` whether that gained. */
GW_INLINE void gw_lower(double *to, double best, uint64_t *changed) {
    best = GW_LEAST(best, *to);
    *changed |= gw_load64((const uint8_t *)&best) ^ gw_load64((const uint8_t *)to);
    *to = best;
}

/* inf if a diagonal between cells of these costs breaks the corner rule, and else 0. */
GW_INLINE double gw_corner_toll(double one, double other, int sides_needed) {
    return (sides_needed == 1 ? GW_LEAST(one, other) : one > other ? one : other) == INFINITY ? INFINITY : 0;
}

/* Offers each line the moves from the lines before it, going `way`, and says whether anything gained. */
typedef int gw_sweep(void *block, int turned, int way);

/* A sweep leaves its own direction settled, so three quiet ones after it end the work. */
static void gw_sweep_until_quiet(int vectors, gw_sweep *sweep, void *block, gw_lines *distance) {
    for (int turned = 0, quiet = -1, is_stale = 1;; turned ^= 1) {
        for (int way = 1; way >= -1 && quiet < 3; way -= 2) {
            int changed = sweep(block, turned, way);
            quiet = changed ? 0 : quiet + 1;
            is_stale |= changed;
        }
        if (is_stale && (quiet < 3 || turned)) gw_turn(vectors, &distance[turned], &distance[!turned]);
        if (quiet == 3) return;
        is_stale = 0;
    }
}

#endif
