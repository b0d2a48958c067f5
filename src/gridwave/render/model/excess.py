"""A corridor's excess cost, which is drawn as a field is."""

from typing import Any

import numpy as np

from gridwave.errors import InputError, brief
from gridwave.grid import Grid
from gridwave.grid.cells import no_cells
from gridwave.search.fields.predecessors import predecessors_of
from gridwave.search.fields.query import FieldQuery
from gridwave.search.fields.result import Field
from gridwave.search.graph import graph_of


def excess_field(grid: Grid, excess: Any) -> Field:
    """The excess as a field, which has no sources and so no routes."""
    is_floats = isinstance(excess, np.ndarray) and excess.dtype.kind == "f"
    if not is_floats or excess.shape != grid.shape or not (excess >= 0).all():
        raise InputError(f"excess must be what corridor(..., excess=True) gives for this grid; got {brief(excess)}.")
    graph, sources = graph_of(grid, None), no_cells(grid.shape)
    routes = predecessors_of(FieldQuery(graph, sources))
    return Field(graph.space, np.array(excess, np.float64), sources, routes, measure="excess")
