# The ways on from a cell that jump point search must try: straight on, and the turns that a wall's corner forces.

from libc.stdint cimport uint8_t


cdef enum:
    ANY_WAY = 8  # in place of a way of arrival, at a start


# By open sides needed, way of arrival and 3 x 3 block: the ways on that no other path serves as well.
cdef uint8_t[3][9][512] ONWARD


cdef bint is_open(int block, int down, int right):
    return block >> (4 + 3 * down + right) & 1


cdef bint goes_on(int sides_needed, int came, int way, int block):
    cdef int down = DOWN[way], right = RIGHT[way]
    if not is_open(block, down, right):
        return False
    if way >= 4 and is_open(block, down, 0) + is_open(block, 0, right) < sides_needed:
        return False
    if came == ANY_WAY or came == way:
        return True
    cdef int ahead = down * DOWN[came] + right * RIGHT[came]
    cdef int side_down = down - ahead * DOWN[came], side_right = right - ahead * RIGHT[came]
    if came >= 4 and way < 4:
        return ahead > 0
    if came >= 4:
        return sides_needed < 2 and ahead == 0 and not is_open(
            block, (down - DOWN[came]) // 2, (right - RIGHT[came]) // 2
        )
    if sides_needed < 2:
        return ahead > 0 and not is_open(block, side_down, side_right)
    return ahead >= 0 and not is_open(block, side_down - DOWN[came], side_right - RIGHT[came])


cdef void fill_onward() noexcept:
    cdef int sides, came, way, block
    for sides in range(3):
        for came in range(9):
            for block in range(512):
                for way in range(8):
                    ONWARD[sides][came][block] |= goes_on(sides, came, way, block) << way


fill_onward()
