/* The loops of layer_steps.pxi, which says how they work. Each is compiled for any CPU, and again for AVX2. */
#include "core/vectors.h"

enum { GW_BATCH = 32, GW_PLANE_LAYERS = 15 };
#define GW_FIRST_COLUMN 0x0101010101010101u

/* 8 x 8 cells in one cache line. They are mirrored so that the source lies toward bit 0. */
typedef struct {
    uint64_t unseen, offers[2]; /* to the even layers, and to the odd ones */
    int32_t first;              /* the first layer to reach it */
    int8_t down, across;        /* from it to the words that lie away from the source: 1 or -1 */
    int8_t seams;               /* 1 if the word across the source's row is beside it, and 2 for the column */
    uint64_t planes[4];         /* the bits of 1 + each cell's layer - first, or 0 */
} gw_word;

/* Among fences, the cells of a word that can move each way, in its own mirror. */
typedef struct { uint64_t down, up, right, left; } gw_exits;

/* Cells that were reached too long after their word's first. */
typedef struct { uint64_t cells; uint32_t word; int32_t layer; } gw_late;

typedef struct {
    gw_word *words;             /* inside a border of walls */
    gw_exits *exits;            /* beside each, or NULL if there is no fence */
    int64_t stride, above, left; /* words in a row, and those before the source's, the border included */
    int64_t rows, cols, source_row, source_col;
    uint32_t *now, *next;       /* the words with offers to this layer, in a ring; and to the next */
    uint64_t ring, head, tail, waiting;
    int32_t layer;
    gw_late *late;
    int64_t late_count, most_late;
} gw_layers;

/* A row of words of one plane, border and all. They go `gap` bytes apart. */
static void gw_lay_bits(
    const gw_layers *self, const uint8_t *plane, int64_t pitch, int64_t word_row, uint64_t *out, size_t gap
) {
    const int64_t top = self->source_row + 8 * (word_row - self->above), shift = self->source_col & 7;
    const uint64_t kept = GW_FIRST_COLUMN * (0xFF >> shift);
    const uint8_t *lines[8];
    uint64_t before = 0;
    for (int i = 0; i < 8; i++) {
        const int64_t row = word_row < self->above ? top + 7 - i : top + i;
        lines[i] = plane + pitch * (0 <= row && row < self->rows ? row : -1) + (self->source_col >> 3) - self->left + 1;
    }
    for (int64_t col = 0, stride = self->stride, left = self->left; col < stride; col++) {
        uint64_t bytes = 0;
        for (int i = 0; i < 8; i++) bytes |= (uint64_t)lines[i][col] << 8 * i;
        uint64_t cells = (before >> shift & kept) | (bytes << (8 - shift) & ~kept);
        before = bytes;
        if (col < left) {
            cells = (cells >> 1 & 0x5555555555555555u) | (cells & 0x5555555555555555u) << 1;
            cells = (cells >> 2 & 0x3333333333333333u) | (cells & 0x3333333333333333u) << 2;
            cells = (cells >> 4 & 0x0F0F0F0F0F0F0F0Fu) | (cells & 0x0F0F0F0F0F0F0F0Fu) << 4;
        }
        out[col * (gap / sizeof cells)] = cells;
    }
}

static void gw_lay_words(const gw_layers *self, const uint8_t *open, int64_t pitch, int64_t word_row) {
    gw_word *words = self->words + word_row * self->stride;
    const int8_t down = word_row < self->above ? -1 : 1, row_seam = (uint64_t)(self->above - word_row) < 2;
    for (int64_t col = 0, stride = self->stride, left = self->left; col < stride; col++) {
        const int8_t seams = (int8_t)(row_seam | ((uint64_t)(left - col) < 2) << 1);
        const gw_word word = {0, {0, 0}, INT32_MAX, down, col < left ? -1 : 1, seams, {0}};
        words[col] = word;
    }
    gw_lay_bits(self, open, pitch, word_row, &words->unseen, sizeof *words);
}

/* `planes` holds the cells that can move down, up, right and left on the map. */
static void gw_lay_exits(const gw_layers *self, const uint8_t *const planes[4], int64_t pitch, int64_t word_row) {
    gw_exits *exits = self->exits + word_row * self->stride;
    const int is_above = word_row < self->above;
    gw_lay_bits(self, planes[is_above], pitch, word_row, &exits->down, sizeof *exits);
    gw_lay_bits(self, planes[!is_above], pitch, word_row, &exits->up, sizeof *exits);
    gw_lay_bits(self, planes[2], pitch, word_row, &exits->right, sizeof *exits);
    gw_lay_bits(self, planes[3], pitch, word_row, &exits->left, sizeof *exits);
    for (int64_t col = 0; col < self->left; col++) {
        const uint64_t right = exits[col].right;
        exits[col].right = exits[col].left, exits[col].left = right;
    }
}

