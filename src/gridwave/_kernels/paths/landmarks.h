/* The greatest amount by which a cell's values lie outside a range, or 0. `count` is a multiple of 4. */

#if defined(__SSE2__) || defined(_M_X64)
#include <emmintrin.h>

static inline float gw_farthest_outside(const float *values, const float *low, const float *high, int count) {
    __m128 most = _mm_setzero_ps();
    for (int i = 0; i < count; i += 4) {
        __m128 here = _mm_loadu_ps(values + i);
        __m128 under = _mm_sub_ps(_mm_loadu_ps(low + i), here), over = _mm_sub_ps(here, _mm_loadu_ps(high + i));
        most = _mm_max_ps(most, _mm_max_ps(under, over));
    }
    most = _mm_max_ps(most, _mm_movehl_ps(most, most));
    return _mm_cvtss_f32(_mm_max_ss(most, _mm_shuffle_ps(most, most, 1)));
}
#else
#include <math.h>

static inline float gw_farthest_outside(const float *values, const float *low, const float *high, int count) {
    float most = 0;
    for (int i = 0; i < count; i++)
        most = fmaxf(most, fmaxf(low[i] - values[i], values[i] - high[i]));
    return most;
}
#endif
