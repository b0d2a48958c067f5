"""`save`: checks what was asked for, and chooses the writer. Writers load on first use, since start-up would pay."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gridwave.errors import InputError, brief, warn
from gridwave.formats.descriptions import describe
from gridwave.formats.files import FilePath, as_path, extension
from gridwave.formats.placement import Placement
from gridwave.formats.tables import axis_names, save_json
from gridwave.grid import Frame, Grid
from gridwave.grid.arrays import allocate, as_map, is_masked
from gridwave.grid.cells import as_cells
from gridwave.grid.grid import GridLike, as_grid, data_of
from gridwave.regions.regions import Regions
from gridwave.runtime import memory
from gridwave.runtime.memory import guarded
from gridwave.runtime.slices import bands
from gridwave.search.fields.result import Field
from gridwave.search.paths.result import Path

if TYPE_CHECKING:
    from gridwave.agents.plan import Plan

PATH_FORMATS = (".csv", ".json", ".geojson")
PLAN_FORMATS = (".csv", ".json")
ARRAY_FORMATS = (".npy", ".csv", ".json", ".asc", ".tif", ".tiff", ".zarr", ".geojson")
FLOW_FORMATS = (".npy", ".csv", ".json", ".tif", ".tiff", ".zarr")
_ONLY_2D = (".asc", ".geojson")
_RASTERS = (".asc", ".tif", ".tiff")


@guarded
def save(
    path: FilePath,
    result: "Path | Sequence[Path | None] | Plan | Field | Regions | Grid | ArrayLike",
    *,
    part: str | None = None,
    like: GridLike | None = None,
    contours: ArrayLike | None = None,
    crs: Any = None,
    variable: str | None = None,
) -> None:
    """Write a result, whole or not at all, in the format that the extension names.

    A path, a list of paths, or waypoints on the grid that they are `like`, go to .csv, .json or .geojson.
    A field's `part` ("distance", "nearest" or "flow"), regions, a grid, or an array `like` a grid, go to .npy,
    .csv, .json, .asc, .tif or .zarr, or to .geojson as polygons. There, distances need `contours`: a list of
    limits, or one interval. `crs` reprojects lines and polygons. With `variable`, a .zarr is a group for xarray.

    A fleet's plan goes to .csv or .json.

    A volume's results go to the same formats, but for .asc and .geojson. Its .tif is a stack of pages.
    """
    from gridwave.agents.plan import Plan
    from gridwave.formats.lines import save_path, save_paths

    target = Target(as_path(path), contours, crs, variable)
    is_paths = isinstance(result, list | tuple) and all(each is None or isinstance(each, Path) for each in result)
    knows_grid = is_paths or isinstance(result, Path | Plan | Field | Regions | Grid)
    if like is not None and knows_grid:
        raise InputError(
            "like is for an array or some waypoints. Paths, a plan, a field or regions know their own grid."
        )
    if like is None and not knows_grid:
        raise InputError(
            "save takes a Path, a list of paths, a Plan, a Field, Regions or a Grid, "
            f"or an array or waypoints with like=grid; got {brief(result)}."
        )
    if part is not None and not (isinstance(result, Field) and part in ("distance", "nearest", "flow")):
        raise InputError(f'Only a field has a part to save, "distance", "nearest" or "flow"; got {brief(part)}.')
    if isinstance(result, Plan):
        from gridwave.formats.plans import save_plan

        target.check_lines(PLAN_FORMATS)
        save_plan(target.file, result, crs)
        return
    grid = None if like is None else as_grid(like)
    target = replace(target, axes=_axes_of(grid or result))
    target.check_axes()
    if grid is not None:
        _save_like(target, result, grid)
    elif isinstance(result, Field):
        _save_field(target, result, part or "distance")
    elif isinstance(result, Regions):
        _save_regions(target, result)
    elif isinstance(result, Grid):
        _save_grid(target, result)
    elif isinstance(result, Path):
        target.check_lines()
        save_path(target.file, result, crs=crs)
    else:
        assert isinstance(result, list | tuple)
        target.check_lines()
        save_paths(target.file, result, crs)


def _axes_of(result: Any) -> int:
    if isinstance(result, list | tuple):
        return max((_axes_of(path) for path in result if path is not None), default=2)
    if isinstance(result, Path):
        return int(result.cells.shape[1])
    if isinstance(result, Grid):
        return len(result.shape)
    return int((result.distance if isinstance(result, Field) else result.labels).ndim)


def check_format(file: str, formats: tuple[str, ...], axes: int = 2) -> None:
    if extension(file) not in formats:
        offered = [kind for kind in formats if axes == 2 or kind not in _ONLY_2D]
        hint = "" if ".png" in formats else " For a picture, use draw(...).save."
        raise InputError(f"Can't write this result as {brief(file)}. Use one of {', '.join(offered)}.{hint}")


@dataclass(frozen=True)
class Target:
    """A file to write, and its options. One that doesn't apply is an error."""

    file: str
    contours: ArrayLike | None = None
    crs: Any = None
    variable: str | None = None
    axes: int = 2  # of the map

    @property
    def kind(self) -> str:
        return extension(self.file)

    def check_axes(self) -> None:
        if self.axes == 3 and self.kind in _ONLY_2D:
            name = "An ASCII grid (.asc)" if self.kind == ".asc" else "GeoJSON (.geojson)"
            raise InputError(
                f"{name} is only 2-D, and this is a volume. Use .csv or .json, or for an array .npy or .tif."
            )

    def check_lines(self, formats: tuple[str, ...] = PATH_FORMATS) -> None:
        check_format(self.file, formats, self.axes)
        self._check_options(may_band=False)

    def check_field(self, part: str) -> None:
        self.check_cells(FLOW_FORMATS if part == "flow" else ARRAY_FORMATS, may_band=part == "distance")
        if part == "flow" and self.variable is not None:
            raise InputError(
                "The flow has two numbers for a cell (a volume's, three), so it can't be a named variable. Use a .tif."
            )
        if part == "distance" and self.kind == ".geojson" and self.contours is None:
            raise InputError(
                "A .geojson holds polygons. For bands of distance, add their interval, as in --contours 10 "
                '(contours=10). For catchments, add --part nearest (part="nearest").'
            )

    def check_cells(self, formats: tuple[str, ...] = ARRAY_FORMATS, *, may_band: bool = False) -> None:
        check_format(self.file, formats, self.axes)
        self._check_options(may_band)
        if self.crs is not None and self.kind != ".geojson":
            raise InputError(
                f"--out-crs (crs=) reprojects lines and polygons, but a {self.kind} keeps the map's own cells. "
                "Leave it out, or write a .geojson."
            )

    def _check_options(self, may_band: bool) -> None:
        if self.contours is not None:
            if not may_band:
                raise InputError("--contours (contours=) is for a field's distances, or an array of numbers.")
            if self.kind != ".geojson":
                raise InputError(f"--contours (contours=) makes polygons, which need a .geojson, not a {self.kind}.")
            from gridwave.formats.polygons import as_contours

            as_contours(self.contours)
        if self.variable is not None:
            if self.kind != ".zarr":
                raise InputError(f"--out-variable (variable=) names an array in a .zarr, and this is a {self.kind}.")
            from gridwave.formats.zarr_stores import check_variable_name

            check_variable_name(self.variable)


