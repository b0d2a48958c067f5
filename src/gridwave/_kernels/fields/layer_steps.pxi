# The 4-move field from one source, flooded a layer at a time on bitboards.
#
# A cell's distance is its Manhattan distance from the source plus 2k, where k counts its moves back toward the source.
# So layer k is whatever its first cells reach by moving away, and a move back starts layer k + 1:
#
#     S . . # .      0 0 0 # 1
#     . # . # .      0 # 0 # 1       k for each cell
#     . # . . .      0 # 0 0 0
#
# Words of 8 x 8 cells are aligned to the source, and mirrored so that away is always right and down. A word notes each
# cell's k in four planes of bits, so the field itself is written only once, at the end, and in order.

cimport cython
cimport numpy as cnp
from libc.stdint cimport int32_t, int64_t, uint32_t, uint64_t, uint8_t, uintptr_t
from libc.stdlib cimport free

from gridwave._kernels.core cimport Graph, Kernel, advise_large, allocate, data_of, plane_of, vectors_enabled


cdef extern from "fields/layer_steps.h" nogil:
    enum: LAYER_BATCH "GW_BATCH"
    ctypedef struct LayerWord "gw_word":
        uint64_t offers[2]
    ctypedef struct WordExits "gw_exits":
        pass
    ctypedef struct LateCells "gw_late":
        int32_t layer
    ctypedef struct Layers "gw_layers":
        LayerWord* words
        WordExits* exits
        int64_t stride, above, left, rows, cols, source_row, source_col
        uint32_t* now
        uint32_t* next
        uint64_t ring, head, tail
        LateCells* late
        int64_t late_count, most_late
    void lay_words "gw_lay_words"(const Layers* layers, const uint8_t* open, int64_t pitch, int64_t word_row) noexcept
    void lay_exits "gw_lay_exits"(const Layers* layers, const uint8_t** planes, int64_t pitch, int64_t row) noexcept
    int64_t flood_layers "gw_flood_layers"(bint vectors, Layers* layers, int64_t most) noexcept
    void write_layers "gw_write_layers"(bint vectors, const Layers* layers, int32_t* field, int64_t word_row) noexcept
    void write_late "gw_write_late"(const Layers* layers, int32_t* field, const LateCells* late) noexcept


@cython.final
cdef class LayerSteps(Kernel):
    """Writes the whole of `field`, of int32, from an open cell. It gives way where routes wind as in a maze.

    `exits` is as for BlockSteps.
    """

    cdef Layers layers
    cdef void* memory
    cdef tuple owners
    cdef const uint8_t* exits[4]
    cdef int32_t* field
    cdef int64_t word_rows, laid, written
    cdef bint vectors

    def __init__(self, Graph graph, int64_t row, int64_t col, cnp.ndarray field, cnp.ndarray exits):
        cdef Layers* layers = &self.layers
        self.graph, self.owners, self.field = graph, (field, exits), <int32_t*>data_of(field)
        self.vectors = vectors_enabled()
        layers.rows, layers.cols = graph.terrain.rows, graph.terrain.cols
        layers.source_row, layers.source_col = row, col
        layers.above, layers.left = (row + 7) // 8 + 1, (col + 7) // 8 + 1
        layers.stride = layers.left + (layers.cols - col + 7) // 8 + 1
        self.word_rows = layers.above + (layers.rows - row + 7) // 8 + 1
        cdef int64_t count = self.word_rows * layers.stride
        while layers.ring < <uint64_t>count:
            layers.ring = 2 * layers.ring + 1
        layers.most_late = 2 * count + 4096
        cdef int64_t size = count * sizeof(LayerWord), late_size = (layers.most_late + LAYER_BATCH) * sizeof(LateCells)
        self.memory = allocate(64 + size + late_size + 8 * (layers.ring + 1), False)
        advise_large(self.memory, size)
        layers.words = <LayerWord*>(<char*>self.memory + (64 - <uintptr_t>self.memory % 64))
        layers.late = <LateCells*>(layers.words + count)
        layers.now = <uint32_t*>(<char*>layers.late + late_size)
        layers.next = layers.now + layers.ring + 1
        if exits is not None:
            layers.exits = <WordExits*>allocate(count * sizeof(WordExits), False)
            for move in range(4):
                self.exits[move] = plane_of(exits[move]).origin

    def __dealloc__(self):
        free(self.memory)
        free(self.layers.exits)

    cdef int run(self, int64_t until) except -1 nogil:
        cdef Layers* layers = &self.layers
        while self.explored < until:
            if self.laid < self.word_rows:
                lay_words(layers, self.graph.terrain.open.origin, self.graph.terrain.open.stride, self.laid)
                if layers.exits != NULL:
                    lay_exits(layers, self.exits, self.graph.terrain.open.stride, self.laid)
                self.laid += 1
                self.explored += 4 * layers.stride
                if self.laid == self.word_rows:
                    layers.now[0], layers.tail = layers.above * layers.stride + layers.left, 1
                    layers.words[layers.now[0]].offers[0] = 1
            elif layers.head != layers.tail:
                self.explored += 8 * flood_layers(self.vectors, layers, 4096)
                if layers.late_count >= layers.most_late:
                    self.gave_way = True
                    return True
            elif self.written < self.word_rows - 2:
                self.written += 1
                write_layers(self.vectors, layers, self.field, self.written)
                self.explored += 16 * layers.stride
            elif layers.late_count:
                layers.late_count -= 1
                write_late(layers, self.field, layers.late + layers.late_count)
                self.explored += 4
            else:
                return True
        return False
