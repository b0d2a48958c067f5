"""A scene that knows what the map's file and options say about its cells."""

import math
from dataclasses import replace
from functools import partial

from gridwave.cli import options, output
from gridwave.formats.loading import Loaded
from gridwave.grid.data import GridData
from gridwave.grid.grid import data_of
from gridwave.grid.planes import Mask
from gridwave.render.scene import Scene


def of_file(scene: Scene, loaded: Loaded, given: options.Options) -> Scene:
    """The scene with its title, and with the cells that have no data marked apart from walls."""
    data, closures = data_of(loaded.unburnt or scene.grid), scene.closures
    if loaded.unknown and data.tiles and not data.conventions.is_occupancy and not data.heights:
        closures = (("no data", partial(_lacks_data, data, given)), *closures)
    return replace(scene, title=output.title_of(loaded), closures=closures)


def _lacks_data(data: GridData, given: options.Options, rows: slice) -> Mask:
    """The closed cells of a raster, but for those that --walls, --costs or their own value close."""
    walls, costs = given.get("walls"), given.get("costs")
    assert data.tiles is not None
    priced = [tile for tile, cost in costs.items() if cost == math.inf] if isinstance(costs, dict) else []
    return ~data.open_band(rows) & ~data.tiles.mask([*data.tiles.names(walls or []), *priced, math.inf], rows)
