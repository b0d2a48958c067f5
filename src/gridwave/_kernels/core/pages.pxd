# Per-cell search state, in pages, usually of 16 x 16 cells, that come into being, zeroed, when first
# touched. A search therefore costs what it explores, whatever the size of the map.

from libc.stdint cimport int64_t


cdef struct Pages:
    char** directory  # all NULL between searches, so that it serves the next map too
    int64_t capacity
    int64_t across
    int64_t page_size
    Buffer used  # the directory's entries to clear
    Arena arena
    Buffer scratch  # for the borrower, and empty when lent


cdef Pages* borrow_pages(int64_t down, int64_t across, int64_t page_size) except NULL
cdef void return_pages(Pages* pages) noexcept
cdef void clear_pages(Pages* pages) noexcept nogil
cdef char* add_page(Pages* pages, int64_t entry) except NULL nogil


cdef inline Pages* borrow_cell_pages(const Terrain* terrain, int bits_per_cell) except NULL:
    return borrow_pages((terrain.rows + 15) >> 4, (terrain.cols + 15) >> 4, 32 * bits_per_cell)


cdef inline char* find_page(Pages* pages, int64_t row, int64_t col) noexcept nogil:
    return pages.directory[(row >> 4) * pages.across + (col >> 4)]


cdef inline char* touch_page(Pages* pages, int64_t row, int64_t col) except NULL nogil:
    cdef char* page = find_page(pages, row, col)
    return page if page != NULL else add_page(pages, (row >> 4) * pages.across + (col >> 4))


cdef inline int place_in_page(int64_t row, int64_t col) noexcept nogil:
    return (row & 15) << 4 | col & 15
