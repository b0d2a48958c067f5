"""A Zarr store as a grid in chunks. What its values mean is decided in formats/meaning.py, as it is in memory."""

from collections.abc import Mapping
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridwave.distributed.chunks import Chunks, as_chunked
from gridwave.distributed.grids import ChunkedGrid, as_chunked_grid, from_cost, from_heights
from gridwave.formats.files import naming
from gridwave.formats.loading import meaning_of
from gridwave.formats.meaning import Pricing
from gridwave.grid.costs import equals
from gridwave.grid.misnamed_tiles import check_names
from gridwave.grid.tiles import Tiles


def load_in_chunks(path: str, options: Mapping[str, Any], *, expects_volume: bool = False) -> ChunkedGrid:
    """As `gridwave.load`, but the values stay in the store. A `friction` is a store too."""
    meaning = meaning_of(path, options, expects_volume=expects_volume)
    pricing, terrain = meaning.pricing, meaning.terrain
    placing: dict[str, Any] = {"moves": meaning.moves, "frame": meaning.frame}
    with naming(path):
        values = as_chunked(meaning.raster.values)
        nodata = meaning.nodata_in(values)
        if terrain:
            heights = values.map_blocks(partial(_in_metres, terrain.metres, nodata))
            friction: Any = terrain.friction and _priced(as_chunked(terrain.friction.values), pricing, None)
            if friction is not None and friction.dtype == bool:  # only its walls count
                friction = np.where(friction, 1, np.inf)
            return from_heights(heights, pace=terrain.pace, friction=friction, max_slope=terrain.max_slope, **placing)
        cells = _priced(values, pricing, nodata)
        if cells.dtype == bool:
            return as_chunked_grid(cells, **placing)
        return from_cost(cells, charge=pricing.charge, **placing)


def _in_metres(scale: float, nodata: float | None, block: NDArray[Any]) -> NDArray[Any]:
    heights = block if scale == 1 else np.multiply(block, scale, dtype=np.float64)
    return heights if nodata is None else np.ma.array(heights, mask=equals(block, nodata))


def _priced(values: Any, pricing: Pricing, nodata: float | None) -> Any:
    """The open cells, or the costs."""
    if pricing.is_mask or (pricing.keeps_values and nodata is None and values.dtype != bool):
        return values
    sample = pricing.cells(np.zeros((1,) * values.ndim, values.dtype))  # which also refuses bad options
    if pricing.is_strict:
        found = Chunks(values).run(lambda _: partial(_unpriced, pricing, nodata))
        pricing.check(np.unique(np.concatenate(found)))
    if pricing.walls is not None and not pricing.costs:
        few = Chunks(values).run(lambda _: partial(_telling, pricing, nodata))
        if len(telling := np.unique(np.concatenate(few))):
            check_names(Tiles(telling[None]), pricing.walls, None)
    return values.map_blocks(pricing.cells, nodata, meta=np.empty((0,) * values.ndim, sample.dtype))


def _telling(pricing: Pricing, nodata: float | None, block: NDArray[Any]) -> NDArray[Any]:
    """One of its walls, if it has any, and a few other values: enough to tell whether `walls` is a slip."""
    tiles = Tiles(block)
    return np.append(_unpriced(pricing, nodata, block), block[tiles.mask(tiles.names(pricing.walls), slice(None))][:1])


def _unpriced(pricing: Pricing, nodata: float | None, block: NDArray[Any]) -> NDArray[Any]:
    return pricing.unpriced(block, None if nodata is None else equals(block, nodata))
