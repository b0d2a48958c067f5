/* The vector intrinsics. They are slow to compile, so only the headers that spell them out include this.

   A portable twin may use the 128-bit vectors that every CPU of its kind has: SSE2 on x86, and NEON on ARM.
   On any other CPU it is plain C. */
#include "core/cpu.h"

#if defined(GW_X86)
#include <immintrin.h>
#define GW_SSE2 1
#elif defined(__aarch64__) || defined(_M_ARM64)
#include <arm_neon.h>
#define GW_NEON 1
#endif