def _save_field(target: Target, field: Field, part: str) -> None:
    from gridwave.formats import polygons
    from gridwave.formats.array_files import save_array, save_flow

    target.check_field(part)
    if target.kind == ".json":
        save_json(target.file, describe(field) | ({"flow": field.flow} if part == "flow" else {}))
    elif part == "flow":
        save_flow(target.file, field)
    elif target.kind != ".geojson":
        values = field.nearest if part == "nearest" else field.distance
        save_array(target.file, values, -1 if values.dtype.kind == "i" else None, field._frame, target.variable)
    elif target.contours is None:
        placement = Placement(field._frame, target.crs)
        polygons.save_labels(target.file, field.nearest, field.reached, placement, lambda label: {"nearest": label})
    else:
        placement = Placement(field._frame, target.crs)
        polygons.save_bands(target.file, field.distance, field.reached, target.contours, placement)


def _save_regions(target: Target, regions: Regions) -> None:
    from gridwave.formats import polygons
    from gridwave.formats.array_files import save_array

    def properties(label: int) -> dict[str, Any]:
        return {"label": label, "touches_border": regions.touches_border[label - 1]}

    target.check_cells()
    if target.kind == ".json":
        save_json(target.file, describe(regions))
    elif target.kind == ".geojson":
        placement, shown = Placement(regions._frame, target.crs), regions.mask(np.ones(regions.count, bool))
        polygons.save_labels(target.file, regions.labels, shown, placement, properties)
    else:
        save_array(target.file, regions.labels, 0, regions._frame, target.variable)


