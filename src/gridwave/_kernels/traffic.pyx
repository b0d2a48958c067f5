"""The kernel that sums weights along a field's routes."""

cimport numpy as cnp

cnp.import_array()

include "traffic/accumulation.pxi"