/* Adds the cells to the right of these, through those that `go_on`. A carry runs along each row, and stops within it. */
GW_INLINE uint64_t gw_fill_right(uint64_t cells, uint64_t go_on) {
    return ((go_on + (cells & go_on)) ^ go_on) | cells;
}

/* A word joins the queue with its first offer. It is written there either way, to save a branch. */
#define GW_OFFER(queue, end, side, at, cells) do { \
        const uint64_t old = words[at].offers[side], offer = (cells) & words[at].unseen; \
        words[at].offers[side] = old | offer; \
        queue = (uint32_t)(at); \
        end += (old == 0) & (offer != 0); \
    } while (0)
#define GW_OFFER_NOW(at, cells) GW_OFFER(now[tail & ring], tail, side, at, cells)
#define GW_OFFER_NEXT(at, cells) GW_OFFER(next[waiting], waiting, !side, at, cells)

/* Visits words until the layer is done, or `most` have been. It returns how many were. */
GW_INLINE int64_t gw_flood_layer(gw_layers *self, int64_t most, const int side, const int fenced) {
    static const gw_exits all = {UINT64_MAX, UINT64_MAX, UINT64_MAX, UINT64_MAX};
    static const uint64_t plane_bit[4] = {1, 2, 4, 8};
    gw_word *const words = self->words;
    uint32_t *const now = self->now, *const next = self->next, places[GW_BATCH];
    const uint64_t ring = self->ring;
    const int64_t stride = self->stride;
    const int32_t layer = self->layer;
    uint64_t head = self->head, tail = self->tail, waiting = self->waiting, cells[GW_BATCH + 8];
    uint64_t go_right[GW_BATCH + 8], come_down[GW_BATCH + 8]; /* the moves within a word, to cells that are unseen */
    int64_t visits = 0;
    while (head != tail && visits < most && self->late_count < self->most_late) {
        int count = 0;
        for (uint64_t end = tail - head < GW_BATCH ? tail : head + GW_BATCH; head != end; head++) {
            gw_word *word = words + (places[count] = now[head & ring]);
            const gw_exits *exits = fenced ? self->exits + places[count] : &all;
            go_right[count] = exits->right & word->unseen >> 1 & ~(GW_FIRST_COLUMN << 7);
            come_down[count] = (fenced ? exits->down << 8 : UINT64_MAX) & word->unseen;
            cells[count] = word->offers[side] & word->unseen;
            word->offers[side] = 0;
            count += cells[count] != 0;
            gw_prefetch(word - 1), gw_prefetch(word + 1), gw_prefetch(word - stride), gw_prefetch(word + stride);
        }
        visits += count + 1;
        if (count <= 2) {
            for (int i = 0; i < count; i++)
                for (uint64_t old = 0; cells[i] != old; cells[i] |= cells[i] << 8 & come_down[i])
                    old = cells[i] = gw_fill_right(cells[i], go_right[i]);
        } else { /* several words a vector, with no branch */
            const int rounded = (count + 3) & ~3;
            for (int i = 0; i < 4; i++) cells[count + i] = go_right[count + i] = come_down[count + i] = 0;
            for (int i = 0; i < rounded; i++) {
                uint64_t found = gw_fill_right(cells[i], go_right[i]);
                for (int row = 1; row < 8; row++)
                    found = gw_fill_right(found | (found << 8 & come_down[i]), go_right[i]);
                cells[i] = found;
            }
        }
        for (int i = 0; i < count; i++) {
            const int64_t at = places[i];
            const uint64_t found = cells[i];
            gw_word *word = words + at;
            const int64_t across = word->across, down = word->down * stride;
            const int32_t first = word->first < layer ? word->first : layer;
            const uint64_t number = (uint64_t)(1 + layer - first);
            word->unseen ^= found;
            word->first = first;
            if (number <= GW_PLANE_LAYERS) {
                GW_INDEPENDENT
                for (int p = 0; p < 4; p++) word->planes[p] |= (number & plane_bit[p]) == plane_bit[p] ? found : 0;
            } else {
                const gw_late late = {found, (uint32_t)at, layer};
                self->late[self->late_count++] = late;
            }
            const gw_exits exits = fenced ? self->exits[at] : all;
            const uint64_t go_left = found & exits.left, go_up = found & exits.up;
            GW_OFFER_NOW(at + across, (found & exits.right) >> 7 & GW_FIRST_COLUMN);
            GW_OFFER_NOW(at + down, (found & exits.down) >> 56);
            GW_OFFER_NEXT(at, (go_left >> 1 & ~(GW_FIRST_COLUMN << 7)) | go_up >> 8);
            if (!word->seams) {
                GW_OFFER_NEXT(at - across, (go_left & GW_FIRST_COLUMN) << 7);
                GW_OFFER_NEXT(at - down, go_up << 56);
                continue;
            }
            /* Across a seam lies a mirror image. From the source's own row or column, crossing is moving away. */
            const uint64_t back = (go_left & GW_FIRST_COLUMN) << (word->seams & 2 ? 0 : 7);
            const uint64_t up = word->seams & 1 ? go_up & 0xFF : go_up << 56;
            if (word->seams & 2 && across > 0) GW_OFFER_NOW(at - across, back); else GW_OFFER_NEXT(at - across, back);
            if (word->seams & 1 && down > 0) GW_OFFER_NOW(at - down, up); else GW_OFFER_NEXT(at - down, up);
        }
    }
    self->head = head, self->tail = tail, self->waiting = waiting;
    return visits;
}

