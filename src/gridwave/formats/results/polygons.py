"""Regions, catchments, masks and the bands of a field, as GeoJSON polygons."""

import math
from collections import Counter
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gridwave.errors import InputError, brief
from gridwave.formats.features import save_features
from gridwave.formats.outlines import outlines
from gridwave.formats.placement import Placement
from gridwave.grid.arrays import TOLERANCE, allocate
from gridwave.grid.crs import is_geographic
from gridwave.grid.planes import Mask
from gridwave.runtime.slices import bands

MOST_BANDS = 10_000


def save_labels(
    file: str, labels: NDArray[Any], shown: Mask, placement: Placement, properties: Callable[[int], dict[str, Any]]
) -> None:
    """A feature for each label among the `shown` cells, with its `properties` and its size."""
    counts: Counter[int] = Counter()
    for rows in bands(labels.shape):
        present, cells = np.unique(labels[rows][shown[rows]], return_counts=True)
        counts.update(dict(zip(present.tolist(), cells.tolist(), strict=True)))
    frame = placement.frame
    a, b, _, d, e, _ = frame.transform
    has_area = frame.measured and not is_geographic(frame.crs)

    def size(label: int) -> dict[str, Any]:
        return {"cells": counts[label]} | ({"area": counts[label] * abs(a * e - b * d)} if has_area else {})

    shapes = outlines(labels, shown, placement)
    save_features(file, ((properties(label) | size(label), shape) for label, shape in shapes), placement.crs)


def save_mask(file: str, mask: Mask, placement: Placement) -> None:
    save_labels(file, mask.view(np.uint8), mask, placement, lambda _: {})


def save_classes(file: str, values: NDArray[Any], shown: Mask, placement: Placement) -> None:
    """A feature for each whole number. GDAL traces 32 bits at most, so it is given their ranks."""
    classes = np.unique(np.concatenate([np.unique(values[rows][shown[rows]]) for rows in bands(values.shape)]))
    ranks = allocate(values.shape, np.int32, "Tracing these polygons")
    for rows in bands(values.shape):
        ranks[rows] = classes.searchsorted(values[rows])
    save_labels(file, ranks, shown, placement, lambda rank: {"value": classes.item(rank)})


def save_bands(file: str, values: NDArray[Any], shown: Mask, contours: ArrayLike, placement: Placement) -> None:
    """A band holds the cells above its lower limit, up to and including its upper one."""
    least, most = math.inf, -math.inf
    for rows in bands(values.shape):
        if (present := values[rows][shown[rows]]).size:
            least, most = min(least, float(present.min())), max(most, float(present.max()))
    uppers = as_contours(contours)
    if not uppers.ndim:
        uppers = _multiples(float(uppers), least, most)
    lowers = np.append(min(0, least, uppers[0]), uppers[:-1])
    # A sum of steps that should land on a limit may come out a hair over it.
    reach = uppers + np.abs(uppers) * TOLERANCE * (values.dtype.kind == "f")
    labels, within = (allocate(values.shape, dtype, "The bands of this field") for dtype in (np.int16, bool))
    for rows in bands(values.shape):
        labels[rows] = (reach.astype(np.float32) if values.dtype == np.float32 else reach).searchsorted(values[rows])
        within[rows] = shown[rows] & (labels[rows] < len(uppers))
    save_labels(file, labels, within, placement, lambda band: {"lower": lowers[band], "upper": uppers[band]})


def as_contours(contours: Any) -> NDArray[np.float64]:
    """An interval, with no axis, or else the limits."""
    try:
        given = np.asarray(contours)
    except ValueError:
        given = np.empty(0)
    if given.dtype.kind in "iuf" and given.ndim <= 1 and 0 < given.size <= MOST_BANDS and np.isfinite(given).all():
        numbers = given.astype(np.float64)
        if (np.diff(numbers) > 0).all() if numbers.ndim else numbers > 0:
            return numbers
    raise InputError(
        f"contours must be one interval above zero, or a list of up to {MOST_BANDS:,} finite limits in rising order; "
        f"got {brief(contours)}."
    )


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
