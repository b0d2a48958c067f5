"""An xarray as a raster: the choice of its variable, its axes and its band, and the decoding of its values."""

import re
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridwave.errors import InputError, brief, printable, warn
from gridwave.formats.coordinates import frame_of, grid_mapping_name, is_axis, spacing_of
from gridwave.formats.files import Source, need
from gridwave.formats.rasters import Raster, array_raster, check_band, raster_grid, raster_moves
from gridwave.grid import Frame, Grid
from gridwave.grid.arrays import check_sides
from gridwave.grid.data_arrays import is_georeferenced
from gridwave.grid.tiles import CostsLike, WallsLike, read_tiles
from gridwave.runtime import memory

xarray = need("xarray", "xarray", "An xarray or a Zarr store")

_PACKING = ("scale_factor", "add_offset", "_Unsigned")


class Layer:
    """Two axes of a DataArray, or with `stack` three, decoded as they are read.

    Unless it `is_placed`, they stay in their stored order. Unless it `needs_frame`, its coordinates aren't read.
    """

    def __init__(
        self,
        array: Any,
        band: int | None = None,
        *,
        is_placed: bool = True,
        holds: str = "costs",
        stack: bool = False,
        needs_frame: bool = True,
    ) -> None:
        axes = _volume_axes(array) if stack and array.ndim > 2 else _plane_axes(array)
        array = array.isel(_other_axes(array, axes, band, holds))
        if not array.size:
            raise InputError(f"The map is empty: its shape is {array.shape}, and it needs at least one cell.")
        check_sides(array.shape)
        self.frame: Frame | None = None
        if is_placed and needs_frame:
            self.frame = frame_of(array, *axes) if len(axes) == 2 else spacing_of(array, axes)
        self.is_georeferenced = is_georeferenced(array)
        self.unit = str(array.attrs["units"]) if is_placed and array.attrs.get("units") else None
        self._dims = axes if is_placed else array.dims
        self._values = _decoded(array.variable)
        notes = array.encoding | array.attrs
        self._packing = {name: notes[name] for name in _PACKING if name in notes}
        self._stored_dtype = np.dtype(array.encoding.get("dtype", array.dtype)) if self._packing else None
        self.shape = tuple(array.sizes[dim] for dim in self._dims)
        self.ndim, self.dtype = len(axes), self._values.dtype
        stored_chunks = array.encoding.get("preferred_chunks", {})
        self.chunks = tuple(stored_chunks.get(dim, 1) for dim in self._dims)

    def __getitem__(self, window: tuple[slice, ...]) -> NDArray[Any]:
        # Transposed after it is read: xarray would do so lazily with an index for every cell.
        values = np.asarray(self._values.isel(dict(zip(self._dims, window, strict=True))))
        return values.transpose([self._values.dims.index(dim) for dim in self._dims])

    def read(self) -> NDArray[Any]:
        size = self._values.size * self.dtype.itemsize
        memory.require(2 * size, "Loading this whole array", "gridwave field and regions work on a .zarr in chunks.")
        return self[(slice(None),) * self.ndim]

    def unpacked(self, number: float) -> float:
        """What a stored number becomes under the scale and the offset."""
        if self._stored_dtype is None:
            return number
        with np.errstate(all="ignore"):
            stored = np.array([number]).astype(self._stored_dtype)
        if stored.dtype.kind != "f" and stored[0] != number:
            return number
        return float(_decoded(xarray.Variable("cell", stored, self._packing)).values[0])

    def raster(self, holds: str = "costs") -> Raster:
        values = self.read()
        tiles = (
            read_tiles(values, says_volume=self.ndim == 3) if holds == "costs" else array_raster(values, holds).tiles
        )
        return Raster(tiles, None, self.frame, self.unit, unpacked=self.unpacked)

    def grid(
        self, source: Source, walls: WallsLike, costs: CostsLike, charge: str | None, nodata: float | None
    ) -> Grid:
        if self.dtype == bool and walls is None and costs is None and nodata is None:
            return Grid(self.read(), moves=raster_moves(self.shape), frame=self.frame)
        raster = self.raster()
        raster.add_nodata(nodata)
        return raster_grid(source, raster, walls, costs, charge or "mean")


def read_xarray(
    source: Source,
    walls: WallsLike = None,
    costs: CostsLike = None,
    charge: str = "mean",
    nodata: float | None = None,
    band: int | None = None,
    variable: str | None = None,
) -> Grid:
    array = choose(source.array, variable, stack=source.says_volume)
    layer = Layer(array, band, stack=source.says_volume, needs_frame=not source.has_spacing)
    return layer.grid(source, walls, costs, charge, nodata)


def read_raster(source: Source, band: int | None = None, variable: str | None = None) -> Raster:
    layer = Layer(choose(source.array, variable), band, holds=source.holds, needs_frame=not source.has_spacing)
    return layer.raster(source.holds)


def friction_raster(data: Any, heights: Raster) -> Raster:
    """Its coordinates serve only to check that it lies on heights that have a frame."""
    array = choose(data, None, holds="friction")
    is_placed = heights.frame is not None and is_georeferenced(array)
    return Layer(array, is_placed=is_placed, holds="friction").raster("friction")


