"""A Zarr store as a grid in chunks, with the meaning that the reading options give it in memory."""

from functools import partial
from typing import Any

import numpy as np

from gridwave.cli.cluster import holds_heights
from gridwave.cli.options import Options, wrap_for
from gridwave.distributed.chunks import as_chunked
from gridwave.distributed.grids import ChunkedGrid, as_chunked_grid, from_cost, from_heights
from gridwave.errors import InputError
from gridwave.formats.alignment import check_aligned
from gridwave.formats.files import naming
from gridwave.formats.rasters import Raster, meant_nodata
from gridwave.formats.terrain import metres_up
from gridwave.formats.xarrays import Layer, choose
from gridwave.formats.zarr_reading import StoredLayer, open_store
from gridwave.grid import Frame, Moves
from gridwave.grid.costs import equals
from gridwave.grid.data_arrays import is_georeferenced
from gridwave.grid.frame import frame_or_spacing
from gridwave.grid.grid import says_volume
from gridwave.grid.moves import changed, moves_or_default
from gridwave.grid.planes import unpack
from gridwave.grid.tiles import Tiles, interpret


class StoredMap:
    """A named variable is a raster, which holds costs unless told otherwise. Anything else is a plain array."""

    def __init__(self, path: str, given: Options) -> None:
        self._given, self._is_raster = given, given["variable"] is not None
        holds, spacing = "heights" if holds_heights(given) else "costs", given["spacing"]
        stack = given["stack"] or says_volume(given["moves"], spacing) or given.get("connectivity") in (6, 18, 26)
        with naming(path):
            if stack and holds == "heights":
                raise InputError("--pace, --friction and --max-slope are for heights, and a volume has none.")
            layer = StoredLayer(path, given["variable"], given["band"], holds, stack=stack, needs_frame=spacing is None)
            if given["stack"] and layer.ndim == 2:
                raise InputError(f"--stack is for a volume, and this map is 2-D, of shape {layer.shape}.")
        self._layer, self._array = layer, as_chunked(layer)
        self.frame: Frame | None = frame_or_spacing(layer.frame, spacing, layer.shape)

    def grid(self) -> ChunkedGrid:
        given = self._given
        if holds_heights(given):
            return self._terrain()
        cells, charge = self._cells(), given["charge"]
        options: dict[str, Any] = {"moves": self._moves(), "frame": self.frame}
        if cells.dtype == bool:
            if not self._is_raster and (charge or given["nodata"] is not None):
                raise InputError("--charge and --nodata are about costs. Pass --costs too.")
            return as_chunked_grid(cells, **options)
        if self._is_raster:
            return from_cost(cells, charge=charge or "mean", **options)
        nodata = self._nodata() if given["costs"] == "values" else given["nodata"]
        return from_cost(cells, charge=charge or "enter", nodata=nodata, **options)

    def open_cells(self) -> ChunkedGrid:
        """The grid, without what has no bearing on its regions."""
        grid = self.grid()
        if holds_heights(self._given):
            return grid
        cells = grid.values()[0]
        return as_chunked_grid(cells if cells.dtype == bool else cells < np.inf, grid.moves)

    def _moves(self) -> Moves:
        given, shape = self._given, self._array.shape
        is_octile = len(shape) == 2 and (self._is_raster or holds_heights(given))
        moves = moves_or_default(given["moves"] or ("octile" if is_octile else None), shape)
        return changed(
            moves, corners=given["corners"], metric=given["metric"], wrap=wrap_for(given["wrap"], len(shape))
        )

    def _nodata(self) -> float | None:
        nodata = self._given["nodata"]
        return None if nodata is None else meant_nodata(self._array, nodata, self._layer.unpacked(nodata))

    def _cells(self) -> Any:
        """The open cells, or the costs."""
        walls, costs, nodata = self._given["walls"], self._given["costs"], self._nodata() if self._is_raster else None
        if self._is_raster and walls is None and costs is None and (self._array.dtype != bool or nodata is not None):
            costs = "values"
        return _interpreted(self._array, walls, costs, nodata)

    def _terrain(self) -> ChunkedGrid:
        given, heights, nodata = self._given, self._array, self._nodata()
        if given["charge"]:
            raise InputError("--charge doesn't apply to heights, on which a step pays its cells' mean friction.")
        friction = self._friction()
        if (scale := metres_up(_unread(self._layer))) != 1:
            heights, nodata = heights.map_blocks(partial(_scaled, scale, nodata), dtype=np.float64), None
        options = {"pace": given["pace"] or "tobler", "max_slope": given["max_slope"], "moves": self._moves()}
        return from_heights(heights, friction=friction, nodata=nodata, frame=self.frame, **options)

    def _friction(self) -> Any:
        path, walls, costs = (self._given[name] for name in ("friction", "walls", "costs"))
        if path is None:
            if walls is not None or costs is not None:
                raise InputError(
                    "On heights, --walls and --costs price the classes of a friction raster, and none was given. "
                    "Add --friction FILE, or to block one height, use --nodata."
                )
            return None
        with naming(f"the friction, {path}"):
            layer = self._friction_layer(path)
        check_aligned(_unread(self._layer), _unread(layer))
        return _interpreted(as_chunked(layer), walls, costs or ("values" if walls is None else {}), None)

    def _friction_layer(self, path: str) -> Layer:
        """Its coordinates serve only to check that it lies on heights that have a frame."""
        array = choose(open_store(path), None, holds="friction")
        is_placed = self._layer.frame is not None and is_georeferenced(array)
        return StoredLayer(path, array.name if is_placed else None, holds="friction")


def _unread(layer: Layer) -> Raster:
    """A raster with the layer's shape, frame and unit, and none of its values."""
    return Raster(Tiles(np.broadcast_to(0, layer.shape)), frame=layer.frame, unit=layer.unit)


def _scaled(scale: float, nodata: float | None, block: Any) -> Any:
    heights = np.multiply(block, scale, dtype=np.float64)
    return heights if nodata is None else np.where(equals(block, nodata), np.nan, heights)


def _interpreted(array: Any, walls: Any, costs: Any, nodata: float | None) -> Any:
    if walls is None and nodata is None and (array.dtype == bool if costs is None else costs == "values"):
        return array
    read = partial(_interpret_block, walls, costs, nodata)
    sample = read(np.zeros((1,) * array.ndim, array.dtype))  # which also refuses bad options
    return array.map_blocks(read, meta=np.empty((0,) * array.ndim, sample.dtype))


def _interpret_block(walls: Any, costs: Any, nodata: float | None, block: Any) -> Any:
    if walls is None and costs is None:
        raise InputError("This map holds numbers. Name its walls, as in --walls 1, or pass --costs values.")
    plane, priced = interpret(Tiles(block), walls, costs, missing=None if nodata is None else equals(block, nodata))
    return priced.values if priced else unpack(plane, block.shape)
