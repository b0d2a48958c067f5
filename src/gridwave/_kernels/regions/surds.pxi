# Numbers of the form a + b√2 + c√3, for whole a, b and c, compared exactly.

from libc.math cimport fabs, sqrt
from libc.stdint cimport int64_t


cdef struct Surd:
    int64_t parts[3]


cdef object signed_square(number):
    return number * abs(number)


cdef int is_surd_negative(a, b, c) except -1:
    """x + y has the sign of x|x| + y|y|, which has one root fewer."""
    sign = 1 if signed_square(a) + 2 * signed_square(b) > 0 else -1
    whole, of_root_two = sign * (a * a + 2 * b * b) + 3 * signed_square(c), sign * 2 * a * b
    return signed_square(whole) + 2 * signed_square(of_root_two) < 0


cdef inline int is_cheaper(const Surd* one, const Surd* other) except -1 nogil:
    cdef int64_t a = one.parts[0] - other.parts[0], b = one.parts[1] - other.parts[1], c = one.parts[2] - other.parts[2]
    if not (b | c):
        return a < 0
    cdef double x = a, y = b * sqrt(2), z = c * sqrt(3)
    if fabs(x + y + z) > 1e-14 * (fabs(x) + fabs(y) + fabs(z)):  # which is far more than rounding can do
        return x + y + z < 0
    with gil:
        return is_surd_negative(a, b, c)


cdef inline bint is_tie(const Surd* one, const Surd* other) noexcept nogil:
    return one.parts[0] == other.parts[0] and one.parts[1] == other.parts[1] and one.parts[2] == other.parts[2]
