"""The kernels in time: one traveller among others, and whole fleets."""

cimport numpy as cnp

cnp.import_array()

include "agents/crossings.pxi"
include "agents/fleet.pxi"
include "agents/pibt.pxi"
include "agents/lacam.pxi"
include "agents/timetable.pxi"
include "agents/lns.pxi"
include "paths/heuristic.pxi"
include "agents/obstacles.pxi"
include "agents/wave.pxi"
include "agents/intervals.pxi"
