"""The kernels that score a route by its worst cell or step."""

cimport numpy as cnp

cnp.import_array()

include "paths/landmarks.pxi"
include "fields/schedule.pxi"
include "fields/cost_blocks.pxi"
include "fields/block_field.pxi"
include "bottlenecks/flood.pxi"
include "bottlenecks/block_levels.pxi"
