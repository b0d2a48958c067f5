"""The kernels that label and measure regions, find their chokepoints, and count routes."""

cimport numpy as cnp

cnp.import_array()

include "regions/runs.pxi"
include "regions/measures.pxi"
include "regions/union_find.pxi"
include "regions/chokepoints.pxi"
include "regions/surds.pxi"
include "regions/counting.pxi"
