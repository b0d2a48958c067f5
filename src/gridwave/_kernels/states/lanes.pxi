# The frontier of a search under rules, whose steps usually have only a few different costs.
#
# Each of the first few step costs to turn up gets a plain first-in, first-out lane, which stays sorted by
# itself; other costs share a heap. So unit steps run as BFS, and free and unit steps as 0-1 BFS.

from libc.stdint cimport uint32_t
from libc.stdlib cimport free

from gridwave._kernels.core cimport Buffer, Entry, append, heap_pop, heap_push


cdef enum:
    LANES = 8


cdef struct Lanes:
    # All zeros is empty. An entry's row is a node's number.
    Buffer heap
    Buffer queues[LANES]
    double steps[LANES]  # the cost that each serves
    int count
    Buffer* last  # the queue popped last


cdef void close_lanes(Lanes* lanes) noexcept:
    cdef int lane
    free(lanes.heap.start)
    for lane in range(LANES):
        free(lanes.queues[lane].start)


cdef inline int join_lane(Lanes* lanes, Entry entry, double step) except -1 nogil:
    """Queue an entry whose key is `step` above the last one taken."""
    cdef int lane = 0
    while lane < lanes.count and lanes.steps[lane] != step:
        lane += 1
    if lane == LANES:
        return heap_push(&lanes.heap, entry)
    lanes.steps[lane], lanes.count = step, max(lanes.count, lane + 1)
    (<Entry*>append(&lanes.queues[lane], sizeof(Entry)))[0] = entry
    return 0


cdef inline Buffer* first_queue(Lanes* lanes) noexcept nogil:
    """The lane, or the heap, whose head has the least key. NULL if all are empty."""
    cdef Buffer* first = &lanes.heap if lanes.heap.head != lanes.heap.tail else NULL
    cdef Buffer* lane
    cdef int i
    for i in range(lanes.count):
        lane = &lanes.queues[i]
        if lane.head != lane.tail and (first == NULL or (<Entry*>lane.head).key < (<Entry*>first.head).key):
            first = lane
    return first


cdef inline uint32_t pop_queue(Lanes* lanes, Buffer* queue) noexcept nogil:
    if queue == &lanes.heap:
        return heap_pop(queue).row
    queue.head += sizeof(Entry)
    return (<Entry*>queue.head - 1).row
