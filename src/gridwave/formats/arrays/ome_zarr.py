"""OME-Zarr, up to version 0.5: a pyramid's levels, and the coordinates that their transformations give."""

from collections.abc import Callable
from typing import Any

import numpy as np

from gridwave.errors import InputError, brief, option
from gridwave.formats.files import listed
from gridwave.runtime import memory

_OLDEST_AXES = "tczyx"  # before 0.3, every image had these five


def pyramids(group: Any) -> list[tuple[str, Any]]:
    """Each image's folder and its `multiscales` entry. bioformats2raw keeps each in a group of its own."""
    notes = _notes(group)
    if "bioformats2raw.layout" in notes:
        return [(f"{name}/", image) for name, inner in sorted(group.groups()) for _, image in pyramids(inner)]
    images = notes.get("multiscales")
    return [("", image) for image in images if "datasets" in image] if isinstance(images, list) else []


def _notes(group: Any) -> Any:
    return group.attrs.get("ome", group.attrs)  # 0.5 keeps them under this key


def read_level(group: Any, variable: Any, as_array: Callable[[Any, str, list[str]], Any]) -> Any:
    """A DataArray of the level whose path is `variable`, or else of the finest, which is listed first."""
    images = pyramids(group)
    levels = {folder + level["path"]: (image, level) for folder, image in images for level in image["datasets"]}
    finest = sorted({folder + image["datasets"][0]["path"] for folder, image in images})
    if variable is None and len(finest) > 1:
        raise InputError(f"It has several images: {listed(finest)}. Say which, as in {option('variable', finest[0])}.")
    path = finest[0] if variable is None else variable
    if not isinstance(path, str) or path not in levels:
        raise InputError(f"There is no variable {brief(variable)}. Its levels are {listed(levels)}.")
    image, level = levels[path]
    axes = [axis if isinstance(axis, dict) else {"name": axis} for axis in image.get("axes", _OLDEST_AXES)]
    array = as_array(group[path], path, [axis["name"] for axis in axes])
    steps, origins = _placement(
        [*level.get("coordinateTransformations", ()), *image.get("coordinateTransformations", ())], array.ndim
    )
    if (steps == 1).all() and not origins.any() and not any(axis.get("unit") for axis in axes):
        return array
    for axis, size, step, origin in zip(axes, array.shape, steps.tolist(), origins.tolist(), strict=True):
        kind = axis.get("type", "space" if axis["name"] in "zyx" else None)
        if kind == "space":  # a time or a channel gets no coordinates, so it is never taken for a length
            memory.require(32 * size, f"The coordinate {brief(axis['name'])}")
            attrs = {"spacing": abs(step), "units": axis.get("unit") or ""}
            array.coords[axis["name"]] = (axis["name"], origin + np.arange(size) * step, attrs)
    return array


def _placement(transformations: list[Any], count: int) -> Any:
    """Each axis's step, and the centre of its first cell. The transformations apply in order."""
    steps, origins = np.ones(count), np.zeros(count)
    for each in transformations:
        kind = each["type"]
        if kind == "identity":
            continue
        numbers = np.array(each.get(kind, ()) if kind in ("scale", "translation") else (), np.float64)
        if numbers.shape != (count,):
            raise InputError(
                f"Only a scale or a translation that lists {count} numbers can be read; got {brief(each)}."
            )
        steps, origins = (steps * numbers, origins * numbers) if kind == "scale" else (steps, origins + numbers)
    return steps, origins
