/* Straight scans for jump point search, 55 cells to a load. Columns are scanned in the transposed plane.

   A scan must stop where a side opens up, since a best path may turn there:

       corners forbidden   # . .     corners cut   . # .
                           > x .                   > x .                                                   */
#include "core/cpu.h"

enum { GW_STRIDE = 55 };

/* From cell `at` of `line`, going `way` (1 or -1): the steps to the first stop if it is open, or their
   negation if it is a wall. A scan that finds neither in `posts` cells, a power of two, ends at a multiple
   of that as if at a stop, so that long scans of one line meet there and go on as one. */
GW_INLINE int gw_scan(const uint8_t *line, int64_t stride, int64_t at, int way, int cut, int posts) {
    int steps = 0;
    do {
        if (way > 0) {
            const uint8_t *bytes = line + (at >> 3);
            uint64_t one = gw_load64(bytes - stride), other = gw_load64(bytes + stride), walls = ~gw_load64(bytes);
            uint64_t turns = cut ? (~one & one >> 1) | (~other & other >> 1) : (one & ~(one << 1)) | (other & ~(other << 1));
            uint64_t stops = (turns | walls) >> (at & 7) & 0x00FFFFFFFFFFFFFEu;
            if (stops) {
                int first = gw_lowest_bit(stops), blocked = (int)(walls >> (at & 7) >> first & 1);
                return ((steps + first) ^ -blocked) + blocked;
            }
        } else {
            const uint8_t *bytes = line + (at >> 3) - 7;
            uint64_t one = gw_load64(bytes - stride), other = gw_load64(bytes + stride), walls = ~gw_load64(bytes);
            uint64_t turns = cut ? (~one & one << 1) | (~other & other << 1) : (one & ~(one >> 1)) | (other & ~(other >> 1));
            uint64_t stops = (turns | walls) << (~at & 7) & 0x7FFFFFFFFFFFFF00u;
            if (stops) {
                int first = gw_highest_bit(stops), blocked = (int)(walls << (~at & 7) >> first & 1);
                return ((steps + 63 - first) ^ -blocked) + blocked;
            }
        }
        steps += GW_STRIDE, at += way * GW_STRIDE;
    } while (steps < posts);
    return steps - (int)(way * at & (posts - 1));
}

/* In this module `cdef inline` is an order: the search compiles to a copy for each way, with no test of its sign. */
#ifdef __GNUC__
#undef CYTHON_INLINE
#define CYTHON_INLINE inline __attribute__((always_inline))
#endif
