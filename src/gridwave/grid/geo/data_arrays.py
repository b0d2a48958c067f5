"""Values and their frame as an xarray, with a CF grid mapping laid out as rioxarray's is."""

from typing import Any

import numpy as np

from gridwave.errors import MissingExtraError
from gridwave.grid.crs import parsed
from gridwave.grid.frame import Frame, Spacing, is_geographic
from gridwave.runtime import memory

GRID_MAPPING = "spatial_ref"


def to_data_array(values: Any, frame: Frame | None, name: str, nodata: float | None = None) -> Any:
    """A DataArray over y and x, or z, y and x, that shares `values`, which may be a Dask array."""
    try:
        import xarray
    except ImportError:
        raise MissingExtraError.of("xarray", "xarray", "An xarray") from None

    attrs = {} if nodata is None else {"_FillValue": values.dtype.type(nodata)}
    array = xarray.DataArray(values, dims=("z", "y", "x")[-values.ndim :], name=name, attrs=attrs)
    if frame is None:
        return array
    if isinstance(frame, Spacing):
        return array.assign_coords(_spaced_centres(array, frame))
    array = array.assign_coords(_centres(array, frame) | {GRID_MAPPING: ((), 0, _grid_mapping(frame))})
    array.encoding["grid_mapping"] = GRID_MAPPING
    return array


def _spaced_centres(array: Any, spacing: Spacing) -> dict[str, Any]:
    return {
        dim: (dim, (np.arange(array.sizes[dim]) + 0.5) * size, {"axis": dim.upper(), "spacing": float(size)})
        for dim, size in zip(array.dims, spacing.sizes, strict=True)
    }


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


def is_georeferenced(array: Any) -> bool:
    """Whether a DataArray states a CRS, or has coordinates that say more than each cell's row and column."""
    if any("grid_mapping" in notes for notes in (array.attrs, array.encoding)) or "crs" in array.attrs:
        return True
    if GRID_MAPPING in array.coords:
        return True
    axes = [np.asarray(array.coords[dim]) for dim in array.dims[-2:] if dim in array.coords]
    is_numeric = len(axes) == 2 and all(axis.dtype.kind in "iuf" for axis in axes)
    return is_numeric and any((axis != np.arange(len(axis))).any() for axis in axes)


def has_own_steps(array: Any, dim: Any) -> bool:
    """Whether the coordinates along an axis are numbers that aren't 1 apart."""
    along = np.asarray(array.coords.get(dim, []))
    return along.dtype.kind in "iuf" and bool((np.abs(np.diff(along.astype(float))) != 1).any())
