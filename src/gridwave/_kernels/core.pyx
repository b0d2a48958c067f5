"""What the kernels share: bit planes, the graph, queues and memory."""

cimport numpy as cnp

cnp.import_array()

include "core/cpu.pxi"
include "core/signals.pxi"
include "core/buffer.pxi"
include "core/hash_table.pxi"
include "core/kernel.pxi"
include "core/bits.pxi"
include "core/graph.pxi"
include "core/edges.pxi"
include "core/volume.pxi"
include "core/trail.pxi"
include "core/pages.pxi"
