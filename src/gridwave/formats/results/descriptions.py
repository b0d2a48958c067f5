"""A result's attributes by name, as `--json` prints them and a .json holds them."""

from typing import Any

import numpy as np

from gridwave.agents.result import Plan
from gridwave.errors import InputError
from gridwave.formats.results.placement import Placement
from gridwave.regions.result import Regions
from gridwave.runtime import memory
from gridwave.search.fields.result import Field
from gridwave.search.paths.result import Path


def describe(result: Path | Field | Regions | Plan, placement: Placement | None = None) -> dict[str, Any]:
    """World coordinates are the map's own, unless a `placement` says otherwise."""
    if isinstance(result, Regions):
        names: tuple[str, ...] = (
            "count",
            "areas",
            "sizes",
            "boxes",
            "centroids",
            "perimeters",
            "touches_border",
            "labels",
        )
        return {name: getattr(result, name) for name in names}
    if isinstance(result, Field):
        named = {result.noun: result.distance, "nearest": result.nearest}
        arrays = {name: np.ma.array(array, mask=~result.reached) for name, array in named.items()}
        last = "farthest" if result.measure == "distance" else "worst"
        sources = {"sources": result.sources} | ({"names": result.names} if result.names else {})
        return {**sources, last: result.farthest, "reached": result.reached, **arrays}
    if isinstance(result, Plan):
        names = ("cost", "lower_bound", "makespan", "arrivals", "cells")
        parts = {"found": True, "agents": len(result.arrivals)} | {name: getattr(result, name) for name in names}
        return parts | _world(result, placement)
    parts = {
        "found": True,
        "cost": result.cost,
        "steps": result.steps,
        "length": _length(result),
        "cells": result.cells,
    }
    if result.line is not None:
        parts |= {"method": result.method, "points": result.line}
        if (placement := placement or Placement(result.space.frame)).is_placed:
            parts["world_points"] = placement.centres(result.line)
    if result.depart:
        parts |= {"depart": result.depart, "ticks": result.depart + np.arange(len(result))}
    return parts | _world(result, placement) | ({} if result.states is None else {"states": result.states})


def _world(result: Path | Plan, placement: Placement | None) -> dict[str, Any]:
    placement, cells = placement or Placement(result.space.frame), result.cells
    if not placement.is_placed:
        return {}
    memory.require(4 * cells.nbytes, "These cells' coordinates", "Save them as a .csv instead.")
    return {"world": placement.centres(cells.reshape(-1, 2)).reshape(cells.shape)}


def _length(path: Path) -> float | None:
    try:
        return path.length
    except InputError:  # its frame can't be measured, or it was pickled without its moves
        return None
