"""The kernel of exact shortest lines among walls."""

cimport numpy as cnp

cnp.import_array()

include "geometry/clear_line.pxi"
include "lines/rows.pxi"
include "lines/slopes.pxi"
include "lines/goals.pxi"
include "lines/corner_search.pxi"