def _save_grid(target: Target, grid: Grid) -> None:
    from gridwave.formats.array_files import save_array

    target.check_cells()
    data = data_of(grid)
    cost = None if target.kind == ".geojson" else grid.cost
    parts = ["costs"] * (cost is None) + ["heights", "move_costs", "fences", "links"]
    if lost := [name.replace("_", " ") for name in parts if getattr(data, name)]:
        kept = "open cells" if cost is None else "friction" if data.heights else "costs"
        warn(
            f"The file holds this grid's {kept}, but not its {' or '.join(lost)}, so routes on it will differ. "
            "To keep a whole grid, pickle it."
        )
    if cost is None and (target.kind in _RASTERS or target.variable is not None):
        # A raster is read as costs, where a wall must be nodata: a plain 0 would be free to cross.
        save_array(target.file, grid.passable.view(np.uint8), 0, data.frame, target.variable)
    else:
        _save_values(target, grid.passable if cost is None else cost, data.frame)


def _save_like(target: Target, array: Any, grid: Grid) -> None:
    from gridwave.formats.lines import save_waypoints

    values, frame = as_map(array, "The array to save", says_volume=True), data_of(grid).frame
    is_cells = values.shape[1:] == (len(grid.shape),) and values.dtype.kind in "iu" and not is_masked(values)
    if is_cells and values.shape != grid.shape:
        target.check_lines()
        save_waypoints(target.file, as_cells(values, grid.shape, "The waypoint"), frame, target.crs)
        return
    if values.shape != grid.shape or values.dtype.kind not in "biuf":
        raise InputError(
            f"The array to save must be booleans or numbers in the grid's shape, {grid.shape}, or "
            f"({', '.join(axis_names(len(grid.shape)))}) waypoints "
            f"in whole numbers; got {values.dtype} in the shape {values.shape}."
        )
    target.check_cells(may_band=values.dtype != bool)
    if is_cells and target.kind in PATH_FORMATS and ((values >= 0) & (values < grid.shape)).all():
        warn(
            "This array has the grid's shape, so it is saved as a value for each cell, but it could be waypoints. "
            "If it is, repeat the last one. If not, pass np.ma.array(values)."
        )
    _save_values(target, values, frame)


def _save_values(target: Target, values: NDArray[Any], frame: Frame | None) -> None:
    from gridwave.formats.array_files import save_array

    if target.kind == ".json":
        save_json(target.file, {"values": np.ma.masked_invalid(values)})
    elif target.kind == ".geojson":
        _save_polygons(target, values, Placement(frame, target.crs))
    elif np.ma.is_masked(values):
        memory.require(16 * values.size, "Saving this masked array")
        save_array(target.file, np.ma.filled(values.astype(np.float64), np.nan), None, frame, target.variable)
    else:
        save_array(target.file, np.asarray(values, values.dtype.newbyteorder("=")), None, frame, target.variable)


def _save_polygons(target: Target, values: NDArray[Any], placement: Placement) -> None:
    from gridwave.formats import polygons

    if values.dtype == bool:
        polygons.save_mask(target.file, np.ma.filled(values, False), placement)
        return
    if values.dtype.kind == "f" and target.contours is None:
        raise InputError("Floats become polygons as bands. Give their interval or their limits, as in contours=10.")
    numbers, shown = np.ma.getdata(values), allocate(values.shape, bool, "Tracing these polygons")
    for rows in bands(values.shape):
        shown[rows] = np.isfinite(numbers[rows]) & ~np.ma.getmaskarray(values[rows])
    if target.contours is None:
        polygons.save_classes(target.file, numbers, shown, placement)
    else:
        polygons.save_bands(target.file, numbers, shown, target.contours, placement)
