"""Results to files, and to the JSON that the command line prints."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gridwave.errors import InputError, brief
from gridwave.formats.files import FilePath, as_path, extension, need, replacing
from gridwave.formats.rasters import unused_nodata
from gridwave.grid import Frame
from gridwave.grid.arrays import as_table
from gridwave.grid.cells import CellArray
from gridwave.grid.frame import is_geographic
from gridwave.grid.grid import GridLike, as_grid
from gridwave.regions.regions import Regions
from gridwave.runtime.slices import bands
from gridwave.search.fields.result import Field
from gridwave.search.paths.result import Path

PATH_FORMATS = (".csv", ".json", ".geojson")
ARRAY_FORMATS = (".npy", ".csv", ".json", ".asc", ".tif", ".tiff", ".zarr")


def save(
    path: FilePath, result: Path | Field | Regions | ArrayLike, *, part: str | None = None, like: GridLike | None = None
) -> None:
    """Write a result, whole or not at all, in the format that the extension names.

    A path goes to .csv, .json or .geojson. A field's distances, or with `part="nearest"` its nearest
    sources, and the labels of regions go to .npy, .csv, .json, .asc, .tif or .zarr. So does a mask, or any
    array of numbers, in the shape and the frame of the grid that it is `like`.
    """
    file = as_path(path)
    if isinstance(result, Path | Field | Regions):
        if like is not None:
            raise InputError("like is for saving an array. A path, a field or regions know their own grid.")
    elif like is None:
        raise InputError(f"save takes a Path, a Field or Regions, or an array with like=grid; got {brief(result)}.")
    if part is not None and not (isinstance(result, Field) and part in ("distance", "nearest")):
        raise InputError(f'Only a field has a part to save, "distance" or "nearest"; got {brief(part)}.')
    check_format(file, PATH_FORMATS if isinstance(result, Path) else ARRAY_FORMATS)
    if isinstance(result, Path):
        save_path(file, result)
    elif not isinstance(result, Field | Regions):
        assert like is not None
        _save_like(file, result, like)
    elif extension(file) == ".json":
        save_json(file, describe(result))
    elif isinstance(result, Regions):
        save_array(file, result.labels, 0, result._frame)
    else:
        values = result.nearest if part == "nearest" else result.distance
        save_array(file, values, -1 if values.dtype.kind == "i" else None, result._frame)


def _save_like(file: str, array: ArrayLike, like: GridLike) -> None:
    grid, values = as_grid(like), as_table(array, "The array to save")
    if values.shape != grid.shape or values.dtype.kind not in "biuf":
        raise InputError(
            f"The array to save must be booleans or numbers in the grid's shape, {grid.shape}; "
            f"got {values.dtype} in the shape {values.shape}."
        )
    if extension(file) == ".json":
        save_json(file, {"values": np.ma.masked_invalid(values)})
    elif np.ma.is_masked(values):
        save_array(file, np.ma.filled(values.astype(np.float64), np.nan), None, grid.frame)
    else:
        save_array(file, np.asarray(values, values.dtype.newbyteorder("=")), None, grid.frame)


def check_format(file: str, formats: tuple[str, ...]) -> None:
    if extension(file) not in formats:
        hint = "" if ".png" in formats else " For a picture, use draw(...).save."
        raise InputError(f"Can't write this result as {brief(file)}. Use one of {', '.join(formats)}.{hint}")


def describe(result: Path | Field | Regions) -> dict[str, Any]:
    """A result's attributes by name, for JSON."""
    if isinstance(result, Regions):
        names = ("count", "areas", "boxes", "centroids", "perimeters", "touches_border", "labels")
        return {name: getattr(result, name) for name in names}
    if isinstance(result, Field):
        arrays = {name: np.ma.array(getattr(result, name), mask=~result.reached) for name in ("distance", "nearest")}
        return {"sources": result.sources, "farthest": result.farthest, "reached": result.reached, **arrays}
    parts: dict[str, Any] = {
        "found": True,
        "cost": result.cost,
        "steps": result.steps,
        "length": _length(result),
        "cells": result.cells,
    }
    if result._frame is not None:
        parts["world"] = result._frame.to_world(result.cells)
    return parts if result.states is None else parts | {"states": result.states}


def _length(path: Path) -> float | None:
    try:
        return path.length
    except InputError:  # its frame can't be measured, or it was pickled without its moves
        return None


def save_path(file: str, path: Path, waypoints: CellArray | None = None, extras: dict[str, Any] | None = None) -> None:
    """With `waypoints`, a table or a line holds those in place of every cell. JSON gains the `extras`."""
    from gridwave.formats.tables import write_rows

    cells, frame = path.cells if waypoints is None else waypoints, path._frame
    if extension(file) == ".json":
        save_json(file, describe(path) | (extras or {}))
    elif extension(file) == ".geojson":
        save_json(file, _geojson(path, cells))
    else:
        with replacing(file) as scratch, open(scratch, "w", encoding="ascii", newline="\n") as out:
            out.write("row,col,x,y\n" if frame else "row,col\n")
            write_rows(out, np.hstack([cells, frame.to_world(cells)], dtype=object) if frame else cells, ",")


def _geojson(path: Path, cells: CellArray) -> dict[str, Any]:
    frame = path._frame
    points = (frame.to_world(cells) if frame else cells[:, ::-1]).tolist()
    points *= 2 if len(points) == 1 else 1  # a line has two ends
    line = {"type": "LineString", "coordinates": points}
    feature = {"type": "Feature", "properties": {"cost": path.cost, "steps": path.steps}, "geometry": line}
    document: dict[str, Any] = {"type": "FeatureCollection", "features": [feature]}
    if frame and frame.crs is not None and not is_geographic(frame):
        # Without this member, a reader takes the coordinates for longitude and latitude.
        name = str(frame.crs).replace("EPSG:", "urn:ogc:def:crs:EPSG::") if len(str(frame.crs)) < 12 else str(frame.crs)
        document["crs"] = {"type": "name", "properties": {"name": name}}
    return document


def save_json(file: str, parts: dict[str, Any]) -> None:
    from gridwave.formats.tables import write_json

    with replacing(file) as scratch, open(scratch, "w", encoding="ascii", newline="\n") as out:
        write_json(out, parts)


def save_array(file: str, values: NDArray[Any], nodata: float | None = None, frame: Frame | None = None) -> None:
    """With no `nodata`, a raster gets one that none of its cells holds."""
    from gridwave.formats import ascii_grid, geotiff, tables

    kind = extension(file)
    if values.dtype == bool and kind not in (".npy", ".zarr"):
        values = values.view(np.uint8)
    if kind == ".asc":
        ascii_grid.write_ascii_grid(file, values, unused_nodata(values) if nodata is None else nodata, frame)
        return
    if kind in (".tif", ".tiff"):
        needs_one = nodata is None and values.dtype.kind == "f"
        geotiff.write_geotiff(file, values, unused_nodata(values) if needs_one else nodata, frame)
        return
    with replacing(file) as scratch:
        if kind == ".npy":
            np.save(scratch, values)
        elif kind == ".zarr":
            need("zarr", "dask", "A Zarr store").save_array(scratch, values)
        else:
            with open(scratch, "w", encoding="ascii", newline="\n") as out:
                for rows in bands(values.shape):
                    tables.write_rows(out, values[rows], ",")
