"""The open cells that a search left unreached because they lay past its limit on cost."""

import sys

import numpy as np
from numpy.typing import NDArray

from gridwave.grid.grid import from_data
from gridwave.render.model.lines import query_of
from gridwave.render.model.overview import Overview
from gridwave.search.fields.distance import distance_field
from gridwave.search.fields.dtypes import reached_in


def limit_of(overview: Overview) -> tuple[float | None, NDArray[np.uint8] | None]:
    """A field's greatest cost, and the blocks that it would reach without one, where that can be told."""
    field = overview.scene.field
    query = query_of(field) if field else None
    if query is None:
        return overview.scene.max_cost, None
    if query.limit >= sys.float_info.max:
        return None, None
    if overview.blocks.is_reduced or not len(query.sources):  # a limit may be all that made so large a map quick
        return float(query.limit), None
    moves = query.graph.geometry.moves
    whole = distance_field(from_data(query.graph.data), query.sources, moves=moves, toward=query.toward).distance
    return float(query.limit), overview.blocks.reduce(lambda rows: reached_in(whole[rows]).astype(np.uint8))
