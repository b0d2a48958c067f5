# What is in one traveller's way at each tick: masks of shut cells, and other travellers.
#
# agents/obstacles.py packs both. A place is a cell's flat index in the stack.

cimport numpy as cnp
from libc.stdint cimport int64_t, uint64_t
from libc.stdlib cimport free

from gridwave._kernels.core cimport Cell, Table, Terrain, data_of, heed_signals, insert, length_of, open_table, probe


cdef int64_t FOR_EVER = <int64_t>1 << 62
FOREVER = FOR_EVER


cdef struct Masks:
    uint64_t* words  # a bit for each place, and a row of words for each mask
    int64_t count, stride
    bint repeat  # or else the last holds for ever


cdef struct Stay:
    # Another traveller is at one place from the first tick to the last
    int64_t place, first, last
    int64_t came_from  # -1 if it began here


cdef struct Others:
    Stay* end  # of all the stays
    Table by_place  # the first stay at each
    Table crossings  # a set of (crossing, tick of arrival)
    int64_t last_move  # the tick from which they all stand still


cdef inline int64_t place_of(const Terrain* terrain, Cell cell) noexcept nogil:
    return cell.row * terrain.cols + cell.col


cdef inline Cell cell_at(const Terrain* terrain, int64_t place) noexcept nogil:
    return Cell(place // terrain.cols, place % terrain.cols)


cdef Masks masks_of(cnp.ndarray words, bint repeat) noexcept:
    return Masks(<uint64_t*>data_of(words), length_of(words), cnp.PyArray_STRIDE(words, 0) // 8, repeat)


cdef inline uint64_t* mask_at(const Masks* masks, int64_t tick) noexcept nogil:
    return masks.words + masks.stride * (tick % masks.count if masks.repeat else min(tick, masks.count - 1))


cdef int64_t first_tick(const Masks* masks, int64_t place, bint shut, int64_t tick, int64_t stop) noexcept nogil:
    """The first tick from `tick` on at which a place is shut, or else open. `stop` if there is none before that."""
    cdef const uint64_t* mask = mask_at(masks, tick)
    cdef const uint64_t* end = masks.words + masks.stride * masks.count
    for tick in range(tick, min(stop, tick + masks.count)):
        if (mask[place >> 6] >> (place & 63) & 1) == <uint64_t>shut:
            return tick
        mask += masks.stride
        if mask == end:
            if not masks.repeat:
                break
            mask = masks.words
    return stop


cdef int open_others(Others* others, const Terrain* terrain, cnp.ndarray stays) except -1:
    """`stays` are in order of place, then of first tick. They may overlap, so each is stretched over those before."""
    cdef Stay* first = <Stay*>data_of(stays)
    cdef Stay* stay = first
    cdef int64_t crossing
    others.end = first + length_of(stays)
    open_table(&others.by_place, 4)
    open_table(&others.crossings, 4)
    while stay != others.end:
        heed_signals(stay - first)
        if stay != first and (stay - 1).place == stay.place:
            stay.last = max(stay.last, (stay - 1).last)
        else:
            insert(&others.by_place, stay.place, 0, stay)
        if stay.came_from >= 0:
            others.last_move = max(others.last_move, stay.first)
            crossing = crossing_of(terrain, cell_at(terrain, stay.came_from), cell_at(terrain, stay.place))
            if crossing >= 0:
                insert(&others.crossings, crossing, stay.first, stay)
        stay += 1
    return 0


cdef void close_others(Others* others) noexcept:
    free(others.by_place.slots)
    free(others.crossings.slots)


cdef inline bint has_begun(const Others* others, const Stay* stay, int64_t ahead, int64_t tick) noexcept nogil:
    """Whether the stay so far `ahead` of this one is at the same place, and has begun by this tick."""
    return ahead < others.end - stay and stay[ahead].place == stay.place and stay[ahead].first <= tick


cdef const Stay* stay_near(Others* others, int64_t place, int64_t tick) noexcept nogil:
    """The last stay at a place that has begun by this tick, or else its first. NULL if it has none."""
    cdef const Stay* stay = <Stay*>probe(&others.by_place, place, 0).value
    cdef int64_t ahead = 1
    if stay == NULL:
        return NULL
    while has_begun(others, stay, ahead, tick):
        ahead *= 2
    while ahead > 1:
        ahead //= 2
        if has_begun(others, stay, ahead, tick):
            stay += ahead
    return stay


cdef inline int64_t vacant_until(Others* others, const Stay* near, int64_t tick) noexcept nogil:
    """The last tick before someone comes to a place that is vacant at `tick`. `near` is from `stay_near`."""
    if near != NULL and near.first > tick:
        return near.first - 1
    return near[1].first - 1 if near != NULL and has_begun(others, near, 1, FOR_EVER) else FOR_EVER


cdef bint is_swap(Others* others, int64_t tail, int64_t head, int64_t tick) noexcept nogil:
    """Whether someone steps from `head` to `tail`, arriving at this tick, when `tail` was vacant the tick before."""
    cdef const Stay* stay = stay_near(others, tail, tick - 1)
    cdef int64_t ahead = 0
    while stay != NULL and has_begun(others, stay, ahead, tick):
        if stay[ahead].first == tick and stay[ahead].came_from == head:
            return True
        ahead += 1
    return False


cdef inline bint is_crossed(Others* others, const Terrain* terrain, Cell tail, Cell head, int64_t tick) noexcept nogil:
    cdef int64_t crossing = crossing_of(terrain, tail, head) if others.crossings.count else -1
    return crossing >= 0 and probe(&others.crossings, crossing, tick).value != NULL
