/* The vector intrinsics. They are slow to compile, so only the headers that spell them out include this. */
#include "core/cpu.h"

#ifdef GW_X86
#include <immintrin.h>
#endif
