"""Paths and waypoints to .csv, .json and .geojson."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridwave.errors import InputError
from gridwave.formats import features, tables
from gridwave.formats.descriptions import describe
from gridwave.formats.files import extension
from gridwave.formats.placement import Placement, half_turn
from gridwave.grid import Frame
from gridwave.grid.cells import CellArray
from gridwave.search.paths.result import Path


def save_path(
    file: str, path: Path, waypoints: CellArray | None = None, extras: dict[str, Any] | None = None, crs: Any = None
) -> None:
    """With `waypoints`, a table or a line holds those in place of every cell. JSON gains the `extras`."""
    cells, placement = path.cells if waypoints is None else waypoints, Placement(path._frame, crs)
    if extension(file) == ".json":
        tables.save_json(file, _placed(describe(path) | (extras or {}), placement))
    elif extension(file) == ".geojson":
        geometry = _line(cells, placement, half_turn(placement.crs), is_stepwise=waypoints is None)
        features.save_features(file, [(_properties(path), geometry)], placement.crs)
    else:
        _save_table(file, cells, placement, path.depart or None)


def save_waypoints(file: str, cells: CellArray, frame: Frame | None, crs: Any) -> None:
    placement = Placement(frame, crs)
    if extension(file) == ".json":
        world = {"world_waypoints": placement.centres(cells)} if placement.is_placed else {}
        tables.save_json(file, {"waypoints": cells} | world)
    elif extension(file) == ".geojson":
        geometry = _line(cells, placement, half_turn(placement.crs), is_stepwise=False)
        features.save_features(file, [({"waypoints": len(cells)}, geometry)], placement.crs)
    else:
        _save_table(file, cells, placement)


def save_paths(file: str, paths: Sequence[Path | None], crs: Any) -> None:
    """Each path keeps its index, whether or not those before it were found."""
    found = {index: path for index, path in enumerate(paths) if path is not None}
    frame = next((path._frame for path in found.values()), None)
    if any(path._frame != frame for path in found.values()):
        raise InputError("These paths are from maps with different frames. Save each map's paths to a file of its own.")
    axes = {path.cells.shape[1] for path in found.values()}
    if len(axes) > 1:
        raise InputError("These paths are from both a map and a volume. Save each one's paths to a file of its own.")
    placement = Placement(frame, crs if found else None)
    if extension(file) == ".json":
        described = [{"found": False} if path is None else _placed(describe(path), placement) for path in paths]
        tables.save_json(file, {"paths": described})
    elif extension(file) == ".geojson":
        antimeridian = half_turn(placement.crs)
        lines = (_numbered_line(index, path, placement, antimeridian) for index, path in enumerate(paths))
        features.save_features(file, lines, placement.crs)
    else:
        has_ticks = any(path.depart for path in found.values())
        with tables.text_file(file) as out:
            out.write("path," + table_heading(max(axes, default=2), placement, has_ticks=has_ticks))
            for index, path in found.items():
                rows = table_rows(path.cells, placement, path.depart if has_ticks else None)
                tables.write_rows(out, np.insert(rows, 0, index, axis=1), ",")


def _save_table(file: str, cells: CellArray, placement: Placement, depart: int | None = None) -> None:
    with tables.text_file(file) as out:
        out.write(table_heading(cells.shape[1], placement, has_ticks=depart is not None))
        tables.write_rows(out, table_rows(cells, placement, depart), ",")


def table_heading(axes: int, placement: Placement, *, has_ticks: bool) -> str:
    return "tick," * has_ticks + ",".join(tables.axis_names(axes)) + ",x,y" * placement.is_placed + "\n"


def table_rows(cells: CellArray, placement: Placement, depart: int | None) -> NDArray[Any]:
    """With a tick to `depart` at, each row opens with its own."""
    rows = np.hstack([cells, placement.centres(cells)], dtype=object) if placement.is_placed else cells
    return rows if depart is None else np.insert(rows, 0, depart + np.arange(len(cells)), axis=1)


def _properties(path: Path) -> dict[str, Any]:
    return {"cost": path.cost, "steps": path.steps} | ({"depart": path.depart} if path.depart else {})


def _placed(parts: dict[str, Any], placement: Placement) -> dict[str, Any]:
    names = {"world": "cells", "world_waypoints": "waypoints"}
    return parts | {world: placement.centres(parts[cells]) for world, cells in names.items() if world in parts}


def _numbered_line(index: int, path: Path | None, placement: Placement, antimeridian: float | None) -> features.Feature:
    if path is None:
        return {"path": index, "cost": None, "steps": None}, None
    geometry = _line(path.cells, placement, antimeridian, is_stepwise=True)
    return {"path": index} | _properties(path), geometry


def _line(
    cells: CellArray, placement: Placement, antimeridian: float | None, *, is_stepwise: bool
) -> features.Geometry:
    points = placement.centres(cells) if placement.is_scaled else cells[:, ::-1]
    # Two waypoints may be half the world apart. Any other such leap is a short step over the seam.
    if antimeridian and (is_stepwise or placement.reprojects):
        leaps = np.round(np.diff(points[:, 0], prepend=points[0, 0]) / (2 * antimeridian))
        points = np.column_stack([points[:, 0] - 2 * antimeridian * leaps.cumsum(), points[:, 1]])
    return features.line(points, antimeridian)
