"""A result's attributes by name, as `--json` prints them and a .json holds them."""

from typing import Any

import numpy as np

from gridwave.errors import InputError
from gridwave.grid.frame import Spacing
from gridwave.regions.regions import Regions
from gridwave.search.fields.result import Field
from gridwave.search.paths.result import Path


def describe(result: Path | Field | Regions) -> dict[str, Any]:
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
    if result.depart:
        parts |= {"depart": result.depart, "ticks": result.depart + np.arange(len(result))}
    if result._frame is not None and not isinstance(result._frame, Spacing):
        parts["world"] = result._frame.to_world(result.cells)
    return parts if result.states is None else parts | {"states": result.states}


def _length(path: Path) -> float | None:
    try:
        return path.length
    except InputError:  # its frame can't be measured, or it was pickled without its moves
        return None
