"""A path in any direction on any map: the way back down an eikonal field."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridwave._kernels.fields import Schedule
from gridwave.grid.arrays import allocate
from gridwave.grid.cells import Cell
from gridwave.runtime.slices import run
from gridwave.search.any_direction.eikonal import eikonal_blocks, eikonal_cubes
from gridwave.search.fields.predecessors import predecessors_of
from gridwave.search.fields.query import FieldQuery
from gridwave.search.paths.query import PathQuery
from gridwave.search.paths.result import Path


def path_by_field(query: PathQuery) -> Path | None:
    goals = np.asarray(query.goals)
    field = FieldQuery(query.graph, np.asarray(query.starts), limit=query.limit, progress=query.progress)
    distance, explored = _fill(field, tuple(goals[0].tolist()) if len(goals) == 1 else None)
    goal = tuple(goals[distance[tuple(goals.T)].argmin()].tolist())
    if distance[goal] == math.inf:
        return None
    path = predecessors_of(field).path(distance, goal, outward=True)
    path.explored = explored
    return path


def _fill(query: FieldQuery, goal: Cell | None) -> tuple[NDArray[Any], int]:
    """A field that stops at the goal, if there is just one, and the work that it took."""
    graph = query.graph
    distance = allocate(graph.shape, np.float64, "This search", math.inf)
    maker = eikonal_cubes if graph.geometry.is_volume else eikonal_blocks
    search = maker(Schedule(False), query, distance, goal)()
    run(search, graph.cells, query.progress)
    graph.history.effort += search.explored
    return distance, search.explored
