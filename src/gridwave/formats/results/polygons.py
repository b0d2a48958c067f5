"""Regions, catchments, masks and the bands of a field, as GeoJSON polygons."""

import math
from collections import Counter
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridwave.errors import InputError
from gridwave.formats.results.geojson import save_features
from gridwave.formats.results.outlines import outlines
from gridwave.formats.results.targets import MOST_BANDS, Target
from gridwave.grid.arrays import TOLERANCE, allocate
from gridwave.grid.geo.areas import sizes_of
from gridwave.grid.planes import Mask
from gridwave.runtime.slices import bands


def save_classes(
    target: Target, values: NDArray[Any], shown: Mask, properties: Callable[[int], dict[str, Any]]
) -> None:
    """A feature for each value among the `shown` cells, with its `properties` and its size."""
    counts: Counter[int] = Counter()
    for rows in bands(values.shape):
        present, cells = np.unique(values[rows][shown[rows]], return_counts=True)
        counts.update(dict(zip(present.tolist(), cells.tolist(), strict=True)))
    classes = np.array(sorted(counts), values.dtype)
    ranks = allocate(values.shape, np.int32, "Tracing these polygons")  # since GDAL traces 32 bits at most
    for rows in bands(values.shape):
        ranks[rows] = classes.searchsorted(values[rows])
    frame = target.placement.frame
    areas = sizes_of(frame, ranks, np.array([counts[value] for value in classes.tolist()]), shown)

    def facts(rank: int) -> dict[str, Any]:
        value = classes.item(rank)
        area = {"area": areas.item(rank)} if frame.measured else {}
        return properties(value) | {"cells": counts[value]} | area

    shapes = outlines(ranks, shown, target.placement)
    save_features(target, ((facts(rank), shape) for rank, shape in shapes))


def save_bands(target: Target, values: NDArray[Any], shown: Mask, contours: NDArray[np.float64]) -> None:
    """A band holds the cells above its lower limit, up to and including its upper one."""
    least, most = math.inf, -math.inf
    for rows in bands(values.shape):
        if (present := values[rows][shown[rows]]).size:
            least, most = min(least, float(present.min())), max(most, float(present.max()))
    uppers = upper_limits(contours, least, most)
    lowers = np.append(min(0, least, uppers[0]), uppers[:-1])
    labels, within = (allocate(values.shape, dtype, "The bands of this field") for dtype in (np.int16, bool))
    for rows in bands(values.shape):
        labels[rows] = band_numbers(values[rows], uppers)
        within[rows] = shown[rows] & (labels[rows] < len(uppers))
    save_classes(target, labels, within, lambda band: {"lower": lowers[band], "upper": uppers[band]})


def upper_limits(contours: NDArray[np.float64], least: float, most: float) -> NDArray[np.float64]:
    return contours if contours.ndim else _multiples(float(contours), least, most)


def band_numbers(values: NDArray[Any], uppers: NDArray[np.float64]) -> NDArray[np.intp]:
    # A sum of steps that should land on a limit may come out a hair over it.
    reach = uppers + np.abs(uppers) * TOLERANCE * (values.dtype.kind == "f")
    return np.asarray((reach.astype(np.float32) if values.dtype == np.float32 else reach).searchsorted(values))


def _multiples(interval: float, least: float, most: float) -> NDArray[np.float64]:
    if least > most:  # there are no cells
        return np.array([interval])
    if (max(most, 0) - min(least, 0)) / interval > MOST_BANDS:
        raise InputError(
            f"Contours every {interval:g} would make over {MOST_BANDS:,} bands, for values from {least:g} to {most:g}. "
            "Use a wider interval."
        )
    first = min(math.floor(least / interval), 0) + 1
    steps = range(first, max(math.ceil(most / interval), first) + 1)
    return np.array([float(f"{step * interval:.15g}") for step in steps])  # three times 0.1 is to be 0.3
