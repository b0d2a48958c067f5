"""The kernels that find routes down an eikonal field."""

cimport numpy as cnp

cnp.import_array()

include "routes/ground.pxi"
include "routes/heading.pxi"
include "routes/forest.pxi"
include "routes/descent.pxi"
