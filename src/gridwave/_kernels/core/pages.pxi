# A small pool of Pages, so that a short search allocates nothing.

cimport cython
from libc.stdint cimport int64_t
from libc.stdlib cimport free
from libc.string cimport memset


cdef enum:
    POOL_SIZE = 8

cdef Pages* idle[POOL_SIZE]
cdef int idle_count = 0
cdef object pool_guard = object()  # locked only where there is no GIL


cdef Pages* borrow_pages(int64_t down, int64_t across, int64_t page_size) except NULL:
    global idle_count
    cdef Pages* pages = NULL
    cdef int64_t entries = down * across
    with cython.critical_section(pool_guard):
        if idle_count:
            idle_count -= 1
            pages = idle[idle_count]
    if pages == NULL:
        pages = <Pages*>allocate(sizeof(Pages), True)
    pages.across, pages.page_size = across, page_size
    if entries > pages.capacity:
        free(pages.directory)
        pages.directory, pages.capacity = NULL, 0
        try:
            pages.directory = <char**>allocate(entries * sizeof(char*), True)
        except BaseException:
            return_pages(pages)
            raise
        pages.capacity = entries
    return pages


cdef void return_pages(Pages* pages) noexcept:
    global idle_count
    if pages == NULL:
        return
    if pages.arena.size + (pages.scratch.end - pages.scratch.start) <= 32 << 20:
        clear_pages(pages)
        with cython.critical_section(pool_guard):
            if idle_count < POOL_SIZE:
                idle[idle_count] = pages
                idle_count += 1
                return
    free(pages.directory)
    free(pages.used.start)
    free(pages.scratch.start)
    free_arena(&pages.arena)
    free(pages)


cdef void clear_pages(Pages* pages) noexcept nogil:
    while pages.used.tail != pages.used.head:
        pages.used.tail -= sizeof(int64_t)
        pages.directory[(<int64_t*>pages.used.tail)[0]] = NULL
    reset_arena(&pages.arena)
    pages.scratch.head = pages.scratch.tail = pages.scratch.start


cdef char* add_page(Pages* pages, int64_t entry) except NULL nogil:
    cdef char* page = <char*>take(&pages.arena, pages.page_size)
    (<int64_t*>append(&pages.used, sizeof(int64_t)))[0] = entry
    memset(page, 0, pages.page_size)
    pages.directory[entry] = page
    return page