GW_INLINE int64_t gw_flood(gw_layers *self, int64_t most, const int fenced) {
    int64_t visits = 0;
    while (self->head != self->tail && visits < most && self->late_count < self->most_late) {
        const int64_t rest = most - visits;
        visits += self->layer & 1 ? gw_flood_layer(self, rest, 1, fenced) : gw_flood_layer(self, rest, 0, fenced);
        if (self->head == self->tail) {
            uint32_t *const done = self->now;
            self->now = self->next, self->next = done;
            self->head = 0, self->tail = self->waiting, self->waiting = 0;
            self->layer++;
        }
    }
    return visits;
}

/* Swaps the bits that a mask picks with those `gap` above them. */
GW_INLINE uint64_t gw_swapped(uint64_t bits, uint64_t mask, int gap) {
    const uint64_t differ = (bits ^ bits >> gap) & mask;
    return bits ^ differ ^ differ << gap;
}

GW_INLINE uint64_t gw_transposed(uint64_t bits) {
    return gw_swapped(gw_swapped(gw_swapped(bits, 0x00AA00AA00AA00AAu, 7), 0x0000CCCC0000CCCCu, 14), 0xF0F0F0F0u, 28);
}

GW_INLINE uint64_t gw_reversed_bytes(uint64_t bits) { /* which compilers know as one instruction */
    bits = (bits >> 8 & 0x00FF00FF00FF00FFu) | (bits & 0x00FF00FF00FF00FFu) << 8;
    bits = (bits >> 16 & 0x0000FFFF0000FFFFu) | (bits & 0x0000FFFF0000FFFFu) << 16;
    return bits >> 32 | bits << 32;
}

/* Writes a word's rows, `pitch` apart. `corner` is the Manhattan distance of its bit 0. */
typedef void gw_word_writer(const gw_word *word, int32_t corner, int32_t *row, int64_t pitch);

GW_INLINE void gw_write_word_portable(const gw_word *word, int32_t corner, int32_t *row, int64_t pitch) {
    static const uint32_t columns[2][8] = {{0, 1, 2, 3, 4, 5, 6, 7}, {7, 6, 5, 4, 3, 2, 1, 0}};
    const uint32_t base = (uint32_t)corner + 2 * (uint32_t)word->first - 2, *column = columns[word->across < 0];
    uint64_t turned[4], lines[8] = {0};
    uint32_t twice[64];
    GW_INDEPENDENT
    for (int p = 0; p < 4; p++) turned[p] = gw_transposed(word->planes[p]);
    for (int i = 0; i < 8; i++) {
        for (int p = 0; p < 4; p++) lines[i] |= (turned[p] >> i & GW_FIRST_COLUMN) << (p + 1);
        if (word->across < 0) lines[i] = gw_reversed_bytes(lines[i]);
    }
    GW_INDEPENDENT
    for (int i = 0; i < 64; i++) twice[i] = ((const uint8_t *)lines)[i];
    for (int64_t i = 0; i < 8; i++) {
        const uint32_t *own = twice + 8 * i, start = base + (uint32_t)i;
        int32_t *cells = row + i * pitch;
        GW_INDEPENDENT
        for (int j = 0; j < 8; j++) cells[j] = (int32_t)((start + column[j] + own[j]) | (0u - !own[j]));
    }
}

