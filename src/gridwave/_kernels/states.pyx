"""The kernels that search under rules."""

cimport numpy as cnp

cnp.import_array()

include "paths/ends.pxi"
include "states/answers.pxi"
include "states/locks.pxi"
include "states/nodes.pxi"
include "states/lanes.pxi"
include "states/dijkstra.pxi"
include "states/bfs.pxi"
include "states/backward.pxi"
