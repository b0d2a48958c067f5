"""Values and their frame as an xarray, with a CF grid mapping laid out as rioxarray's is."""

from typing import Any

import numpy as np

from gridwave.errors import need
from gridwave.grid.geo.crs import parsed
from gridwave.grid.geo.frame import Frame, Spacing, input_axes, is_geographic
from gridwave.runtime import memory

GRID_MAPPING = "spatial_ref"


def to_data_array(values: Any, frame: Frame | None, name: str, nodata: float | None = None) -> Any:
    """A DataArray that shares `values`, which may be a Dask array. Its axes are the input's, or else z, y and x."""
    xarray = need("xarray", "xarray", "An xarray")
    attrs = {} if nodata is None else {"_FillValue": values.dtype.type(nodata)}
    array = xarray.DataArray(values, dims=("z", "y", "x")[-values.ndim :], name=name, attrs=attrs)
    if frame is None:
        return array
    if isinstance(frame, Spacing):
        return _on_input_axes(array.assign_coords(_spaced_centres(array, frame)), frame)
    array = array.assign_coords(_centres(array, frame) | {GRID_MAPPING: ((), 0, _grid_mapping(frame))})
    array = _on_input_axes(array, frame)
    array.encoding["grid_mapping"] = GRID_MAPPING
    return array


def _spaced_centres(array: Any, spacing: Spacing) -> dict[str, Any]:
    units = {"units": spacing.unit} if spacing.unit else {}
    return {
        dim: (dim, (np.arange(array.sizes[dim]) + 0.5) * size, {"axis": dim.upper(), "spacing": float(size)} | units)
        for dim, size in zip(array.dims, spacing.sizes, strict=True)
    }


def _on_input_axes(array: Any, frame: Frame) -> Any:
    """The array with the names and coordinates that the input had, so that xarray aligns the two."""
    names = {}
    for dim, axis in zip(array.dims, input_axes(frame), strict=False):
        attrs = array.coords[dim].attrs | ({"units": axis.unit} if axis.unit else {})
        attrs |= {"spacing": abs(float(axis.step))} if "spacing" in attrs else {}
        centres = (
            np.frombuffer(axis.centres, "<f8")
            if axis.centres
            else axis.origin + np.arange(array.sizes[dim]) * axis.step
        )
        array, names[dim] = array.assign_coords({dim: (dim, centres, attrs)}), axis.name
    return array.rename({dim: name for dim, name in names.items() if dim != name})


def _centres(array: Any, frame: Frame) -> dict[str, Any]:
    from xarray import Variable

    a, b, c, d, e, f = frame.transform
    rows, cols = (Variable(dim, np.arange(array.sizes[dim]) + 0.5) for dim in ("y", "x"))
    if b or d:  # on a rotated map, each cell has an x and a y of its own
        if array.chunks:
            rows, cols = rows.chunk({"y": array.chunks[0]}), cols.chunk({"x": array.chunks[1]})
        else:
            memory.require(16 * array.size, "The coordinates of this rotated map")
        return {"xc": b * rows + (a * cols + c), "yc": e * rows + (d * cols + f)}
    x, y = a * cols + c, e * rows + f
    x.attrs, y.attrs = {"axis": "X"}, {"axis": "Y"}
    if frame.crs is not None:
        in_degrees = is_geographic(frame)
        x.attrs["standard_name"] = "longitude" if in_degrees else "projection_x_coordinate"
        y.attrs["standard_name"] = "latitude" if in_degrees else "projection_y_coordinate"
    return {"x": x, "y": y}


def _grid_mapping(frame: Frame) -> dict[str, str]:
    a, b, c, d, e, f = frame.transform
    attrs = {"GeoTransform": " ".join(map(str, (c, a, b, f, d, e)))}  # in GDAL's order
    if frame.crs is not None:
        attrs["crs_wkt"] = attrs["spatial_ref"] = well_known_text(frame.crs)
    return attrs


def well_known_text(crs: Any) -> str:
    if isinstance(crs, str) and ("[" in crs or "\n" in crs):
        return crs
    return str(parsed(crs, "Writing this CRS").to_wkt())


def is_xarray(value: object) -> bool:
    """Whether this is a DataArray or a Dataset. It doesn't import xarray, which is slow to load."""
    return hasattr(type(value), "coords") and hasattr(type(value), "dims")
