"""The kernels in time: one traveller among others, and whole fleets."""

cimport numpy as cnp

cnp.import_array()

include "agents/crossings.pxi"
