"""Paths, waypoints and a fleet's plan to .csv, .json and .geojson."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from gridwave.agents.result import Plan
from gridwave.formats.results import geojson, text_files
from gridwave.formats.results.descriptions import describe
from gridwave.formats.results.names import Name, route_names
from gridwave.formats.results.placement import Placement
from gridwave.formats.results.targets import Target
from gridwave.grid.cells import CellArray
from gridwave.search.paths.result import Path

Paths: TypeAlias = Sequence[Path | None] | Mapping[Any, Path | None]


def save_path(
    target: Target, path: Path, waypoints: CellArray | None = None, extras: dict[str, Any] | None = None
) -> None:
    """With `waypoints`, a table or a line holds those in place of every cell. JSON gains the `extras`."""
    cells = _course(path) if waypoints is None else waypoints
    if target.format == ".json":
        placed = {} if waypoints is None else _describe_waypoints(target, waypoints)
        text_files.save_json(target.file, describe(path, target.placement) | (extras or {}) | placed)
    elif target.format == ".geojson":
        line = geojson.line(cells, target.placement, is_stepwise=waypoints is None and _is_stepwise(path))
        geojson.save_features(target, [(_properties(path), line)])
    else:
        _save_table(target, [((), cells, path.depart)], has_ticks=path.depart > 0)


def save_waypoints(target: Target, cells: CellArray) -> None:
    if target.format == ".json":
        text_files.save_json(target.file, _describe_waypoints(target, cells))
    elif target.format == ".geojson":
        line = geojson.line(cells, target.placement, is_stepwise=False)
        geojson.save_features(target, [({"waypoints": len(cells)}, line)])
    else:
        _save_table(target, [((), cells, 0)])


def save_paths(target: Target, paths: Paths) -> None:
    """Each path keeps its name or its index, whether or not those before it were found."""

    def feature(labels: dict[str, Name], path: Path | None) -> geojson.Feature:
        if path is None:
            return labels | {"cost": None, "steps": None}, None
        line = geojson.line(_course(path), target.placement, is_stepwise=_is_stepwise(path))
        return labels | _properties(path), line

    headings, labelled = _labelled(paths)
    if target.format == ".json":
        text_files.save_json(target.file, describe_paths(paths, target.placement))
    elif target.format == ".geojson":
        geojson.save_features(target, (feature(labels, path) for labels, path in labelled))
    else:
        routes = [(labels.values(), _course(path), path.depart) for labels, path in labelled if path is not None]
        _save_table(target, routes, headings=headings, has_ticks=any(depart for _, _, depart in routes))


def describe_paths(paths: Paths, placement: Placement | None = None) -> dict[str, Any]:
    is_named = isinstance(paths, Mapping)  # an index goes without saying
    described = [
        (labels if is_named else {}) | ({"found": False} if path is None else describe(path, placement))
        for labels, path in _labelled(paths)[1]
    ]
    return {"paths": described}


def _labelled(paths: Paths) -> tuple[tuple[str, ...], list[tuple[dict[str, Name], Path | None]]]:
    """The headings that tell paths apart, and each path with what it has under them."""
    if not isinstance(paths, Mapping):
        return ("path",), [({"path": index}, path) for index, path in enumerate(paths)]
    names = route_names(paths)
    headings = ("from", "to") if names and len(names[0]) == 2 else ("name",)
    labels = [dict(zip(headings, name, strict=True)) for name in names]
    return headings, list(zip(labels, paths.values(), strict=True))


def save_plan(target: Target, plan: Plan) -> None:
    """A table has a row for each agent at each tick, so one that has arrived is still seen to be in the way."""
    if target.format == ".json":
        text_files.save_json(target.file, describe(plan, target.placement))
    else:
        routes = (([agent], cells, 0) for agent, cells in enumerate(plan.cells.swapaxes(0, 1)))
        _save_table(target, routes, headings=["agent"], has_ticks=True)


def _save_table(
    target: Target,
    routes: Iterable[tuple[Iterable[Name], NDArray[Any], int]],
    *,
    headings: Sequence[str] = (),
    has_ticks: bool = False,
) -> None:
    """A route is what it has under the `headings`, its cells, and the tick at which it departs."""
    is_placed = target.placement.is_placed
    names = [*headings] + ["tick"] * has_ticks + [*text_files.axis_names(target.axes)]
    names += ["x", "y"] * is_placed
    with text_files.text_file(target.file) as out:
        out.write(",".join(names) + "\n")
        for labels, cells, depart in routes:
            steps = np.arange(len(cells))[:, None]
            columns = [np.full(steps.shape, text_files.csv_text(label), object) for label in labels]
            columns += [depart + steps] * has_ticks + [cells]
            world = [target.placement.centres(cells)] if is_placed else []
            text_files.write_rows(out, np.hstack(columns + world, dtype=object), ",")


def _course(path: Path) -> NDArray[Any]:
    """Its points, as whole numbers where they are its cells."""
    return path.cells if path.line is None else path.line


def _is_stepwise(path: Path) -> bool:
    return path.method != "exact"


def _properties(path: Path) -> dict[str, Any]:
    if path.line is not None:
        return {"cost": path.cost, "length": path.length, "method": path.method}
    return {"cost": path.cost, "steps": path.steps} | ({"depart": path.depart} if path.depart else {})


def _describe_waypoints(target: Target, cells: CellArray) -> dict[str, Any]:
    world = {"world_waypoints": target.placement.centres(cells)} if target.placement.is_placed else {}
    return {"waypoints": cells} | world
