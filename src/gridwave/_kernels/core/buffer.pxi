# The slow paths of Buffer and Arena, which pass through the memory check.

from libc.stdint cimport int64_t, uintptr_t
from libc.stdlib cimport calloc, free, malloc, realloc
from libc.string cimport memmove, memset

from gridwave.runtime import memory
from gridwave.errors import TooLargeError

cdef int64_t UNCHECKED = memory.UNCHECKED_BYTES
cdef int64_t LINE = 64  # pieces start on a cache line
cdef int64_t LARGEST_SLAB = UNCHECKED
cdef str REMEDY = "Set max_cost, use a smaller map, or free some memory."


cdef int check(int64_t size) except -1 with gil:
    memory.require(size, "The next step of this search", REMEDY)


cdef int refuse(int64_t size) except -1 with gil:
    raise TooLargeError(f"The system refused this search another {memory.format_size(size)}. {REMEDY}")


cdef void* allocate(int64_t size, bint zeroed) except NULL nogil:
    if size >= UNCHECKED:
        check(size)
    cdef void* data = calloc(size + 1, 1) if zeroed else malloc(size + 1)
    if data == NULL:
        refuse(size)
    return data


cdef int grow(Buffer* buffer, int64_t size) except -1 nogil:
    cdef int64_t used = buffer.tail - buffer.head, room = max(2 * (used + size), 1000)
    cdef char* start = buffer.start
    if buffer.head != start:
        memmove(start, buffer.head, used)
        buffer.head, buffer.tail = start, start + used
    if room > buffer.end - start:
        room = max(room, (buffer.end - start) * 3 // 2)
        if room >= UNCHECKED:
            check(room - used)
        start = <char*>realloc(start, room)
        if start == NULL:
            refuse(room)
        advise_large(start, room)
        buffer.start, buffer.head, buffer.tail, buffer.end = start, start, start + used, start + room
    return 0


cdef int add_slab(Arena* arena, int64_t size) except -1 nogil:
    size = max(4 * size, min(arena.size, LARGEST_SLAB)) + 2 * LINE
    cdef char* slab = <char*>allocate(size, False)
    advise_large(slab, size)
    (<char**>slab)[0] = arena.slab
    arena.slab, arena.next, arena.end = slab, first_piece(slab), slab + size
    arena.size += size
    return 0


cdef inline char* first_piece(char* slab) noexcept nogil:
    return slab + LINE - <uintptr_t>slab % LINE


cdef void free_arena(Arena* arena) noexcept nogil:
    cdef char* older
    while arena.slab != NULL:
        older = (<char**>arena.slab)[0]
        free(arena.slab)
        arena.slab = older
    memset(arena, 0, sizeof(Arena))


cdef int reset_arena(Arena* arena) noexcept nogil:
    """Take back every piece, and keep the newest slab, which is the largest, for the next search."""
    cdef Arena older = arena[0]
    if arena.slab != NULL:
        older.slab = (<char**>arena.slab)[0]
        free_arena(&older)
        (<char**>arena.slab)[0] = NULL
        arena.next = first_piece(arena.slab)
        arena.size = min(arena.size, LARGEST_SLAB)
    return 0
