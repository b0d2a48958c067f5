"""`save`: tells what kind of result it has, and hands it to the writer for that kind."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gridwave.agents.result import Plan
from gridwave.errors import InputError, brief, option
from gridwave.formats.files import FilePath, as_path
from gridwave.formats.results import polygons, routes
from gridwave.formats.results.arrays import save_array, save_flow
from gridwave.formats.results.catchments import save_catchments, save_table, totals_of
from gridwave.formats.results.descriptions import describe
from gridwave.formats.results.targets import FORMATS, Target
from gridwave.formats.results.text_files import axis_names, save_json
from gridwave.grid import Grid
from gridwave.grid.arrays import allocate, as_map, is_masked
from gridwave.grid.cells import as_cells
from gridwave.grid.grid import GridLike, as_grid, data_of
from gridwave.regions.result import Regions
from gridwave.runtime import memory
from gridwave.runtime.memory import guarded
from gridwave.runtime.slices import bands
from gridwave.search.fields.result import Field
from gridwave.search.paths.result import Path


@guarded
def save(
    path: FilePath,
    result: Path | routes.Paths | Plan | Field | Regions | Grid | ArrayLike,
    *,
    part: str | None = None,
    like: GridLike | None = None,
    contours: ArrayLike | None = None,
    crs: Any = None,
    variable: str | None = None,
) -> None:
    """Write a result, whole or not at all, in the format that the extension names.

    A path, a list of paths, or waypoints on the grid that they are `like`, go to .csv, .json or .geojson.
    So does a mapping of names, or pairs of names, to paths, and the file then holds the names.
    A field's `part` ("distance", "nearest", "flow" or "traffic"), regions, a grid, or an array `like` a grid, go to
    .npy, .csv, .json, .asc, .tif or .zarr, or to .geojson as polygons. There, distances need `contours`: a list of
    limits, or one interval. A .geojson is in longitude and latitude, unless `crs` names another system.
    `variable` names the result in a .zarr, whose other variables are kept.

    A fleet's plan goes to .csv or .json.

    A volume's results go to the same formats, but for .asc and .geojson. Its .tif is a stack of pages.
    Arrays also go to scans, with their map's geometry: .nii, .nii.gz, .nrrd, .nhdr, .mha or .mhd.
    """
    target_for = partial(Target, as_path(path), contours=contours, crs=crs, variable=variable)
    items = list(result.values()) if isinstance(result, Mapping) else result
    is_paths = isinstance(items, list | tuple) and all(each is None or isinstance(each, Path) for each in items)
    if part is not None and not (isinstance(result, Field) and part in ("distance", "nearest", "flow", "traffic")):
        raise InputError(
            f'Only a field has a part to save, "distance", "nearest", "flow" or "traffic"; got {brief(part)}.'
        )
    if like is not None:
        if is_paths or isinstance(result, Path | Plan | Field | Regions | Grid):
            raise InputError(f"{option('like')} is for an array or some waypoints. Other results know their own grid.")
        _save_like(target_for, result, as_grid(like))
    elif isinstance(result, Path | Plan | Field | Regions):
        kind, write = next(row for of_type, row in _WRITERS.items() if isinstance(result, of_type))
        write(target_for(part or kind, len(result.space.shape), result.space.frame), result)
    elif isinstance(result, Grid):
        _save_grid(target_for("grid", len(result.shape), data_of(result).frame), result)
    elif is_paths:
        _save_paths(target_for, result)
    else:
        raise InputError(
            "save takes a Path, a list or a mapping of paths, a Plan, a Field, Regions or a Grid, "
            f"or an array or waypoints with like=grid; got {brief(result)}."
        )


def _save_paths(target_for: Callable[..., Target], paths: Any) -> None:
    each_path = paths.values() if isinstance(paths, Mapping) else paths
    maps = [(len(path.space.shape), path.space.frame) for path in each_path if path is not None]
    if any(each != maps[0] for each in maps):
        cause = "maps with different frames" if len({axes for axes, _ in maps}) == 1 else "both a map and a volume"
        raise InputError(f"These paths are from {cause}. Save each map's paths to a file of its own.")
    routes.save_paths(target_for("path", *maps[0]) if maps else target_for("path", crs=None), paths)


def _save_field(target: Target, field: Field) -> None:
    if target.variable == "distance" and not target.is_named:
        target.variable = field.noun
    if target.kind == "traffic":
        save_traffic(target, field, field.accumulate(), totals_of(field, 1) if field.names else None)
    elif target.format == ".json":
        save_json(target.file, describe(field) | ({"flow": field.flow} if target.kind == "flow" else {}))
    elif target.kind == "flow":
        save_flow(target, field.flow, field.reached)
    elif target.contours is not None:
        polygons.save_bands(target, field.distance, field.reached, target.contours)
    elif target.format == ".geojson":
        save_catchments(target, field)
    else:
        values = field.nearest if target.kind == "nearest" else field.distance
        save_array(target, values, -1 if values.dtype.kind == "i" else None)


def save_traffic(target: Target, field: Field, traffic: NDArray[Any], totals: list[float] | None) -> None:
    """Where the sources have names, a table and polygons hold each catchment's total."""
    if target.format == ".json":
        save_json(target.file, describe(field) | {"traffic": traffic} | ({"totals": totals} if totals else {}))
    elif field.names and target.format == ".csv":
        save_table(target.file, ("name", "total"), field.names, np.array(totals)[:, None])
    elif field.names and target.format == ".geojson" and target.contours is None:
        save_catchments(target, field, totals)
    elif target.format == ".geojson":
        _save_polygons(target, np.ma.array(traffic, mask=~field.reached))
    else:
        save_array(target, traffic)


