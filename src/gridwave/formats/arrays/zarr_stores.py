"""Maps in local Zarr stores. One that is georeferenced or named by `variable` is a raster; others are plain."""

import base64
import contextlib
import json
import math
import os
import struct
from dataclasses import replace
from pathlib import Path
from typing import Any

from numpy.typing import NDArray

from gridwave.errors import FileError, InputError, brief, need, printable
from gridwave.formats.arrays import ome_zarr
from gridwave.formats.arrays.xarrays import UNDECODED, Layer, choose, has_place, xarray
from gridwave.formats.arrays.zarr_chunks import DAMAGED, check_chunks, lazy_values, stored_chunks
from gridwave.formats.files import refusing_damage
from gridwave.formats.raster import Raster
from gridwave.formats.request import Request
from gridwave.grid.arrays import MOST_CHANNELS
from gridwave.grid.geo.axes import says_place
from gridwave.grid.geo.coordinates import is_scan
from gridwave.runtime import memory

zarr = need("zarr", "xarray", "A Zarr store")


class StoredLayer(Layer):
    """A layer that another process may read, in any folder. A plain array of three axes is a volume, as in a .npy."""

    def __init__(self, request: Request) -> None:
        self._path = os.path.abspath(request.source.path)
        with refusing_damage(DAMAGED):
            array = choose(open_store(self._path, request.get("variable")), request)
            if request.holds == "costs" and not request.has("band") and _is_volume(array, request):
                request = replace(request, says_volume=True)
            is_placed = request.has("variable") or has_place(array, request)
            # A scan's numbers, like those of a .npy, may be brightness or labels as well as costs.
            self.is_raster = request.has("variable") or (is_placed and not is_scan(array, array.dims[-2:]))
            super().__init__(array, request, is_placed=is_placed)
            check_chunks(self.shape, self.chunks)
            chunk_cells = math.prod(array.encoding.get("preferred_chunks", {}).values())
            memory.require(chunk_cells * array.dtype.itemsize, "One chunk of this store", "Save it in smaller chunks.")

    def __getitem__(self, window: tuple[slice, ...]) -> NDArray[Any]:
        # Zarr takes a chunk that it can't find for one full of the fill value.
        if not any(os.path.isfile(os.path.join(self._path, name)) for name in ("zarr.json", ".zarray", ".zgroup")):
            raise FileError(f"A worker can't see the store {printable(self._path)}. Put it on a disk that all share.")
        with refusing_damage(DAMAGED):
            return super().__getitem__(window)


def _is_volume(array: Any, request: Request) -> bool:
    """It is a scan with layers; or is neither a map with a spare axis, nor a colour picture, nor a raster's bands."""
    if array.ndim > 2 and is_scan(array, array.dims[-2:]):
        return any(is_scan(array, (dim,)) and array.sizes[dim] > 1 for dim in array.dims[:-2])
    is_plain = array.ndim == 3 and not request.has("variable") and not says_place(array, array.dims[-2:])
    return is_plain and min(array.shape) > 1 and array.shape[2] > MOST_CHANNELS


def read_zarr(request: Request) -> Raster:
    layer = StoredLayer(request)
    return layer.raster(request, "costs" if layer.is_raster else "tiles")


def open_store(path: str, variable: Any = None) -> Any:
    """A Dataset or a DataArray, with nothing yet read or decoded. `variable` chooses only among a pyramid's levels."""
    store = zarr.storage.LocalStore(os.path.abspath(path), read_only=True)
    with refusing_damage("This isn't a Zarr store"):
        _refuse_empty_chunks(Path(path))
        stored = zarr.open(store, mode="r")
        if not isinstance(stored, zarr.Group):
            return _data_array(stored, os.path.splitext(os.path.basename(os.path.abspath(path)))[0])
        if ome_zarr.pyramids(stored):
            with refusing_damage("Its OME-Zarr metadata is faulty"):
                return ome_zarr.read_level(stored, variable, _data_array)
        arrays = dict(stored.arrays())
        _check_coordinates(arrays)
        if all(_axis_names(array) or not array.ndim for array in arrays.values()):
            with contextlib.suppress(KeyError):  # which is how xarray refuses a group that it didn't write
                dataset = xarray.open_zarr(store, chunks=None, consolidated=False, **UNDECODED)
                for name, each in dataset.variables.items():
                    if each.ndim > 1 and each.dtype == arrays[name].dtype:
                        each.data = lazy_values(arrays[name])
                return dataset
        return xarray.Dataset({name: _variable(array, name) for name, array in arrays.items()})


def _refuse_empty_chunks(store: Path) -> None:
    """Some versions of Zarr fail on a chunk's side of 0, and others guess what was meant."""
    for pattern in ("zarr.json", ".zarray", "*/zarr.json", "*/.zarray"):
        for file in store.glob(pattern):
            metadata = json.loads(file.read_bytes())
            if not isinstance(metadata, dict):
                continue  # which Zarr refuses
            chunks = metadata.get("chunks") or metadata.get("chunk_grid", {}).get("configuration", {}).get(
                "chunk_shape"
            )
            if chunks and 0 in chunks and 0 not in metadata["shape"]:
                raise InputError(f"{DAMAGED}: its chunks have the shape {brief(tuple(chunks))}, with no cells.")


def _check_coordinates(arrays: dict[str, Any]) -> None:
    """xarray reads these whole, as it opens a group."""
    for name, array in arrays.items():
        if _axis_names(array) == (name,):
            check_chunks(array.shape, array.chunks)
            size = max(array.shape[0], array.chunks[0]) * array.dtype.itemsize
            memory.require(4 * size, f"The coordinate {brief(name)}")
            stored_chunks(array, [range(array.shape[0])])


def _axis_names(array: Any) -> Any:
    names = getattr(array.metadata, "dimension_names", None) or array.attrs.get("_ARRAY_DIMENSIONS")
    return tuple(names) if names and all(names) else None


def _data_array(stored: Any, name: str, dims: list[str] | None = None) -> Any:
    variable = _variable(stored, name, dims)
    array = xarray.DataArray(variable, name=name)
    array.encoding = variable.encoding
    return array


def _variable(array: Any, name: str, dims: list[str] | None = None) -> Any:
    """An array that xarray can't open by itself, since it has no group or its axes have no names."""
    attrs, names = dict(array.attrs), _axis_names(array)
    if isinstance(attrs.get("_FillValue"), str) and array.dtype.kind == "f":  # as xarray writes a float
        attrs["_FillValue"] = struct.unpack("<d", base64.b64decode(attrs["_FillValue"]))[0]
    elif names and not dims and array.metadata.zarr_format == 2 and array.fill_value is not None:
        attrs.setdefault("_FillValue", array.fill_value)
    dims = dims or list(names or ()) or [f"{name} axis {axis}" for axis in range(array.ndim)]
    encoding = {"preferred_chunks": dict(zip(dims, array.chunks, strict=True))}
    return xarray.Variable(dims, lazy_values(array), attrs, encoding)
