"""An xarray as a raster: the choice of its variable, its axes and its band."""

import math
import re
from itertools import islice, product
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from gridwave.errors import InputError, brief, need, option
from gridwave.formats.files import listed
from gridwave.formats.raster import Raster, check_band, stack_advice
from gridwave.formats.rasters.look_alikes import takes_values_as_costs, unnamed_mask
from gridwave.formats.request import BESIDE_A_MAP, Request
from gridwave.grid import Frame
from gridwave.grid.arrays import check_sides
from gridwave.grid.costs import equals
from gridwave.grid.geo.axes import is_axis, map_axes, says_place
from gridwave.grid.geo.coordinates import frame_of, grid_mapping_name
from gridwave.grid.geo.decoding import Decoded, as_decoded, is_depth, stated_unit
from gridwave.runtime import memory

xarray = need("xarray", "xarray", "An xarray or a Zarr store")

UNDECODED = dict.fromkeys(("mask_and_scale", "decode_times", "decode_timedelta"), False)  # for opening a file
_WINDOW_SIDE, _MOST_WINDOWS = {2: 2048, 3: 160}, 32  # in which a mask is looked for


class Layer:
    """Two axes of a DataArray, or a volume's three, decoded as they are read.

    Unless it `is_placed`, they stay in their stored order, and its coordinates aren't read.
    """

    def __init__(self, array: Any, request: Request, *, is_placed: bool) -> None:
        axes = _axes(array, request)
        array = array.isel(_other_axes(array, axes, request.get("band"), request.holds))
        if not array.size:
            raise InputError(f"The map is empty: its shape is {array.shape}, and it needs at least one cell.")
        check_sides(array.shape)
        self.frame: Frame | None = None
        if is_placed and request.needs_frame:
            self.frame = frame_of(array, axes)
        self._unit, self._is_depth = stated_unit(array), is_depth(array)
        self._has_classes = "flag_values" in array.attrs or "flag_masks" in array.attrs
        self._dims = axes if is_placed else array.dims
        self._array, self._decoded = array, Decoded(array)
        self.shape = tuple(array.sizes[dim] for dim in self._dims)
        self.ndim, self.dtype = len(axes), self._decoded.dtype
        stored_chunks = array.encoding.get("preferred_chunks", {})
        self.chunks = tuple(stored_chunks.get(dim, 1) for dim in self._dims)

    def __getitem__(self, window: tuple[slice, ...]) -> NDArray[Any]:
        # Transposed after it is read: xarray would do so lazily with an index for every cell.
        variable = self._decoded.variable
        values = self._decoded.valid(np.asarray(variable.isel(dict(zip(self._dims, window, strict=True)))))
        return values.transpose([variable.dims.index(dim) for dim in self._dims])

    def read(self) -> NDArray[Any]:
        size = self._decoded.variable.size * self.dtype.itemsize
        remedy = f"gridwave.distributed works in chunks, as field and regions do with {option('scheduler', 'local')}."
        memory.require(2 * size, "Loading this whole array", remedy)
        return self[(slice(None),) * self.ndim]

    def as_data_array(self, values: Any) -> Any:
        """Its values, once decoded, with all else that the file says of them."""
        return as_decoded(self._array.transpose(*self._dims), values)

    def raster(self, request: Request, kind: Literal["tiles", "costs", "classes"] = "costs") -> Raster:
        kind = "classes" if kind == "costs" and self._has_classes else kind
        if kind == "costs" and takes_values_as_costs(request) and (white := self._white_of_mask()):
            raise unnamed_mask(white)
        unpacked = self._decoded.unpacked
        return Raster(self, kind, self.frame, unit=self._unit, is_depth=self._is_depth, unpacked=unpacked)

    def _white_of_mask(self) -> int | None:
        """1 or 255, if it is stored in bytes and holds just 0 and that. Of a vast store, only a part is read."""
        if (
            np.dtype(self._array.encoding.get("dtype", self._array.dtype)) not in (np.int8, np.uint8)
            or self.dtype == bool
        ):
            return None
        side, seen = _WINDOW_SIDE[self.ndim], set()
        corners = product(*(range(0, size, side)[:_MOST_WINDOWS] for size in self.shape))
        for corner in islice(corners, _MOST_WINDOWS):
            values = self[tuple(slice(first, first + side) for first in corner)]
            found = {value for value in (0, 1, 255) if equals(values, value).any()}
            seen |= found
            if seen >= {1, 255} or not (np.isin(values, list(found)) | np.isnan(values)).all():
                return None
        is_whole = math.prod(-(-size // side) for size in self.shape) <= _MOST_WINDOWS
        return max(1, *seen) if 0 in seen and (len(seen) == 2 or not is_whole) else None


def read_xarray(request: Request) -> Raster:
    array = choose(request.source.held, request)
    is_placed = request.holds not in BESIDE_A_MAP or has_place(array, request)
    return Layer(array, request, is_placed=is_placed).raster(request)


def has_place(array: Any, request: Request) -> bool:
    """Friction's own place serves only to check it against heights that have one."""
    return (request.holds not in BESIDE_A_MAP or request.needs_frame) and says_place(array, _axes(array, request))


def _axes(array: Any, request: Request) -> tuple[Any, ...]:
    return map_axes(array, "zyx" if request.says_volume and array.ndim > 2 else "yx")


def choose(data: Any, request: Request) -> Any:
    """The DataArray of a Dataset's named variable, or of its only map, with the grid mapping as a coordinate."""
    variable = request.get("variable")
    if isinstance(data, xarray.DataArray):
        if variable is not None and variable != data.name:
            raise InputError(f"This is a single array, with no variable {brief(variable)}. Leave that option out.")
        return data
    if not isinstance(data, xarray.Dataset):
        raise InputError(f"Expected a DataArray or a Dataset; got {brief(data)}.")
    maps = _maps(data)
    if variable is None:
        maps = [name for name in maps if data[name].ndim > 2 and request.says_volume] or maps
        variable = _only_map(data, maps, request.holds)
    elif not isinstance(variable, str) or variable not in data.variables:
        raise InputError(f"There is no variable {brief(variable)}. Its maps are {listed(maps)}.")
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
    return sorted([name for name in tables if not any(is_axis(dataset, name, xy) for xy in "yx")] or tables, key=str)


def _only_map(dataset: Any, maps: list[Any], holds: str) -> Any:
    if len(maps) == 1:
        return maps[0]
    if not maps:
        raise InputError(f"No variable here has rows and columns. It has {listed(sorted(dataset.variables, key=str))}.")
    advice = f"Say which holds the {holds}, as in {option('variable', min(map(str, maps)))}"
    if holds in BESIDE_A_MAP:  # variable chooses among the map's variables
        advice = f"Save the one that holds the {holds} as a store of its own, or pass it as a DataArray"
    raise InputError(f"It has several maps: {listed(maps)}. {advice}.")


def _other_axes(array: Any, kept: tuple[Any, ...], band: int | None, holds: str) -> dict[Any, int]:
    """The index to take along each."""
    others = {dim: size for dim, size in array.sizes.items() if dim not in kept}
    long = {dim: size for dim, size in others.items() if size != 1}
    described = " and ".join(f"{size} along {brief(dim)}" for dim, size in long.items())
    if len(long) > 1 or (long and holds in BESIDE_A_MAP):
        raise InputError(f"This array has many maps, {described}. Select one first, as xarray's isel does.")
    if long and band is None:
        hint = f" {stack_advice()}" * (holds == "costs" and len(kept) == 2)
        raise InputError(f"This array has {described}. Say which holds the {holds}, as in {option('band', 1)}.{hint}")
    check_band(band, max(long.values(), default=1))
    return {dim: (band or 1) - 1 if dim in long else 0 for dim in others}