def choose(data: Any, variable: str | None, *, holds: str = "costs", stack: bool = False) -> Any:
    """The DataArray of a Dataset's named variable, or of its only map, with the grid mapping as a coordinate."""
    if isinstance(data, xarray.DataArray):
        if variable is not None and variable != data.name:
            raise InputError(f"This is a single array, with no variable {brief(variable)}. Leave that option out.")
        return data
    if not isinstance(data, xarray.Dataset):
        raise InputError(f"Expected a DataArray or a Dataset; got {brief(data)}.")
    maps = _maps(data)
    if variable is None:
        volumes = [name for name in maps if data[name].ndim > 2] if stack else []
        variable = _only_map(data, volumes or maps, holds)
    elif not isinstance(variable, str) or variable not in data.variables:
        raise InputError(f"There is no variable {brief(variable)}. Its maps are {_listed(maps)}.")
    array = data[variable]
    mapping = grid_mapping_name(array)
    if mapping in data.data_vars and mapping != variable:
        return data.set_coords(mapping)[variable]
    return array.assign_attrs(crs=data.attrs["crs"]) if "crs" in data.attrs and "crs" not in array.attrs else array


def _maps(dataset: Any) -> list[Any]:
    """The variables of two axes or more, but for those that only describe coordinates."""
    tables = [name for name, array in dataset.data_vars.items() if array.ndim >= 2]
    bounds = {str((array.encoding | array.attrs).get("bounds")) for array in dataset.variables.values()}
    tables = [name for name in tables if name not in bounds and not re.search("_(bnds|bounds)$", str(name))]
    return [name for name in tables if not any(is_axis(dataset, name, axis) for axis in "yx")] or tables


def _only_map(dataset: Any, maps: list[Any], holds: str) -> Any:
    if len(maps) == 1:
        return maps[0]
    if not maps:
        raise InputError(f"No variable here has rows and columns. It has {_listed(list(dataset.variables))}.")
    advice = f"Say which holds the {holds}, as in --variable {printable(min(map(str, maps)))} (variable=)"
    if holds == "friction":  # variable chooses among the heights' variables
        advice = "Save the one that holds the friction as a store of its own, or pass it as a DataArray"
    flat = [name for name in maps if dataset[name].ndim == 2]
    if len(flat) != 1:
        raise InputError(f"It has several maps: {_listed(maps)}. {advice}.")
    warn(f"Of {_listed(maps)}, the only 2-D one is read, {brief(flat[0])}. {advice}.")
    return flat[0]


def _listed(names: list[Any]) -> str:
    return ", ".join(map(brief, sorted(names, key=str)[:20])) or "none"


def _plane_axes(array: Any) -> tuple[Any, Any]:
    """The dimensions y and x: by name, or else the last two that are longer than one cell."""
    if array.ndim < 2:
        raise InputError(f"A map must be 2-D, or 3-D for a volume; got an array of shape {array.shape}.")
    y, x = (next((dim for dim in array.dims if is_axis(array, dim, axis)), None) for axis in "yx")
    x = None if x == y else x
    others = sorted((dim for dim in array.dims if dim not in (y, x)), key=lambda dim: array.sizes[dim] > 1)
    if y is None and x is None:
        y, x = sorted(others[-2:], key=array.dims.index)
    return others[-1] if y is None else y, others[-1] if x is None else x


def _volume_axes(array: Any) -> tuple[Any, ...]:
    """The dimensions z, y and x: by name, or else the last three, leaving out those of one cell if there are more."""
    named: dict[str, Any] = {}
    for axis in "xyz":
        free = [dim for dim in array.dims if dim not in named.values() and is_axis(array, dim, axis)]
        named |= {axis: free[0]} if free else {}
    others = sorted((dim for dim in array.dims if dim not in named.values()), key=lambda dim: array.sizes[dim] > 1)
    unnamed = iter(sorted(others[len(others) - 3 + len(named) :], key=array.dims.index))
    return tuple(named[axis] if axis in named else next(unnamed) for axis in "zyx")


def _other_axes(array: Any, kept: tuple[Any, ...], band: int | None, holds: str) -> dict[Any, int]:
    """The index to take along each."""
    others = {dim: size for dim, size in array.sizes.items() if dim not in kept}
    long = {dim: size for dim, size in others.items() if size != 1}
    described = " and ".join(f"{size} along {brief(dim)}" for dim, size in long.items())
    if len(long) > 1 or (long and holds == "friction"):
        raise InputError(f"This array has many maps, {described}. Select one first, as xarray's isel does.")
    if long and band is None:
        hint = " To read them as a volume, pass --stack (stack=True)." * (holds == "costs" and len(kept) == 2)
        raise InputError(f"This array has {described}. Say which holds the {holds}, as in --band 1 (band=1).{hint}")
    check_band(band, max(long.values(), default=1))
    return {dim: (band or 1) - 1 if dim in long else 0 for dim in others}


def _decoded(variable: Any) -> Any:
    """Lazily, by xarray's own rules. What xarray has decoded already has left the attributes, and so is done once."""
    variable = variable.copy(deep=False)
    was_masked, variable.encoding = "_FillValue" in variable.encoding, {}
    if isinstance(variable.attrs.get("nodata"), int | float | np.number) and not was_masked:
        variable.attrs.setdefault("_FillValue", variable.attrs["nodata"])  # as rioxarray takes it
    untouched = dict.fromkeys(("decode_times", "decode_timedelta", "decode_coords", "concat_characters"), False)
    try:
        for name in _PACKING[:2]:
            np.asarray(variable.attrs.get(name, 1)).astype(np.float64, casting="same_kind").item()
        return xarray.decode_cf(xarray.Dataset({"the map": variable}), **untouched)["the map"].variable
    except (TypeError, ValueError) as error:
        raise InputError(f"Its _FillValue, scale_factor or add_offset is faulty: {brief(str(error))}.") from None
