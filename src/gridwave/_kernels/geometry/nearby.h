/* The lower envelope of parabolas for 16 cells side by side, found by looking outward from them all at once.

   A cell `k` steps away, each of `stride` items, offers its own value plus `rises[k]`. Once that rise alone is no
   less than what each of the 16 has, nothing farther can matter. Returns whether that came within GW_REACH steps. */
#include "core/vectors.h"

#define GW_LANES 16
#define GW_REACH 48

static int gw_look_nearby_portable(const double *cells, int64_t stride, const double *rises, double *out) {
    double best[GW_LANES];
    for (int i = 0; i < GW_LANES; i++) best[i] = cells[i];
    for (int k = 1;; k += 2) {
        int unsettled = 0;
        for (int i = 0; i < GW_LANES && !unsettled; i++) unsettled = best[i] > rises[k];
        if (!unsettled) break;
        if (k > GW_REACH) return 0;
        for (int step = k; step < k + 2; step++) {
            const double *before = cells - step * stride, *after = cells + step * stride;
            for (int i = 0; i < GW_LANES; i++) {
                double offer = (before[i] < after[i] ? before[i] : after[i]) + rises[step];
                best[i] = offer < best[i] ? offer : best[i];
            }
        }
    }
    for (int i = 0; i < GW_LANES; i++) out[i] = best[i];
    return 1;
}

#ifdef GW_X86
GW_AVX2 static int gw_look_nearby_avx2(const double *cells, int64_t stride, const double *rises, double *out) {
    __m256d best[4];
    for (int i = 0; i < 4; i++) best[i] = _mm256_loadu_pd(cells + 4 * i);
    for (int k = 1;; k += 2) {
        __m256d most = _mm256_max_pd(_mm256_max_pd(best[0], best[1]), _mm256_max_pd(best[2], best[3]));
        if (!_mm256_movemask_pd(_mm256_cmp_pd(most, _mm256_set1_pd(rises[k]), _CMP_GT_OQ))) break;
        if (k > GW_REACH) return 0;
        for (int step = 0; step < 2; step++) {
            const double *before = cells - (k + step) * stride, *after = cells + (k + step) * stride;
            __m256d rise = _mm256_set1_pd(rises[k + step]);
            for (int i = 0; i < 4; i++) {
                __m256d lesser = _mm256_min_pd(_mm256_loadu_pd(before + 4 * i), _mm256_loadu_pd(after + 4 * i));
                best[i] = _mm256_min_pd(best[i], _mm256_add_pd(lesser, rise));
            }
        }
    }
    for (int i = 0; i < 4; i++) _mm256_storeu_pd(out + 4 * i, best[i]);
    return 1;
}
#endif

#define gw_look_nearby(vectors, ...) GW_CHOOSE(vectors, gw_look_nearby)(__VA_ARGS__)
