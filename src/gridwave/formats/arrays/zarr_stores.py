"""Maps in local Zarr stores. With `variable` one is a raster; without, it is a plain array."""

import base64
import contextlib
import json
import math
import os
import struct
from pathlib import Path
from typing import Any

from numpy.typing import NDArray

from gridwave.errors import FileError, InputError, TooLargeError, brief, printable, warn
from gridwave.formats.arrays import array_grid
from gridwave.formats.files import Source, need, refusing_damage
from gridwave.formats.rasters import Raster
from gridwave.formats.xarrays import Layer, choose, xarray
from gridwave.grid import Grid
from gridwave.grid.arrays import MOST_CHANNELS
from gridwave.grid.cells import Shape
from gridwave.grid.data_arrays import is_georeferenced
from gridwave.grid.tiles import CostsLike, WallsLike
from gridwave.runtime import memory

zarr = need("zarr", "xarray", "A Zarr store")

MOST_SMALL_CHUNKS, SMALL_CHUNK_CELLS = 100_000, 1024
_DAMAGED = "The store is damaged"


class StoredLayer(Layer):
    """A layer that another process may read, in any folder. A plain array of three axes is a volume, as in a .npy."""

    def __init__(
        self,
        path: str,
        variable: str | None = None,
        band: int | None = None,
        holds: str = "costs",
        *,
        stack: bool = False,
        needs_frame: bool = True,
    ) -> None:
        self._path = os.path.abspath(path)
        is_placed = variable is not None
        with refusing_damage(_DAMAGED):
            array = choose(open_store(path), variable, holds=holds, stack=stack)
            stack = stack or (not is_placed and band is None and holds == "costs" and _is_plain_volume(array))
            super().__init__(array, band, is_placed=is_placed, holds=holds, stack=stack, needs_frame=needs_frame)
            check_chunks(self.shape, self.chunks)
            chunk_cells = math.prod(array.encoding.get("preferred_chunks", {}).values())
            memory.require(chunk_cells * array.dtype.itemsize, "One chunk of this store", "Save it in smaller chunks.")
        if variable is None and self.is_georeferenced and holds != "friction":  # which takes the heights' frame
            warn(
                f"{printable(path)} is georeferenced, but is read as a plain array, whose cells are 1 wide. "
                f"To read it as a raster, pass --variable {printable(str(array.name))} (variable=)."
            )

    def __getitem__(self, window: tuple[slice, ...]) -> NDArray[Any]:
        # Zarr takes a chunk that it can't find for one full of the fill value.
        if not any(os.path.isfile(os.path.join(self._path, name)) for name in ("zarr.json", ".zarray", ".zgroup")):
            raise FileError(f"A worker can't see the store {printable(self._path)}. Put it on a disk that all share.")
        with refusing_damage(_DAMAGED):
            return super().__getitem__(window)


def _is_plain_volume(array: Any) -> bool:
    """It is neither a map with a spare axis, nor a colour picture, nor the bands of a raster."""
    return array.ndim == 3 and min(array.shape) > 1 and array.shape[2] > MOST_CHANNELS and not is_georeferenced(array)


def read_zarr(
    source: Source,
    walls: WallsLike = None,
    costs: CostsLike = None,
    charge: str | None = None,
    nodata: float | None = None,
    band: int | None = None,
    variable: str | None = None,
) -> Grid:
    layer = StoredLayer(source.path, variable, band, stack=source.says_volume, needs_frame=not source.has_spacing)
    if variable is not None:
        return layer.grid(source, walls, costs, charge, nodata)
    if nodata is not None:
        raise InputError("The option 'nodata' is for a named variable. In a plain array, name that value in walls.")
    return array_grid(source, layer.read(), walls, costs, charge)


def read_raster(source: Source, band: int | None = None, variable: str | None = None) -> Raster:
    layer = StoredLayer(source.path, variable, band, source.holds, needs_frame=not source.has_spacing)
    return layer.raster(source.holds)


def open_store(path: str) -> Any:
    """A Dataset or a DataArray, with nothing yet read or decoded."""
    store = zarr.storage.LocalStore(os.path.abspath(path), read_only=True)
    with refusing_damage("This isn't a Zarr store"):
        _refuse_empty_chunks(Path(path))
        stored = zarr.open(store, mode="r")
        if not isinstance(stored, zarr.Group):
            name = os.path.splitext(os.path.basename(os.path.abspath(path)))[0]
            variable = _variable(stored, name)
            array = xarray.DataArray(variable, name=name)
            array.encoding = variable.encoding
            return array
        arrays = dict(stored.arrays())
        _check_coordinates(arrays)
        if all(_axis_names(array) or not array.ndim for array in arrays.values()):
            undecoded = dict.fromkeys(("mask_and_scale", "decode_times", "decode_timedelta"), False)
            with contextlib.suppress(KeyError):  # which is how xarray refuses a group that it didn't write
                return xarray.open_zarr(store, chunks=None, consolidated=False, **undecoded)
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
                raise InputError(f"{_DAMAGED}: its chunks have the shape {brief(tuple(chunks))}, with no cells.")


def check_chunks(shape: Shape, chunks: Shape) -> None:
    """Each chunk takes its time, even if it has no file, so a few bytes of metadata could ask for hours."""
    count = math.prod(-(-side // max(chunk, 1)) for side, chunk in zip(shape, chunks, strict=True))
    if count > MOST_SMALL_CHUNKS and math.prod(map(min, shape, chunks)) < SMALL_CHUNK_CELLS:
        raise TooLargeError(
            f"This array has {count:,} chunks of shape {chunks}, and may have up to {MOST_SMALL_CHUNKS:,} that hold "
            f"fewer than {SMALL_CHUNK_CELLS:,} cells. Save it in larger chunks, such as 512 × 512."
        )


def _check_coordinates(arrays: dict[str, Any]) -> None:
    """xarray reads these whole, as it opens a group."""
    for name, array in arrays.items():
        if _axis_names(array) == (name,):
            check_chunks(array.shape, array.chunks)
            size = max(array.shape[0], array.chunks[0]) * array.dtype.itemsize
            memory.require(4 * size, f"The coordinate {brief(name)}")


def _axis_names(array: Any) -> Any:
    names = getattr(array.metadata, "dimension_names", None) or array.attrs.get("_ARRAY_DIMENSIONS")
    return tuple(names) if names and all(names) else None


def _variable(array: Any, name: str) -> Any:
    """An array that xarray can't open by itself, since it has no group or its axes have no names."""
    attrs, names = dict(array.attrs), _axis_names(array)
    if isinstance(attrs.get("_FillValue"), str) and array.dtype.kind == "f":  # as xarray writes a float
        attrs["_FillValue"] = struct.unpack("<d", base64.b64decode(attrs["_FillValue"]))[0]
    elif names and array.metadata.zarr_format == 2 and array.fill_value is not None:
        attrs.setdefault("_FillValue", array.fill_value)
    dims = names or [f"{name} axis {axis}" for axis in range(array.ndim)]
    encoding = {"preferred_chunks": dict(zip(dims, array.chunks, strict=True))}
    return xarray.Variable(dims, xarray.core.indexing.LazilyIndexedArray(_Unread(array)), attrs, encoding)


class _Unread(xarray.backends.BackendArray):  # type: ignore[misc]
    def __init__(self, array: Any) -> None:
        self._array, self.shape, self.dtype = array, array.shape, array.dtype

    def __getitem__(self, key: Any) -> Any:
        indexing = xarray.core.indexing
        basic = indexing.IndexingSupport.BASIC
        return indexing.explicit_indexing_adapter(key, self.shape, basic, self._array.__getitem__)
