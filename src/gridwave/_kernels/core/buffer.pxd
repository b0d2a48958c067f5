# Memory that grows while a kernel runs.

from libc.stdint cimport int64_t


cdef struct Buffer:
    # A list, stack or queue of any one struct. All zeros is empty; the items lie in [head, tail).
    char* start
    char* head
    char* tail
    char* end


cdef struct Arena:
    # Hands out pieces that never move, and frees them all at once. All zeros is empty.
    char* slab  # the newest; each begins with the address of the one before
    char* next
    char* end
    int64_t size


cdef void* allocate(int64_t size, bint zeroed) except NULL nogil
cdef int grow(Buffer* buffer, int64_t size) except -1 nogil
cdef int add_slab(Arena* arena, int64_t size) except -1 nogil
cdef void free_arena(Arena* arena) noexcept nogil
cdef int reset_arena(Arena* arena) noexcept nogil


cdef inline int reserve(Buffer* buffer, int64_t size) except -1 nogil:
    """Make room for `size` bytes at the tail. The items may move."""
    if buffer.end - buffer.tail < size:
        grow(buffer, size)
    return 0


cdef inline void* append(Buffer* buffer, int64_t size) except NULL nogil:
    reserve(buffer, size)
    buffer.tail += size
    return buffer.tail - size


cdef inline void* take(Arena* arena, int64_t size) except NULL nogil:
    if arena.end - arena.next < size:
        add_slab(arena, size)
    arena.next += size
    return arena.next - size
