"""The kernels of straight lines."""

cimport numpy as cnp

cnp.import_array()

include "geometry/envelope.pxi"
include "geometry/clearance.pxi"
include "geometry/sight.pxi"
include "geometry/clear_line.pxi"
include "geometry/smoothing.pxi"
include "geometry/shadowcasting.pxi"