def _save_regions(target: Target, regions: Regions) -> None:
    def properties(label: int) -> dict[str, Any]:
        return {"label": label, "touches_border": regions.touches_border[label - 1]}

    if target.format == ".json":
        save_json(target.file, describe(regions))
    elif target.format == ".geojson":
        polygons.save_classes(target, regions.labels, regions.mask(np.ones(regions.count, bool)), properties)
    else:
        save_array(target, regions.labels, 0)


def _save_grid(target: Target, grid: Grid) -> None:
    data = data_of(grid)
    cost = None if target.format == ".geojson" else grid.cost
    parts = ["costs"] * (cost is None) + ["heights", "move_costs", "fences", "links"]
    if lost := [name.replace("_", " ") for name in parts if getattr(data, name)]:
        array = "grid.passable" if cost is None else "grid.cost"
        raise InputError(
            f"A {target.format} can't hold this grid's {' or '.join(lost)}. To keep the whole grid, pickle it. "
            f"To save only its cells, use save(file, {array}, like=grid)."
        )
    is_raster = target.format in (".asc", ".tif", ".tiff") or (target.format == ".zarr" and target.placement.is_placed)
    if cost is None and is_raster:
        # A raster is read as costs, where a wall must be nodata: a plain 0 would be free to cross.
        save_array(target, grid.passable.view(np.uint8), 0)
    else:
        _save_values(target, grid.passable if cost is None else cost)


def _save_like(target_for: Callable[..., Target], array: Any, grid: Grid) -> None:
    values, axes, frame = as_map(array, "The array to save", says_volume=True), len(grid.shape), data_of(grid).frame
    is_cells = values.shape[1:] == (axes,) and values.dtype.kind in "iu" and not is_masked(values)
    if is_cells and values.shape != grid.shape:
        routes.save_waypoints(target_for("path", axes, frame), as_cells(values, grid.shape, "The waypoint"))
        return
    if values.shape != grid.shape or values.dtype.kind not in "biuf":
        raise InputError(
            f"The array to save must be booleans or numbers in the grid's shape, {grid.shape}, or "
            f"({', '.join(axis_names(axes))}) waypoints in whole numbers; "
            f"got {values.dtype} in the shape {values.shape}."
        )
    target = target_for("mask" if values.dtype == bool else "numbers", axes, frame)
    if is_cells and target.format in FORMATS["path"] and ((values >= 0) & (values < grid.shape)).all():
        raise InputError(
            "This array has the grid's shape, so it could be a value for each cell, but it could be waypoints. "
            "If it is, repeat the last one. If not, pass np.ma.array(values)."
        )
    _save_values(target, values)


def _save_values(target: Target, values: NDArray[Any]) -> None:
    if target.format == ".json":
        save_json(target.file, {"values": np.ma.masked_invalid(values)})
    elif target.format == ".geojson":
        _save_polygons(target, values)
    elif np.ma.is_masked(values):
        memory.require(16 * values.size, "Saving this masked array")
        save_array(target, np.ma.filled(values.astype(np.float64), np.nan))
    else:
        save_array(target, np.asarray(values, values.dtype.newbyteorder("=")))


def _save_polygons(target: Target, values: NDArray[Any]) -> None:
    numbers = np.ma.getdata(values)
    if values.dtype == bool:
        polygons.save_classes(target, numbers, np.ma.filled(values, False), lambda _: {})
        return
    shown = allocate(values.shape, bool, "Tracing these polygons")
    for rows in bands(values.shape):
        shown[rows] = np.isfinite(numbers[rows]) & ~np.ma.getmaskarray(values[rows])
    if target.contours is not None:
        polygons.save_bands(target, numbers, shown, target.contours)
    elif values.dtype.kind == "f":
        raise InputError(f"Floats become polygons as bands. Give their interval, as in {option('contours', 10)}.")
    else:
        polygons.save_classes(target, numbers, shown, lambda value: {"value": value})


# For each type of result that knows its space: its kind in the table of formats, and its writer.
_WRITERS: dict[type, tuple[str, Callable[[Target, Any], None]]] = {
    Path: ("path", routes.save_path),
    Plan: ("plan", routes.save_plan),
    Field: ("distance", _save_field),
    Regions: ("regions", _save_regions),
}
