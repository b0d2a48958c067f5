"""Zarr stores: a bare array, or a group of named variables as xarray writes them."""

import re
import warnings
from typing import Any

from gridwave.errors import InputError, brief
from gridwave.formats.files import need
from gridwave.grid import Frame
from gridwave.grid.data_arrays import GRID_MAPPING, to_data_array

_TAKEN = ("x", "y", "xc", "yc", GRID_MAPPING, "zarr.json")


def write_zarr(path: str, values: Any, frame: Frame | None, variable: str | None, nodata: float | None = None) -> None:
    """A bare array, or with `variable` a group that has the coordinates and CRS too. `values` may be a Dask array."""
    is_chunked = hasattr(values, "to_zarr")
    zarr = need("zarr", "dask" if is_chunked and variable is None else "xarray", "A Zarr store")
    from gridwave.formats.zarr_scratch import replacing_store

    if variable is None:
        with replacing_store(path) as store:
            if is_chunked:
                values.to_zarr(store)
            else:
                zarr.save_array(store, values)
        return
    check_variable_name(variable)
    if variable == "z" and values.ndim == 3:
        raise InputError("The store keeps the name 'z' for a volume's layers. Choose another variable name.")
    array = to_data_array(values, frame, variable, nodata)
    if "grid_mapping" in array.encoding:
        # From the encoding, xarray would leave it out of the coordinates, where rioxarray looks for it.
        array.attrs["grid_mapping"] = array.encoding.pop("grid_mapping")
    with replacing_store(path) as store, warnings.catch_warnings():
        # xarray warns on opening a store without this summary, and zarr on writing one with it.
        warnings.filterwarnings("ignore", "Consolidated metadata")
        array.to_dataset().to_zarr(store, mode="w-")


def check_variable_name(variable: Any) -> None:
    """The name becomes that of a folder in the store."""
    if not isinstance(variable, str) or not re.fullmatch(r"(?!__)\w([\w .-]*\w)?", variable):
        raise InputError(f"A variable's name is made of letters, digits and _, as in 'cost'; got {brief(variable)}.")
    if variable.lower() in _TAKEN:
        raise InputError(f"The store keeps the name {brief(variable)} for its own use. Choose another variable name.")
