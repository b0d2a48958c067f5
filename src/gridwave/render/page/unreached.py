"""Why a search left open cells unreached: they were closed to it, or lay past its limit on cost."""

import sys
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from gridwave.grid.grid import data_of, from_data
from gridwave.grid.planes import Mask
from gridwave.render.model.layers import Layers
from gridwave.render.model.lines import query_of
from gridwave.search.dtypes import reached_in
from gridwave.search.fields.distance import distance_field


def closures_of(layers: Layers) -> tuple[list[str], NDArray[np.uint8] | None]:
    """Reasons for a cell to be closed, other than a wall, and each block's among them, counted from 1.

    A block has a reason if the search could enter none of its cells, and it is that of some of them.
    """
    scene, data = layers.scene, data_of(layers.scene.grid)
    closures: dict[str, Callable[[slice], Mask]] = {}
    if data.heights or (data.tiles and data.tiles.values.dtype.kind == "f"):
        values = (data.heights or data.tiles).values  # type: ignore[union-attr]
        closures["no data"] = lambda rows: np.isnan(values[rows])
    closures |= dict(scene.closures)
    if not closures:
        return [], None
    searched, none = data_of(scene.searched or scene.grid), np.uint8(255)

    def codes_in(rows: slice) -> NDArray[np.uint8]:
        codes = np.select([closed(rows) for closed in closures.values()], np.arange(len(closures), dtype=np.uint8) + 1)
        return np.where(searched.open_band(rows), none, codes)

    codes = layers.blocks.reduce(codes_in, np.maximum)
    codes[codes == none] = 0
    return (list(closures), codes) if codes.any() else ([], None)


def limit_of(layers: Layers) -> tuple[float | None, NDArray[np.uint8] | None]:
    """A field's greatest cost, and the blocks that it would reach without one, where that can be told."""
    field = layers.scene.field
    query = query_of(field) if field else None
    if query is None:
        return layers.scene.max_cost, None
    if query.limit >= sys.float_info.max:
        return None, None
    if layers.blocks.is_reduced or not len(query.sources):  # a limit may be all that made so large a map quick
        return float(query.limit), None
    moves = query.graph.geometry.moves
    whole = distance_field(from_data(query.graph.data), query.sources, moves=moves, toward=query.toward).distance
    return float(query.limit), layers.blocks.reduce(lambda rows: reached_in(whole[rows]).astype(np.uint8), np.maximum)
