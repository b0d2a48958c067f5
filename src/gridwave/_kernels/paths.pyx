"""The kernels that find one path."""

cimport numpy as cnp

cnp.import_array()

include "paths/heuristic.pxi"
include "paths/landmarks.pxi"
include "paths/bfs.pxi"
include "paths/best_first.pxi"
include "paths/landmark_astar.pxi"
include "paths/batch.pxi"
include "paths/bitboards.pxi"
include "paths/bitboard_moves.pxi"
include "paths/bitboard_astar.pxi"
include "paths/brick_astar.pxi"
include "paths/goal_lines.pxi"
include "paths/jump_ways.pxi"
include "paths/jump_points.pxi"
include "paths/textbook.pxi"
include "paths/textbook_jumps.pxi"