/* Writes the cells of a row of words, but for the late ones. */
GW_INLINE void gw_write_words(const gw_layers *self, int32_t *field, int64_t word_row, gw_word_writer *write) {
    const int64_t cols = self->cols, top = self->source_row + 8 * (word_row - self->above);
    const int64_t down = word_row < self->above ? -1 : 1, first_row = down > 0 ? top : top + 7;
    const int is_whole = 0 <= top && top + 8 <= self->rows;
    for (int64_t col = 1; col < self->stride - 1; col++) {
        const gw_word *word = self->words + word_row * self->stride + col;
        const int64_t right = 8 * (col - self->left), left = self->source_col + right;
        const int32_t corner = (int32_t)((first_row - self->source_row) * down + (right < 0 ? -right - 7 : right));
        if (is_whole && 0 <= left && left + 8 <= cols) {
            /* The next eight rows are fetched as one stream, which memory serves faster than eight. */
            for (int i = 0; i < 4 && top + 16 < self->rows; i++)
                gw_prefetch(field + (top + 8) * cols + 8 * left + 16 * i);
            write(word, corner, field + first_row * cols + left, down * cols);
            continue;
        }
        int32_t cells[64];
        write(word, corner, cells, 8);
        for (int64_t i = 0, row = first_row; i < 8 && 0 <= row && row < self->rows; i++, row += down)
            for (int64_t j = left < 0 ? -left : 0; j < 8 && left + j < cols; j++)
                field[row * cols + left + j] = cells[8 * i + j];
    }
}

static void gw_write_late(const gw_layers *self, int32_t *field, const gw_late *late) {
    const int64_t top = 8 * (late->word / self->stride - self->above);
    const int64_t left = 8 * (late->word % self->stride - self->left);
    for (uint64_t cells = late->cells; cells; cells &= cells - 1) {
        const int bit = gw_lowest_bit(cells) ^ (top < 0 ? 56 : 0) ^ (left < 0 ? 7 : 0);
        const int64_t down = top + (bit >> 3), right = left + (bit & 7);
        field[(self->source_row + down) * self->cols + self->source_col + right] =
            (int32_t)((down < 0 ? -down : down) + (right < 0 ? -right : right) + 2 * late->layer);
    }
}

static int64_t gw_flood_layers_portable(gw_layers *self, int64_t most) {
    return self->exits ? gw_flood(self, most, 1) : gw_flood(self, most, 0);
}
static void gw_write_layers_portable(const gw_layers *self, int32_t *field, int64_t word_row) {
    gw_write_words(self, field, word_row, gw_write_word_portable);
}

#ifdef GW_X86
/* A row's four bytes of planes go to every lane. Each lane shifts its own column down, and weighs the four bits. */
GW_AVX2 GW_INLINE void gw_write_word_avx2(const gw_word *word, int32_t corner, int32_t *row, int64_t pitch) {
    const __m256i mirror = _mm256_set1_epi32(word->across < 0 ? 7 : 0), weights = _mm256_set1_epi32(0x10080402);
    const __m256i column = _mm256_xor_si256(_mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7), mirror);
    const __m128i *planes = (const __m128i *)word->planes, low = planes[0], high = planes[1];
    const __m128i even = _mm_unpacklo_epi8(low, high), odd = _mm_unpackhi_epi8(low, high);
    const uint32_t start = (uint32_t)corner + 2 * (uint32_t)word->first - 2;
    __m256i base = _mm256_add_epi32(column, _mm256_set1_epi32((int32_t)start));
    int32_t lines[8];
    _mm_storeu_si128((__m128i *)lines, _mm_unpacklo_epi8(even, odd));
    _mm_storeu_si128((__m128i *)lines + 1, _mm_unpackhi_epi8(even, odd));
    for (int i = 0; i < 8; i++, base = _mm256_add_epi32(base, _mm256_set1_epi32(1))) {
        const __m256i shifted = _mm256_srlv_epi32(_mm256_set1_epi32(lines[i]), column);
        const __m256i bits = _mm256_and_si256(shifted, _mm256_set1_epi8(1));
        const __m256i twice = _mm256_madd_epi16(_mm256_maddubs_epi16(bits, weights), _mm256_set1_epi16(1));
        const __m256i unreached = _mm256_cmpeq_epi32(bits, _mm256_setzero_si256());
        _mm256_storeu_si256((__m256i *)(row + i * pitch), _mm256_or_si256(_mm256_add_epi32(base, twice), unreached));
    }
}

GW_AVX2 static int64_t gw_flood_layers_avx2(gw_layers *self, int64_t most) {
    return self->exits ? gw_flood(self, most, 1) : gw_flood(self, most, 0);
}
GW_AVX2 static void gw_write_layers_avx2(const gw_layers *self, int32_t *field, int64_t word_row) {
    gw_write_words(self, field, word_row, gw_write_word_avx2);
}
#endif

#define gw_flood_layers(vectors, ...) GW_CHOOSE(vectors, gw_flood_layers)(__VA_ARGS__)
#define gw_write_layers(vectors, ...) GW_CHOOSE(vectors, gw_write_layers)(__VA_ARGS__)
