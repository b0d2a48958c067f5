# The priority queue of the cheapest-first searches. Keys never fall below the last one taken.
#
# With a bucket width, it is a ring of unsorted buckets: exact when no step is shorter than a bucket is
# wide, or when all the keys in a bucket are equal. A bit for each bucket leads past the empty ones, and
# keys beyond the ring's reach wait in a 4-ary heap. Without a width it is the heap alone, beside a stack
# for the keys that tie with the last one taken. Either way the newest of equals comes first, which takes
# A* straight across a plateau.

from libc.math cimport floor
from libc.stdint cimport INT64_MAX, int32_t, int64_t, uint64_t
from libc.stdlib cimport free
from libc.string cimport memset


cdef enum:
    BLOCK_ENTRIES = 31
    MOST_BUCKETS = 64 * 64


cdef struct Entry:
    double key
    int32_t row, col


cdef struct Block:
    Block* below
    int64_t count
    Entry entries[BLOCK_ENTRIES]


cdef struct Frontier:
    int64_t size
    double floor  # no key in the queue is lower, rounding aside
    double width, per_width, bias
    Block** ring
    int64_t mask, current
    Block* spare
    Arena blocks
    Buffer heap
    double slop  # a key up to floor * slop ties with the floor
    uint64_t filled_words  # a bit for each word of `filled` that isn't 0
    uint64_t filled[64]  # a bit for each bucket


cdef inline int open_frontier(Frontier* queue, double width, int64_t buckets, bint lattice) except -1 nogil:
    """`buckets` is a power of two. On a `lattice`, keys are multiples of the width, rounding aside."""
    memset(queue, 0, sizeof(Frontier))
    buckets = min(buckets, MOST_BUCKETS)
    queue.width, queue.per_width, queue.bias = width, 1 / width if width else 0, 0.5 if lattice else 0
    queue.mask, queue.slop = buckets - 1, 1
    queue.ring = <Block**>allocate(buckets * sizeof(Block*), True)
    return 0


cdef inline void close_frontier(Frontier* queue) noexcept nogil:
    free(queue.ring)
    free(queue.heap.start)
    free_arena(&queue.blocks)


cdef inline int64_t bucket_of(const Frontier* queue, double key) noexcept nogil:
    return <int64_t>(key * queue.per_width + queue.bias)


cdef inline void restart_at(Frontier* queue, double key) noexcept nogil:
    """Move an empty queue to any key."""
    queue.current = bucket_of(queue, key)
    queue.floor = queue.current * queue.width if queue.width else key


cdef inline int push(Frontier* queue, double key, int32_t row, int32_t col) except -1 nogil:
    cdef int64_t slot = 0
    cdef Block* block
    queue.size += 1
    if queue.width:
        slot = max(bucket_of(queue, key), queue.current)
        if slot - queue.current > queue.mask:
            return heap_push(&queue.heap, Entry(key, row, col))
        slot &= queue.mask
    elif key > queue.floor * queue.slop:
        return heap_push(&queue.heap, Entry(key, row, col))
    block = queue.ring[slot]
    if block == NULL or block.count == BLOCK_ENTRIES:
        block = queue.spare
        if block == NULL:
            block = <Block*>take(&queue.blocks, sizeof(Block))
        else:
            queue.spare = block.below
        block.below, block.count = queue.ring[slot], 0
        queue.ring[slot] = block
        queue.filled[slot >> 6] |= 1ULL << (slot & 63)
        queue.filled_words |= 1ULL << (slot >> 6)
    block.entries[block.count] = Entry(key, row, col)
    block.count += 1
    return 0


cdef inline Entry pop(Frontier* queue) noexcept nogil:
    """Take the next entry from a queue that isn't empty, and raise the floor to its bucket."""
    cdef int64_t slot = queue.current & queue.mask
    cdef Block* block = queue.ring[slot]
    cdef Entry entry
    queue.size -= 1
    if block == NULL and not queue.width:
        entry = heap_pop(&queue.heap)
        queue.floor = entry.key
        return entry
    if block == NULL:
        queue.current = next_bucket(queue)
        queue.floor = queue.current * queue.width
        slot = queue.current & queue.mask
        block = queue.ring[slot]
        if block == NULL:
            return heap_pop(&queue.heap)
    block.count -= 1
    if block.count == 0:
        queue.ring[slot] = block.below
        if block.below == NULL:
            queue.filled[slot >> 6] &= ~(1ULL << (slot & 63))
            queue.filled_words &= ~(<uint64_t>(queue.filled[slot >> 6] == 0) << (slot >> 6))
        block.below, queue.spare = queue.spare, block
    return block.entries[block.count]


cdef inline int64_t next_bucket(const Frontier* queue) noexcept nogil:
    """The first bucket that has an entry, in the ring or in the heap."""
    cdef int64_t word, slot = queue.current & queue.mask, bucket = INT64_MAX
    cdef uint64_t later = queue.filled[slot >> 6] >> (slot & 63)
    if later:
        bucket = queue.current + lowest_bit(later)
    elif queue.filled_words:
        later = queue.filled_words & (~1ULL << (slot >> 6))
        word = lowest_bit(later if later else queue.filled_words)
        bucket = queue.current + ((64 * word + lowest_bit(queue.filled[word]) - slot) & queue.mask)
    if queue.heap.tail != queue.heap.head:
        bucket = min(bucket, bucket_of(queue, (<Entry*>queue.heap.head).key))
    return bucket


cdef inline int heap_push(Buffer* heap, Entry entry) except -1 nogil:
    cdef Entry* last = <Entry*>append(heap, sizeof(Entry))
    cdef Entry* entries = <Entry*>heap.head
    cdef int64_t at = last - entries
    while at > 0 and entry.key <= entries[(at - 1) >> 2].key:
        entries[at] = entries[(at - 1) >> 2]
        at = (at - 1) >> 2
    entries[at] = entry
    return 0


cdef inline Entry heap_pop(Buffer* heap) noexcept nogil:
    heap.tail -= sizeof(Entry)
    cdef Entry* entries = <Entry*>heap.head
    cdef Entry top = entries[0], last = (<Entry*>heap.tail)[0]
    cdef int64_t at = 0, child = 1, other, count = <Entry*>heap.tail - entries
    while child < count:
        if child + 3 < count:  # the least of four, by arithmetic: these branches would be unpredictable
            other = child + 2 + (entries[child + 3].key < entries[child + 2].key)
            child += entries[child + 1].key < entries[child].key
            child += (other - child) * (entries[other].key < entries[child].key)
        else:
            for other in range(child + 1, count):
                if entries[other].key < entries[child].key:
                    child = other
        if last.key <= entries[child].key:
            break
        entries[at] = entries[child]
        at, child = child, 4 * child + 1
    entries[at] = last
    return top
