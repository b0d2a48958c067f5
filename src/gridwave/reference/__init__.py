"""The searches in plain Python: short enough to learn from, and the oracle for the compiled ones.

Each takes a `Grid`. `neighbours` says where a move leads and what it costs; the rest are the algorithms.

>>> from gridwave import Grid
>>> bfs_path(Grid.from_tiles(["S#G", "..."]), (0, 0), (0, 2))
[(0, 0), (1, 0), (1, 1), (1, 2), (0, 2)]
"""

from gridwave.reference.breadth_first import bfs_field, bfs_path
from gridwave.reference.cheapest_first import (
    astar,
    bidirectional,
    dijkstra,
    dijkstra_field,
    layered_astar,
    nearest_sources,
    zero_one,
)
from gridwave.reference.crowds import step_crowd
from gridwave.reference.fleets import joint_search
from gridwave.reference.geometry import clearance, line_cost
from gridwave.reference.jump_points import jps
from gridwave.reference.moves import neighbours
from gridwave.reference.regions import count_islands, label_bfs, label_dfs, measure
from gridwave.reference.states import corridor, search_states, state_field
from gridwave.reference.timed import timed_wave

__all__ = [
    "astar",
    "bfs_field",
    "bfs_path",
    "bidirectional",
    "clearance",
    "corridor",
    "count_islands",
    "dijkstra",
    "dijkstra_field",
    "joint_search",
    "jps",
    "label_bfs",
    "label_dfs",
    "layered_astar",
    "line_cost",
    "measure",
    "nearest_sources",
    "neighbours",
    "search_states",
    "state_field",
    "step_crowd",
    "timed_wave",
    "zero_one",
]
