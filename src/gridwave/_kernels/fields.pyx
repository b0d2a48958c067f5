"""The kernels that fill a field, and that recover its routes."""

cimport numpy as cnp

cnp.import_array()

include "paths/landmarks.pxi"
include "fields/schedule.pxi"
include "fields/block_steps.pxi"
include "fields/brick_steps.pxi"
include "fields/layer_steps.pxi"
include "fields/maze_steps.pxi"
include "fields/row_steps.pxi"
include "fields/queue_steps.pxi"
include "fields/cost_blocks.pxi"
include "fields/block_field.pxi"
include "fields/block_costs.pxi"
include "fields/block_tables.pxi"
include "fields/eikonal.pxi"
include "fields/cube_costs.pxi"
include "fields/eikonal_cubes.pxi"
include "fields/octile.pxi"
include "fields/dijkstra.pxi"
include "fields/to_targets.pxi"
include "fields/predecessors.pxi"
include "fields/descent.pxi"
include "fields/downhill.pxi"
include "fields/downhill_tree.pxi"
include "fields/crowd.pxi"
