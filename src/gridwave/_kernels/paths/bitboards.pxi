# The map as bitboards: 8 x 8 cells in a word, row by row from bit 0. A shift moves them all at once.
#
# Boards come in pages of 8 x 8, which are cut from the plane when a search first touches them. Places here are
# padded: a board of walls lies all around the map, so a cell's place is its row and column plus 8. Among fences, a page
# is twice as long, and its second half holds each board's fences.

from libc.stdint cimport int32_t, int64_t, uint64_t

from gridwave._kernels.core cimport Pages, Plane, Terrain, add_page, borrow_pages, load64


cdef extern from * nogil:
    """
    static const int gw_down[8] = {1, -1, 0, 0, 1, 1, -1, -1}, gw_right[8] = {0, 0, 1, -1, 1, -1, 1, -1};
    """
    const int DOWN "gw_down"[8]  # the eight moves, as constants that the compiler can fold
    const int RIGHT "gw_right"[8]
    const uint64_t FIRST_COL "0x0101010101010101ULL"
    const uint64_t CORNERS "0x8100000000000081ULL"
    const uint64_t LAST_COL "0x8080808080808080ULL"


cdef struct Bitboard:
    uint64_t unseen  # open, and not yet reached
    uint64_t keys[2]  # for each cell reached, the two bits of 1 + its key modulo 3
    uint64_t offered[3]  # by key modulo 3: the cells at which the board's next flood begins


cdef struct Waiting:
    Bitboard* board
    int32_t row, col  # of the board, among boards


# By n, from 0 to 8: the first n rows, and columns.
cdef uint64_t[9] FIRST_ROWS, FIRST_COLS
# By n, from 0 to 15: the cells whose row + column, and whose row + 7 - column, is less than n.
cdef uint64_t[16] FIRST_SUMS, FIRST_DIFFERENCES


cdef void fill_half_planes() noexcept:
    cdef int n, cell
    for n in range(16):
        for cell in range(64):
            FIRST_ROWS[min(n, 8)] |= <uint64_t>(cell >> 3 < n) << cell
            FIRST_COLS[min(n, 8)] |= <uint64_t>(cell & 7 < n) << cell
            FIRST_SUMS[n] |= <uint64_t>((cell >> 3) + (cell & 7) < n) << cell
            FIRST_DIFFERENCES[n] |= <uint64_t>((cell >> 3) + 7 - (cell & 7) < n) << cell


fill_half_planes()


cdef inline int64_t clamp(int64_t value, int64_t most) noexcept nogil:
    return min(max(value, 0), most)


cdef inline uint64_t rightward(uint64_t cells) noexcept nogil:
    return cells << 1 & ~FIRST_COL


cdef inline uint64_t leftward(uint64_t cells) noexcept nogil:
    return cells >> 1 & ~LAST_COL


cdef inline uint64_t rotated(uint64_t cells, int places) noexcept nogil:
    return cells << places | cells >> (-places & 63)


cdef inline uint64_t bit_of(int64_t row, int64_t col) noexcept nogil:
    return 1ULL << ((row & 7) << 3 | col & 7)


cdef inline uint64_t open_cells(const Bitboard* board) noexcept nogil:
    return board.unseen | board.keys[0] | board.keys[1]


cdef inline uint64_t* fences_of(const Bitboard* board) noexcept nogil:
    """For each straight move, the cells that it can't leave."""
    return <uint64_t*>(board + 64)


cdef inline Waiting* stacked(Waiting* top, Waiting at, uint64_t cells, int slot) noexcept nogil:
    """Offer cells to a board, and return the stack's new top. It has no branch, as none could be predicted."""
    cdef uint64_t before = at.board.offered[slot]
    cells &= at.board.unseen
    at.board.offered[slot] = before | cells
    top[0] = at
    return top + ((before == 0) & (cells != 0))


cdef Pages* borrow_bitboards(const Terrain* terrain) except NULL:
    cdef int64_t page_size = (128 if terrain.has_fences else 64) * sizeof(Bitboard)
    return borrow_pages((terrain.rows + 79) >> 6, (terrain.cols + 79) >> 6, page_size)


