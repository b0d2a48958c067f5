"""Maps in local Zarr stores. With `variable` one is a raster; without, it is a plain array."""

import base64
import contextlib
import os
import struct
import warnings
from collections.abc import Iterator
from typing import Any

from numpy.typing import NDArray

from gridwave.errors import FileError, GridwaveError, InputError, brief, printable
from gridwave.formats.arrays import array_grid
from gridwave.formats.files import Source, need
from gridwave.formats.rasters import Raster
from gridwave.formats.xarrays import Layer, choose, xarray
from gridwave.grid import Grid
from gridwave.grid.arrays import MOST_CHANNELS
from gridwave.grid.data_arrays import is_georeferenced
from gridwave.grid.tiles import CostsLike, WallsLike

zarr = need("zarr", "xarray", "A Zarr store")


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
        array = choose(open_store(path), variable, holds=holds, stack=stack)
        is_placed = variable is not None
        with _reading():
            stack = stack or (not is_placed and band is None and holds == "costs" and _is_plain_volume(array))
            super().__init__(array, band, is_placed=is_placed, holds=holds, stack=stack, needs_frame=needs_frame)
        if variable is None and self.is_georeferenced:
            warnings.warn(
                f"{printable(path)} is georeferenced, but is read as a plain array, whose cells are 1 wide. "
                f"To read it as a raster, pass --variable {printable(str(array.name))} (variable=).",
                stacklevel=2,
            )

    def __getitem__(self, window: tuple[slice, ...]) -> NDArray[Any]:
        # Zarr takes a chunk that it can't find for one full of the fill value.
        if not any(os.path.isfile(os.path.join(self._path, name)) for name in ("zarr.json", ".zarray", ".zgroup")):
            raise FileError(f"A worker can't see the store {printable(self._path)}. Put it on a disk that all share.")
        with _reading():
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
    with _reading("This isn't a Zarr store"):
        stored = zarr.open(store, mode="r")
        if not isinstance(stored, zarr.Group):
            name = os.path.splitext(os.path.basename(os.path.abspath(path)))[0]
            variable = _variable(stored, name)
            array = xarray.DataArray(variable, name=name)
            array.encoding = variable.encoding
            return array
        arrays = dict(stored.arrays())
        if all(_axis_names(array) or not array.ndim for array in arrays.values()):
            undecoded = dict.fromkeys(("mask_and_scale", "decode_times", "decode_timedelta"), False)
            with contextlib.suppress(KeyError):  # which is how xarray refuses a group that it didn't write
                return xarray.open_zarr(store, chunks=None, consolidated=False, **undecoded)
        return xarray.Dataset({name: _variable(array, name) for name, array in arrays.items()})


@contextlib.contextmanager
def _reading(trouble: str = "The store is damaged") -> Iterator[None]:
    try:
        yield
    except GridwaveError:
        raise
    except (ValueError, KeyError, TypeError, AttributeError, RuntimeError, EOFError, struct.error) as error:
        raise InputError(f"{trouble}: {brief(str(error))}") from None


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
