"""Reads what the region functions are given: which cells count, and what joins them."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridwave.errors import InputError, brief, option
from gridwave.grid import Grid, Moves, planes
from gridwave.grid.arrays import as_map, is_masked
from gridwave.grid.cells import is_integer, stack_shape
from gridwave.grid.costs import equals
from gridwave.grid.data import GridData
from gridwave.grid.geo.data_arrays import is_xarray
from gridwave.grid.geo.xarrays import decoded_values
from gridwave.grid.grid import data_of
from gridwave.grid.moves import as_wrap, changed, goes_any_way, goes_by_length
from gridwave.grid.tiles import Tiles, read_tiles
from gridwave.runtime.slices import Progress, bands
from gridwave.search.choosing.choice import solve
from gridwave.search.choosing.kernel_table import Job
from gridwave.search.graph import SearchGraph
from gridwave.search.labels.runs import LabelledRuns
from gridwave.search.labels.solvers import LabelQuery

_CONNECTIVITIES = {2: (4, 8), 3: (6, 18, 26)}  # by the number of axes


@dataclass(frozen=True)
class Image:
    data: GridData  # whose open cells are the foreground, and whose moves join them
    values: NDArray[Any] | None = None  # where only equal values join

    @property
    def is_empty(self) -> bool:
        return 0 in self.data.shape

    def regions(self, workers: int = 1, progress: Progress | None = None) -> LabelledRuns:
        graph = SearchGraph(self.data, self.data.moves)
        regions: LabelledRuns = solve(
            Job.LABEL, LabelQuery(graph, values=self.values, workers=workers, progress=progress)
        )
        return regions

    def inverted(self) -> "Image":
        # Past the last column and all around, a plane must stay zero.
        shape = stack_shape(self.data.shape)
        inside = planes.pack((1, shape[1]), lambda _: np.ones((1, shape[1]), bool))[1]
        plane = planes.empty_plane(shape)
        for rows in bands(shape):
            np.bitwise_xor(self.data.plane[1:][rows], inside, out=plane[1:][rows])
        return Image(replace(self.data, plane=plane))


def read_image(
    image: Any, connectivity: int | None, by_value: bool = False, background: Any = 0, wrap: Any = None
) -> Image:
    if background is None and not by_value:
        raise InputError(f"{option('background', None)} labels every cell, which needs {option('by_value', True)}.")
    if isinstance(background, np.ndarray) and background.ndim:
        raise InputError(f"background must be one value, a number or a character; got {brief(background)}.")
    if isinstance(image, Grid):
        data = data_of(image)
        moves = joining(connectivity, len(data.shape), wrap, data.moves)
        if data.heights:  # whether a step is too steep depends on its length
            by_length = goes_by_length(data.moves, bool(data.frame and data.frame.measured))
            moves = changed(moves, metric="length" if by_length else "steps")
        data.check_moves(moves)
        return _of_grid(replace(data, moves=moves, costs=None), by_value, background)
    if is_xarray(image) and not hasattr(image, "data_vars"):
        image, _ = decoded_values(image)
    is_text = isinstance(image, list | tuple) and bool(image) and all(isinstance(row, str) for row in image)
    says_volume = names_a_volume(connectivity)
    array = None if is_text else as_map(image, "image", says_volume=says_volume, may_be_empty=True)
    if array is not None and array.dtype.kind in "biuf":
        tiles = Tiles(np.asarray(array))
    elif by_value:
        tiles = read_tiles(image, says_volume=says_volume)
    else:
        raise InputError(
            'image must hold numbers or booleans, since the character "0" isn\'t zero. '
            f"Compare first, as in np.array(rows) == '1', or pass {option('by_value', True)}."
        )
    values = tiles.values
    moves = joining(connectivity, values.ndim, wrap)

    def foreground(rows: slice) -> NDArray[Any]:
        band = values[rows]
        if background is None:
            found = np.ones(band.shape, bool)
        elif band.itemsize == 1 and not tiles.is_text and background == 0:
            found = band  # packing tests each byte against zero
        else:
            stored = tiles.stored(background)
            found = np.ones(band.shape, bool) if stored is None else ~equals(band, stored)
            if band.dtype.kind == "f":
                found &= ~np.isnan(band)
        return np.logical_and(found, ~np.ma.getmaskarray(image[rows])) if is_masked(image) else found

    return Image(GridData(tiles.shape, planes.pack(tiles.shape, foreground), moves), values if by_value else None)


def names_a_volume(connectivity: int | None) -> bool:
    return is_integer(connectivity) and connectivity in _CONNECTIVITIES[3]


def joining(connectivity: int | None, axes: int, wrap: Any = None, own: Moves | None = None) -> Moves:
    """The moves that join the cells of a map or a volume: a connectivity's, or else a grid's `own`."""
    wraps = as_wrap(wrap, axes) if wrap is not None else own.wrap if own else False
    if connectivity is None and own is not None:
        own = Moves(len(own.offsets), corners=own.corners) if goes_any_way(own) else own  # which join the same cells
        return changed(own, metric="steps", wrap=wraps)
    if connectivity is not None and not (is_integer(connectivity) and connectivity in _CONNECTIVITIES[axes]):
        choices = "4 or 8 on a 2-D map" if axes == 2 else "6, 18 or 26 in a volume"
        raise InputError(
            f"connectivity must be {choices}, the number of a cell's neighbours; got {brief(connectivity)}."
        )
    return Moves(connectivity or _CONNECTIVITIES[axes][0], corners="allow", metric="steps", wrap=wraps)


def _of_grid(data: GridData, by_value: bool, background: Any) -> Image:
    tiles = data.tiles
    if not by_value:
        if background != 0:
            raise InputError(f"A grid's background is its walls. To name a tile, add {option('by_value', True)}.")
        return Image(data)
    if tiles is None:
        raise InputError(f"{option('by_value', True)} reads a grid's tiles or an array, and this grid has no tiles.")

    def foreground(rows: slice) -> planes.Mask:
        if background is None:
            return np.ones(tiles.values[rows].shape, bool)
        # The default background stands for the walls, which the grid has already named.
        return data.open_band(rows) & ~tiles.mask([background] if background != 0 else [], rows)

    return Image(replace(data, plane=planes.pack(data.shape, foreground)), tiles.values)