cdef inline Bitboard* page_of(const Pages* pages, int64_t row, int64_t col) noexcept nogil:
    return <Bitboard*>pages.directory[(row >> 3) * pages.across + (col >> 3)]


cdef inline Bitboard* cut_board(const Pages* pages, int64_t row, int64_t col) noexcept nogil:
    """As `board_at`, where the page is known to be cut."""
    return page_of(pages, row, col) + ((row & 7) << 3 | col & 7)


cdef Bitboard* board_at(Pages* pages, const Terrain* terrain, int64_t row, int64_t col) except NULL nogil:
    """The board in this row and column of boards."""
    if page_of(pages, row, col) == NULL:
        cut_page(pages, terrain, row >> 3, col >> 3)
    return cut_board(pages, row, col)


cdef inline bint find_sides(const Pages* pages, Waiting at, Waiting* sides) noexcept nogil:
    """Find the boards below, above, to the right and to the left, and say whether all their pages are cut."""
    cdef int64_t row, col
    cdef Bitboard* page
    cdef int side
    for side in range(4):
        row, col = at.row + DOWN[side], at.col + RIGHT[side]
        page = page_of(pages, row, col)
        if page == NULL:
            return False
        sides[side] = Waiting(page + ((row & 7) << 3 | col & 7), row, col)
    return True


cdef inline int key_mark(const Pages* pages, int64_t row, int64_t col) noexcept nogil:
    """For the cell at this place, 1 + its key modulo 3, or 0 if it hasn't been reached."""
    cdef const Bitboard* board = <Bitboard*>pages.directory[(row >> 6) * pages.across + (col >> 6)]
    cdef int bit = (row & 7) << 3 | col & 7
    if board == NULL:
        return 0
    board += (row & 56) | (col >> 3 & 7)
    return (board.keys[0] >> bit & 1) | (board.keys[1] >> bit & 1) << 1


cdef int cut_page(Pages* pages, const Terrain* terrain, int64_t page_row, int64_t page_col) except -1 nogil:
    cdef Bitboard* page = <Bitboard*>add_page(pages, page_row * pages.across + page_col)
    cdef Plane fences
    cdef int move
    if 64 * page_col - 8 >= terrain.cols:
        return 0
    cut_plane(terrain.open, terrain.rows, page_row, page_col, &page.unseen)
    for move in range(4 * terrain.has_fences):
        fences = terrain.fences[1 + DOWN[move]][1 + RIGHT[move]]
        if fences.origin != NULL:
            cut_plane(fences, terrain.rows, page_row, page_col, fences_of(page) + move)
    return 0


cdef inline void cut_plane(
    Plane plane, int64_t rows, int64_t page_row, int64_t page_col, uint64_t* first
) noexcept nogil:
    """Fill one word of each board in a page, given that of the `first`."""
    cdef uint64_t[8] words
    cdef int64_t row
    cdef int band, i
    for band in range(8):
        for i in range(8):
            row = min(max(64 * page_row + 8 * band + i - 8, -1), rows)  # the plane's border is blank
            words[i] = load64(plane.origin + row * plane.stride + 8 * page_col - 1)
        swap_quarters(words, 4, 0x00000000FFFFFFFFULL)
        swap_quarters(words, 2, 0x0000FFFF0000FFFFULL)
        swap_quarters(words, 1, 0x00FF00FF00FF00FFULL)
        for i in range(8):
            (<uint64_t*>(<char*>first + (8 * band + i) * sizeof(Bitboard)))[0] = words[i]


cdef inline void swap_quarters(uint64_t* words, int half, uint64_t low) noexcept nogil:
    """One of the three rounds that transpose 8 x 8 bytes."""
    cdef uint64_t differ
    cdef int i
    for i in range(8):
        if not i & half:
            differ = (words[i] >> 8 * half ^ words[i + half]) & low
            words[i] ^= differ << 8 * half
            words[i + half] ^= differ
