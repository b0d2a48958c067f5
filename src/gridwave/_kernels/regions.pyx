"""The kernels that label and measure regions."""

cimport numpy as cnp

cnp.import_array()

include "regions/runs.pxi"
include "regions/measures.pxi"
include "regions/union_find.pxi"
