"""The kernels of straight lines."""

cimport numpy as cnp

cnp.import_array()

include "geometry/envelope.pxi"
include "geometry/clearance.pxi"
include "geometry/sight.pxi"
